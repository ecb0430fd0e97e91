"""A student's own modules beside their solution, at home and in the sandbox."""

import subprocess
import sys

import pytest
from at_home import PYTHONS, sample_test
from made_up_downloads import BLANK, ONE, RIGHT, TWO, blackboard, moodle, zipped
from submissions import REFERENCE, ROOT, importing, in_method, marks

MAIN = importing("from helpers import check", in_method("backward", "assert check() == 1"))
GOOD, BAD = "def check():\n    return 1\n", "\n\ndef check():\n    return 1 / 0\n"
USING = in_method("backward", "assert check() == 1")
STYLES = {
    "star": (importing("from helpers import *", USING), {"helpers": GOOD}),
    "inside a method": (in_method("backward", "import helpers as h; h.check()"), {"helpers": GOOD}),
    "by importlib": (
        in_method("backward", "import importlib; importlib.import_module('helpers').check()"),
        {"helpers": GOOD},
    ),
    "through another": (MAIN, {"helpers": "import os, inner\ncheck = inner.check", "inner": GOOD}),
    "a package": (
        importing("from lib.ops import check", USING),
        {"lib/__init__": "", "lib/ops": "from .inner import check", "lib/inner": GOOD},
    ),
    "a folder": (importing("from lib import ops\ncheck = ops.check", USING), {"lib/ops": GOOD}),
    "importing the solution back": (
        MAIN,
        {"helpers": "def check():\n    from s1 import Tensor\n    return len([Tensor.backward])"},
    ),
    "the whole class": ("from mine import *", {"mine": REFERENCE}),
    "scratch code": (MAIN, {"helpers": f"{GOOD}print(check())\ninput()\nwhile True: pass"}),
    "state, afresh for each topic": (
        importing("import helpers\nhelpers.loads.append(1)\ncheck = helpers.loads.__len__", USING),
        {"helpers": "loads = []"},
    ),
    "named like the standard library's": (
        in_method("backward", "import random; random.random()"),
        {"random": "raise ValueError"},
    ),
    "a continued line": (
        importing("import os, \\\n  helpers\ncheck = helpers.check", USING),
        {"helpers": GOOD},
    ),
    "an accent": (importing("from aidé import check", USING), {"aidé": GOOD}),
    "beside an old copy": (MAIN, {"helpers": GOOD, "helpers (1)": BAD}),
    "an older numpy": (MAIN, {"helpers": "import numpy as np\ncheck = lambda: np.float(1)"}),
}


@pytest.mark.parametrize("style", STYLES)
def test_a_helper_works_at_home_and_in_the_sandbox(week, handouts, style):
    main, beside = STYLES[style]
    for number, python in enumerate(PYTHONS):
        said = sample_test(handouts("tensor"), week.folder / str(number), main, python, **beside)
        assert "FAILED" not in said and "PASSED" in said
    files = {f"s1/{name}.py": text for name, text in {"s1": main, **beside}.items()}
    assert week.take("class", files) == {"s1": "full"}
    assert not week.rows["s1"].flagged


@pytest.mark.parametrize(
    "files",
    [
        {f"{ONE}.zip": zipped({"lab/tensor.py": MAIN, "lab/helpers.py": GOOD})},
        {moodle(11, f"{ONE}.py"): MAIN, moodle(11, "helpers.py"): GOOD},
        {f"one_101_7001_{ONE}-1.py": MAIN, "one_101_7002_helpers-1.py": GOOD},
        {
            blackboard(ONE, "14-10-00", "a.py"): MAIN,
            blackboard(ONE, "14-10-00", "helpers.py"): GOOD,
        },
        {
            f"1-8 - A - Sep 14, 2021 900 PM/{ONE}.py": MAIN,
            "1-8 - A - Sep 14, 2021 900 PM/helpers.py": BAD,
            "1-8 - A - Sep 14, 2021 905 PM/helpers.py": GOOD,
        },
        {f"{ONE}.py": MAIN, "helpers.py": GOOD},
    ],
    ids=["zip", "moodle", "canvas", "blackboard", "brightspace", "a folder of one's own"],
)
def test_helpers_in_each_kind_of_download(week, files):
    assert week.take("class", files) == {ONE: "full"}


def test_nobody_elses_file_is_importable(week):
    files = {f"{ONE}/{ONE}.py": MAIN, f"{ONE}/helpers.py": GOOD, f"{TWO}/{TWO}.py": MAIN}
    files |= {"PES1UG19CS333.py": "from PES1UG19CS444 import *", "PES1UG19CS444.py": RIGHT}
    marks = week.take("class", files)
    assert [marks[srn] for srn in (ONE, TWO, "PES1UG19CS333")] == ["full", "zero", "did-not-load"]


def test_a_helper_among_the_whole_class_waits_for_its_owner(week):
    marks = week.take("class", {f"{ONE}.py": MAIN, f"{TWO}.py": RIGHT, "helpers.py": GOOD})
    assert marks == {ONE: "needs-review", TWO: "full", "unknown": "needs-review"}
    week.override(week.unknown.srn, owner=ONE)
    assert week.grade() == {ONE: "full", TWO: "full"}


def test_a_changed_helper_is_graded_again_and_feedback_names_its_line(week):
    assert week.take("class", {f"{ONE}/a.py": MAIN, f"{ONE}/helpers.py": BAD}) == {ONE: "zero"}
    assert "Line 4 of helpers.py, in check:\n    return 1 / 0" in week.feedback(ONE)
    assert "<h3>helpers.py</h3>" in (week.out / f"feedback/{ONE}.html").read_text()
    week.write(f"class/{ONE}/helpers.py", GOOD)
    assert week.grade() == {ONE: "full"}


def test_a_helper_mended_after_the_deadline_is_late(week):
    week.set('late_penalty_percent = 10\ndue = "2021-09-14"')
    files = {blackboard(ONE, "14-10-00", "a.py"): MAIN}
    files |= {blackboard(ONE, "14-10-00", "helpers.py"): BAD}
    week.take("b.zip", files | {blackboard(ONE, "16-10-00", "helpers.py"): GOOD})
    assert week.rows[ONE].score == 90


def test_sample_test_says_what_to_hand_in_and_where_a_helper_fails(tmp_path, handouts):
    said = sample_test(handouts("tensor"), tmp_path / "home", MAIN, helpers="\ndef check(:")
    assert "line 2 of helpers.py: def check(:" in said and "Hand in helpers.py too" in said


def test_the_courses_earlier_lab_is_used_and_not_the_students(leafgrade, week):
    modules = (ROOT / "reference/modules.py").read_bytes()
    folder = week.write("class", {f"{ONE}/{ONE}.py": modules, f"{ONE}/engine.py": "Tensor = 0"})
    leafgrade("grade", folder, "--out", week.out, "--lab", "modules")
    assert marks(week.out)[ONE.lower()]["score"] == "100"


@pytest.mark.parametrize("given", ["mine/a.py", "mine", "mine.zip"])
def test_explain_and_pytest_choose_and_import_as_grade_does(leafgrade, week, given):
    files = {"a.py": MAIN, "helpers.py": GOOD, "tensor.py": BLANK, "SampleTest.py": "x"}
    week.write(given.partition("/")[0], files)
    assert "Mark: 100 / 100" in leafgrade("explain", week.folder / given).stdout
    command = [sys.executable, "-m", "pytest", "hidden_tests", "--submission", week.folder / given]
    assert subprocess.run(command, cwd=ROOT, capture_output=True).returncode == 0


def test_on_google_forms_a_helper_goes_by_its_uploaders_name(week):
    files = {f"{ONE} - Student One.py": MAIN, "helpers - Student One.py": GOOD}
    files |= {f"{TWO} - Student Two.py": "from tensor import *", "tensor - Student Three.py": RIGHT}
    marks = week.take("class", files)
    assert marks == {ONE: "full", TWO: "did-not-load", "unknown": "needs-review"}


def test_a_helper_that_is_changed_back_counts_again(week):
    for helper, mark in [(GOOD, "full"), (BAD, "zero"), (GOOD, "full")]:
        assert week.take("class", {f"{ONE}/a.py": MAIN, f"{ONE}/helpers.py": helper}) == {ONE: mark}


@pytest.mark.parametrize(("on_time", "late", "mark"), [(GOOD, BAD, 100), (BAD, GOOD, 90)])
def test_a_late_helper_on_canvas_is_a_late_attempt(week, on_time, late, mark):
    week.set("late_penalty_percent = 10")
    files = {f"one_101_7001_{ONE}.py": MAIN, "one_101_7002_helpers.py": on_time}
    week.take("c.zip", files | {"one_LATE_101_7003_helpers-1.py": late})
    assert week.rows[ONE].score == mark


@pytest.mark.parametrize("second", ["first", "second"])
@pytest.mark.parametrize("whole_download", [False, True])
def test_an_ignored_helper_still_serves_the_next_attempt(week, whole_download, second):
    week.take("first", {f"{ONE}/a.py": BLANK, f"{ONE}/helpers.py": GOOD})
    week.override(str(week.folder / "first") if whole_download else ONE, ignore=True)
    assert week.take(second, {f"{ONE}/a.py": MAIN, f"{ONE}/helpers.py": GOOD}) == {ONE: "full"}


def test_a_file_that_is_given_away_takes_its_helpers(week):
    week.take(
        "class", {f"{ONE}/{ONE}.py": RIGHT, f"{ONE}/b/a.py": MAIN, f"{ONE}/b/helpers.py": GOOD}
    )
    assert week.override(ONE, file="a.py", owner=TWO) == {ONE: "full", TWO: "full"}


@pytest.mark.parametrize("script", ["import tensor", "import tensor\nprint(tensor.Tensor)"])
def test_a_script_that_tries_the_solution_does_not_take_its_place(week, script):
    files = {f"{ONE}/{ONE}.py": script, f"{ONE}/tensor.py": RIGHT, f"{ONE}/{ONE}.ipynb": "{"}
    assert week.take("class", files) == {ONE: "full"}
