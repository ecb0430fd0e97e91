"""Files of one lab are never silently graded as another."""

import subprocess
import sys

import pytest
from submissions import REFERENCE, ROOT, changed, marks, write_class

from leafgrade.runtime.which_lab import parts_defined

ENGINE, MODULES, CONV = (
    (ROOT / f"reference/{lab}.py").read_text() for lab in ("engine", "modules", "conv")
)
WRONG_ENGINE = changed("engine", "return upstream * (1 - node.arr**2)", "return upstream")


@pytest.fixture
def grade(leafgrade, tmp_path):
    def run(files, *options, check=True):
        folder = write_class(tmp_path / "class", files)
        done = leafgrade("grade", folder, "--out", tmp_path / "out", *options, check=check)
        if done.returncode:
            return done.stderr
        rows = marks(tmp_path / "out")
        return done.stdout, {srn: row["score"] or row["note"] for srn, row in rows.items()}

    return run


@pytest.mark.parametrize(
    ("lab", "source", "mark"),
    [("engine", WRONG_ENGINE, "88"), ("modules", MODULES, "100"), ("conv", CONV, "100")],
    ids=["engine", "modules", "conv"],
)
def test_a_first_run_grades_the_lab_that_the_files_answer(grade, lab, source, mark):
    said, scores = grade({"s1": source})
    assert f"The code is that of the lab {lab}" in said and scores == {"s1": mark}


def test_a_file_of_another_lab_than_its_class_waits_for_review(grade):
    said, scores = grade({"s1": REFERENCE, "s2": REFERENCE + "#", "s3": WRONG_ENGINE})
    assert "The code is that of" not in said
    assert (scores["s1"], scores["s2"]) == ("100", "100")
    assert scores["s3"].startswith("It is a solution to another lab, engine.")


def test_earlier_labs_beside_or_inside_a_solution_change_nothing(grade, tmp_path):
    for srn in ("PES9UG99CS001", "PES9UG99CS002"):
        write_class(tmp_path / "class" / srn, {srn: f"{MODULES}# {srn}", "engine": ENGINE})
    pasted = MODULES.replace("from engine import Tensor", ENGINE)
    _, scores = grade({"PES9UG99CS003": pasted})
    assert list(scores.values()) == ["100"] * 3


def test_a_class_that_is_evidently_no_one_labs_is_not_guessed(grade):
    assert "Choose with --lab" in grade({"s1": ENGINE, "s2": CONV}, check=False)


def test_a_named_lab_that_no_file_answers_is_refused(grade):
    files = {f"s{n}": WRONG_ENGINE + "#" * n for n in range(5)}
    assert "nothing was graded" in grade(files, "--lab", "tensor", check=False)


def test_a_long_class_name_does_not_multiply():
    source = (
        b"class " + b"A" * 60_000 + b":\n" + b"".join(b" def f%d(): 0\n" % n for n in range(999))
    )
    assert sum(map(len, parts_defined(source))) < 2 * len(source)


def test_explain_and_pytest_do_not_take_one_lab_for_another(leafgrade, tmp_path):
    path = write_class(tmp_path, {"s1": WRONG_ENGINE}) / "s1.py"
    assert "Mark: 88 / 100" in leafgrade("explain", path).stdout
    assert "--lab engine" in leafgrade("explain", path, "--lab", "tensor", check=False).stderr
    command = [sys.executable, "-m", "pytest", "hidden_tests", "--submission", path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode and "Add --lab engine" in done.stdout
