"""Every class list here is made up."""

import csv
import io
import re
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leafgrade.errors import UserError
from leafgrade.intake.roster import read_roster
from leafgrade.model import Student
from leafgrade.settings import SRN_PATTERN
from leafgrade.tables.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from leafgrade.tables.table import read_tables

PATTERN = re.compile(SRN_PATTERN, re.IGNORECASE)
ONE, TWO = "PES1UG19CS001", "PES1UG19CS002"


@pytest.fixture
def roster(tmp_path):
    def read(content):
        path = tmp_path / "class.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_roster(path, PATTERN)

    return read


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize("ids", [(ONE, TWO), ("S1234567", "S7654321"), ("004711", "104712")])
@pytest.mark.parametrize(
    "text",
    [
        "SRN,Name\n{0},Student One\n{1},Student Two\n",
        "\ufeffsep=;\r\nNo.;Student name;Roll No\r\n1;Student One;{0}\r\n2;Student Two;{1}",
        "Lab 5, A\n\nName\tStudent ID\n\nStudent One\t {0} \n\t\nStudent Two\t{1}\nTotal\t2",
        'Name:,A Teacher\nID, First name, Surname\n"{0}", "Student", One\n{1}, Student, Two\n',
        "srn|name\r'{0}|Student One\rSection B|\rsrn|name\r{1}\u200b|Student\u00a0Two\r",
        "SRN,Name\n{0},Student One\n{1},Student Two\n{0},student one\n",
        "Name,SID,Role\nStudent One,{0},Student\nA Teacher,,Instructor\nStudent Two,{1},Student",
    ],
)
def test_one_class_saved_in_many_ways(roster, text, ids):
    assert roster(text.format(*ids).lower().replace("student", "Student")) == [
        Student(ids[0], "Student one"),
        Student(ids[1], "Student two"),
    ]


@pytest.mark.parametrize("ids", [[ONE, TWO], ["S1234567", "S7654321"], ["ABC", "XYZ"]])
@pytest.mark.parametrize("top", ["", "Student ID\n", "Class list 2030\n\n"])
def test_bare_list(roster, top, ids):
    assert [student.srn for student in roster(top + "\n".join(ids))] == ids


@pytest.mark.parametrize("ids", [[ONE, TWO], ["S1234567", "S7654321"]])
@pytest.mark.parametrize("top", ["", "Rang;Nom;Matricule\n"])
def test_ids_are_found_without_a_known_header(roster, top, ids):
    text = top + "1;One, Student;{}\n2;Two, Student;{}".format(*ids)
    assert [student.srn for student in roster(text)] == ids


def test_a_mistyped_id_is_kept_even_in_the_first_row(roster):
    assert [s.srn for s in roster(f"SRN\nPES1UG19CS01\n{TWO}")] == ["PES1UG19CS01", TWO]


def test_moodle_worksheet(roster):
    assert roster(
        "Identifier,Full name,ID number,Email address,Status,Grade,Maximum Grade\n"
        f"Participant 11,Student One,{ONE},one@example.edu,Submitted for grading,,10.00\n"
        f"Participant 12,Student Two,,{TWO}@example.edu,Submitted - 3 mins late,,10.00\n"
        "Participant 13,,,,No submission - Assignment is overdue by: 2 days,,10.00\n"
    ) == [
        Student(ONE, "Student One", ("moodle:11", "login:one"), False, True),
        Student(
            TWO,
            "Student Two",
            ("moodle:12", f"login:{TWO.lower()}"),
            True,
            True,
            late_by="3 mins late",
        ),
        Student("MOODLE-13", "", ("moodle:13",), None),
    ]


def test_canvas_gradebook(roster):
    assert roster(
        "Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (55)\n"
        ",,,,,Manual Posting\n    Points Possible,,,,,10.00\n"
        '"One, Student",101,s001,one,A,\n"Two, Student",102,,two@example.edu,A,EX\n'
        '"Student, Test",103,,0a1b2c3d,A,\n'
    ) == [
        Student("S001", "One, Student", ("canvas:101", "login:one"), section="A"),
        Student("TWO", "Two, Student", ("canvas:102", "login:two"), section="A"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "First name,Last name,ID number,Email address,Groups\nStudent,One,s001,one@example.edu,",
        "Last Name,First Name,Username,Student ID\nOne,Student,one,s001\nA,B,ta_previewuser,",
        "OrgDefinedId,Username,Last Name,First Name,End-of-Line\n#s001,#one,One,Student,#",
        "First Name,Last Name,SID,Email,Role\nStudent,One,s001,one@example.edu,Student",
    ],
    ids=["moodle participants", "blackboard", "brightspace", "gradescope"],
)
def test_other_platforms(roster, text):
    assert roster(text) == [Student("S001", "Student One", ("login:one",))]


def test_canvas_columns_in_another_order_and_full_width_letters(roster):
    text = "W (5),Section,ID,Student,SIS User ID\n10,,,Points Possible,\n,A,101,One,\uff53\uff11"
    assert roster(text) == [Student("S1", "One", ("canvas:101",), section="A")]


def test_a_shared_login_identifies_nobody(roster):
    students = roster("SRN,Email\ns1,one@a.example\ns2,one@b.example")
    assert students == [Student("S1"), Student("S2")]


def test_workbook(roster):
    rows = [["Class list"], [], [None, "Student ID", "Name"], [None, 4711, "Student One"]]
    book = workbook(Notes=[["Draft"]], Class=[*rows, [None, 1.2018e11, "Student Two"]])
    book["Class"]["B4"].number_format = "000000"
    book["Class"].cell(MAX_ROWS + 1, 1).number_format = "0"  # formatted, but empty
    assert roster(saved(book)) == [
        Student("004711", "Student One"),
        Student("120180000000", "Student Two"),
    ]


def zipped(content):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", content)
    return data.getvalue()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: "", "no student ids"),
        (lambda: "Name,Group\nStudent One,A\n", "the header SRN"),
        (lambda: "1001,2001\n1002,2002\n", "the header SRN"),
        (lambda: "SRN,Name\ns1,Student One\n,Student Two", r"row 3 \('Student Two'\) has no id"),
        (lambda: "SRN,Name\ns1,Student One\nS1,Student Two", "rows 2 and 3 give the id S1"),
        (lambda: "SRN\n1.2018E+11", "a spreadsheet has rounded"),
        (lambda: 'SRN,Name\ns1,"Student One\ns2,Student Two', "row 2 has a stray or unclosed"),
        (lambda: bytes(range(256)) * 9, "CSV UTF-8"),
        (lambda: saved(workbook(A=[["SRN"], [ONE]], B=[["SRN"], [TWO]])), "'A' and 'B'"),
        (lambda: zipped("not a workbook"), "not an xlsx workbook"),
        (lambda: zipped(" " * (MAX_BYTES + 1)), "over the limit"),
        (lambda: "a," * MAX_COLUMNS, "over the limit"),
        (lambda: "s1\n" * (MAX_ROWS + 1), "over the limit"),
    ],
)
def test_refusals(roster, make, message):
    with pytest.raises(UserError, match=rf"class\.csv: .*{message}"):
        roster(make())


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    rows=st.lists(st.lists(st.text(' a,;"\n', max_size=5), min_size=3, max_size=3), max_size=4),
    separator=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_filling_a_column_changes_no_other_cell(tmp_path_factory, rows, separator, quoting):
    rows = [["x", "y", "z"], *rows]
    path = tmp_path_factory.getbasetemp() / "table.csv"
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter=separator, quoting=quoting).writerows(rows)
    [table] = read_tables(path)
    assert table.with_column(1, {}) == path.read_bytes()
    filled = table.with_column(1, dict.fromkeys(range(1, 6), "1,5")).decode()
    assert list(csv.reader(io.StringIO(filled, newline=""), delimiter=separator)) == [
        [left, "1,5", right] for left, _, right in rows
    ]


CELLS = ["SRN", "ID", "Student", "Section", "Identifier", "Grade", "Maximum Grade", "W (1)", ONE]
CELLS += ["Points Possible", "Participant 1", "Email", "a@b", "10.00", "0", "", " ", '"', "\u00b2"]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(rows=st.lists(st.lists(st.sampled_from(CELLS), max_size=8), max_size=5))
def test_any_table_gives_distinct_students_or_a_message(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text("\n".join(map(",".join, rows)), "utf-8")
    try:
        students = read_roster(path, PATTERN)
    except UserError as error:
        assert str(error).startswith(f"{path}: ")
    else:
        assert 0 < len(students) == len({student.srn for student in students} - {""})


@pytest.mark.parametrize(
    ("top", "line"), [("", "{0}"), ("Student ID\n", "{0}"), ("Name;Username\n", "Student;{0}")]
)
def test_ids_with_and_without_digits_mix(roster, top, line):
    ids = ["AB3", "20231187", "STUDENT_01", "A1", "S2", "C.DE", "FG", "O'HI"]
    assert [s.srn for s in roster(top + "\n".join(map(line.format, ids)))] == ids


def test_among_srns_a_plain_word_is_a_heading(roster):
    assert [s.srn for s in roster(f"SRN\n{ONE}\nRepeaters\n{TWO}")] == [ONE, TWO]
