"""Failures that are told to a person in a sentence, never as a traceback."""


class UserError(Exception):
    """Bad input. The message names the cause and the mend."""


class MachineFault(UserError):
    """The grader or its machine failed. This never becomes a student's zero."""


def cause_of(fault: Exception) -> str:
    """Short words for a fault that costs one file its turn, even if it is a bug of ours."""
    return (str(fault) if isinstance(fault, UserError) else repr(fault))[:500]
