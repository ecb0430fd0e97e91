"""Model-written ways to edit a copy. Their author saw the solutions, but not the method."""
