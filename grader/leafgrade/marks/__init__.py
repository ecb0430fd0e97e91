"""From entries, the roster, decisions and results to a row for each student."""
