"""What students are given: the sample tests, and SampleTest.py as one file."""
