"""An output folder over several runs: what is kept, what is replaced, and what is never touched."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from made_up_downloads import BLANK, ONE, RIGHT, THREE, TWO, WRONG

from leafgrade.api.marks import ClassMarks, whole_class
from leafgrade.errors import UserError
from leafgrade.gradebook.store import Gradebook
from leafgrade.model import Result


def stamps(folder):
    files = [*folder.glob("feedback/*"), folder / "marks.csv", folder / "index.html"]
    return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in files}


def test_late_files_add_to_a_class_whose_download_has_gone(week):
    week.take("class.zip", {f"{ONE}.py": RIGHT})
    (week.folder / "class.zip").unlink()
    week.set("seed = 5")
    assert week.take(f"{TWO}.py", WRONG) == {ONE: "full", TWO: "part"}


def test_next_weeks_download_under_the_same_name_is_not_picked_up(week):
    marks = week.take("submissions.zip", {f"a_1_71_{ONE}.py": RIGHT, f"b_2_72_{TWO}.py": WRONG})
    week.write("submissions.zip", {f"a_1_91_{ONE}.py": "def search(): ..."})
    assert week.grade() == marks


def test_a_version_1_gradebook_always_opens(week):
    week.out.mkdir()
    with closing(sqlite3.connect(week.out / "gradebook.sqlite")) as database:
        database.executescript(Path(__file__).with_name("gradebook_version_1.sql").read_text())
    assert week.override(THREE, score=10) == {ONE: "part", TWO: "zero", THREE: "full"}
    assert (week.rows[ONE].score, week.rows[ONE].note) == (4, "Late.")
    assert "copied" in week.rows[TWO].note


def test_an_emptied_inbox_loses_nobody_and_lets_nobody_be_replaced(week):
    week.take("inbox", {f"{ONE}.py": RIGHT, f"{TWO}.py": RIGHT})
    shutil.rmtree(week.folder / "inbox")
    marks = week.take("inbox", {f"{THREE}.py": RIGHT, f"{TWO} (1).py": WRONG})
    assert marks == {ONE: "full", TWO: "needs-review", THREE: "full"}


def test_an_edit_in_place_is_all_that_is_graded_and_rewritten(week, capsys):
    week.take("class", {f"{ONE}.py": WRONG, f"{TWO}.py": RIGHT})
    before = stamps(week.out)
    week.grade()
    assert stamps(week.out) == before
    capsys.readouterr()
    week.write(f"class/{ONE}.py", BLANK)
    assert week.grade() == {ONE: "zero", TWO: "full"}
    printed = capsys.readouterr().out
    assert "Graded 1 new" in printed and "Marks that moved: 1" in printed
    assert stamps(week.out)[f"{TWO}.html"] == before[f"{TWO}.html"]
    assert week.grade(week.write(f"class/{ONE}.py", WRONG)) == {ONE: "part", TWO: "full"}


def test_renaming_or_removing_a_file_settles_its_row(week):
    folder = week.write("class", {"main.py": RIGHT, f"{TWO}.py": WRONG, f"{TWO}(1).py": RIGHT})
    assert set(week.grade(folder).values()) == {"needs-review"}
    (folder / "main.py").rename(folder / f"{ONE}.py")
    (folder / f"{TWO}.py").unlink()
    assert week.grade() == {ONE: "full", TWO: "full"}
    assert {path.stem for path in (week.out / "feedback").iterdir()} == {ONE, TWO}
    (folder / f"{ONE}.py").rename(folder / f"{THREE}.py")
    assert week.grade() == {ONE: "full", TWO: "full", THREE: "full"}
    assert week.rows[ONE].flagged and "--ignore" in week.rows[ONE].note


def test_a_fault_of_ours_is_no_zero_and_is_graded_again(week):
    week.take("class", {f"{ONE}.py": RIGHT})
    with Gradebook.write(week.out) as book:
        book.save_results([(week.rows[ONE].digest, Result(machine_fault="no memory for a fork"))])
        (row,) = ClassMarks(book, whole_class(book, book.read_settings())).standings.rows
    assert (row.status, row.score) == ("needs-review", None) and "no memory" in row.notes[0].text
    assert week.grade() == {ONE: "full"}


def test_results_under_other_rules_are_not_marks(week):
    week.take("class", {f"{ONE}.py": RIGHT, f"{TWO}.py": RIGHT})
    week.set("tolerance = 0.02")
    assert week.override(TWO, score=0) == {ONE: "needs-review", TWO: "zero"}
    assert week.grade() == {ONE: "full", TWO: "zero"}


def test_an_output_folder_among_the_submissions_is_not_taken_in(week):
    week.out = week.folder / "class/out"
    assert week.take("class", {f"{ONE}.py": RIGHT}) == week.grade() == {ONE: "full"}
    assert week.ignored == {}
    with pytest.raises(UserError, match="also the output folder"):
        week.grade(week.out)
    with pytest.raises(UserError, match="holds the lab tensor"):
        week.grade(lab="engine")


@pytest.mark.parametrize("name", ["marks.csv", "index.html", f"feedback/{ONE}.txt", "feedback"])
def test_a_file_of_the_tas_stops_grading(week, name, capsys):
    theirs = week.write(f"out/{name}", "mine")
    with pytest.raises(UserError, match="would overwrite"):
        week.take("class", {f"{ONE}.py": RIGHT})
    assert theirs.read_text() == "mine" and "Graded" not in capsys.readouterr().out


def test_an_edit_to_our_file_is_kept(week, capsys):
    notes = week.write("out/feedback/notes.txt", "mine")
    week.take("class", {f"{ONE}.py": RIGHT, f"{TWO}.py": RIGHT})
    for edit in "12":
        week.write("out/marks.csv", edit)
        assert week.grade()[ONE] == "full"
        assert (week.out / f"marks.edited-{edit}.csv").read_text() == edit
        assert f"marks.edited-{edit}.csv" in capsys.readouterr().out
    stale = week.write(f"out/feedback/{TWO}.txt", "mine")
    week.override(TWO, ignore=True)
    assert notes.read_text() == stale.read_text() == "mine"


def test_a_newer_or_damaged_gradebook_is_refused(week):
    week.take("class", {f"{ONE}.py": RIGHT})
    path = week.out / "gradebook.sqlite"
    whole = path.read_bytes()
    for damaged in (b"not a database" * 99, whole[: len(whole) // 2], whole.replace(b'{"', b"{{")):
        path.write_bytes(damaged)
        with pytest.raises(UserError, match="damaged"):
            week.grade()
        assert path.read_bytes() == damaged
    path.write_bytes(whole)
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 999")
    with pytest.raises(UserError, match="newer leafgrade"):
        week.grade()
