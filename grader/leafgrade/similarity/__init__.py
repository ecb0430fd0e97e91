"""Finds files that a person should look at together. It never changes a mark."""
