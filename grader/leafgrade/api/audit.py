"""Whether a lab can be trusted."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from leafgrade import settings as settings_file
from leafgrade.api.loose_files import class_at
from leafgrade.audit.check import Check
from leafgrade.audit.checks import Audit
from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.errors import UserError
from leafgrade.grading.pool import Pool, usable_cores
from leafgrade.grading.samples import cases_json
from leafgrade.runtime.comparison import Tolerance, agrees
from leafgrade.runtime.student_code import StudentCode
from leafgrade.sandbox.choice import SandboxChoice


def audit(
    lab: LoadedLab, choice: SandboxChoice, submissions: Sequence[Path]
) -> Iterator[Path | Check]:
    """Each file that had to be written again from the reference, then each check as it ends."""
    real = dict(found for path in submissions for found in _solutions_in(path, lab))
    sandbox = choice.sandbox(lab.declared.packages)
    with Pool(lab, lab.info.rules, sandbox, usable_cores()) as pool:
        checks = Audit(pool)
        yield from _refresh_derived_files(lab, cases_json(lab, checks.samples))
        yield from checks.checks(real)


def _solutions_in(path: Path, lab: LoadedLab) -> list[tuple[str, StudentCode]]:
    """By their paths, as `grade` would find them. Whose they are does not matter here."""
    if not path.exists():
        raise UserError(f"{path} does not exist. Give a zip, a folder or a file of submissions.")
    everyone = class_at(path, lab, settings_file.read(None, lab.info))
    found = [(one.file.path, everyone.code_of(one)) for one in everyone.submissions().values()]
    own = [(name, code) for name, code in found if not lab.other_lab_of(code.text)]
    if not own:
        raise UserError(
            f"{path} holds no solution to the lab {lab.info.name}. Give the files that students "
            "handed in, and check --lab."
        )
    return own


def _refresh_derived_files(lab: LoadedLab, cases: str) -> Iterator[Path]:
    skeleton, samples = lab.files.skeleton, lab.files.sample_cases
    stale = {}
    if not skeleton.exists() or skeleton.read_text("utf-8") != lab.info.skeleton:
        stale[skeleton] = lab.info.skeleton
    if not samples.exists() or not agrees(
        json.loads(samples.read_bytes()), json.loads(cases), Tolerance(1e-12, 1e-7)
    ):
        stale[samples] = cases
    for path, text in stale.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        yield path
