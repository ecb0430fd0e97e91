"""The audit's checks, in order. Each gives a claim, and what speaks against it."""

import re
from collections.abc import Callable, Iterator, Mapping

from leafgrade.audit.check import Check
from leafgrade.audit.failing_cases import failing_input, first_failed
from leafgrade.audit.fit_to_publish import passed_by_the_skeleton, sample_problems, unstated_rules
from leafgrade.audit.mutant_checks import causes_of_mutants, mutants_lose_marks, seeds_survived
from leafgrade.audit.mutants import mutants_of
from leafgrade.audit.real_files import real_files
from leafgrade.audit.ties import ties
from leafgrade.grading.answers import with_floats
from leafgrade.grading.examiner import Examiner
from leafgrade.grading.pool import Pool
from leafgrade.grading.runner import Runner
from leafgrade.grading.samples import GIVEN_CODE, sample_tests
from leafgrade.model import NOT_WRITTEN, Result
from leafgrade.runtime.student_code import StudentCode
from leafgrade.sandbox.replies import Reply

SEEDS = 3


class Audit:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._lab = pool.first.lab
        seeds = range(self._lab.info.rules.seed, self._lab.info.rules.seed + SEEDS)
        self._examiners = {seed: Examiner(pool.first, seed) for seed in seeds}
        self._main = self._examiners[seeds[0]]
        self.samples = sample_tests(pool.first)
        self._sample_sets = [test.cases for test in self.samples]
        self._by_topic = {
            name: [examiner.topics[name] for examiner in self._examiners.values()]
            + [test.cases for test in self.samples if test.name == topic.info.title]
            for name, topic in self._lab.declared.topics.items()
        }
        self._graded = [one for each in self._examiners.values() for one in each.topics.values()]

    def checks(self, real: Mapping[str, StudentCode]) -> Iterator[Check]:
        lab, pool = self._lab, self._pool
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
        yield self._each(
            "the skeleton gets 0, and fails every sample test",
            {"the skeleton": lab.info.skeleton},
            self._is_blank,
        )
        yield ties(pool, self._by_topic)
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
        own_samples = [test.cases for test in self.samples if test.name != GIVEN_CODE]
        yield mutants_lose_marks(pool, mutants, self._examiners, [*own_samples, *self._graded])
        if mistakes:
            yield causes_of_mutants(pool, mutants, self._main)
        if real:
            yield real_files(pool, real)

    def _documented(self) -> Check:
        path = self._lab.files.handout
        text = path.read_text("utf-8-sig") if path.exists() else ""
        problems = [*sample_problems(self._lab), *unstated_rules(self._lab, text)]
        for topic in self._lab.declared.topics.values():
            title, points = topic.info.title, topic.info.points
            if not any(title in line and _holds(line, points) for line in text.splitlines()):
                problems.append(f"{path} needs a line with {title!r} and its {points:g} points")
        named = {name.partition(".")[0] for name in self._lab.declared.packages}
        others = [name for name in self._lab.declared.allowed.dependencies if name not in named]
        details = [f"students may also import: {', '.join(others)}"] if others else []
        return Check("every topic is in the handout and the sample test", problems, details=details)

    def _zeros_fail(self) -> Check:
        problems = []
        for name, cases in self._main.topics.items():
            zeros = with_floats(cases.expected, lambda _: 0.0)
            if zeros != cases.expected and not cases.failure(Reply(zeros)):
                problems.append(
                    f"topic {name}: 0 passes, as in {cases.cases[0].brief}. If its answers are "
                    "tiny, give the lab a lower tolerance or a relative one"
                )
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
            if result.load_failure or result.needs_review:
                yield _why_not_graded(result)
                return
            for topic in result.lost:
                where = failing_input(runner, code, examiner.topics[topic])
                yield f"loses {topic} on seed {seed}: {where}"
        if failed := first_failed(runner, code, self._sample_sets):
            yield f"fails the sample test: {failing_input(runner, code, failed)}"

    def _is_blank(self, runner: Runner, _: str, code: StudentCode) -> Iterator[str]:
        for seed, examiner in self._examiners.items():
            result = examiner.result(runner, code)
            if result.load_failure:
                yield _why_not_graded(result)
                return
            scores = result.topic_scores(dict.fromkeys(examiner.topics, 100))
            for topic in filter(scores.__getitem__, scores):
                case = examiner.topics[topic].cases[0]
                yield f"passes {topic} on seed {seed}, as in {case.brief}"
        yield from passed_by_the_skeleton(runner, self.samples)

    def _is_wrong(self, runner: Runner, _: str, code: StudentCode) -> Iterator[str]:
        seeds = seeds_survived(runner, code, self._examiners)
        in_samples = first_failed(runner, code, self._sample_sets)
        if in_samples and not seeds:
            return
        failed = in_samples or first_failed(runner, code, self._graded)
        where = f", but {failing_input(runner, code, failed)}" if failed else ""
        if not failed:
            yield "gets full marks and passes the sample test: no case of any topic shows it"
        elif seeds:
            yield f"gets full marks on seed {seeds[0]}{where}"
        if failed and not in_samples:
            yield f"passes the sample test{where}"

    def _is_known(self, runner: Runner, name: str, code: StudentCode) -> Iterator[str]:
        yield from self._is_wrong(runner, name, code)
        result = self._main.result(runner, code)
        mistake = self._lab.declared.mistakes[name]
        others = {cause.mistake for cause in result.causes} - {name, *mistake.follows}
        if result.load_failure:
            yield _why_not_graded(result)
        elif result.mistakes == [NOT_WRITTEN.id]:
            return  # its edits leave a part blank, which is always called that
        elif name not in result.mistakes or others:
            cases = {example.name: example.case.brief for example in self._lab.examples}
            shown = self._main.mistakes(runner, code).items()
            instead = [f"{other}, by {cases[by]}" for other, by in shown if other != name]
            own = "".join(f", such as {cases[example]}" for example in mistake.examples[:1])
            yield (
                f"is diagnosed as {'; '.join(instead)}"
                if instead
                else f"shows on none of its examples{own}"
            )


def _holds(line: str, points: float) -> bool:
    return f"{points:g}" in re.findall(r"\d+(?:\.\d+)?", line)


def _why_not_graded(result: Result) -> str:
    if failure := result.load_failure:
        line = f" (line {failure.line})" if failure.line else ""
        return f"does not load: {failure.message}{line}"
    return f"waits for review: {result.version_needed or f'it answers {result.other_lab}'}"
