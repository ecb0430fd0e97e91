"""A wrong submission in; its lines and a tested mend out. `finder.py` has the main path."""
