"""Each platform's download, and the names that students really use."""

import os
import re

import pytest
from made_up_downloads import (
    BLANK,
    FOUR,
    ONE,
    RIGHT,
    THREE,
    TWO,
    WRONG,
    blackboard,
    moodle,
    zipped,
)

from leafgrade.api.explain import explain_file
from leafgrade.errors import UserError
from leafgrade.intake.names import Names
from leafgrade.sandbox.choice import SandboxChoice
from leafgrade.settings import SRN_PATTERN

OTHER_BLANK = b'''import numpy as np\r
class Tensor:\r
\tdef __init__(self, arr, requires_grad=True):\r
\t\tself.arr = arr\r
\tdef grad_add(self, gradients=None):\r
\t\t"""Worded otherwise.\r
def not_code(): return 1\r
\t\t"""\r
\t\t# TODO: it's yours\r
\t\tpass\r
\tdef grad_matmul(self,\r
\t\t\tgradients=None) -> tuple: ...\r
\tdef backward(self, gradients=None):\r
\t\traise NotImplementedError("to do")\r
print("loaded")\r
'''
GRADESCOPE = f"""
submission_1:
  :submitters:
  - :name: Student One
    :sid: {ONE}
    :email: one@example.edu
  :created_at: 2021-09-14 15:35:33.861687000 Z
submission_2:
  :submitters:
  - :name: Student Two
    :sid: {TWO.lower()}
"""
DOWNLOADS = {
    "CS1-Week 1-55012.zip": {
        moodle(11, f"{ONE}.py", "Étudiant Un"): RIGHT,
        moodle(11, "SampleTest.py", "Étudiant Un"): "import sys",
        "Student Two_12_assignsubmission_file_/work.zip": zipped(
            {f"lab/{TWO}.py": WRONG, "lab/tensor.py": BLANK, f"__MACOSX/lab/._{TWO}.py": b"\0"}
        ),
    },
    "moodle-flat.zip": {
        f"Student One_11_assignsubmission_file_{ONE.lower()}.py": RIGHT,
        f"Student Two_12_assignsubmission_file_{TWO}.py.txt": WRONG,
    },
    "submissions.zip": {
        f"onestudent_101_7001_{ONE}.py": WRONG,
        f"onestudent_101_7050_{ONE}-1.py": RIGHT,
        f"LATE_anon_aB3x9_7002_{TWO}.py": WRONG,
    },
    "Lab-20210914T101500Z-001.zip": {
        f"Lab (File responses)/{ONE} - Student One.py": RIGHT,
        f"Lab (File responses)/{ONE} - Student One(1).py": RIGHT,
        f"Lab (File responses)/{TWO} - 学生.py": WRONG,
    },
    "gradebook_CS1_Week 1_2021-09-15-08-00-00.zip": {
        blackboard(ONE, "14-21-05", "solution.py"): RIGHT,
        blackboard(ONE, "09-23-05", "solution.py"): WRONG,
        blackboard("s_two", "14-10-00", f"{TWO}.py"): WRONG,
        "Week 1_s_two_attempt_2021-09-14-10-00-00.txt": "Name: Student Two (s_two)\r\n",
    },
    "brightspace.zip": {
        f"31-88 - Student One - Sep 14, 2021 1149 AM/{ONE}.py": WRONG,
        f"31-88 - Student One - Sep 14, 2021 905 PM/{ONE}.py": RIGHT,
        "31-88 - Student One - Sep 15, 2021 100 AM/report.pdf": "%PDF",
        f"32-88 - Student Two - 14 September, 2021 905 PM - {TWO}.py": WRONG,
        "index.html": "<html>",
    },
    "gradescope.zip": {
        "assignment_9_export/submission_metadata.yml": GRADESCOPE,
        "assignment_9_export/submission_1/tensor.py": RIGHT,
        "assignment_9_export/submission_2/main.py": WRONG,
    },
}


@pytest.mark.parametrize("form", ["{}", "downloads/{}", "unpacked"])
@pytest.mark.parametrize("name", DOWNLOADS)
def test_a_download_needs_no_flag_and_every_file_is_accounted_for(week, name, form):
    path = form.format(name)
    week.write(path, DOWNLOADS[name])
    assert week.grade(week.folder / path.split("/")[0]) == {ONE: "full", TWO: "part"}
    seen = [*week.ignored, *(row.file for row in week.rows.values())]
    assert all(any(f"{path}/{file}" in place for place in seen) for file in DOWNLOADS[name])
    assert not any(row.flagged for row in week.rows.values())


def test_real_file_names(week):
    shapes = ["{}.py", "{} (5).py", "{} (copy).py", "{}_w5.py", "{}y.py", "{}", "{}.PY", "{}.txt"]
    shapes += ["{0}_LAB5/{0}.py", "{}_LAB5/main.py", "week5_{}.py.py", "Copy of {}.py"]
    ids = [f"PES1UG19CS{n:03}" for n in range(len(shapes) - 1)] + ["PES1201800001"]
    files = {shape.format(srn.lower()): RIGHT for shape, srn in zip(shapes, ids, strict=True)}
    assert week.take("class", files) == dict.fromkeys(ids, "full")


def test_any_id_works_beside_srns(week):
    files = {"alice.py": RIGHT, "2021a7ps001.py": WRONG, "s1 (1).py": RIGHT, f"{ONE}.py": RIGHT}
    files |= {
        "bob/tensor.py": RIGHT,
        "bob/plots.py": "",
        "bob/writeup.pdf": "",
        "zoë.zip": zipped({"main.py": RIGHT}),
        "week5.py": RIGHT,
    }
    marks = dict.fromkeys(["alice", "s1", ONE, "bob", "zoë"], "full")
    assert week.take("cs101", files) == marks | {"2021a7ps001": "part", "unknown": "needs-review"}
    assert "would get 100" in week.unknown.note


@pytest.mark.parametrize(
    ("name", "expected"),
    [(name, "") for name in ("week5.py", "main.py", "test.py", "v1.0.py", "Tensor (2).py")]
    + [(name, "") for name in ("lab_5_final.py", "MySolution.py", "week5 - Student One.py")]
    + [(f"{id_}.py", id_) for id_ in ("12345", "s1", "w1234567", "ab.cd", "student_01", "mia")]
    + [(f"{id_}.py", id_) for id_ in ("a_1", "right_iterative", "lab.one", "one_mark", "o'ne")]
    + [(f"{name}.py", "ab.c3") for name in ("ab.c3_final_v2", "ab.c3-Tensor", "lab5_ab.c3")]
    + [("20231187_lab5.py", "20231187"), ("2021_lab5.py", ""), ("main_updated.py", "")],
)
def test_generic_names_are_no_id(name, expected):
    assert Names(re.compile(SRN_PATTERN), (), "tensor").free_id(name) == expected


def test_the_pattern_is_a_setting(week):
    week.set(r"srn_pattern = '(u|v)\d{4}'")
    assert week.take("u0000 marking", {"lab by u1234.py": RIGHT}) == {"U1234": "full"}


@pytest.mark.parametrize("blank", [BLANK, OTHER_BLANK])
def test_a_blank_skeleton_counts_only_when_alone(week, blank):
    files = {f"{ONE}.py": blank, f"{TWO}.py": blank, f"{TWO} (1).py": RIGHT, "tensor.py": blank}
    files |= {f"{THREE}/{THREE}.py": blank, f"{THREE}/mine.py": RIGHT, "SampleTest (1).py": "x"}
    assert week.take("class", files) == {ONE: "zero", TWO: "full", THREE: "full"}
    assert week.ignored["class/tensor.py"] == week.ignored[f"class/{TWO}.py"] == "a blank skeleton"


def test_helpers_and_drafts_beside_a_solution(week):
    files = {f"{ONE}/tensor.py": RIGHT, f"{ONE}/plots.py": "print(1)", f"{ONE}/README.md": "hi"}
    files |= {f"{TWO}/{TWO}.py": WRONG, f"{TWO}/draft.py": RIGHT, f"{TWO}/.git/HEAD": "x"}
    assert week.take("class", files) == {ONE: "full", TWO: "part"}
    assert week.rows[TWO].flagged and "draft.py would get 100" in week.rows[TWO].note


def test_something_else_handed_in_gets_a_row_that_says_so(week):
    files = {f"{ONE}.pdf": "%PDF", f"{TWO}.docx": "PK", "tensor.pdf": "%PDF", "list.csv": "a"}
    files |= {"Student_13_assignsubmission_onlinetext/onlinetext.html": "<p>", f"{FOUR}.png": ""}
    marks = week.take("class", files)
    assert marks == dict.fromkeys([ONE, TWO, FOUR], "did-not-load") | {"moodle-13": "needs-review"}
    assert "PDF" in week.rows[ONE].note
    assert "word-processor" in (week.out / f"feedback/{TWO}.txt").read_text()


def test_a_gradescope_group_shares_its_file(week):
    metadata = "submission_1:\n  :submitters:\n  - :sid: 00123\n  - :sid: '00124'\n"
    files = {"submission_metadata.yml": metadata, "submission_1/a.py": RIGHT}
    assert week.take("export", files) == {"00123": "full", "00124": "full"}


def test_names_that_are_not_utf8(week):
    folder = week.write(os.fsdecode(b"cl\xe9ss"), {os.fsdecode(ONE.encode() + b" \xff.py"): RIGHT})
    assert week.grade(folder) == week.grade() == {ONE: "full"}


def test_no_submissions_is_an_error(week):
    with pytest.raises(UserError, match="does not exist"):
        week.grade(week.folder / "typo")
    assert not week.out.exists()
    with pytest.raises(UserError, match="no submissions"):
        week.take("class", {"notes.md": "x"})
    with pytest.raises(UserError, match="Nothing has been graded"):
        week.grade()
    with pytest.raises(UserError, match="damaged"):
        week.take("submissions.zip", zipped({f"{ONE}.py": RIGHT})[:-30])


def test_a_file_given_in_the_wrong_place_is_pointed_out(week, capsys):
    with pytest.raises(UserError, match=r"no submissions.*--roster"):
        week.take("class.csv", f"SRN\n{ONE}")
    download = week.write("submissions.zip", {f"{ONE}.py": RIGHT, f"{TWO}.py": WRONG})
    week.grade(download, week.folder / "class.csv")
    assert "class.csv is a table" in capsys.readouterr().out
    with pytest.raises(UserError, match="a download is for"):
        explain_file(download, None, None, None, SandboxChoice())
