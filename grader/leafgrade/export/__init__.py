"""Marks on their way back to a learning platform."""
