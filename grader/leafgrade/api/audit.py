"""Whether a lab can be trusted."""

import json
from collections.abc import Iterator
from pathlib import Path

from leafgrade.audit.checks import Audit, Check
from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.grading.pool import Pool, usable_cores
from leafgrade.grading.samples import cases_json
from leafgrade.runtime.comparison import agrees
from leafgrade.sandbox.choice import Choice


def audit(lab: LoadedLab, choice: Choice) -> Iterator[Path | Check]:
    """Each file that had to be written again from the reference, then each check as it ends."""
    sandbox = choice.sandbox(lab.declared.packages)
    with Pool(lab, lab.info.rules, sandbox, usable_cores()) as pool:
        checks = Audit(pool)
        yield from _refresh_derived_files(lab, cases_json(lab, checks.samples))
        yield from checks.checks()


def _refresh_derived_files(lab: LoadedLab, cases: str) -> Iterator[Path]:
    skeleton, samples = lab.files.skeleton, lab.files.sample_cases
    stale = {}
    if not skeleton.exists() or skeleton.read_text("utf-8") != lab.info.skeleton:
        stale[skeleton] = lab.info.skeleton
    if not samples.exists() or not agrees(
        json.loads(samples.read_bytes()), json.loads(cases), 1e-7
    ):
        stale[samples] = cases
    for path, text in stale.items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8")
        yield path
