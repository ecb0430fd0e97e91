"""Standings, written out: marks.csv, the class report, feedback and the terminal's summary."""
