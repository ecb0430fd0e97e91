"""One lab, as SampleTest.py carries it."""

from __future__ import annotations

import os
from typing import Mapping, NamedTuple

from leafgrade.runtime.data_files import fingerprint
from leafgrade.sample_test.arguments import UsageError


class LabParts(NamedTuple):
    cases: str  # the text of cases.json
    probes: str  # the text of probes.py
    folder: str  # that holds the data folder


def read_data(folder: str, fingerprints: Mapping[str, str]) -> dict[str, bytes]:
    """Grading uses the lab's own copies, so a changed one must not pass here."""
    data = {}
    for name, known in fingerprints.items():
        path = os.path.join(folder, name)
        if os.path.isfile(path):
            with open(path, "rb") as file:
                data[name] = file.read()
        if name not in data or fingerprint(data[name]) != known:
            raise UsageError(
                f"{name} {'has been changed' if name in data else 'is missing'}. Copy it from "
                "the handout again: its folder belongs beside SampleTest.py."
            )
    return data
