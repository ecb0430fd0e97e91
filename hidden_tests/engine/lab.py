"""The title, limits and seed of `engine`."""

from leafgrade.authoring import Lab

lab = Lab("An autograd engine", tolerance=0.015, cpu_seconds=1, memory_mb=256, seed=90413)
