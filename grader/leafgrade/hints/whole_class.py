"""Searches a class's wrong files on all cores. Files that are alike share one search."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.errors import cause_of
from leafgrade.grading.examiner import Examiner
from leafgrade.grading.pool import Pool
from leafgrade.grading.runner import Runner
from leafgrade.hint_model import Hints
from leafgrade.hints.finder import Finder
from leafgrade.model import Result, Rules, Sandbox
from leafgrade.runtime.student_code import StudentCode

Searched = tuple[str, Hints | str]  # a file's tag, and its hints or the fault of ours that it met
LARGEST_GROUP = 50  # files; a larger one would keep one core busy while the others stood idle


class Wrong(NamedTuple):
    tag: str
    code: StudentCode
    result: Result


def search_all(
    lab: LoadedLab,
    rules: Rules,
    sandbox: Sandbox,
    jobs: int,
    files: Sequence[Wrong],
    right: Iterable[StudentCode],
) -> Iterator[Searched]:
    if not files:
        return
    with Pool(lab, rules, sandbox, min(jobs, len(files))) as pool:
        finder = Finder(pool.first, Examiner(pool.first), right)

        def search(runner: Runner, group: Sequence[Wrong]) -> list[Searched]:
            try:
                first = finder.mend(runner, group[0].code, group[0].result)
                rest = [
                    finder.mend(runner, file.code, file.result, like=first) for file in group[1:]
                ]
                return [(file.tag, mend.hints) for file, mend in zip(group, [first, *rest])]
            except Exception as fault:  # even a bug of ours must cost one group, not the class
                return [(file.tag, cause_of(fault)) for file in group]

        for _, searched in pool.each(search, _groups(finder, files)):
            yield from searched


def _groups(finder: Finder, files: Sequence[Wrong]) -> Iterator[list[Wrong]]:
    groups = defaultdict(list)
    for file in files:
        groups[finder.likeness(file.code) or file.tag, tuple(file.result.lost)].append(file)
    for group in groups.values():
        for start in range(0, len(group), LARGEST_GROUP):
            yield group[start : start + LARGEST_GROUP]
