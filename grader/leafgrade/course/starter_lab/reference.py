"""Lab `LAB_NAME`. Students get this file without the marked parts."""


def distance(p, q):
    """The straight-line distance between two points."""
    # BEGIN SOLUTION
    return sum((x - y) ** 2 for x, y in zip(p, q)) ** 0.5
    # END SOLUTION
