"""The Gradescope autograder: the zip that holds it, and what it does there."""
