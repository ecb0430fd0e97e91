"""The known mistakes of `engine`, in the order of the handout's parts."""

from . import crash_mistakes, rule_mistakes, shape_mistakes, walk_mistakes  # noqa: F401
