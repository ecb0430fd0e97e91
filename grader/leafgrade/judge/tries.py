"""Runs topics on a file, and again with concessions where it fails."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import astuple

from leafgrade.judge.case_set import FIRST_FEW, CaseSet
from leafgrade.judge.feedback import ExampleRun, Feedback
from leafgrade.judge.runner import Runner
from leafgrade.model import Crash
from leafgrade.runtime.failures import Failure
from leafgrade.runtime.second_tries import Concessions, Try, try_until_passed
from leafgrade.sandbox.protocol import Loaded
from leafgrade.sandbox.session import Session


class Attempt(NamedTuple):
    concessions: Concessions
    loaded: Loaded
    examples: ExampleRun
    crashes: dict[str, Crash | None]  # for each topic that was run; None if it passed


def attempts(
    runner: Runner, source: bytes, topics: Mapping[str, CaseSet], feedback: Feedback | None = None
) -> list[Attempt]:
    """Each in a child of its own. The first has no concession, and runs every topic."""
    made = []

    def run(concessions: Concessions, names: list[str]) -> Try:
        examples = ExampleRun([], set(), printed=False)
        with runner.session(source, concessions) as session:
            loaded = session.load()
            crashes: dict[str, Crash | None] = dict.fromkeys(names, loaded.failure)
            if not loaded.failure:
                # The examples are in hand before any hidden input is sent, so they carry none.
                examples = feedback.run_examples(session) if feedback else examples
                due = {name: topics[name] for name in names}
                crashes |= _run_topics(session, due, examples.failed_topics)
        made.append(Attempt(concessions, loaded, examples, crashes))
        failures = {name: Failure(*astuple(crash)) for name, crash in crashes.items() if crash}
        return Try(failures, loaded.has_scratch_code)

    try_until_passed(list(topics), source, run)
    return made


def _run_topics(
    session: Session, topics: Mapping[str, CaseSet], likely_to_fail: set[str]
) -> dict[str, Crash | None]:
    """A topic that fails its first few cases would fail the same way in full, so it ends there."""
    short = [name for name in topics if name in likely_to_fail]
    replies = session.run([topics[name].first_few for name in short])
    crashes = {name: topics[name].failure(reply, FIRST_FEW) for name, reply in zip(short, replies)}
    full = [name for name in topics if not crashes.get(name)]
    replies = session.run([topics[name].batch for name in full])
    return crashes | {name: topics[name].failure(reply) for name, reply in zip(full, replies)}


def last_outcomes(made: list[Attempt]) -> dict[str, Crash | None]:
    """Each topic's, from the try that passed it or else from the one that conceded most."""
    return {topic: crash for attempt in made for topic, crash in attempt.crashes.items()}


def last_concessions(made: list[Attempt], topic: str) -> Concessions:
    return next(attempt.concessions for attempt in reversed(made) if topic in attempt.crashes)
