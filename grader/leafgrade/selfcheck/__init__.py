"""All that runs on a student's own machine, on Python 3.7 with numpy alone.

The sandbox and the judge load, observe and compare with these same modules. A handout's
SampleTest.py is their text joined end to end, so their top-level names must not clash.
"""
