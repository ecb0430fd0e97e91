"""The values of `override --file`."""

from leafgrade.intake.submissions import Submission

_DIGEST_PREFIX = 8


def shortest_name(submission: Submission, own: list[Submission]) -> str:
    """The shortest value that picks this one of a row's submissions."""
    parts = submission.file.path.split("/")
    for start in reversed(range(len(parts))):
        ending = "/".join(parts[start:])
        if matching(ending, own) == [submission]:
            return ending
    return submission.digest[:_DIGEST_PREFIX] or submission.file.location


def matching(value: str, own: list[Submission]) -> list[Submission]:
    """By name, a file's present version comes first. An earlier one goes by its digest."""
    ending = "/" + value.replace("\\", "/").removeprefix("./").lstrip("/")
    named = [s for s in own if ("/" + s.file.location).endswith(ending)]
    present = {s.file.location for s in named if not s.file.gone_run}
    named = [s for s in named if not (s.file.gone_run and s.file.location in present)]
    if named or len(value) < _DIGEST_PREFIX:
        return named
    return [submission for submission in own if submission.digest.startswith(value)][:1]
