"""An autograder kit. SampleTest.py imports through here on Python 3.7, so it stays empty."""
