"""`leafgrade semester`."""

import csv
import itertools

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up_downloads import FOUR, ONE, RIGHT, THREE, TWO, WRONG, Assignment

from leafgrade.gradebook.semester import Folder, Week, add_up
from leafgrade.model import Row

EVERYONE = f"SRN,Name,Section\n{ONE},=1+1,A\n{TWO},Two,A\n{THREE},Three,B\n{FOUR},Four,B"
FOLDERS = {
    "week9": ({f"{ONE}.py": RIGHT, f"{TWO}.py": WRONG, f"{THREE}.py": WRONG}, EVERYONE),
    "week10-a": ({f"{ONE}.py": WRONG, f"{TWO}.py": RIGHT, f"{TWO} (1).py": WRONG}, EVERYONE),
    "week10-b": ({f"{THREE}.py": RIGHT}, EVERYONE),
    "resit": ({f"{ONE}.py": RIGHT}, f"SRN\n{ONE}"),
    "strays": ({f"{ONE}.py": RIGHT, "main.py": WRONG}, None),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Assignment(tmp_path_factory.mktemp("course"))
    for name, (files, roster) in FOLDERS.items():
        course.out = course.folder / name
        course.take(f"downloads/{name}", files, roster)
    return course.folder


@pytest.fixture
def semester(leafgrade, course, tmp_path):
    def semester(*arguments, to="all.csv", check=True):
        return leafgrade("semester", *arguments, "--to", tmp_path / to, cwd=course, check=check)

    return semester


def table(folder):
    with open(folder / "all.csv", newline="", encoding="utf-8") as file:
        return [row[3:-1] for row in csv.reader(file)]


def test_weeks_and_sections_join_and_missing_is_not_undecided(semester, tmp_path):
    said = semester("week10-a", "week10-b", "week9", "week9/").stdout
    assert table(tmp_path) == [
        ["week9", "week10", "total", "max_total", "percent"],
        ["100", "70", "170", "200", "85"],
        ["70", "needs-review", "", "", ""],
        ["70", "100", "170", "200", "85"],
        ["missing", "missing", "0", "200", "0"],
    ]
    assert f"week10: {TWO}" in said and f"{ONE},'=1+1,A," in (tmp_path / "all.csv").read_text()


def test_weights_and_the_best_weeks_in_a_workbook(semester, tmp_path):
    weights = ["--weight", "week9=10", "--weight", "week10-a=30%"]
    (tmp_path / "all.xlsx").write_text("the TA's own")
    for best, total in ("2", [31, 40, 77.5, None]), ("1", [10, 10, 100, "Not counted: week10."]):
        semester("week9", "week10-a", "week10-b", *weights, "--best", best, to="all.xlsx")
        first = openpyxl.load_workbook(tmp_path / "all.xlsx").active[2]
        assert [cell.value for cell in first] == [ONE, "=1+1", "A", 100, 70, *total]
        assert first[1].data_type == "s"
    assert (tmp_path / "all.old-1.xlsx").read_text() == "the TA's own"


def test_a_student_on_no_roster_of_a_week_is_not_given_a_silent_zero(semester, tmp_path):
    assert "--zero-unlisted" in semester("week9", "again=resit").stdout
    assert table(tmp_path)[2] == ["70", "not-listed", "", "", ""]
    semester("week9", "again=resit", "--zero-unlisted")
    assert table(tmp_path)[2] == ["70", "not-listed", "70", "200", "35"]


def test_a_file_with_no_owner_gets_no_row_and_keeps_absentees_undecided(semester, tmp_path):
    assert "strays: unknown-" in semester("week9", "extra=strays").stdout
    assert [row[1] for row in table(tmp_path)] == ["extra", "100", *["needs-review"] * 3]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["resit", "strays"], f"two marks for tensor, so nothing was written:\n  {ONE}: 100 in"),
        (["week9", "resit"], "whether resit and week9 are one week or two"),
        (["week9", "downloads"], "downloads is no output folder"),
        (["week9", "--best", "2"], "--best is 2"),
        (["week9", "week10-b", "--weight", "week9=2"], "These have none: week10"),
        (["week9", "--weight", "week8=2"], "for one of: week9"),
        (["week9", "--weight", "week9=0"], "above 0"),
    ],
)
def test_it_stops_and_writes_nothing(semester, tmp_path, arguments, words):
    assert words in semester(*arguments, check=False).stderr
    assert not any(tmp_path.iterdir())


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.tuples(st.integers(0, 10), st.integers(1, 50)), min_size=1, max_size=6), st.data()
)
def test_no_other_choice_of_weeks_is_better(marks, data):
    best, weeks = data.draw(st.integers(1, len(marks))), []
    for score, weight in marks:
        row = Row(ONE, "graded", score, 10, file="a.py")
        weeks.append(Week("week", [Folder("folder", [row], [], 10, True)]))
        weeks[-1].weight = weight
    total = add_up(weeks, best, zero_unlisted=False).records[0].total
    assert total.points / total.most == pytest.approx(
        max(
            sum(score / 10 * weight for score, weight in some) / sum(weight for _, weight in some)
            for some in itertools.combinations(marks, best)
        )
    )


def test_it_says_when_settings_move_marks_or_an_edit_is_not_used(week, leafgrade):
    week.take("class", {f"{ONE}.py": WRONG})
    command = ["semester", week.out, "--to", week.folder / "all.csv"]
    week.set("[points]\naddition = 30")
    assert f"{ONE}: 70 -> 90" in leafgrade(*command).stdout
    week.write("out/marks.csv", "mine")
    assert "which is never read" in leafgrade(*command).stdout
