"""What the Gradescope zip's scripts run: `python -m leafgrade.workflows.autograder ROOT STEP`."""

import os
import stat
import sys
from pathlib import Path

import msgspec
import numpy as np

from leafgrade import settings
from leafgrade.course.course import Course
from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.errors import MachineFault
from leafgrade.export.gradescope import results
from leafgrade.export.gradescope.bundle import MANIFEST, Manifest
from leafgrade.export.gradescope.lateness import lateness
from leafgrade.export.gradescope.samples import run_samples
from leafgrade.export.gradescope.upload import NoSingleFile, solution_in
from leafgrade.gradebook.outputs import write_atomically
from leafgrade.judge.grader import grade_all
from leafgrade.model import Row
from leafgrade.sandbox.confinement import Confinement, obstacle
from leafgrade.settings import Settings


def main(root: Path, step: str) -> None:
    """Any exception leaves in place the "not graded" result that run_autograder wrote."""
    manifest = msgspec.json.decode((root / "source" / MANIFEST).read_bytes(), type=Manifest)
    lab = Course(root / "source" / "course").lab(manifest.lab)
    lab.parts_by_lab = manifest.parts_by_lab
    chosen = settings.read(root / "source" / settings.FILE_NAME, lab.info)
    if step == "grade":
        try:
            outcome = _grade(root, lab, chosen, manifest)
        except NoSingleFile as problem:
            outcome = problem.results
        write_atomically(root / "results" / "results.json", msgspec.json.encode(outcome))


def _grade(root: Path, lab: LoadedLab, chosen: Settings, manifest: Manifest) -> results.Json:
    name, source = solution_in(root / "submission", lab.info, chosen.srn_pattern)
    if other := lab.other_lab_of(source):
        return results.undecided(f"{name} answers the lab {other}. Submit the one for this lab.")
    confinement = _confinement()
    print(f"leafgrade: grading {name!a} ({confinement.value})")
    # Students see the samples at once, so these finish before any child gets a hidden input.
    samples = run_samples(lab, chosen.rules, confinement, source)
    [(_, result)] = grade_all(lab, chosen.rules, confinement, 1, [(name, source)])
    if result.machine_fault:
        raise MachineFault(result.machine_fault)
    scores = result.topic_scores(chosen.points)
    raw = round(sum(scores.values()), 2)
    late = lateness(root / "submission_metadata.json", chosen, manifest.due)
    penalty = chosen.late_penalty(raw) if late.penalised else 0
    row = Row(
        srn=name,
        status="did-not-load" if result.load_failure else "graded",
        score=max(round(raw - penalty, 2), late.on_time_score),
        max_score=chosen.max_score,
        raw_score=raw,
        penalty=penalty,
        topic_scores=scores,
        file=name,
        result=result,
    )
    return results.marked(lab.info, chosen.points, row, source, samples, late.words)


def _confinement() -> Confinement:
    if not obstacle():
        return Confinement.CONFINED
    # An import that `nobody` cannot read would fail, and look like the student's mistake.
    for library in (os.__file__, np.__file__):
        for folder in Path(library).resolve().parents:
            if not folder.stat().st_mode & stat.S_IXOTH:
                raise MachineFault(f"{library} must be open to other users, but {folder} is not")
    return Confinement.OTHER_USER


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
