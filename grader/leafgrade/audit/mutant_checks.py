"""The checks that run small automatic changes of the reference."""

from collections.abc import Mapping, Sequence

from leafgrade.audit.check import Check
from leafgrade.audit.failing_cases import failing_input, first_failed
from leafgrade.audit.mutants import Mutant
from leafgrade.audit.wider_cases import searched_cases
from leafgrade.grading.case_set import CaseSet
from leafgrade.grading.examiner import Examiner
from leafgrade.grading.pool import Pool
from leafgrade.grading.runner import Runner
from leafgrade.runtime.student_code import StudentCode

MENDS = (
    "Give the topic more cases, or draw such inputs more often. If an answer above is right too, "
    "write a judge."
)


def seeds_survived(
    runner: Runner, code: StudentCode, examiners: Mapping[int, Examiner]
) -> list[int]:
    by_seed = examiners.items()
    return [s for s, it in by_seed if not first_failed(runner, code, list(it.topics.values()))]


def mutants_lose_marks(
    pool: Pool,
    mutants: Sequence[Mutant],
    examiners: Mapping[int, Examiner],
    known: Sequence[CaseSet],
) -> Check:
    def survived(runner: Runner, mutant: Mutant) -> list[int]:
        return seeds_survived(runner, StudentCode.of(mutant.source.encode()), examiners)

    def why_wrong(runner: Runner, mutant: Mutant) -> str:
        code = StudentCode.of(mutant.source.encode())
        failed = first_failed(runner, code, exact)
        return failing_input(runner, code, failed) if failed else ""

    survivors = {mutant: seeds for mutant, seeds in pool.each(survived, mutants) if seeds}
    wider = [*known, *searched_cases(pool.first)] if survivors else []
    # A change that moves a figure a little is only another model, and not a wrong one.
    exact: list[CaseSet] = [cases for cases in wider if not cases.measure]
    reasons = dict(pool.each(why_wrong, survivors))
    in_order = sorted(survivors, key=lambda mutant: (mutant.line, mutant.change))
    claim = f"every mutation that is seen to be wrong loses marks ({len(mutants)} were tried)"
    problems = [
        f"{it.change} gets full marks on seed {survivors[it][0]}, but {reasons[it]}"
        for it in in_order
        if reasons[it]
    ]
    if problems:
        return Check(claim, problems, details=[MENDS])
    return Check(claim, details=[f"no input was found against {it.change}" for it in in_order])


def causes_of_mutants(pool: Pool, mutants: Sequence[Mutant], examiner: Examiner) -> Check:
    lab = pool.first.lab
    places = {mistake.id: mistake.places for mistake in lab.info.mistakes}
    cases = {example.name: example.case for example in lab.examples}

    def mistakes(runner: Runner, mutant: Mutant) -> dict[str, str]:
        return examiner.mistakes(runner, StudentCode.of(mutant.source.encode()))

    problems = []
    for mutant, named in pool.each(mistakes, mutants):
        changed = lab.places.of_line(mutant.line)
        problems += [
            f"{mutant.change} is diagnosed as {name}, which lies in {', '.join(places[name])}, "
            f"by {cases[example].brief}. Narrow its sign or examples; or, if it is true of "
            f"{min(changed)}, give `also_in`"
            for name, example in named.items()
            if changed and places[name] and changed.isdisjoint(places[name])
        ]
    return Check("no mutation gets a cause that lies in another function", sorted(problems))
