"""Starts a worker: the process in which the sample tests meet student code."""

from __future__ import annotations

import importlib.util
import json
import os
import sys
import warnings
from typing import NoReturn

from leafgrade.sample_test.arguments import UsageError
from leafgrade.sample_test.lab_parts import LabParts, read_data
from leafgrade.sample_test.workers import GREETING


def serve(labs: list[LabParts]) -> NoReturn:
    job = json.loads(sys.argv[2])
    sys.path[:] = job["imports"]
    warnings.simplefilter("ignore")
    print(GREETING, flush=True)
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    for standard in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)

    def reply(message: object) -> None:
        replies.write(json.dumps(message) + "\n")
        replies.flush()

    cases, probes, folder = labs[job["lab"]]
    lab = json.loads(cases)
    try:
        _check_installed({"numpy": "numpy", **lab["pip_names"]})
        from leafgrade.sample_test.tester import Tester

        data = read_data(folder, lab["data"])
        tester = Tester(job["path"], lab, probes, data, frozenset(job["concessions"]), reply)
    except UsageError as error:
        reply(str(error))
        os._exit(1)
    os.dup2(1, 2)  # until now, an error of ours could be seen
    reply("")
    for line in requests:
        reply(tester.run(lab["tests"][int(line)]))
    os._exit(0)  # does not wait for threads that the student left running


def _check_installed(pip_names: dict[str, str]) -> None:
    for module, name in pip_names.items():
        if not importlib.util.find_spec(module.partition(".")[0]):
            raise UsageError(
                f"This lab needs {name}. Install it with: python -m pip install {name}"
            )
