"""Names a file's mistakes from what it did on the examples."""

from typing import Any

from leafgrade.authoring.evidence import Evidence, Outcome
from leafgrade.authoring.lab import Mistake
from leafgrade.grading.case_set import CaseSet
from leafgrade.grading.runner import Runner
from leafgrade.runtime.student_code import StudentCode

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
    def __init__(self, examples: CaseSet, places: dict[str, int]) -> None:
        self._examples = examples
        self._places = places
        self._symptoms: dict[tuple[str, str], Outcome] = {}

    def mistakes(self, runner: Runner, evidence: Evidence) -> dict[str, str]:
        """Each mistake that the evidence shows, with the name of the example that shows it."""
        found = {}
        for name, mistake in runner.lab.declared.mistakes.items():
            try:
                sign = mistake.sign
                example = sign(evidence) if sign else self._match(runner, mistake, evidence)
            except MALFORMED_EVIDENCE:
                continue
            if example in evidence.failures:
                found[name] = example
        return found

    def _match(self, runner: Runner, mistake: Mistake, evidence: Evidence) -> str | None:
        for name in mistake.examples:
            if evidence[name].failed:
                symptom = self._symptom(runner, mistake.info.id, name)
                if symptom.failed and _same_failure(evidence[name], symptom, evidence):
                    return name
        return None

    def _symptom(self, runner: Runner, mistake: str, example: str) -> Outcome:
        """What the catalogue's wrong solution does, found the first time that it matters."""
        if (mistake, example) not in self._symptoms:
            place = self._places[example]
            one = CaseSet(runner, [self._examples.cases[place]])
            one.expected = [self._examples.expected[place]]
            wrong = StudentCode.of(runner.lab.with_mistake(mistake).encode())
            with runner.session(wrong) as session:
                (self._symptoms[mistake, example],) = one.outcomes(one.observe(session))
        return self._symptoms[mistake, example]


def _same_failure(mine: Outcome, symptom: Outcome, evidence: Evidence) -> bool:
    if mine.crash or symptom.crash:
        return bool(mine.crash and symptom.crash and mine.crash.message == symptom.crash.message)
    got, wrong, right = mine.got, symptom.got, symptom.expected
    if type(wrong) is dict and type(right) is dict:
        # Only the parts that this mistake spoils: another may have spoilt the rest.
        spoilt = [key for key in wrong if not _alike(wrong[key], right.get(key), evidence)]
        return bool(spoilt) and all(_alike(got[key], wrong[key], evidence) for key in spoilt)
    return _alike(got, wrong, evidence)


def _alike(got: Any, wrong: Any, evidence: Evidence) -> bool:
    return evidence.same(got, wrong) or repr(got) == repr(wrong)  # the text matches None and NaN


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
