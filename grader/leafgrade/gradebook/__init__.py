"""An assignment's record in SQLite, and the one rule from results and decisions to a mark."""
