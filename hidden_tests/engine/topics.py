"""The graded topics of `engine`, in the handout's order."""

# ruff: noqa: F401, I001
from .graded import rules, backward
from .lab import lab
