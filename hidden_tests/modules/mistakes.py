"""The known mistakes of `modules`, in the order in which a student should mend them."""

from . import examples, given_code, module_mistakes, layer_mistakes, training_mistakes  # noqa: F401, I001
