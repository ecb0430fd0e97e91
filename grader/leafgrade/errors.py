"""Failures that are told to a person in a sentence, never as a traceback."""


class UserError(Exception):
    """Bad input. The message names the cause and the mend."""


class MachineFault(UserError):
    """The grader or its machine failed. This never becomes a student's zero."""
