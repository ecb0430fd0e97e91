"""Grades one submission inside Gradescope, from what the autograder zip holds."""

import os
import stat
from pathlib import Path

import msgspec
import numpy as np

from leafgrade import settings as settings_file
from leafgrade.api.autograder_zip import MANIFEST, Manifest
from leafgrade.api.one_student import OneStudent
from leafgrade.course.course import Course
from leafgrade.errors import MachineFault
from leafgrade.gradebook.lateness import DAY, days_late
from leafgrade.grading.grader import grade_all
from leafgrade.grading.runner import Runner
from leafgrade.grading.samples import run_samples
from leafgrade.model import Sandbox
from leafgrade.platforms.gradescope import Metadata
from leafgrade.reports import gradescope as report
from leafgrade.sandbox.native import obstacle


class Autograder:
    def __init__(self, root: Path) -> None:
        source = root / "source"
        self._root = root
        self._manifest = msgspec.json.decode((source / MANIFEST).read_bytes(), type=Manifest)
        self._lab = Course(source / "course").lab(self._manifest.lab)
        self._lab.parts_by_lab = self._manifest.parts_by_lab
        self._settings = settings_file.read(source / settings_file.FILE_NAME, self._lab.info)

    def results(self) -> report.Json:
        lab, settings, metadata = self._lab, self._settings, self._metadata()
        deadline = metadata.deadline(self._manifest.due)
        time = metadata.created_at
        days = days_late(time - deadline, settings) if time and deadline else None
        waived = bool(metadata.student_ids() & settings.waivers)
        srn = next((str(user.sid) for user in metadata.users if user.sid), "")
        student = OneStudent(self._root / "submission", lab, settings, srn, days, waived)
        # As in a download: the latest attempt with a solution counts, and a late one only helps.
        if not (code := student.code):
            earlier = metadata.last_score(until=None)
            return report.no_single_solution(student.candidates, student.files, earlier)
        if other := lab.other_lab_of(code.text):
            return report.other_lab(student.candidates[0], other, metadata.last_score(until=None))
        sandbox = _sandbox()
        # Students see the samples at once, so these finish before any child gets a hidden input.
        with Runner(lab, settings.rules, sandbox) as runner:
            samples = list(run_samples(runner, code))
        [(_, result)] = grade_all(lab, settings.rules, sandbox, 1, [("", code)])
        if result.machine_fault:
            raise MachineFault(result.machine_fault)
        row = student.row(result)
        score = row.earned if row.score is None else row.score
        if days and deadline:
            # The last submission that lateness cost less. Its score stands for those before it.
            fewer_days = days - 1 if settings.late_penalty_percent_per_day else 0
            until = deadline + settings.grace + fewer_days * DAY
            score = max(score, metadata.last_score(until))
        return report.marked(lab.info, settings, row, code, samples, score, days or 0)

    def _metadata(self) -> Metadata:
        try:
            text = (self._root / "submission_metadata.json").read_bytes()
            return msgspec.json.decode(text, type=Metadata, strict=False)
        except (OSError, msgspec.DecodeError):
            return Metadata()  # lateness is then unknown


def _sandbox() -> Sandbox:
    if not obstacle():
        return Sandbox("native")
    # An import that `nobody` cannot read would fail, and look like the student's mistake.
    for library in (os.__file__, np.__file__):
        for folder in Path(library).resolve().parents:
            if not folder.stat().st_mode & stat.S_IXOTH:
                raise MachineFault(f"{library} must be open to other users, but {folder} is not")
    return Sandbox("other-user")
