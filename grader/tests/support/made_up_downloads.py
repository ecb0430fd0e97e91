"""Builds made-up downloads, and grades them through the real commands' functions."""

import csv
import io
import re
import zipfile
from pathlib import Path
from types import SimpleNamespace

from msgspec.structs import asdict

from leafgrade.api.enter import enter
from leafgrade.api.grade import grade
from leafgrade.api.override import override
from leafgrade.cli.screen import show
from leafgrade.course.course import Course
from leafgrade.course.solutions import completed
from leafgrade.gradebook.store import Gradebook
from leafgrade.reports.notes import file_reasons
from leafgrade.reports.terminal import changes_made, grade_summary
from leafgrade.sandbox.choice import SandboxChoice

ROOT = Path(__file__).parents[3]
LAB = Course(None).lab("tensor").info
BLANK = LAB.skeleton.encode()
RIGHT, WRONG = (
    completed(LAB.skeleton, (ROOT / "hidden_tests/tensor" / name).read_text()).encode()
    for name in ("right/helper_methods.py", "wrong/leaf_assigned.py")
)
ONE, TWO, THREE, FOUR = (f"PES1UG19CS{number}" for number in ("001", "022", "333", "444"))


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def moodle(number, file, name="Student"):
    return f"{name}_{number}_assignsubmission_file/{file}"


def blackboard(login, time, file):
    return f"Week 1_{login.lower()}_attempt_2021-09-{time}-00_{file}"


class Assignment:
    """A scratch folder with an output folder in it. `rows` and `ignored` follow each command."""

    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"

    def write(self, name, content):
        """Makes a folder or zip from a dict of files, or else one file."""
        path = self.folder / name
        if isinstance(content, dict) and not name.endswith(".zip"):
            for inner, data in content.items():
                self.write(f"{name}/{inner}", data)
            return path
        path.parent.mkdir(parents=True, exist_ok=True)
        data = zipped(content) if isinstance(content, dict) else content
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return path

    def grade(self, *sources, roster=None, lab=None):
        roster = roster and self.write("roster.csv", roster)
        changes = grade(sources, self.out, SandboxChoice(), lab, roster=roster, jobs=1)
        show(grade_summary(changes, self.out))
        return self._read(changes.standings)

    def take(self, name, content, roster=None):
        return self.grade(self.write(name, content), roster=roster)

    def override(self, srn, owner=None, **options):
        _, changes = override(
            self.out, [srn], "as agreed", owners=[owner] if owner else (), **options
        )
        show(changes_made(changes))
        return self._read(changes.standings)

    def enter(self, content, name="sheet.csv", separate=False):
        decided, self.remarks = enter(self.write(name, content), self.out, separate)
        return self._read(decided.changes.standings)

    def set(self, text):
        self.write("out/settings.toml", text)

    def _read(self, standings):
        with Gradebook.read(self.out) as book:
            assert book.rows() == standings.rows
        with open(self.out / "marks.csv", encoding="utf-8-sig", newline="") as table:
            lines = list(csv.DictReader(table))
        self.rows = {
            row.srn: SimpleNamespace(**asdict(row), note=line["note"])
            for row, line in zip(standings.rows, lines, strict=True)
        }
        self.ignored = {file.file: file_reasons(file.reasons) for file in standings.ignored}
        assert all(self.ignored.values())
        return {re.sub("unknown-.*", "unknown", line["srn"]): _word(line) for line in lines}

    def feedback(self, srn):
        return (self.out / f"feedback/{srn}.txt").read_text("utf-8")

    @property
    def unknown(self):
        (row,) = (row for srn, row in self.rows.items() if srn.startswith("unknown-"))
        return row


def _word(row):
    """A line of marks.csv in a word: "full", "part", "zero" or its status."""
    if row["status"] != "graded":
        assert row["score"] == ("" if row["status"] == "needs-review" else "0")
        return row["status"]
    return {row["max_score"]: "full", "0": "zero"}.get(row["score"], "part")
