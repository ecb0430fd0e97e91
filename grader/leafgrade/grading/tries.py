"""Runs topics on a file, and again with concessions where it fails."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import astuple

from leafgrade.grading.case_set import FIRST_FEW, CaseSet
from leafgrade.grading.examples import ExampleRun, Examples
from leafgrade.grading.runner import Runner
from leafgrade.model import Crash, Figure
from leafgrade.runtime.failures import Failure
from leafgrade.runtime.second_tries import Concessions, Try, try_until_passed
from leafgrade.runtime.student_code import StudentCode
from leafgrade.sandbox.replies import Loaded, Reply
from leafgrade.sandbox.session import Session


class TryResult(NamedTuple):
    concessions: Concessions
    loaded: Loaded
    examples: ExampleRun
    crashes: dict[str, Crash | None]  # for each topic that was run; None if it passed
    caught: dict[str, tuple[Crash, ...]]  # for each topic, errors that the file caught itself
    figures: dict[str, Figure]


def run_tries(
    runner: Runner,
    code: StudentCode,
    topics: Mapping[str, CaseSet],
    examples: Examples | None = None,
) -> list[TryResult]:
    """Each in a child of its own. The first has no concession, and runs every topic."""
    made = []

    def run(concessions: Concessions, names: list[str]) -> Try:
        example_run = ExampleRun([], set(), printed=False, further={})
        with runner.session(code, concessions) as session:
            loaded = session.load()
            crashes: dict[str, Crash | None] = dict.fromkeys(names, loaded.failure)
            caught, figures = {}, {}
            if not loaded.failure:
                # The examples finish before any hidden input is sent, so they cannot leak one.
                example_run = examples.run(runner, session) if examples else example_run
                due = {name: topics[name] for name in names}
                for name, crash, reply in _run_topics(session, due, example_run.failed_topics):
                    crashes[name], caught[name] = crash, reply.caught
                    if figure := due[name].figure(reply):
                        figures[name] = figure
        made.append(TryResult(concessions, loaded, example_run, crashes, caught, figures))
        failures = {name: Failure(*astuple(crash)) for name, crash in crashes.items() if crash}
        return Try(failures, not loaded.failure, loaded.has_scratch_code, runner.has_short_integers)

    try_until_passed(list(topics), code, run)
    return made


def _run_topics(
    session: Session, topics: Mapping[str, CaseSet], likely_to_fail: set[str]
) -> Iterator[tuple[str, Crash | None, Reply]]:
    """A topic that fails its first few cases would fail the same way in full, so it ends there."""
    short = [name for name in topics if name in likely_to_fail and not topics[name].measure]
    full = dict(topics)
    for name, reply in zip(short, session.run([topics[name].first_few for name in short])):
        if crash := topics[name].failure(reply, FIRST_FEW):
            del full[name]
            yield name, crash, reply
    for name, reply in zip(full, session.run([cases.batch for cases in full.values()])):
        yield name, topics[name].failure(reply), reply


def errors_behind_lost_topics(made: list[TryResult]) -> Iterator[Crash]:
    """From each one's last try: what ended it, and what the file caught on the way."""
    caught = {topic: errors for one_try in made for topic, errors in one_try.caught.items()}
    for topic, crash in last_outcomes(made).items():
        if crash:
            yield crash
            yield from caught.get(topic, ())


def last_outcomes(made: list[TryResult]) -> dict[str, Crash | None]:
    """Each topic's, from the try that passed it or else from the one that conceded most."""
    return {topic: crash for one_try in made for topic, crash in one_try.crashes.items()}


def best_figures(made: list[TryResult]) -> dict[str, Figure]:
    """Each measured topic's, from the first try that earned most."""
    best: dict[str, Figure] = {}
    for one_try in made:
        for topic, figure in one_try.figures.items():
            if topic not in best or figure.share > best[topic].share:
                best[topic] = figure
    return best


def last_concessions(made: list[TryResult], topic: str) -> Concessions:
    return next(one_try.concessions for one_try in reversed(made) if topic in one_try.crashes)
