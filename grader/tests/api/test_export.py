"""The real command on a made-up class."""

import re
import shutil
import zipfile

import pytest
from made_up_downloads import moodle, zipped

from leafgrade.course.course import Course
from leafgrade.gradebook.filling import ExportCase, FilledSheet
from leafgrade.intake.roster import read_class_list
from leafgrade.model import Row
from leafgrade.notes import Note
from leafgrade.platforms.moodle import marks_sheet
from leafgrade.reports.export import HEADINGS
from leafgrade.settings import SRN_PATTERN

LAB = Course(None).lab("tensor")
RIGHT, BLANK = LAB.reference.encode(), LAB.info.skeleton.encode()
HEADER = (
    'Identifier,"Full name","ID number",Status,Grade,"Maximum Grade","Grade can be changed"\r\n'
)
CANVAS = (
    "Student;ID;SIS User ID;Section;Week 4 (54);Week 5 (55);Current Score\n"
    ";;;;;Manual Posting;\n"
    "    Points Possible;;;;5,00;1.000,00;(read only)\n"
    "One, Student;101;PES1UG19CS001;A;;{};\n"
    '"Two, Student";102;pes1ug19cs002;A;4,5;EX;90,00\n'
    "Student, Test;103;;A;;;\n"
)


def srn(number):
    return f"PES1UG19CS{number:03}"


def worksheet(*grades):
    """Students 1 to 3 handed in, 4 is absent, and 5 handed in two different files."""
    lines = [
        f'"Participant {10 + n}","Student_{n}",{srn(n)},'
        f"{'No submission' if n == 4 else 'Submitted'},{grade},20.00,Yes\r\n"
        for n, grade in enumerate(grades, 1)
    ]
    return ("\ufeff" + HEADER + "".join(lines)).encode()


@pytest.fixture(scope="module")
def graded(leafgrade, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    files = {
        moodle(11, f"{srn(1)}.py"): RIGHT,
        moodle(12, f"{srn(2)}.py"): BLANK,
        moodle(13, f"{srn(1)}.py"): RIGHT + b"# named for another student",
        moodle(15, "first.py"): RIGHT,
        moodle(15, "second.py"): RIGHT + b"# another",
    }
    (folder / "class.zip").write_bytes(zipped(files))
    (folder / "roster.csv").write_bytes(worksheet("", "", "", "", ""))
    out = folder / "out"
    leafgrade("grade", folder / "class.zip", "--roster", folder / "roster.csv", "--out", out)
    return out


@pytest.fixture
def export(leafgrade, graded, tmp_path):
    out = shutil.copytree(graded, tmp_path / "out")

    def export(content, *options, check=True):
        path = tmp_path / "Grades.csv"
        path.write_bytes(content)
        run = leafgrade("export", path, "--out", out, *options, check=check)
        assert path.read_bytes() == content
        return run, out / "upload" / "Grades-filled.csv"

    return export


def test_moodle_gets_decided_marks_and_feedback_without_staff_notes(export):
    run, filled = export(worksheet("", "", "", "", ""))
    assert filled.read_bytes() == worksheet("20.00", "0.00", "20.00", "", "")
    for remark, student in [
        (ExportCase.UNDECIDED, 5),
        (ExportCase.MISSING, 4),
        (ExportCase.FLAGGED, 3),
    ]:
        assert f"{HEADINGS[remark]} (1)\n  {srn(student)}" in run.stdout
    with zipfile.ZipFile(filled.with_name("Grades-feedback.zip")) as archive:
        assert archive.namelist() == [
            f"Student {n}_1{n}_assignsubmission_file_/feedback.{suffix}"
            for n in (1, 2, 3)
            for suffix in ("html", "txt")
        ]
        third = archive.read(archive.namelist()[-1]).decode()
    assert srn(3) in third and "named for" not in third


def test_marks_are_replaced_and_absentees_zeroed_only_when_asked(export):
    before = worksheet("7.50", "EX", "20", "", "3")
    _, filled = export(before)
    assert filled.read_bytes() == before
    run, _ = export(before, "--overwrite", "--zero-missing")
    assert filled.read_bytes() == worksheet("20.00", "EX", "20", "0.00", "3")
    assert "7.50 is now 20.00" in run.stdout
    assert filled.with_name("Grades-filled.old-1.csv").read_bytes() == before


def test_canvas_gets_only_our_marks_with_its_separator_and_decimal_comma(export):
    _, filled = export(CANVAS.format("").encode(), "--column", "week 5")
    assert filled.read_text() == (
        "Student;ID;SIS User ID;Section;Week 5 (55)\n"
        "    Points Possible;;;;1.000,00\n"
        "One, Student;101;PES1UG19CS001;A;1000,00\n"
    )


def test_a_translated_worksheet(export):
    text = (
        "ID,Vollständiger Name,ID-Nummer,Status,Bewertung,Bestwertung,Änderbar\n"
        'Teilnehmer/in11,Student One,,Abgegeben,{},"7,50",Ja\n'
    )
    _, filled = export(text.format("").encode())
    assert filled.read_text("utf-8") == text.format('"7,50"')


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CANVAS, "--column and its title or number. It holds 'Week 4 (54)', 'Week 5 (55)'"),
        ("SRN,Mark,Grade\nPES1UG19CS001,,", "whether to fill 'Mark' or 'Grade'"),
        ("Student,ID,SIS User ID,Section,W (1)\nA,1,s1,A,", "no Points Possible row"),
        ("Identifier,Grade,Scale\nParticipant 11,,Good", "grade type to Point"),
        (HEADER + "Participant 11,A,s1,,,0.00,Yes", "not a number above 0"),
        ("Student,ID,Section,W (1)\nPoints Possible,,,1.000\nA,1,A,", "can be read in two ways"),
        (HEADER + "Participant 99,Student_1,,,,20,Yes", "none of its students"),
    ],
)
def test_refusals_write_nothing(export, text, message):
    run, filled = export(text.encode(), check=False)
    assert run.returncode == 2 and message in " ".join(run.stderr.split())
    assert not filled.parent.exists()


def row(number, *ids, status="graded", **more):
    score, file = (0, "") if status == "missing" else (1, "a.py")
    return Row(srn(number), status, score, 3, platform_ids=ids, file=file, **more)


@pytest.mark.parametrize(
    ("lines", "rows", "cells", "remarks"),
    [
        (["11,A,{1},,,10,Yes"], [row(1)], {2: "3.33"}, []),
        (["11,A,{1},,,10,No"], [row(1)], {}, ["LOCKED"]),
        (["11,A,{1},,,10,Yes"], [row(1, "moodle:77")], {}, ["CONFLICT"]),
        (["11,A,{1},,,10,Yes"], [row(2, "moodle:11", name="Team")], {}, ["CONFLICT"]),
        (["11,A,{1},,,10,Yes"], [row(2, name="A")], {}, ["NOT_IN_CLASS", "NOT_IN_SHEET"]),
        (["11,A,{1},Submitted,,10,Yes"], [row(1, status="missing")], {}, ["NOT_DOWNLOADED"]),
        (["11,A,{1},,,10,Yes"], [row(1, status="missing", flagged=True)], {}, ["MAYBE_MISSING"]),
        (
            ["11,A,{1},1 min late,,10,Yes"],
            [row(1, notes=(Note("lateness-unknown"),))],
            {2: "3.33"},
            ["LATE"],
        ),
        (["11,A,{1},,,10,Yes", "12,B,{1},,,10,Yes"], [row(1)], {}, ["CONFLICT"]),
        (
            ["11,A,{1},,,10,Yes", "12,B,{2},,,10,Yes"],
            [row(2, "moodle:11")],
            {2: "3.33"},
            ["CONFLICT", "OTHER_SRN"],
        ),
    ],
    ids=[
        "by SRN",
        "locked",
        "another assignment's worksheet",
        "a team's number",
        "never by name",
        "handed in after the download",
        "another row may be theirs",
        "late, unknown to the class",
        "one SRN twice",
        "a file named for someone else",
    ],
)
def test_matching(tmp_path, lines, rows, cells, remarks):
    path = tmp_path / "Grades.csv"
    text = HEADER + "".join(f"Participant {line}\n" for line in lines)
    path.write_text(text.format(*map(srn, range(3))))
    filling = FilledSheet(
        marks_sheet(read_class_list(path, re.compile(SRN_PATTERN, re.IGNORECASE))),
        rows,
        True,
        overwrite=True,
    )
    assert filling.marks == cells
    assert list(dict.fromkeys(remark.case.name for remark in filling.remarks)) == remarks


def test_a_line_break_in_a_cell_starts_no_line_of_the_summary(export):
    sheet = worksheet('"away\nFilled 9 of 9 rows"', "", "", "", "")
    run, _ = export(sheet)
    assert f"  {srn(1)} Student_1: has away Filled 9 of 9 rows, ours is 20.00\n" in run.stdout


@pytest.mark.parametrize(
    ("text", "options", "filled"),
    [
        (
            "Lab list\nSRN,Name\n{},A\n{}\n",
            [],
            "Lab list\nSRN,Name,tensor\n{},A,100.00\n{},,0.00\n",
        ),
        ("{}\n{}", [], "{},100.00\n{},0.00"),
        ("SRN;Mark /20;x\n{};;a\n{};3;b", [], "SRN;Mark /20;x\n{};20,00;a\n{};3;b"),
        ("SRN,Lab 5 (10)\n{},\n{},", ["--column", "lab 5"], "SRN,Lab 5 (10)\n{},10.00\n{},0.00"),
        ("SRN,Mark\n{},1\n{},2", ["--column", "a, b"], 'SRN,Mark,"a, b"\n{},1,100.00\n{},2,0.00'),
    ],
    ids=["a new column", "a bare list", "scaled, beside a mark", "named", "named and new"],
)
def test_a_plain_class_list(export, text, options, filled):
    _, path = export(text.format(srn(1), srn(2)).encode(), *options)
    assert path.read_text() == filled.format(srn(1), srn(2))
