"""The graded topics of `modules`, in order. Each uses as few of the student's parts as it can."""

# ruff: noqa: F401, I001
from .graded import module, layers, training
from .lab import lab
