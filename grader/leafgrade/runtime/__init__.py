"""Loads a student's file, runs cases on it and compares what they give.

SampleTest.py and the sandbox both run this code, so it needs only Python 3.7 and numpy.
"""
