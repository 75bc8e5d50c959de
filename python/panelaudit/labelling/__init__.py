"""The page on which people label an audit's items, and the server behind it."""
