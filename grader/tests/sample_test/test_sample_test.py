"""SampleTest.py as a student runs it, on each Python in STUDENT_PYTHONS or else on this one."""

import json
import os
import re
import subprocess

import pytest
from at_home import PYTHONS
from submissions import LAB, REFERENCE, ROOT, in_method, with_code

from leafgrade.course.course import Course
from leafgrade.grading.runner import Runner
from leafgrade.grading.samples import cases_json, sample_tests
from leafgrade.runtime.comparison import Tolerance, agrees
from leafgrade.sandbox.choice import SandboxChoice

SRN = "PES9UG99CS001"


@pytest.fixture(params=PYTHONS)
def python(request):
    return request.param


@pytest.fixture
def check(python, handouts, tmp_path):
    handout = handouts("tensor")

    def run(source, *arguments, script=handout / "SampleTest.py", name=f"{SRN}.py"):
        (tmp_path / name).write_text(source, "utf-8")
        command = [python, script, *(arguments or ["--SRN", SRN])]
        environment = {**os.environ, "PYTHONIOENCODING": "cp437"}
        done = subprocess.run(
            command, cwd=tmp_path, capture_output=True, env=environment, timeout=99
        )
        assert done.stderr == b""
        return done.returncode, done.stdout.decode("cp437")

    return run


def test_the_courses_eight_lines_come_first(check):
    status, said = check(REFERENCE)
    names = ["Add Grad"] * 3 + ["Matmul Grad"] * 3 + ["Matmul and add Grad"] * 2
    lines = [f"Test Case {n} for the function {name} PASSED" for n, name in enumerate(names, 1)]
    assert (status, said.splitlines()[:8]) == (0, lines)


@pytest.mark.parametrize("typed", [f"--srn {SRN}", f"\u2013SRN {SRN}", f"--SRN={SRN.lower()}.py"])
def test_the_option_as_it_is_really_typed(check, typed):
    assert check(REFERENCE, *typed.split())[0] == 0


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (LAB.info.skeleton, ["not written yet"]),
        (
            LAB.with_mistake("leaf-overwritten"),
            ["Case: a + a", "a.grad", "expected [[2, 2]", "Hint:"],
        ),
        (LAB.with_mistake("unknown-name"), ["NameError", "right.backward(to_rigth)"]),
        (LAB.with_mistake("endless-loop"), ["Test Case 4", "endless loop", f"{SRN}.py, line"]),
        ("class Tensor:\n        a = 1\n\tb = 2\n", ["TabError", "line 3: b = 2"]),
        ("class Tensor:\n    s = '\u2713' +\n", ["SyntaxError", r"line 2: s = '\u2713' +"]),
        (
            in_method("backward", "import pandas; pandas.isna(1)"),
            ["importing pandas is not allowed"],
        ),
        (REFERENCE.replace("raise ArithmeticError", "raise TypeError"), ["Given code FAILED"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_failure_is_explained(check, source, words):
    status, said = check(source)
    assert status == 1
    assert [word for word in words if word not in said] == [], said


def test_prints_and_scratch_code_earn_only_notes(check):
    status, said = check(with_code("input()", in_method("backward", "print('\u2713')")))
    assert status == 0
    assert "remove debug prints" in said and "stands at the top level" in said


def test_a_misnamed_file_is_pointed_out(check):
    status, said = check(REFERENCE, name=f"{SRN}.py.txt")
    assert status == 2
    assert f"found {SRN}.py.txt" in said


@pytest.mark.parametrize("name", Course(None).lab_names())
def test_every_lab_from_its_handout_and_from_a_checkout(leafgrade, check, tmp_path, name):
    lab = Course(None).lab(name)
    leafgrade("handout", "--lab", name, "--out", tmp_path, "--with-earlier-solutions")
    for script in (tmp_path / "SampleTest.py", ROOT / "sample_tests/SampleTest.py"):
        assert check(lab.reference, script=script)[0] == 0
        assert check(lab.info.skeleton, script=script)[0] == 1
    assert check(lab.reference, script=script) == check(
        lab.reference, script=tmp_path / "SampleTest.py"
    )


@pytest.mark.parametrize("name", Course(None).lab_names())
def test_a_handout_holds_no_secret(leafgrade, tmp_path, name):
    lab = Course(None).lab(name)
    leafgrade("handout", "--lab", name, "--out", tmp_path)
    text = "".join(path.read_text("utf-8") for path in tmp_path.rglob("*.*"))
    assert sorted(path.name for path in tmp_path.glob("*.py")) == ["SampleTest.py", f"{name}.py"]
    assert (tmp_path / f"{name}.py").read_text() == lab.files.skeleton.read_text()
    solution = "".join(re.findall("(?s)BEGIN SOLUTION(.*?)END SOLUTION", lab.reference))
    lines = {line.strip() for line in solution.splitlines() if len(line.strip()) > 45}
    assert (
        lines and [line for line in lines if line in text and line not in lab.info.skeleton] == []
    )
    tests = json.loads(lab.files.sample_cases.read_text())["tests"]
    samples = {(case["call"][0], case["inputs"]) for test in tests for case in test["cases"]}
    hidden = [case for topic in lab.hidden_cases(lab.info.rules.seed).values() for case in topic]
    assert lab.examples[-1].case.probe in {probe for probe, _ in samples}
    assert not samples.intersection(case.identity for case in hidden)


@pytest.mark.parametrize("name", Course(None).lab_names())
def test_the_stored_samples_are_in_step_with_the_lab(name):
    lab = Course(None).lab(name)
    with Runner(lab, lab.info.rules, SandboxChoice.for_own_files().sandbox(())) as runner:
        fresh = json.loads(cases_json(lab, sample_tests(runner)))
    assert agrees(json.loads(lab.files.sample_cases.read_text()), fresh, Tolerance(1e-7)), (
        "run make audit"
    )
    assert fresh["tolerance"] == [0.015, 0]  # as every handout promises


def test_an_edited_handout_is_kept_beside_the_new_one(leafgrade, tmp_path):
    (tmp_path / "handout.md").write_text("Due on Friday.")
    leafgrade("handout", "--out", tmp_path)
    assert (tmp_path / "handout.old-1.md").read_text() == "Due on Friday."
