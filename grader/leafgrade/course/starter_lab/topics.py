"""The graded topics. Expected values come from running each case on the reference."""

from leafgrade.authoring import Case, Lab

lab = Lab("Distances", tolerance=0.001)


@lab.topic(points=10)
def distances(draw):
    """Distance between points.

    Points have the same number of coordinates, from 2 to 5.
    """
    size = draw.integer(2, 5)
    return Case("distance", draw.array([size]).tolist(), draw.array([size]).tolist())
