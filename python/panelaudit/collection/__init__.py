"""A collection on disk: its layout, its rows and the manifest that seals it."""
