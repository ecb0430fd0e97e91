"""marks.csv, text feedback, the graph's layout and the terminal."""

import csv
import io
import itertools
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up_standings import (
    CLASS,
    EXAMPLE,
    HALF_RIGHT,
    LAB,
    POINTS,
    RIGHT,
    SOURCE,
    files_of,
    graded,
    noted,
)
from msgspec.structs import replace

from leafgrade.cli.screen import show
from leafgrade.model import Cause, Changes, Crash, Node, Result, Sandbox, Standings
from leafgrade.reports import feedback
from leafgrade.reports.graph import draw
from leafgrade.reports.overview import overview_of
from leafgrade.reports.terminal import grade_summary
from leafgrade.runtime.student_code import StudentCode


def feedback_text(lab, points, row, source):
    return feedback.feedback_text(Standings(lab, points, [row]), row, StudentCode.of(source))


def print_summary(standings, out):
    show(grade_summary(Changes(standings), out))


def rendered(standings=CLASS):
    return {path: content.decode() for path, content in files_of(standings).items()}


def marks(standings=CLASS):
    return list(csv.DictReader(io.StringIO(rendered(standings)["marks.csv"])))


def test_marks_csv_has_its_columns_and_plain_numbers():
    lines = rendered()["marks.csv"].splitlines()
    assert lines[0] == (
        "srn,score,max_score,status,mistakes,note,name,raw_score,penalty,"
        "topic:add,topic:reuse,file,confined,causes,section,hint_lines,mended_score,sandbox"
    )
    assert lines[1] == "ABSENT,0,10,missing,,,,,0,,,,,,,,,"
    assert lines[4] == "LATE,9,10,graded,,,,10,1,2.5,7.5,LATE.py,yes,,,,,native"
    assert lines[7].startswith("UNDECIDED,,10,needs-review,")
    assert lines[8] == (
        "WRONG,2.5,10,graded,overwrites stale,,,2.5,0,2.5,0,WRONG.py,yes,overwrites,,,,native"
    )


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("\t=1", "' =1"),
        ("a;=1", "a;'=1"),
        ("a\r\n=1", "a\\r =1"),
        ('Zoë, "Z"-Two', 'Zoë, "Z"-Two'),
        ("bad\udcffname", "bad\\udcffname"),
    ],
)
def test_text_in_marks_csv_stays_text(text, cell):
    row = graded("S1", RIGHT, name=text, notes=noted(text), file=text)
    [line] = marks(Standings(LAB, POINTS, [row]))
    assert (line["name"], line["note"], line["file"]) == (cell, cell, cell)


@pytest.mark.parametrize("suffix", ["txt", "html"])
@pytest.mark.parametrize(
    ("srn", "phrases"),
    [
        ("WRONG", ["2.5 / 10", "used many times", "Every use adds", "It leads to: Old values"]),
        ("WRONG", ["t.backward()", "[[2. 2.]]", "[[1. 1.]]"]),
        (
            "CRASHES",
            ["ZeroDivisionError on line 4", "Line 4 of your file, in backward", "return 1 / 0"],
        ),
        ("BROKEN", ["did not load", "ZeroDivisionError", "return 1 / 0"]),
        ("OVERRIDDEN", ["6 / 10", "earned 2.5", "staff set this mark", "found none"]),
        ("LATE", ["9 / 10", "earned 10", "late penalty of 1"]),
        ("RIGHT", ["10 / 10", "Student One", "Remove your prints."]),
        ("ABSENT", ["0 / 10", "No file was received"]),
    ],
)
def test_feedback_tells_what_happened(srn, phrases, suffix):
    feedback = rendered()[f"feedback/{srn}.{suffix}"]
    assert [phrase for phrase in phrases if phrase not in feedback] == []


def test_a_right_file_is_told_of_no_fault():
    feedback = rendered()["feedback/RIGHT.txt"]
    assert "went wrong" not in feedback
    assert "Rule" not in feedback


def test_feedback_holds_nothing_of_staff_or_of_other_students():
    files = rendered()
    for row, suffix in itertools.product(CLASS.rows, ["txt", "html"]):
        others = [other.srn for other in CLASS.rows if other is not row]
        feedback = files[f"feedback/{row.srn}.{suffix}"]
        assert [word for word in ["staff-only", "index.html", *others] if word in feedback] == []


@pytest.mark.parametrize("suffix", ["txt", "html"])
def test_an_undecided_row_shows_no_mark_and_not_the_file_which_may_be_anothers(suffix):
    feedback = rendered()[f"feedback/UNDECIDED.{suffix}"]
    assert "staff need to look" in feedback
    assert [word for word in ["/ 10", "2.5 /", "# mine", "overwritten"] if word in feedback] == []


def test_students_with_one_result_each_see_their_own_line():
    row = graded("S1", Result(load_failure=Crash("error", "SyntaxError", 1)))
    assert "first" in feedback_text(LAB, POINTS, row, b"first")
    assert "first" not in feedback_text(LAB, POINTS, row, b"second")


def test_a_very_long_listing_is_cut_and_says_so():
    files = files_of(CLASS, b"pass\n" * 5002)
    assert files["feedback/RIGHT.html"].count(b">pass<") == 5000
    assert b"2 more lines not shown" in files["feedback/RIGHT.html"]


def test_a_cause_shows_its_own_example():
    other = replace(EXAMPLE, script="its_own()")
    result = Result(HALF_RIGHT, causes=(Cause("stale", example=other),), example=EXAMPLE)
    assert "its_own()" in feedback_text(LAB, POINTS, graded("S1", result), SOURCE)


@pytest.mark.parametrize("line", [None, 0, -1, 99])
def test_a_line_outside_the_file_is_not_quoted(line):
    row = graded("S1", Result(load_failure=Crash("out-of-time", "", line)))
    assert feedback_text(LAB, POINTS, row, SOURCE).endswith("-\nYour code ran out of time.\n")


def test_escape_codes_are_shown_and_not_obeyed(capsys):
    code = "\x1b[2J\x9b\r\u202e"
    result = Result(load_failure=Crash("error", code, 1))
    row = graded("S1", result, name=code, notes=noted(code + "[bold]"), flagged=True)
    print_summary(Standings(LAB, POINTS, [row]), Path("out"))
    for text in capsys.readouterr().out, feedback_text(LAB, POINTS, row, b"\x1b[2J"):
        assert r"\x1b[2J\x9b\r\u202e" in text
        assert not set(text) & set("\x1b\x9b\r\u202e")


def test_the_figures_leave_out_missing_and_undecided_rows():
    overview = overview_of(CLASS)
    assert (overview.mean, overview.median, overview.full_marks) == (5, 4.25, 1)
    assert [band.students for band in overview.bands] == [1, 0, 2, 0, 0, 0, 1, 0, 0, 1, 1]
    assert [rate.percent for rate in overview.topics] == [100, 40]
    assert [row.srn for row in overview.decisions] == ["UNDECIDED", "OVERRIDDEN"]
    assert [[row.srn for row in common.rows] for common in overview.mistakes] == [["WRONG"]]


def test_a_made_up_or_unconfined_class_says_so(capsys):
    row = graded("S1", replace(RIGHT, sandbox=Sandbox("none")))
    for standings, said in (Standings(LAB, POINTS, [row], made_up=True), True), (CLASS, False):
        print_summary(standings, Path("out"))
        for report in capsys.readouterr().out, rendered(standings)["index.html"]:
            assert ("made up" in report, "unconfined" in report) == (said, said)


def test_an_empty_class_has_reports():
    assert set(rendered(Standings(LAB, POINTS, []))) == {"marks.csv", "index.html"}


def python(code, **options):
    command = [sys.executable, "-c", f"import sys; sys.path[:0] = {sys.path!a}\n{code}"]
    return subprocess.run(command, check=True, timeout=60, **options)


def test_every_process_writes_the_same_bytes():
    code = "import test_reports; print(ascii(test_reports.rendered()))"
    other = python(code, stdout=subprocess.PIPE, env={**os.environ, "PYTHONHASHSEED": "1"})
    assert other.stdout.decode().strip() == ascii(rendered())


PROGRESS = """
import sys
from leafgrade.cli.screen import with_progress
print(list(with_progress(range(3), 3)), "rich" in sys.modules)
"""


def test_progress_is_quiet_in_a_pipe():
    assert python(PROGRESS, stdout=subprocess.PIPE).stdout.strip() == b"[0, 1, 2] False"


def test_progress_is_a_bar_on_a_terminal():
    screen, terminal = pytest.importorskip("pty").openpty()
    with open(screen, "rb", buffering=0) as shown, open(terminal, "wb") as stdout:
        python(PROGRESS, stdout=stdout, env={**os.environ, "TERM": "xterm"})
        output = b""
        while b"[0, 1, 2]" not in output:
            output += shown.read(4096)
    assert b"Grading" in output
    assert b"3/3" in output


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(0, 99), st.integers(0, 99)), min_size=1, max_size=8))
def test_no_two_nodes_of_a_graph_overlap(operations):
    nodes = [Node(name) for name in "abc"]
    for picks in operations:
        operands = tuple(nodes[pick % len(nodes)].name for pick in picks)
        nodes.append(Node(f"t{len(nodes)}", "@", operands))
    drawing = draw(replace(EXAMPLE, graph=tuple(nodes)))
    assert (len(drawing.boxes), len(drawing.edges)) == (len(nodes), 2 * len(operations))
    for one, other in itertools.combinations(drawing.boxes, 2):
        assert abs(one.x - other.x) > drawing.box_width or abs(one.y - other.y) > drawing.box_height
