"""The known mistakes of `modules`, in the order in which a student should mend them."""

# ruff: noqa: F401, I001
from .. import examples, given_code
from . import module, layers, training
