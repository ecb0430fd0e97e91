"""The known mistakes of `conv`, in the order in which a student should mend them."""

from . import given_code  # noqa: F401, I001
from . import error_mistakes, array_mistakes, pooling_mistakes, layer_mistakes  # noqa: F401
