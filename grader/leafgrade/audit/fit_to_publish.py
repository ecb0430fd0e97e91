"""Why a lab must not go out to students yet. `handout` refuses for any of these reasons."""

import re
from collections.abc import Iterator

from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.grading.runner import Runner
from leafgrade.grading.samples import GIVEN_CODE, SampleTest
from leafgrade.grading.tries import last_outcomes, run_tries
from leafgrade.runtime.student_code import StudentCode


def sample_problems(lab: LoadedLab) -> Iterator[str]:
    shown = {one.case.identity for one in lab.examples if one.topic}
    shown.update(case.identity for _, case, _ in lab.first_samples)
    for name, graded in lab.hidden_cases(lab.info.rules.seed).items():
        sampled = {one.case.probe for one in lab.examples if one.topic == name}
        # Drawn samples call whatever the graded cases do.
        has_drawn_samples = sampled and not lab.is_all_secret(name)
        unsampled = [] if has_drawn_samples else [c for c in graded if c.probe not in sampled]
        if unsampled:
            yield (
                f"topic {name} has no sample of {unsampled[0].probe}, as its cases are secret or "
                f'do not vary. Add one with other inputs: lab.example("a name", Case(...), '
                f'topic="{name}")'
            )
        elif shown.issuperset(case.identity for case in graded) and graded[0].inputs:
            yield (
                f"every graded case of topic {name} is an example too, such as {graded[0].brief}, "
                "so pasting the answers would pass. Grade other inputs"
            )


def unstated_rules(lab: LoadedLab, handout: str) -> Iterator[str]:
    for name, topic in lab.declared.topics.items():
        if _words(topic.ties) not in _words(handout):
            yield f"{lab.files.handout} must state the rule for ties of topic {name}: {topic.ties}"
    for name in lab.declared.allowed.forbidden:
        if name.rpartition(".")[2] not in _words(handout).split():
            yield f"{lab.files.handout} must say that {name} is forbidden"


def passed_by_the_skeleton(runner: Runner, tests: list[SampleTest]) -> Iterator[str]:
    """Such a test tells a student that work which they have not begun is right."""
    own = {str(place): test for place, test in enumerate(tests) if test.name != GIVEN_CODE}
    skeleton = StudentCode.of(runner.lab.info.skeleton.encode())
    made = run_tries(runner, skeleton, {key: test.cases for key, test in own.items()})
    for key, crash in last_outcomes(made).items():
        if not crash:
            test = own[key]
            yield f"passes the sample test {test.name!r}, as in {test.cases.cases[0].brief}"


def _words(text: str) -> str:
    """Without Markdown's marks and line breaks."""
    return " ".join(re.findall(r"\w+", text))
