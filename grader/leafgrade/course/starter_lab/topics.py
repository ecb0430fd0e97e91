"""The graded topics. Expected values come from running the probes on the reference."""

from leafgrade.authoring import Case, Lab

from . import probes

lab = Lab("Distances", tolerance=0.001)


@lab.topic(points=10)
def distances(draw):
    """Distance between points.

    Points have the same number of coordinates, from 2 to 5.
    """
    size = draw.integer(2, 5)
    return Case(probes.distance, p=draw.array([size]).tolist(), q=draw.array([size]).tolist())
