"""Each probe drives the student's module and returns what it saw. Students can read this file."""


def distance(student, p, q):
    """The distance from p to q."""
    return student.distance(p, q)
