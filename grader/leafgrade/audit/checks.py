"""The audit's checks. Each gives a claim, and the problems that speak against it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from leafgrade.audit.mutants import Mutant, mutants_of
from leafgrade.grading.answers import answer, with_floats
from leafgrade.grading.case_set import CaseSet
from leafgrade.grading.examiner import Examiner
from leafgrade.grading.hypothesis_search import varied_cases
from leafgrade.grading.pool import Pool
from leafgrade.grading.runner import Runner
from leafgrade.grading.samples import GIVEN_CODE, sample_tests
from leafgrade.grading.tries import last_outcomes, run_tries
from leafgrade.model import NOT_WRITTEN, Result
from leafgrade.runtime.student_code import StudentCode
from leafgrade.sandbox.replies import Reply

SEEDS = 3
SEARCHED_CASES = 60  # for each topic, against each mutant that keeps its marks


class Check(NamedTuple):
    claim: str
    problems: list[str]
    details: tuple[str, ...] = ()


class Audit:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._lab = pool.first.lab
        seeds = range(self._lab.info.rules.seed, self._lab.info.rules.seed + SEEDS)
        self._examiners = {seed: Examiner(pool.first, seed) for seed in seeds}
        self._main = self._examiners[seeds[0]]
        self.samples = sample_tests(pool.first)

    def checks(self) -> Iterator[Check]:
        lab = self._lab
        right = {"the reference": lab.reference, **dict(lab.solutions(lab.files.right_solutions))}
        wrong = dict(lab.solutions(lab.files.wrong_solutions))
        mistakes = {name: lab.with_mistake(name) for name in lab.declared.mistakes}
        yield self._documented()
        yield self._zeros_fail()
        yield self._each(
            f"every right solution ({len(right)}, with the reference) passes all tests and samples",
            right,
            self._is_right,
        )
        yield self._each("the skeleton gets 0", {"the skeleton": lab.info.skeleton}, self._is_blank)
        if mistakes:
            yield self._each(
                f"{len(mistakes)} known mistakes lose marks, fail the sample test and are named",
                mistakes,
                self._is_known,
            )
        if wrong:
            yield self._each(
                f"{len(wrong)} other wrong solutions lose marks and fail the sample test",
                wrong,
                self._is_wrong,
            )
        mutants = mutants_of(lab.reference)
        yield self._mutants(mutants)
        if mistakes:
            yield self._causes_of_mutants(mutants)

    def _documented(self) -> Check:
        path = self._lab.files.handout
        lines = path.read_text("utf-8-sig").splitlines() if path.exists() else []
        sampled = {test.name for test in self.samples}
        problems = []
        for topic in self._lab.info.topics:
            if not any(
                topic.title in line and f" {topic.points:g} " in f"{line} " for line in lines
            ):
                problems.append(
                    f"{path} needs a line with {topic.title!r} and its {topic.points:g} points"
                )
            if topic.title not in sampled:
                problems.append(f"topic {topic.id} has no sample: let `draw` vary its cases more")
        return Check("every topic is in the handout and the sample test", problems)

    def _zeros_fail(self) -> Check:
        problems = []
        for name, cases in self._main.topics.items():
            zeros = with_floats(cases.expected, lambda _: 0.0)
            if zeros != cases.expected and not cases.failure(Reply(zeros)):
                problems.append(f"topic {name}: its answers are so small that 0 passes; lower it")
        return Check("the tolerance tells each topic's answers from zeros", problems)

    def _each(
        self,
        claim: str,
        sources: dict[str, str],
        check: Callable[[Runner, str, StudentCode], Iterator[str]],
    ) -> Check:
        def problems(runner: Runner, name: str) -> list[str]:
            code = StudentCode.of(sources[name].encode())
            return [f"{name} {problem}" for problem in check(runner, name, code)]

        return Check(
            claim, sorted(p for _, found in self._pool.each(problems, sources) for p in found)
        )

    def _is_right(self, runner: Runner, _: str, code: StudentCode) -> Iterator[str]:
        for seed, examiner in self._examiners.items():
            result = examiner.result(runner, code)
            if result.load_failure or result.lost or result.needs_review:
                yield f"loses marks on seed {seed}: {_lost(result)}"
        if _fails_any(runner, code, [test.cases for test in self.samples]):
            yield "fails the sample test"

    def _is_blank(self, runner: Runner, _: str, code: StudentCode) -> Iterator[str]:
        for seed, examiner in self._examiners.items():
            result = examiner.result(runner, code)
            if result.load_failure:
                yield _lost(result)
            elif passed := sorted(result.earned):
                yield f"passes {', '.join(passed)} on seed {seed}"

    def _is_wrong(self, runner: Runner, _: str, code: StudentCode) -> Iterator[str]:
        for seed in self._seeds_survived(runner, code):
            yield f"gets full marks on seed {seed}"
        if not _fails_any(runner, code, [test.cases for test in self.samples]):
            yield "passes the sample test"

    def _is_known(self, runner: Runner, name: str, code: StudentCode) -> Iterator[str]:
        yield from self._is_wrong(runner, name, code)
        result = self._main.result(runner, code)
        itself = {name, *self._lab.declared.mistakes[name].follows}
        if result.load_failure:
            yield _lost(result)
        elif result.mistakes == [NOT_WRITTEN.id]:
            return  # its edits leave a part blank, which is always called that
        elif name not in result.mistakes or {cause.mistake for cause in result.causes} - itself:
            instead = " ".join(result.mistakes)
            yield f"is diagnosed as {instead}" if instead else "shows on none of its examples"

    def _seeds_survived(self, runner: Runner, code: StudentCode) -> list[int]:
        by_seed = self._examiners.items()
        return [s for s, e in by_seed if not _fails_any(runner, code, list(e.topics.values()))]

    def _mutants(self, mutants: list[Mutant]) -> Check:
        def survived(runner: Runner, mutant: Mutant) -> list[int]:
            return self._seeds_survived(runner, StudentCode.of(mutant.source.encode()))

        def differs(runner: Runner, mutant: Mutant) -> bool:
            return len(survivors[mutant]) < SEEDS or _fails_any(
                runner, StudentCode.of(mutant.source.encode()), wider
            )

        survivors = {mutant: seeds for mutant, seeds in self._pool.each(survived, mutants) if seeds}
        wider = self._wider_cases() if survivors else []
        different = dict(self._pool.each(differs, survivors))
        return Check(
            f"{len(mutants)} mutations of the reference lose marks, or behave as it does",
            sorted(
                f"{m.change} is wrong, but gets full marks on seed {survivors[m][0]}"
                for m in survivors
                if different[m]
            ),
            tuple(sorted(f"behaves the same: {m.change}" for m in survivors if not different[m])),
        )

    def _causes_of_mutants(self, mutants: list[Mutant]) -> Check:
        places = {mistake.id: mistake.places for mistake in self._lab.info.mistakes}

        def mistakes(runner: Runner, mutant: Mutant) -> list[str]:
            return self._main.mistakes(runner, StudentCode.of(mutant.source.encode()))

        problems = []
        for mutant, named in self._pool.each(mistakes, mutants):
            changed = self._lab.places.of_line(mutant.line)
            problems += [
                f"{mutant.change} is diagnosed as {name}, which lies in {', '.join(places[name])}. "
                f"Narrow its sign or examples; or, if it is true of {min(changed)}, give `also_in`"
                for name in named
                if changed and places[name] and changed.isdisjoint(places[name])
            ]
        return Check("no mutation gets a cause that lies in another function", sorted(problems))

    def _wider_cases(self) -> list[CaseSet]:
        runner, lab = self._pool.first, self._lab
        found = [varied_cases(lab, topic, SEARCHED_CASES) for topic in lab.declared.topics]
        sizes = [topic.cases for topic in lab.declared.topics.values()]
        # In batches no larger than a topic's, so that the same time limit is fair to them.
        sets = [
            CaseSet(runner, cases[start : start + size], graded=True)
            for cases, size in zip(found, sizes, strict=True)
            for start in range(0, len(cases), size)
        ]
        answer(runner, sets)
        return sets + [test.cases for test in self.samples if test.name != GIVEN_CODE]


def _fails_any(runner: Runner, code: StudentCode, case_sets: list[CaseSet]) -> bool:
    """Stops at the first set that fails for good, as most wrong files fail an early one."""
    with runner.session(code) as session:
        replies = session.run([case_set.batch for case_set in case_sets])
        failed = (place for place, reply in enumerate(replies) if case_sets[place].failure(reply))
        first = next(failed, None)
    if first is None:
        return False
    if any(last_outcomes(run_tries(runner, code, {"first": case_sets[first]})).values()):
        return True
    return _fails_any(runner, code, case_sets[first + 1 :])


def _lost(result: Result) -> str:
    if result.needs_review:
        return result.version_needed or f"is taken for the lab {result.other_lab}"
    if failure := result.load_failure:
        return f"does not load: {failure.message}" + (
            f" (line {failure.line})" if failure.line else ""
        )
    return ", ".join(result.lost)
