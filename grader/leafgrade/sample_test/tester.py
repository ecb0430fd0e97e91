"""Runs one sample test at a time on the student's file, and judges what it gives."""

from __future__ import annotations

import os
from typing import Any, Callable

import numpy as np

from leafgrade.runtime import advisories
from leafgrade.runtime.calls import Call
from leafgrade.runtime.cases import load_afresh, make_concessions, run_cases
from leafgrade.runtime.comparison import Tolerance
from leafgrade.runtime.data_files import DataFiles
from leafgrade.runtime.display import Probes
from leafgrade.runtime.failures import CannotRun, Failure
from leafgrade.runtime.imports import Allowed, ImportRule
from leafgrade.runtime.loading import Loader, Skeleton
from leafgrade.runtime.marking import Marking
from leafgrade.runtime.measures import Measure
from leafgrade.runtime.process import Process
from leafgrade.runtime.second_tries import Concessions
from leafgrade.sample_test.arguments import read_code
from leafgrade.sample_test.earlier_labs import EarlierLabs
from leafgrade.sample_test.refusals import refuse_as_the_sandbox_does
from leafgrade.sample_test.watchdog import Watchdog
from leafgrade.sample_test.workers import Outcome

NEAR_THE_LIMIT = 0.4  # of a topic's time


class Tester:
    def __init__(
        self,
        path: str,
        lab: dict[str, Any],
        probes: str,
        data: DataFiles,
        concessions: Concessions,
        reply: Callable[[Outcome], None],
    ) -> None:
        """`reply` is for the watchdog, which must speak while student code is still running."""
        self._code = read_code(path, lab)
        self._lab = lab
        self._concessions = concessions
        self._rule = ImportRule(Allowed(*lab["allowed"]), list(lab["given"]))
        self._probes = Probes(probes)
        self._earlier = EarlierLabs(
            os.path.dirname(path), lab["given"], self._code.text, concessions
        )
        self._process = Process(data)
        self._loader: Loader | None = None
        self._case: dict[str, Any] | None = None
        make_concessions(concessions, self._process)
        refuse_as_the_sandbox_does(self._rule, self._process.scratch, data)
        self._watchdog = Watchdog(
            lab["cpu_seconds"],
            lab["memory_mb"],
            self._process,
            lambda failure: reply(self._outcome(failure)),
        )

    def run(self, test: dict[str, Any]) -> Outcome:
        self._case = None
        self._process.console.text = ""
        cases = [(case["call"], _inputs(case)) for case in test["cases"]]
        try:
            with self._watchdog.watching():
                if not self._loader:
                    skeleton = Skeleton(*self._lab["skeleton"])
                    self._loader = Loader(self._code, skeleton, self._rule, self._concessions)
                student = load_afresh(self._process, self._loader, self._earlier.load)
        except CannotRun as error:
            return self._outcome(error.failure)
        results = run_cases(student, self._probes.module, cases)
        measure = test["measure"] and Measure(*test["measure"])
        seconds, figures = 0.0, []
        for case in test["cases"]:
            self._case = case  # for the watchdog's report
            with self._watchdog.watching(seconds):
                got, failure = next(results)
            seconds = self._watchdog.seconds
            if failure:
                return self._outcome(failure)
            marking = self._marking(case, measure)
            if measure:
                figures.append(marking.figure(got, case["expected"]))
            if not measure or measure.figure(figures) is None:
                wrong = marking.differences(got, case["expected"])
                if wrong:
                    return self._outcome(Failure("wrong"))._replace(differences=wrong)
        figure = measure.figure(figures) if measure else None
        if measure and measure.share(figure) < 1:
            return self._outcome(Failure("wrong"))._replace(figure=figure)
        return self._passed(test, seconds)._replace(figure=figure)

    def _passed(self, test: dict[str, Any], seconds: float) -> Outcome:
        outcome = self._outcome(self._watchdog.over_a_limit())
        limit = self._lab["cpu_seconds"]
        if seconds > NEAR_THE_LIMIT * limit and not self._process.console.text:
            note = (
                f"{test['name']} took {seconds:.1f} s of CPU time. Grading allows {limit:g} s, "
                "perhaps on a slower machine."
            )
            return outcome._replace(notes=[*outcome.notes, note])
        return outcome

    def _marking(self, case: dict[str, Any], measure: Measure | None) -> Marking:
        tolerance, probe = Tolerance(*self._lab["tolerance"]), Call(*case["call"]).name
        return Marking(self._probes.module, probe, _inputs(case), tolerance, measure)

    def _outcome(self, failure: Failure | None) -> Outcome:
        loader, case, printed = self._loader, self._case, self._process.console.text
        notes = list(loader.advisories) if loader else []
        if printed:
            notes.append(advisories.PRINTS)
        has_scratch_code = bool(loader and loader.scratch_code)
        outcome = Outcome(
            failure,
            loaded=bool(case) or not failure,
            has_scratch_code=has_scratch_code or self._earlier.have_scratch_code,
            notes=notes,
        )
        if not (failure and case):
            return outcome
        display = self._probes.display(Call(*case["call"]), _inputs(case))
        return outcome._replace(
            title=display["title"], hint=case["hint"], script=display["script"], printed=printed
        )


def _inputs(case: dict[str, Any]) -> dict[str, Any]:
    inputs: dict[str, Any] = eval(case["inputs"], {"np": np})
    return inputs
