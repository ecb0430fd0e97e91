"""Reads a course folder, and derives skeletons and trial solutions from its references."""
