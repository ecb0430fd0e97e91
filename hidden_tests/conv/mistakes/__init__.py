"""The known mistakes of `conv`, in the order in which a student should mend them."""

# ruff: noqa: F401, I001
from .. import given_code, examples
from . import crashes, arrays, pooling, layers
