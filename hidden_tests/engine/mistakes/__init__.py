"""The known mistakes of `engine`, in the order of the handout's parts."""

# ruff: noqa: F401
from .. import examples
from . import crashes, rules, shapes, walks
