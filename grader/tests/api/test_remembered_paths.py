"""A regrade reads a remembered path only while it is plainly this assignment's."""

import re
import shutil

import pytest
from made_up_downloads import ONE, RIGHT, ROOT, THREE, TWO, WRONG, moodle

ENGINE = (ROOT / "reference/engine.py").read_bytes()


def sheet(first, status="Submitted for grading"):
    lines = [f"Participant {first},{ONE},{status}", f"Participant {first + 1},{TWO},Submitted"]
    return "\n".join(["Identifier,ID number,Status", *lines])


@pytest.mark.parametrize("next_weeks", [sheet(91), sheet(11), "SRN\ns1\ns2", "no table"])
def test_next_weeks_roster_under_the_same_name_is_not_read(week, capsys, next_weeks):
    week.set("late_penalty_percent = 10")
    files = {moodle(11, "a.py"): RIGHT, moodle(12, "a.py"): RIGHT}
    marks = week.take("m.zip", files, sheet(11, "Submitted for grading - 1 day late"))
    week.write("roster.csv", next_weeks)
    assert week.grade() == marks == {ONE: "part", TWO: "full"}
    assert "Kept the earlier roster" in capsys.readouterr().out


def test_a_student_added_to_the_roster_gets_a_row(week):
    week.take("class", {f"{ONE}.py": RIGHT}, f"SRN\n{ONE}")
    week.write("roster.csv", f"SRN\n{ONE}\n{TWO}")
    assert week.grade() == {ONE: "full", TWO: "missing"}


@pytest.mark.parametrize("emptied", [False, True])
@pytest.mark.parametrize(
    "next_weeks",
    [
        {f"{ONE}.py": ENGINE},
        {f"{ONE}.py": "def search(): ..."},
        {f"{THREE}.pdf": "%PDF"},
        {f"s{n}.py": ENGINE + b"#" * n for n in range(6)},
    ],
    ids=["another lab", "another course", "a report", "a class"],
)
def test_a_folder_that_is_used_again_is_left_out(week, capsys, next_weeks, emptied):
    week.take("class", {f"{TWO}.py": WRONG})
    marks = week.take("late", {f"{ONE}.py": RIGHT})
    if emptied:
        shutil.rmtree(week.folder / "late")
    week.write("late", next_weeks)
    week.write(f"class/{TWO}.py", RIGHT)
    assert week.grade() == marks | {TWO: "full"}
    assert re.search(f"Left out (of )?{week.folder / 'late'}", capsys.readouterr().out)


def test_naming_one_file_does_not_read_the_rest_of_its_folder(week):
    week.take("class", {f"{ONE}.py": RIGHT, f"{TWO}.py": WRONG})
    week.write(f"class/{ONE}.py", ENGINE)
    assert week.take(f"class/{TWO}.py", RIGHT) == {ONE: "full", TWO: "full"}


def test_a_folder_inside_a_download_that_is_used_again(week):
    marks = week.take("class", {f"late/{ONE}.py": RIGHT, f"late/{TWO}.py": WRONG})
    assert week.write(f"class/late/{THREE}.py", ENGINE) and week.grade() == marks


def test_a_doubtful_file_does_not_keep_out_a_solution(week, capsys):
    week.take("class", {f"{ONE}.py": RIGHT})
    week.write("class", {f"{TWO}.py": WRONG, f"{THREE}.pdf": "%PDF"})
    assert week.grade() == {ONE: "full", TWO: "part"}
    assert f"class/{THREE}.pdf" in capsys.readouterr().out


def test_nobody_gets_a_zero_while_solutions_are_left_out(week, leafgrade):
    roster = (
        f"Student,ID,SIS User ID,Section,W (1)\nPoints Possible,,,,10\nA,1,{ONE},A,\nB,2,{TWO},A,"
    )
    week.take("inbox", {f"{ONE}.py": RIGHT}, roster)
    shutil.rmtree(week.folder / "inbox")
    inbox = week.write("inbox", {f"{TWO}.py": WRONG})
    assert week.grade() == {ONE: "full", TWO: "missing"}
    export = ["export", week.folder / "roster.csv", "--zero-missing", "--out", week.out]
    assert "Filled 1 of 2" in leafgrade(*export).stdout
    assert week.grade(inbox) == {ONE: "full", TWO: "part"}


def test_a_fresh_worksheet_speaks_only_of_fresh_uploads(week):
    week.set("late_penalty_percent = 10")
    week.take("m.zip", {moodle(11, "a.py"): WRONG, moodle(12, "a.py"): RIGHT}, sheet(11))
    week.write("roster.csv", sheet(11, "Submitted - 3 hours late") + " - 1 day late")
    week.write("m.zip", {moodle(11, "a.py"): RIGHT, moodle(12, "a.py"): RIGHT})
    week.grade()
    assert (week.rows[ONE].score, week.rows[TWO].score) == (90, 100)
