"""The known mistakes of `tensor`, in the order in which a student should mend them."""

# ruff: noqa: F401, I001
from .. import examples
from . import crashes, walks, rules, upstream, storing
