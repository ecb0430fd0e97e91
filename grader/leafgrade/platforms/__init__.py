"""A module for each learning platform: its file names, its class list and its upload."""
