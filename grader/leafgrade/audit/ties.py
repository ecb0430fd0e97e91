"""Looks for cases in which another answer than the reference's may be just as right."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from leafgrade.audit.check import Check
from leafgrade.audit.failing_cases import failure_text
from leafgrade.audit.reorderings import reorderings
from leafgrade.audit.tie_breaks import TieBreak, tie_breaks
from leafgrade.authoring.case import Case
from leafgrade.grading.answers import with_floats
from leafgrade.grading.case_set import CaseSet
from leafgrade.grading.pool import Pool
from leafgrade.grading.runner import Runner
from leafgrade.runtime.student_code import StudentCode

# Where an order leaves this share of the answers alone, it should not matter to the others.
MOSTLY = 2 / 3
FEWEST_CASES = 4
MENDS = (
    'Accept every right answer with a judge, or state the rule with @lab.topic(..., ties="..."), '
    "or draw no ties. Drawn examples have whole numbers, so give the topic one of your own"
)
ROUNDING_MENDS = "No rule can settle that: accept every right answer with a judge, or draw no ties"


def ties(pool: Pool, sets: Mapping[str, Sequence[CaseSet]]) -> Check:
    """`sets` are by topic. A judge is asked as it is in grading, so what it accepts is no tie."""
    lab = pool.first.lab
    topics = {name: topic for name, topic in lab.declared.topics.items() if not topic.measure}
    opposite = list(tie_breaks(lab.reference, "last_of_equals"))
    unrounded = list(tie_breaks(lab.reference, "without_rounding"))

    def look_at(runner: Runner, name: str) -> tuple[str, str]:
        """A problem, or else a doubt, or neither."""
        if found := _first_difference(runner, unrounded, sets[name]):
            return f"topic {name}: a rounding error decides at {found}. {ROUNDING_MENDS}", ""
        if topics[name].ties:
            return "", ""
        if found := _first_difference(runner, opposite, sets[name]):
            return f"topic {name}: a tie decides at {found}. {MENDS}", ""
        found = next(_changed_by_order(runner, sets[name]), "")
        return "", found and f"topic {name}: {found}. Is that a tie? If so: {MENDS}"

    found = dict(pool.each(look_at, topics))
    return Check(
        "no answer hangs on a tie for which the handout has no rule",
        [found[name][0] for name in topics if found[name][0]],
        [found[name][1] for name in topics if found[name][1]],
    )


def _first_difference(runner: Runner, others: list[TieBreak], sets: Sequence[CaseSet]) -> str:
    for other in others:
        with runner.session(other.code) as session:
            replies = list(session.run([cases.batch for cases in sets]))
        # An error says only that this kind of choice could not be turned round.
        wrong = [
            (cases.cases[place].size, failure_text(cases, place, outcome))
            for cases, reply in zip(sets, replies, strict=True)
            for place, outcome in enumerate(cases.outcomes(reply))
            if outcome.failed and not outcome.crash
        ]
        if wrong:
            return f"{other.place}. With the other choice, {min(wrong)[1]}"
    return ""


def _changed_by_order(runner: Runner, sets: Sequence[CaseSet]) -> Iterator[str]:
    """The reference's answer stays as it is in most cases, but not in these."""
    for way, pairs in _reordered(sets).items():
        cases = CaseSet(runner, [case for case, _ in pairs])
        cases.expected = [expected for _, expected in pairs]
        with runner.session(StudentCode.of(runner.lab.reference.encode())) as session:
            session.seconds *= len(sets)
            outcomes = cases.outcomes(cases.observe(session))
        ran = [(place, outcome) for place, outcome in enumerate(outcomes) if not outcome.crash]
        # An answer for each row is reversed with the rows.
        changed = [
            (place, outcome)
            for place, outcome in ran
            if outcome.failed
            and not (type(outcome.got) is list and cases.is_right(place, outcome.got[::-1]))
        ]
        same = len(ran) - len(changed)
        moved = [
            (cases.cases[place].size, failure_text(cases, place, outcome))
            for place, outcome in changed
            if _choices_in(outcome.got) != _choices_in(outcome.expected)
        ]
        if moved and len(pairs) >= FEWEST_CASES and same >= MOSTLY * len(pairs):
            yield (
                f"with {way}, {same} answers stay and {len(changed)} change. "
                f"So reordered, {min(moved)[1]}"
            )


def _choices_in(answer: Any) -> Any:
    """Its labels, indexes and the like. A float that changes is seldom the sign of a tie."""
    return with_floats(answer, lambda _: 0.0)


def _reordered(sets: Sequence[CaseSet]) -> dict[str, list[tuple[Case, Any]]]:
    """By the way of reordering: each case that it changes, with the answer from before."""
    found: dict[str, dict[object, tuple[Case, Any]]] = defaultdict(dict)
    for cases in sets:
        for case, marking, expected in zip(cases.cases, cases.markings, cases.expected):
            for way, inputs in reorderings(case.inputs) if marking.compares else ():
                other = case.with_inputs(inputs)
                if other.identity != case.identity:
                    found[way][other.identity] = other, expected
    return {way: list(pairs.values()) for way, pairs in found.items()}
