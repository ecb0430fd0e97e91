"""The output folder: its SQLite gradebook, and the files derived from it."""
