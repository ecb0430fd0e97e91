"""The one loop that runs cases on a student's file, at home and in the sandbox."""

from __future__ import annotations

from types import ModuleType
from typing import Any, Callable, Iterable, Iterator, Mapping

from leafgrade.runtime.calls import Call, observe
from leafgrade.runtime.failures import Failure, failure_of
from leafgrade.runtime.loading import Loader
from leafgrade.runtime.long_integers import lend_long_integers
from leafgrade.runtime.other_versions import lend_other_versions
from leafgrade.runtime.own_folders import lend_own_folders
from leafgrade.runtime.process import Process
from leafgrade.runtime.second_tries import LONG_INTEGERS, OTHER_VERSIONS, OWN_FOLDERS, Concessions


def make_concessions(concessions: Concessions, process: Process) -> None:
    """Those that change the process. They cannot be undone, so each try has its own process."""
    if OTHER_VERSIONS in concessions:
        lend_other_versions()
    if LONG_INTEGERS in concessions:
        lend_long_integers()
    if OWN_FOLDERS in concessions:
        lend_own_folders(process.scratch, process.data)


def load_afresh(
    process: Process,
    loader: Loader,
    load_earlier_labs: Callable[[], Mapping[str, ModuleType]],
) -> ModuleType:
    """Each topic starts from here, so nothing that one leaves behind can cost the next."""
    process.restart()
    return loader.load(load_earlier_labs())


def run_cases(
    student: ModuleType, probes: ModuleType, cases: Iterable[tuple[Any, Mapping[str, Any]]]
) -> Iterator[tuple[Any, Failure | None]]:
    """For the fields of each `Call` and its inputs, the plain value seen, or else the failure."""
    for call, inputs in cases:
        try:
            value, failure = observe(Call(*call), student, probes, inputs), None
        except BaseException as error:
            value, failure = None, failure_of(error)
        yield value, failure
