"""An output folder that the first release wrote, with its downloads deleted."""

import csv
import io
import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest
from made_up_downloads import BLANK, FOUR, ONE, RIGHT, ROOT, THREE, TWO, WRONG, Assignment, moodle
from submissions import in_method, notebook

from leafgrade.gradebook.store import Gradebook

FIRST_RELEASE = "ad9f8f2"
FIVE, SIX, SEVEN, EIGHT, NINE = (f"PES1UG19CS{n}" for n in (555, 666, 777, 888, 999))
OLD_NUMPY = in_method("backward", "np.lib.pad")  # which the first release marked 0
KILLED_AT = """
import os, signal, sqlite3, sys
from leafgrade.cli import main
connect, statement = sqlite3.connect, sys.argv.pop(1)
def watched(*arguments, **options):
    connection = connect(*arguments, **options)
    if "gradebook.sqlite" in str(arguments[0]):
        connection.execute("PRAGMA cache_size = 1")  # so that half-done work reaches the disk
        connection.set_trace_callback(lambda sql: statement in sql and os.kill(os.getpid(), 9))
    return connection
sqlite3.connect = watched
main()
"""


def table(out):
    columns = ("score", "status", "raw_score", "penalty", "name", "mistakes", "file", "topic:sums")
    with open(out / "marks.csv", encoding="utf-8", newline="") as file:
        return {row["srn"]: [row.get(key) for key in columns] for row in csv.DictReader(file)}


def contents(out, name):
    with closing(sqlite3.connect(out / "gradebook.sqlite")) as database:
        return dict(database.execute(f"SELECT digest, bytes FROM {name}"))


@pytest.fixture(scope="module")
def first_release(tmp_path_factory):
    """Runs its real command."""
    kit = tmp_path_factory.mktemp("first-release")
    command = ["git", "archive", "--format=zip", FIRST_RELEASE]
    archive = subprocess.run(command, cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("this copy lacks the project's history")
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(kit)

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(kit / "grader")}
        command = [sys.executable, "-m", "leafgrade", *map(str, arguments)]
        subprocess.run(command, env=environment, cwd=kit, check=True, capture_output=True)

    return run


@pytest.fixture(scope="module")
def old_folder(first_release, tmp_path_factory):
    week = Assignment(tmp_path_factory.mktemp("old"))

    def old(*arguments):
        first_release(*arguments, "--out", week.out)

    week.set("late_penalty_percent = 10")
    others = (
        f"Participant {n},,{srn},"
        for n, srn in enumerate([THREE, FOUR, FIVE, SIX, SEVEN, EIGHT, NINE])
    )
    roster = [
        "Identifier,Full name,ID number,Status",
        f"Participant 11,Student One,{ONE},Submitted for grading - 2 days late",
        f"Participant 12,Student Two,{TWO},Submitted for grading",
        *others,
    ]
    download = {moodle(11, "a.py"): RIGHT, moodle(12, "a.py"): WRONG, moodle(12, ".DS_Store"): ""}
    loose = {
        f"{THREE}.py": WRONG + b"#",
        f"{THREE} (1).py": RIGHT + b"#",
        f"{FIVE}.py": RIGHT + b"##",
    }
    loose |= {"main.py": RIGHT + b"###", "test.py": WRONG + b"##", f"{SEVEN}.pdf": "%PDF"}
    loose |= {f"{EIGHT}.py": OLD_NUMPY, f"{NINE}.py": WRONG + b"###", "tensor.py": BLANK}
    downloads = [week.write("m.zip", download), week.write("loose", loose)]
    old("grade", *downloads, "--roster", week.write("roster.csv", "\n".join(roster)))
    downloads.append(week.write("wrong", {f"{NINE} (2).py": RIGHT + b"####"}))
    old("grade", downloads[-1])
    (stray,) = (srn for srn, row in table(week.out).items() if "loose/main.py" in row)
    for decision in [
        [TWO, "--score", "80"],
        [THREE, "--file", f"{THREE}.py"],
        [stray, "--srn", FOUR],
        [FIVE, "--ignore"],
        [SIX, "--score", "5"],
        [ONE, "--score", "1"],
        [ONE, "--undo"],
        [downloads[-1], "--ignore"],
    ]:
        old("override", *decision, "--reason", "as agreed")
    old("similar")
    for path in [*downloads, week.folder / "roster.csv"]:
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    return week.out


@pytest.fixture
def out(old_folder, tmp_path):
    return shutil.copytree(old_folder, tmp_path / "out")


def test_it_opens_with_every_row_decision_and_file(leafgrade, out):
    rows, files = table(out), contents(out, "sources")
    log = (out / "overrides.log").read_text()
    assert [rows[srn][0] for srn in (ONE, TWO, THREE, FOUR, SIX)] == ["90", "80", "70", "100", "5"]
    said = leafgrade("explain", TWO, "--out", out).stdout
    assert "Mark: 80 / 100" in said and "moved" not in said and "edited" not in said
    assert (table(out), contents(out, "contents")) == (rows, files)
    now = (out / "overrides.log").read_text()
    assert re.sub(r"loose/| \[\w{8}\]", "", now) == log and log.count("\n") == 8
    assert "changed since" not in (out / "marks.csv").read_text()
    said = leafgrade("override", FIVE, "--undo", "--reason", "a slip", "--out", out).stdout
    assert f"{FIVE}: 0 (missing) -> 100" in said


def test_its_groups_of_similar_files_are_kept(leafgrade, out):
    with closing(sqlite3.connect(out / "gradebook.sqlite")) as database:
        (stored,) = database.execute("SELECT json FROM facts WHERE name = 'similar'").fetchone()
    leafgrade("explain", ONE, "--out", out)
    with Gradebook.read(out) as book:
        groups = book.similar()
    assert groups and [
        ([[file.srn, list(file.lines)] for file in group.files], list(group.evidence))
        for group in groups
    ] == [
        ([[file["srn"], file["lines"]] for file in group["files"]], group["evidence"])
        for group in json.loads(stored)
    ]


def test_comparing_against_it_leaves_it_in_its_old_format(leafgrade, out, week):
    before = {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}
    week.out = week.folder / "this-year"
    week.take("class", {"PES1UG20CS001.py": RIGHT})
    assert f"{out}/{ONE}" in leafgrade("similar", "--out", week.out, "--against", out).stdout
    assert {path: path.read_bytes() for path in out.rglob("*") if path.is_file()} == before


def test_the_first_regrade_lists_the_marks_that_move(leafgrade, out):
    rows = table(out)
    said = leafgrade("grade", "--out", out).stdout
    assert f"Marks that moved: 1\n  {EIGHT}: 0 -> 100" in said
    assert [srn for srn, row in table(out).items() if row[:2] != rows[srn][:2]] == [EIGHT]


@pytest.mark.parametrize(
    "statement", ["CREATE TABLE results", "DROP TABLE old_results", "COMMIT", "INTO item_scores"]
)
def test_a_kill_in_the_middle_loses_nothing(leafgrade, out, statement):
    rows, files = table(out), contents(out, "sources")
    arguments = ["explain", ONE, "--out", out]
    killed = subprocess.run([sys.executable, "-c", KILLED_AT, statement, *arguments])
    assert killed.returncode == -signal.SIGKILL
    assert "Mark: 90 / 100" in leafgrade(*arguments).stdout
    assert (table(out), contents(out, "contents")) == (rows, files)


def test_a_damaged_one_stays_as_it_is(leafgrade, out):
    path = out / "gradebook.sqlite"
    path.write_bytes(damaged := path.read_bytes().replace(b'"reason":', b'"reason"!'))
    assert "damaged" in leafgrade("grade", "--out", out, check=False).stderr
    assert path.read_bytes() == damaged


def test_a_notebook_that_was_not_kept_asks_for_its_download(leafgrade, first_release, tmp_path):
    week = Assignment(tmp_path)
    folder = week.write("class", {f"{srn}.ipynb": notebook(RIGHT.decode()) for srn in (ONE, TWO)})
    first_release("grade", folder, "--out", week.out)
    first_release("override", TWO, "--ignore", "--reason", "a copy", "--out", week.out)
    assert "did not keep notebooks" in leafgrade("explain", ONE, "--out", week.out).stdout
    assert table(week.out)[ONE][:2] == ["", "needs-review"]
    assert week.grade() == {ONE: "full"}
