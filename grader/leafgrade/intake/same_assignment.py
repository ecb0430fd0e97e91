"""Tells whether a download or a roster is this assignment's, or another week's."""

from collections import defaultdict

from leafgrade.intake.file import File
from leafgrade.intake.names import Names
from leafgrade.intake.submissions import folder_of
from leafgrade.model import Student

FEWEST_FILES = 5  # with fewer new files, students may just have sent the wrong ones


def has_other_ids(found: list[File], known: list[File]) -> bool:
    """Moodle, Blackboard and Brightspace give each assignment's files ids of their own."""
    before, now = _accounts(known), _accounts(found)
    both = before.keys() & now.keys()
    return len(both) > 1 and all(before[person].isdisjoint(now[person]) for person in both)


def is_other_labs(found: list[File], known: list[File]) -> bool:
    """Whether its new code is enough to judge by, and hardly anyone's answers the lab."""
    new = [file for file in _new(found, known) if file.digest]
    solved = {_top_name(file) for file in found if file.is_solution}
    least = len({_top_name(file) for file in found if file.digest}) / 4 if known else 1
    return len(new) >= FEWEST_FILES and len(solved) < least


def is_plainly_the_same(found: list[File], before: list[File]) -> bool:
    """Whether a remembered path may be read again unasked. `before` is what last lay there."""
    old, paths = {file.digest for file in before} - {""}, {file.path for file in before}
    edited_in_place = len(old) == 1 and all(file.path in paths for file in found if file.is_work)
    is_replaced = old and old.isdisjoint(file.digest for file in found) and not edited_in_place
    return not (is_replaced or has_other_ids(found, before))


def doubtful_files(found: list[File], before: list[File], names: Names) -> list[File]:
    """The new or changed ones at a remembered path that may be another week's."""
    was = {file.path: file for file in before}

    def student(file: File) -> str:
        return file.account or names.srn(file.names) or folder_of(file)

    solved = {student(file) for file in found if file.is_solution}

    def belongs(file: File) -> bool:
        """A helper or a report says nothing of its lab, so the solution beside it must."""
        if file.is_solution or not file.is_work:
            return True
        if file.path in was:
            return bool(solved) and not was[file.path].is_solution
        return student(file) in solved and (len(file.names) > 1 or student(file) != folder_of(file))

    return [file for file in _new(found, before) if not belongs(file)]


def is_same_roster(students: list[Student], before: list[Student]) -> bool:
    """Whether most of the class is still there, with the same numbers, teams and penalties."""
    now = {student.srn: student for student in students}
    pairs = [(old, now[old.srn]) for old in before if old.srn in now]
    return 2 * len(pairs) >= len(before) and all(
        set(old.platform_numbers) == set(new.platform_numbers)
        and old.team in ("", new.team)
        and (new.late or not old.late)
        for old, new in pairs
    )


def _new(found: list[File], known: list[File]) -> list[File]:
    seen = {file.digest or file.path for file in known}
    return [file for file in found if seen.isdisjoint([file.digest or file.path, file.path])]


def _top_name(file: File) -> str:
    """The account, or the outermost file or folder: roughly, one student."""
    return file.account or "".join(file.names[:1])


def _accounts(files: list[File]) -> dict[tuple[str, str], set[tuple[str, str]]]:
    accounts = defaultdict(set)
    for file in files:
        if file.platform not in ("gradescope", "canvas") and (
            who := file.login or file.account_name
        ):
            accounts[file.platform, who].add((file.account, file.assignment))
    return accounts
