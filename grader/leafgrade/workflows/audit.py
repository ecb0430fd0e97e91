"""`leafgrade audit`: whether a lab can be trusted."""

import json

from leafgrade.audit.checks import SEEDS, Audit
from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.judge.pool import Pool, usable_cores
from leafgrade.reports.text import safe
from leafgrade.runtime.comparison import agrees
from leafgrade.sandbox.confinement import for_own_files
from leafgrade.student_kit.samples import cases_json


def audit(lab: LoadedLab) -> bool:
    print(f"Auditing {lab.info.name} on {SEEDS} seeds.", flush=True)
    sound = True
    with Pool(lab, lab.info.rules, for_own_files(), usable_cores()) as pool:
        checks = Audit(pool)
        _refresh_derived_files(lab, cases_json(lab, checks.samples))
        for check in checks.checks():
            print(f"{'FAIL  not so:' if check.problems else 'ok   '} {check.claim}")
            for line in [*check.problems, *check.details]:
                print(safe(f"        {line}"), flush=True)
            sound = sound and not check.problems
    print(f"The lab {lab.info.name} {'can be' if sound else 'CANNOT yet be'} trusted.")
    return sound


def _refresh_derived_files(lab: LoadedLab, cases: str) -> None:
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
        print(f"Rewrote {path} from the reference.")
