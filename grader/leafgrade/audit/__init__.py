"""Shows that a lab can be trusted: right files get full marks, and wrong ones do not."""
