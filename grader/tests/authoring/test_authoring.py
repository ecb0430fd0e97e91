"""A TA's own lab, outside the checkout."""

import shutil

import pytest
from at_home import sample_test
from own_labs import PRINTED, change, handout_of, printed_lab, scores
from submissions import graded

FILES = {path: text for path, text in PRINTED.items() if "entropy" in path}
REFERENCE, TOPICS, HANDOUT = FILES
PROBES = "sample_tests/entropy/probes.py"
WITH_PROBES = """
def entropy(student, labels):
    return student.entropy(labels)
def idle(student, labels):
    return 0
"""


@pytest.fixture
def course(leafgrade, tmp_path):
    return printed_lab(leafgrade, tmp_path / "my-course", "entropy")


@pytest.fixture
def with_probes(course):
    """The same lab, through a probe."""
    (course / PROBES).write_text(WITH_PROBES)
    change(course / TOPICS, 'Case("entropy", ', "Case(probes.entropy, labels=")
    change(course / TOPICS, "import Case, Lab", "import Case, Lab; from . import probes")
    return course


def test_the_pages_example_is_served_by_every_command(leafgrade, course, tmp_path):
    assert sum(len(text.splitlines()) for text in FILES.values()) < 60
    assert "can be trusted" in leafgrade("audit", "--course", course).stdout
    leafgrade("handout", "--course", course, "--out", tmp_path / "handout")
    assert "log2" not in (tmp_path / "handout/entropy.py").read_text()
    files = {
        "right": FILES[REFERENCE],
        "base e": FILES[REFERENCE].replace("log2", "log"),
        "two only": FILES[REFERENCE].replace("set(labels)", "sorted(set(labels))[:2]"),
    }
    rows = graded(leafgrade, tmp_path, files, "--course", course)
    assert [(row["score"], row["mistakes"]) for row in rows.values()] == [
        ("10", ""),
        ("0", "natural-log"),
        ("6", ""),
    ]
    said = leafgrade("explain", tmp_path / "class/s001.py", "--course", course).stdout
    assert "The logarithm has the wrong base" in said
    assert "run it.\n\nprint(entropy(['y', 'n']))\n\n" in said


def test_a_plain_function_is_called_by_place_and_needs_no_probes(leafgrade, course, tmp_path):
    shutil.rmtree((course / PROBES).parent)
    change(course / TOPICS, 'Case("entropy", [draw.c', 'Case("entropy", labels=[draw.c')
    renamed = FILES[REFERENCE].replace("labels", "column")
    assert "FAILED" not in sample_test(handout_of(leafgrade, course), tmp_path / "home", renamed)
    leafgrade("export", tmp_path / "autograder.zip", "--gradescope", "--course", course)
    leafgrade("audit", "--course", course)
    assert scores(graded(leafgrade, tmp_path, {"own": renamed}, "--course", course))["own"] == "10"


def test_the_pages_classifier_is_marked_by_accuracy(leafgrade, tmp_path):
    course = printed_lab(leafgrade, tmp_path / "course", "moons")
    assert "can be trusted" in leafgrade("audit", "--course", course).stdout
    right = PRINTED["reference/moons.py"]
    files = {
        "right": right,
        "straight": right.replace("SVC()", "SVC(kernel='linear')"),
        "floats": right.replace("predict(test)", "predict(test) * 1.0"),
        "guess": right.replace("return make", "return [0] * len(test) or make"),
        "too few": right.replace("predict(test)", "predict(test[:5])"),
        "error": right.replace("SVC()", "SVM()"),
    }
    rows = graded(leafgrade, tmp_path, files, "--course", course)
    assert list(scores(rows).values()) == ["10", "6", "10", "0", "0", "0"]
    assert " / 10   accuracy 0.9" in rows["right"]["feedback"]
    assert "1. The accuracy is 0.8" in rows["straight"]["feedback"]
    assert "4 points lost" in rows["straight"]["feedback"]
    assert "name 'SVM' is not defined" in rows["error"]["feedback"]
    assert all(len(row["feedback"]) < 3000 for row in rows.values())
    said = sample_test(handout_of(leafgrade, course), tmp_path / "home", files["straight"])
    assert "which would earn 6 of 10 points" in said and "would lose 4 of 10" in said


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        (REFERENCE, "    # END SOLUTION", "", "has no partner"),
        (REFERENCE, "math.log2", "math.lg", "line 8: AttributeError"),
        (REFERENCE, "def entropy(labels):", "def entropy(labels)", "line 4"),
        (PROBES, "student.entropy(labels)", "student.entropi(labels)", "no attribute 'entropi'"),
        (PROBES, "student.entropy(labels)", "student", "cannot be marked right"),
        (PROBES, "def idle(", "def judge_entropi(", "judges nothing"),
        (PROBES, "idle(student, labels)", "judge_entropy(got, rows)", "only expected, labels"),
        (PROBES, "idle(student", "judge_entropy(got", "must return None"),
        (REFERENCE, "labels.count(label)", "open('data/a.csv')", "sample_tests/entropy/data"),
        (PROBES, "student.entropy(labels)", "[float('nan')]", "cannot be marked right"),
        (TOPICS, "draw.integer(1, 5)", "draw.integr(1, 5)", "line 18: AttributeError"),
        (TOPICS, "draw.integer(1, 5)", "draw", "plain data"),
        (TOPICS, '"""Two labels."""', "", "needs a docstring"),
        (TOPICS, "@lab.topic(points=4)", "@lab.topic", "points=10"),
        (TOPICS, 'topic="two_labels"', 'topic="two"', "not declared"),
        (TOPICS, 'Lab("Entropy")', 'Lab("Entropy", packages=["nonesuch"])', "nonesuch"),
        (TOPICS, 'Lab("Entropy")', 'Lab("Entropy", forbid=["sort"])', "such as sorted, list.sort"),
        (TOPICS, "points=4", "points=4, returns='list'", "takes a type"),
        (TOPICS, "points=4", "points=4, measure=len", "at_least="),
        (TOPICS, "points=4", "points=4, measure=len, at_least={1: 4}", "must be defined in"),
        (TOPICS, "points=4", "points=4, measure=len, at_most={1: 2, 3: 4}", "best figure"),
        (TOPICS, "probes.entropy, labels=[draw.i", "'entropi', [draw.i", "no function entropi"),
        (TOPICS, "probes.entropy, labels=[draw.i", "'entropy', 1, [draw.i", "one each of: labels"),
        (TOPICS, "probes.entropy, labels=[draw.i", "probes.entropy, [draw.i", "by name"),
    ],
)
def test_an_authors_mistake_names_its_file_and_cause(leafgrade, with_probes, file, old, new, words):
    course = with_probes
    change(course / file, old, new)
    done = leafgrade("audit", "--course", course, check=False)
    assert done.returncode == 2
    assert str(course / file) in done.stderr and words in done.stderr, done.stderr


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        (HANDOUT, "4 points", "5 points", "needs a line with 'Many labels'"),
        (PROBES, "student.entropy(labels)", "student.entropy(labels) / 1e9", "0 passes"),
        (TOPICS, '"math.log"}', '"math.log2"}', "natural-log gets full marks"),
        (TOPICS, "draw.integer(1, 5)", "_", "many_labels has no sample"),
        (
            TOPICS,
            "return Case(probes.entropy, labels=[draw.i",
            "return Case(probes.idle, labels=[draw.i",
            "skeleton passes many_labels",
        ),
        (
            REFERENCE,
            "    shares =",
            "    if labels == ['y', 'n']:\n        return 1\n    shares =",
            ", but entropy(labels=['y', 'n']) gives 2, and not 1",
        ),
    ],
)
def test_the_audit_fails_a_weak_lab(leafgrade, with_probes, file, old, new, words):
    course = with_probes
    change(course / file, old, new)
    done = leafgrade("audit", "--course", course, check=False)
    assert done.returncode == 1
    assert words in done.stdout, done.stdout


def test_a_lab_can_allow_pandas_and_nothing_else(leafgrade, course, tmp_path):
    change(course / TOPICS, 'Lab("Entropy")', 'Lab("Entropy", packages=["pandas"])')
    with_pandas = (
        "import numpy as np, pandas as pd\n"
        "def entropy(labels):\n"
        "    frame = pd.DataFrame({'label': labels})\n"
        "    print(frame.describe().to_csv(), str(frame))\n"
        "    shares = frame.groupby('label').size() / len(frame)\n"
        "    return -(shares * np.log2(shares)).sum()\n"
    )
    files = {"pandas": with_pandas, "pytest": "import pytest\ndef entropy(x): pytest.f()\n"}
    rows = graded(leafgrade, tmp_path, files, "--course", course)
    assert [row["score"] + row["status"] for row in rows.values()] == ["10graded", "0graded"]
    assert "use only pandas, numpy and the standard library" in rows["pytest"]["feedback"]


def test_new_lab_works_as_it_is_and_overwrites_nothing(leafgrade, tmp_path):
    leafgrade("new-lab", "points", "--course", tmp_path)
    leafgrade("audit", "--course", tmp_path)
    (tmp_path / "skeleton/begun.py").write_text("# A TA's own")
    for name, words in [
        ("points", "exists already"),
        ("begun", "exists already"),
        ("../up", "cannot name"),
        ("json", "cannot name"),
    ]:
        assert words in leafgrade("new-lab", name, "--course", tmp_path, check=False).stderr
