"""Takes one file from its bytes to its `Result`."""

from collections.abc import Iterator

from leafgrade.judge.answers import answer
from leafgrade.judge.case_set import CaseSet
from leafgrade.judge.feedback import Feedback
from leafgrade.judge.runner import Runner
from leafgrade.model import FailingExample, Result, Verdict
from leafgrade.sandbox.session import Session


class Examiner:
    """Holds a lab's answers for one seed. Many runners can share it."""

    def __init__(self, runner: Runner, seed: int | None = None) -> None:
        hidden = runner.lab.hidden_cases(runner.rules.seed if seed is None else seed).items()
        self.topics = {name: CaseSet(runner, cases, graded=True) for name, cases in hidden}
        self._feedback = Feedback(runner)
        answer(runner, [self._feedback.examples, *self.topics.values()])

    def result(self, runner: Runner, source: bytes) -> Result:
        with runner.session(source) as session:
            loaded = session.load()
            if loaded.failure:
                return Result(load_failure=loaded.failure, confined=runner.confined)
            # The examples are in hand before any hidden input is sent, so they cannot carry one.
            examples = self._feedback.examples.observe(session)
            verdicts = dict(self.verdicts(session))
        lost = [topic for topic, verdict in verdicts.items() if verdict != "passed"]
        findings = self._feedback.findings(runner, examples, lost_marks=bool(lost))
        if findings.needed_import:
            return Result(load_failure=findings.needed_import, confined=runner.confined)
        return Result(
            verdicts,
            causes=findings.causes,
            example=findings.example or self._feedback.search(runner, source, lost),
            advisories=(*loaded.advisories, *findings.advisories),
            wrong_outputs=findings.wrong_outputs,
            confined=runner.confined,
        )

    def graded_failure(self, runner: Runner, source: bytes, topic: str) -> FailingExample | None:
        """The hidden case that fails. It is for staff: it must never enter a `Result`."""
        with runner.session(source) as session:
            session.load()
            return self.topics[topic].first_failure(session)

    def verdicts(self, session: Session) -> Iterator[tuple[str, Verdict]]:
        batches = [cases.batch for cases in self.topics.values()]
        replies = session.run(batches, self._feedback.examples.cheap_text)
        for (name, cases), reply in zip(self.topics.items(), replies, strict=True):
            yield name, cases.verdict(reply)
