"""The known mistakes of `tensor`, in the order in which a student should mend them."""

from . import crash_mistakes, walk_mistakes, rule_mistakes, upstream_mistakes, storing_mistakes  # noqa: F401, I001
