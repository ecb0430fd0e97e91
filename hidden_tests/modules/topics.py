"""The graded topics of `modules`. Each uses as few of the student's parts as it can."""

from leafgrade.authoring import Lab

lab = Lab(
    "Layers, losses and optimisers", given=["engine"], tolerance=0.015, cpu_seconds=2, seed=70391
)

# These declare the topics, in the handout's order.
from . import module_topics, layer_topics, training_topics  # noqa: E402, F401, I001
