"""Runs topics on a file, and again with concessions where it fails."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import astuple

from leafgrade.judge.case_set import FIRST_FEW, CaseSet
from leafgrade.judge.feedback import ExampleRun, Feedback
from leafgrade.judge.runner import Runner
from leafgrade.model import Crash
from leafgrade.runtime.failures import Failure
from leafgrade.runtime.second_tries import Concessions, Try, try_until_passed
from leafgrade.sandbox.protocol import Loaded, Reply
from leafgrade.sandbox.session import Session


class Attempt(NamedTuple):
    concessions: Concessions
    loaded: Loaded
    examples: ExampleRun
    crashes: dict[str, Crash | None]  # for each topic that was run; None if it passed
    caught: dict[str, tuple[Crash, ...]]  # for each topic, errors that the file caught itself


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
            caught = {}
            if not loaded.failure:
                # The examples are in hand before any hidden input is sent, so they carry none.
                examples = feedback.run_examples(session) if feedback else examples
                due = {name: topics[name] for name in names}
                for name, crash, reply in _run_topics(session, due, examples.failed_topics):
                    crashes[name], caught[name] = crash, reply.caught
        made.append(Attempt(concessions, loaded, examples, crashes, caught))
        failures = {name: Failure(*astuple(crash)) for name, crash in crashes.items() if crash}
        return Try(failures, not loaded.failure, loaded.has_scratch_code)

    try_until_passed(list(topics), source, run)
    return made


def _run_topics(
    session: Session, topics: Mapping[str, CaseSet], likely_to_fail: set[str]
) -> Iterator[tuple[str, Crash | None, Reply]]:
    """A topic that fails its first few cases would fail the same way in full, so it ends there."""
    short = [name for name in topics if name in likely_to_fail]
    full = dict(topics)
    for name, reply in zip(short, session.run([topics[name].first_few for name in short])):
        if crash := topics[name].failure(reply, FIRST_FEW):
            del full[name]
            yield name, crash, reply
    for name, reply in zip(full, session.run([cases.batch for cases in full.values()])):
        yield name, topics[name].failure(reply), reply


def errors_behind_lost_topics(made: list[Attempt]) -> Iterator[Crash]:
    """From each one's last try: what ended it, and what the file caught on the way."""
    caught = {topic: errors for attempt in made for topic, errors in attempt.caught.items()}
    for topic, crash in last_outcomes(made).items():
        if crash:
            yield crash
            yield from caught.get(topic, ())


def last_outcomes(made: list[Attempt]) -> dict[str, Crash | None]:
    """Each topic's, from the try that passed it or else from the one that conceded most."""
    return {topic: crash for attempt in made for topic, crash in attempt.crashes.items()}


def last_concessions(made: list[Attempt], topic: str) -> Concessions:
    return next(attempt.concessions for attempt in reversed(made) if topic in attempt.crashes)
