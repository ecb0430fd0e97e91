"""Runs topics on a file, and again with concessions where it fails."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import astuple

from leafgrade.judge.case_set import CaseSet
from leafgrade.judge.runner import Runner
from leafgrade.model import Crash
from leafgrade.runtime.failures import Failure
from leafgrade.runtime.second_tries import Concessions, Try, try_until_passed
from leafgrade.sandbox.protocol import Loaded, Reply


class Attempt(NamedTuple):
    concessions: Concessions
    loaded: Loaded
    examples: Reply
    crashes: dict[str, Crash | None]  # for each topic that was run; None if it passed


def attempts(
    runner: Runner, source: bytes, topics: Mapping[str, CaseSet], examples: CaseSet | None = None
) -> list[Attempt]:
    """Each in a child of its own. The first has no concession, and runs every topic."""
    made = []

    def run(concessions: Concessions, names: list[str]) -> Try:
        observed = Reply()
        with runner.session(source, concessions) as session:
            loaded = session.load()
            crashes: dict[str, Crash | None] = dict.fromkeys(names, loaded.failure)
            if not loaded.failure:
                # The examples are in hand before any hidden input is sent, so they carry none.
                observed = examples.observe(session) if examples else observed
                replies = session.run([topics[name].batch for name in names])
                crashes = {name: topics[name].failure(reply) for name, reply in zip(names, replies)}
        made.append(Attempt(concessions, loaded, observed, crashes))
        failures = {name: Failure(*astuple(crash)) for name, crash in crashes.items() if crash}
        return Try(failures, loaded.has_scratch_code)

    try_until_passed(list(topics), source, run)
    return made


def last_outcomes(made: list[Attempt]) -> dict[str, Crash | None]:
    """Each topic's, from the try that passed it or else from the one that conceded most."""
    return {topic: crash for attempt in made for topic, crash in attempt.crashes.items()}


def last_concessions(made: list[Attempt], topic: str) -> Concessions:
    return next(attempt.concessions for attempt in reversed(made) if topic in attempt.crashes)
