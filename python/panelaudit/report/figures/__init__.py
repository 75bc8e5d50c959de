"""The report's figures, each a standalone SVG. They place values from the tables and derive none."""
