"""Grades a stream of files on all cores."""

import itertools
from collections.abc import Callable, Iterable, Iterator

from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.errors import MachineFault, cause_of
from leafgrade.grading.examiner import Examiner
from leafgrade.grading.pool import Pool
from leafgrade.grading.runner import Runner
from leafgrade.model import Result, Rules, Sandbox
from leafgrade.runtime.student_code import StudentCode

Results = Iterable[tuple[str, Result]]
Watch = Callable[[Results, int], Results]  # is given them and their number, and passes them on


def grade_all(
    lab: LoadedLab,
    rules: Rules,
    sandbox: Sandbox,
    jobs: int,
    submissions: Iterable[tuple[str, StudentCode]],
) -> Iterator[tuple[str, Result]]:
    """Each one's tag with its result. One that met a fault of ours is retried last, alone."""
    submissions = iter(submissions)
    first_few = list(itertools.islice(submissions, jobs))
    if not first_few:
        return
    with Pool(lab, rules, sandbox, len(first_few)) as pool:
        try:
            examiner = Examiner(pool.first)
        except MachineFault:
            examiner = Examiner(pool.first)

        def mark(runner: Runner, tagged: tuple[str, StudentCode]) -> Result:
            try:
                return examiner.result(runner, tagged[1])
            except Exception as fault:  # even a bug of ours must cost one row, not the batch
                return Result(machine_fault=cause_of(fault), sandbox=sandbox)

        unlucky = []
        for tagged, result in pool.each(mark, itertools.chain(first_few, submissions)):
            if result.machine_fault:
                unlucky.append(tagged)
            else:
                yield tagged[0], result
        for tagged in unlucky:
            yield tagged[0], mark(pool.first, tagged)
