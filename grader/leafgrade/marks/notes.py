"""The notes of rows that need a person: what the mark would be, and the command that settles it."""

import shlex

from msgspec.structs import replace

from leafgrade.intake.entry import Entry
from leafgrade.marks.hand_ins import HandIn
from leafgrade.model import Result, Row

LATENESS_UNKNOWN = "Lateness is unknown, so nothing is taken off."
DIGEST_PREFIX = 8
_MOST_LISTED = 6


def added(row: Row, *sentences: str) -> Row:
    return replace(row, note=" ".join(filter(None, (row.note, *sentences))))


def command(srn: str, *options: str) -> str:
    return f"`{shlex.join(['leafgrade', 'override', srn, *options])} --reason WHY`"


def handle(entry: Entry, entries: list[Entry]) -> str:
    """The shortest value of --file that picks this one of a row's files."""
    parts = entry.file.split("/")
    for start in reversed(range(len(parts))):
        ending = "/".join(parts[start:])
        if matching(ending, entries) == [entry]:
            return ending
    return entry.digest[:DIGEST_PREFIX] or entry.location


def matching(value: str, entries: list[Entry]) -> list[Entry]:
    """The files that a value of --file can mean. By name, a file's present version comes first."""
    ending = "/" + value.replace("\\", "/").removeprefix("./").lstrip("/")
    named = [entry for entry in entries if ("/" + entry.location).endswith(ending)]
    present = {entry.location for entry in named if not entry.gone}
    named = [entry for entry in named if not (entry.gone and entry.location in present)]
    if named or len(value) < DIGEST_PREFIX:
        return named
    return [entry for entry in entries if entry.digest.startswith(value)][:1]


def dispute(hand_in: HandIn, scores: dict[Entry, float | None]) -> str:
    files = []
    for entry, score in list(scores.items())[:_MOST_LISTED]:
        outcome = f"would get {score:g}" if score is not None else "has no mark yet"
        if entry.kind == "refused":
            outcome = f"was not read, as {entry.reason}"
        files.append(f"{handle(entry, hand_in.entries)} {outcome}")
    if len(scores) > _MOST_LISTED:
        files.append(f"and {len(scores) - _MOST_LISTED} more")
    best = max(scores, key=lambda entry: (entry.kind == "code", scores[entry] or 0))
    options = ["--file", handle(best, hand_in.entries)]
    if hand_in.owner.doubt:
        options += ["--srn", _likely_id(hand_in)]
    elif len({entry.uploader for entry in scores} - {""}) > 1:
        return (
            f"More than one account handed in under this id: {'; '.join(files)}. Give the other "
            f"student theirs: {command(hand_in.owner.srn, '--file', 'FILE', '--srn', 'REAL_ID')}"
        )
    return (
        f"{len(scores)} files, and nothing says which counts: {'; '.join(files)}. "
        f"Choose one, such as: {command(hand_in.owner.srn, *options)}"
    )


def whose(hand_in: HandIn, entry: Entry, score: float) -> str:
    owner = hand_in.owner
    guess = " or ".join(f"{srn}'s" for srn in owner.suggestions[:_MOST_LISTED])
    guess = guess and f" It may be {guess}."
    return (
        f"{entry.file} would get {score:g}. {owner.doubt}{guess} Say whose it is: "
        f"{command(owner.srn, '--srn', _likely_id(hand_in))} (or --ignore to drop it)."
    )


def _likely_id(hand_in: HandIn) -> str:
    suggestions = hand_in.owner.suggestions
    return suggestions[0] if len(suggestions) == 1 else "REAL_ID"


def no_result(entry: Entry, srn: str, fault: str) -> str:
    if entry.kind == "refused":
        return (
            f"{entry.file} was not read: {entry.reason}. It would get 0 as it is. Grade a "
            f"readable copy in its place, or set a mark: {command(srn, '--score', 'MARK')}"
        )
    cause = f"The grader failed on it, not the student: {fault}" if fault else "Not graded yet"
    return f"{cause.rstrip('.')}. Run `leafgrade grade` again to get its mark."


def review(result: Result, srn: str, earned: float) -> str:
    set_mark = command(srn, "--score", "MARK")
    if result.other_lab:
        return (
            f"It is a solution to another lab, {result.other_lab}. Grade the right file in its "
            f"place, or set a mark: {set_mark}"
        )
    return (
        f"{result.version_needed} As it is, it earns {earned:g}. Mend that in a copy, see what "
        f"`leafgrade explain` gives the copy, and set the mark: {set_mark}"
    )


def better_file(hand_in: HandIn, entry: Entry, score: float) -> str:
    name = handle(entry, hand_in.entries)
    return f"{name} would get {score:g}. To count it: {command(hand_in.owner.srn, '--file', name)}"
