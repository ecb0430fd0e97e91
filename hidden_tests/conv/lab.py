"""The title, limits and seed of `conv`."""

from leafgrade.authoring import Lab

lab = Lab(
    "Convolution, pooling and batch normalisation",
    given=["engine", "modules"],
    tolerance=0.015,
    seed=70913,
)
