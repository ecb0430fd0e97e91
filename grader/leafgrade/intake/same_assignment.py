"""Tells whether a download or a roster is this assignment's, or another week's."""

from collections import defaultdict

from leafgrade.intake.file import File
from leafgrade.model import Student

FEWEST_FILES = 5  # fewer could all be their authors' slips, and each of those must get its row


def has_other_ids(found: list[File], known: list[File]) -> bool:
    """Moodle, Blackboard and Brightspace give each assignment's files ids of their own."""
    before, now = _accounts(known), _accounts(found)
    both = before.keys() & now.keys()
    return len(both) > 1 and all(before[person].isdisjoint(now[person]) for person in both)


def is_other_labs(found: list[File], known: list[File]) -> bool:
    """Whether its new code is enough to judge by, and hardly anyone's answers the lab."""
    new = [file for file in _new(found, known) if file.digest]
    solved = {_hand_in(file) for file in found if file.is_solution}
    least = len({_hand_in(file) for file in found if file.digest}) / 4 if known else 1
    return len(new) >= FEWEST_FILES and len(solved) < least


def is_plainly_the_same(found: list[File], before: list[File]) -> bool:
    """Whether a remembered path may be read again unasked. `before` is what last lay there."""
    old = {file.digest for file in before} - {""}
    paths = {file.path for file in before}
    if old.isdisjoint(file.digest for file in found) and old:
        edited_in_place = len(old) == 1 and all(f.path in paths for f in found if f.is_work)
        if not edited_in_place:
            return False
    # A helper says nothing of its lab, so the solution beside it speaks for it.
    solved = {_hand_in(file) for file in found if file.is_solution}
    helpers = {file.path for file in before if file.unrelated} if solved else ()
    new = _new(found, before)
    return not has_other_ids(found, before) and all(
        _hand_in(file) in solved or file.path in helpers for file in new if file.is_work
    )


def is_same_roster(students: list[Student], before: list[Student]) -> bool:
    """Whether most of the class is still there, and nothing that decides a mark has changed."""
    now = {student.srn: student for student in students}
    pairs = [(old, now[old.srn]) for old in before if old.srn in now]
    return 2 * len(pairs) >= len(before) and all(
        _numbers(old) == _numbers(new)
        and old.team in ("", new.team)
        and (old.late == new.late or not (old.handed_in or old.late))
        for old, new in pairs
    )


def _numbers(student: Student) -> set[str]:
    return {id_ for id_ in student.platform_ids if not id_.startswith("login:")}


def _new(found: list[File], known: list[File]) -> list[File]:
    seen = {file.digest or file.path for file in known} | {f.path for f in known if not f.digest}
    return [file for file in found if seen.isdisjoint([file.digest or file.path, file.path])]


def _hand_in(file: File) -> str:
    return file.account or "".join(file.names[:1])


def _accounts(files: list[File]) -> dict[tuple[str, str], set[tuple[str, str]]]:
    accounts = defaultdict(set)
    for file in files:
        if file.platform not in ("gradescope", "canvas") and (
            who := file.login or file.account_name
        ):
            accounts[file.platform, who].add((file.account, file.assignment))
    return accounts
