"""Turns a tool's export into an ordinary table. `read/exports.py` describes each tool's."""
