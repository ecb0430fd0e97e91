"""The title, limits and seed of `tensor`."""

from leafgrade.authoring import Lab

lab = Lab(
    "The chain rule on a computation graph",
    tolerance=0.015,
    cpu_seconds=1,
    memory_mb=256,
    seed=52817,
)
