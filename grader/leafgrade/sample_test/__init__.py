"""SampleTest.py: what runs around `runtime` on a student's machine, on Python 3.7 with numpy."""
