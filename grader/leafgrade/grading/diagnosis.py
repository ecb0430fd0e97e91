"""Names a file's mistakes from what it did on the examples, and on the cases that confirm them."""

from collections.abc import Mapping

from leafgrade.authoring.evidence import Evidence
from leafgrade.authoring.lab import Mistake
from leafgrade.grading.case_set import CaseSet
from leafgrade.grading.further_cases import FurtherCases
from leafgrade.grading.runner import Runner
from leafgrade.grading.wrong_solutions import WrongSolutions, same_failure
from leafgrade.sandbox.replies import Reply

# A sign reads whatever a student's file returned, and need not foresee every malformed value.
MALFORMED_EVIDENCE = (
    TypeError,
    ValueError,
    LookupError,
    AttributeError,
    ArithmeticError,
    RecursionError,
)


class Diagnoser:
    def __init__(
        self, runner: Runner, examples: CaseSet, further: FurtherCases, wrong: WrongSolutions
    ) -> None:
        self._lab = runner.lab
        self._examples, self._further, self._wrong = examples, further, wrong
        self._positions = {example.name: n for n, example in enumerate(self._lab.examples)}
        self._matched = {
            e for known in self._lab.declared.mistakes.values() for e in known.examples
        }

    def topics_to_confirm(self, evidence: Evidence) -> list[str]:
        """Those in which an example that stands for a mistake has failed, short of a limit."""
        crashes = evidence.crashes
        failed = [name for name in evidence.failures if name in self._matched]
        quick = [name for name in failed if name not in crashes or crashes[name].verdict == "error"]
        return list(dict.fromkeys(map(self._topic_of, quick)))

    def mistakes(
        self, runner: Runner, evidence: Evidence, further: Mapping[str, Reply]
    ) -> dict[str, str]:
        """Each mistake that the evidence shows, with the name of the example that shows it."""
        found = {}
        for name, mistake in self._lab.declared.mistakes.items():
            if mistake.sign:
                try:
                    example = mistake.sign(evidence)
                except MALFORMED_EVIDENCE:
                    continue
            else:
                matching = (
                    example
                    for example in mistake.examples
                    if self._matches(runner, name, example, evidence)
                    and self._is_confirmed(runner, name, self._topic_of(example), further)
                )
                example = next(matching, None)
            if example in evidence.failures:
                found[name] = example
        return found

    def _matches(self, runner: Runner, mistake: str, example: str, evidence: Evidence) -> bool:
        if not evidence[example].failed:
            return False
        (theirs,) = self._wrong.with_mistake(mistake).outcomes(runner, self._examples)
        position = self._positions[example]
        return same_failure(evidence[example], theirs[position], runner.tolerance)

    def _is_confirmed(
        self, runner: Runner, mistake: str, topic: str, further: Mapping[str, Reply]
    ) -> bool:
        """Where the mistake shows in further cases, the file must mostly fail in its way.

        Not always: it may have another mistake too, or this one in only some of its places.
        """
        if topic not in further:  # the example hit a limit, and so would each further case
            return True
        cases = self._further.confirming(runner, topic)
        mine = self._further.outcomes(runner, cases, further[topic])
        (theirs,) = self._wrong.with_mistake(mistake).outcomes(runner, cases)
        # Where both raise an error, its words depend on how each is written, so it tells nothing.
        pairs = [(one, other) for one, other in zip(mine, theirs) if other.failed]
        telling = [(one, other) for one, other in pairs if not (one.crash and other.crash)]
        alike = sum(same_failure(*pair, runner.tolerance) for pair in telling)
        failed = sum(one.failed for one, _ in telling)
        return not telling or 2 * alike > failed

    def _topic_of(self, example: str) -> str:
        return self._lab.declared.examples[example].topic or ""


def by_root_cause(found: dict[str, str], catalogue: dict[str, Mistake]) -> dict[str, list[str]]:
    """Root causes, each with the found mistakes that follow from it."""

    def root_of(mistake: str, seen: tuple[str, ...] = ()) -> str:
        for earlier in catalogue[mistake].follows:
            if earlier in found and earlier not in seen:
                return root_of(earlier, (*seen, mistake))
        return mistake

    roots: dict[str, list[str]] = {}
    for mistake in found:
        root = root_of(mistake)
        consequences = roots.setdefault(root, [])
        if mistake != root:
            consequences.append(mistake)
    return roots
