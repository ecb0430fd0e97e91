"""The title, limits and seed of `modules`."""

from leafgrade.authoring import Lab

lab = Lab(
    "Layers, losses and optimisers", given=["engine"], tolerance=0.015, cpu_seconds=2, seed=70391
)
