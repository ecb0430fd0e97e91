"""The gradebook as a database: its tables, its readers and its writers."""

import random
import sqlite3
from contextlib import closing

import pytest
from made_up_downloads import ONE, RIGHT, TWO, WRONG

from leafgrade.errors import UserError
from leafgrade.gradebook.store import Gradebook

SHEET = f"Student,ID,SIS User ID,Section,W (1)\nPoints Possible,,,,100\nA,1,{ONE},A,\nB,2,{TWO},A,"


def test_students_marks_and_scores_can_be_queried(week):
    week.take("class", {f"{ONE}.py": WRONG}, f"SRN,Name\n{ONE},Student One")
    week.override(ONE, score=75, comment="See me")
    query = """
        SELECT name, marks.score, raw_score, sum(item_scores.score), path, comment
        FROM students JOIN marks USING (srn) JOIN item_scores USING (srn)
        JOIN submissions USING (srn, digest) JOIN files ON files.id = submissions.file
        JOIN decisions USING (srn) JOIN comments ON decision = number
    """
    with closing(sqlite3.connect(week.out / "gradebook.sqlite")) as database:
        found = database.execute(query).fetchall()
    assert found == [("Student One", 75, 70, 70, f"class/{ONE}.py", "See me")]


def test_one_decision_writes_only_its_own_row_and_feedback(week):
    week.take("class", {f"{ONE}.py": WRONG, f"{TWO}.py": RIGHT})
    with closing(sqlite3.connect(week.out / "gradebook.sqlite")) as database:
        for table in ("students", "submissions", "marks", "item_scores", "files", "results"):
            others = "1" if table in ("files", "results") else f"old.srn != '{ONE}'"
            for event in ("DELETE", "UPDATE"):
                database.execute(
                    f"CREATE TRIGGER {table}_{event} BEFORE {event} ON {table} WHEN {others} "
                    "BEGIN SELECT raise(ABORT, 'rewritten'); END"
                )
    (week.out / f"feedback/{TWO}.txt").unlink()
    week.override(ONE, score=75)
    assert "75 / 100" in week.feedback(ONE) and not (week.out / f"feedback/{TWO}.txt").exists()


def test_readers_go_on_while_a_writer_is_at_work(week, leafgrade):
    week.take("class", {f"{ONE}.py": RIGHT}, f"SRN\n{ONE}\n{TWO}")
    export = ["export", week.write("Grades.csv", SHEET), "--zero-missing", "--out", week.out]
    with Gradebook.write(week.out) as book:
        book.save_rows([], [], settings_digest="", decisions=0)
        book.add_content(b"an open transaction")
        assert "Mark: 100 / 100" in leafgrade("explain", ONE, "--out", week.out).stdout
        assert "Filled 1 of 2" in leafgrade(*export).stdout
    assert "Filled 2 of 2" in leafgrade(*export).stdout


def test_an_export_follows_an_edit_to_the_settings(week, leafgrade):
    week.take("submissions.zip", {f"a_LATE_1_71_{ONE}.py": RIGHT})
    week.set("late_penalty_percent = 10")
    said = leafgrade("export", week.write("Grades.csv", SHEET), "--out", week.out).stdout
    assert "100 -> 90" in said and "90.00" in (week.out / "upload/Grades-filled.csv").read_text()


@pytest.mark.parametrize("command", ["grade", "override"])
def test_a_damaged_gradebook_is_refused_untouched_or_was_not_harmed(week, command):
    week.take("class", {f"{ONE}.py": RIGHT, f"{TWO}.py": WRONG})
    path, chance, refused = week.out / "gradebook.sqlite", random.Random(0), 0
    whole = path.read_bytes()
    for _ in range(40):
        start, size = chance.randrange(len(whole) - 2000), chance.choice([20, 200, 2000])
        damaged = whole[:start] + chance.randbytes(size) + whole[start + size :]
        path.write_bytes(damaged)
        try:
            marks = week.grade() if command == "grade" else week.override(ONE, score=100)
        except UserError as error:
            assert "damaged" in str(error) and path.read_bytes() == damaged
            refused += 1
        else:
            assert marks == {ONE: "full", TWO: "part"}
    assert refused > 5


def test_a_decision_is_logged_while_files_are_being_taken_in(week, leafgrade):
    week.take("class", {f"{ONE}.py": RIGHT})
    with Gradebook.write(week.out) as book:
        book.add_content(b"one of many")
        said = leafgrade("override", ONE, "--score", 5, "--reason", "why", "--out", week.out).stdout
        book.save_contents()
    assert "100 -> 5" in said and "Decisions are kept" in said and week.grade() == {ONE: "part"}


def test_a_rewrite_that_fails_midway_is_not_hidden_by_the_old_settings(week, leafgrade):
    week.take("class", {f"{ONE}.py": RIGHT, f"{TWO}.py": RIGHT})
    week.set("[rubric]\nviva = 10")
    (obstacle := week.out / f"feedback/.{TWO}.txt.partial").mkdir()
    assert "Cannot write" in leafgrade("explain", ONE, "--out", week.out, check=False).stderr
    obstacle.rmdir()
    week.set("")
    leafgrade("explain", ONE, "--out", week.out)
    assert "100 / 100" in week.feedback(ONE)
