"""A TA's own lab, outside the checkout."""

import re

import pytest
from submissions import ROOT, graded

PAGE = (ROOT / "docs/authoring.md").read_text()
FILES = dict(re.findall(r"(?ms)^`(\S+/\S+)` is .*?```\w+\n(.*?)```", PAGE))
REFERENCE, PROBES, TOPICS, HANDOUT = FILES


@pytest.fixture
def course(leafgrade, tmp_path):
    folder = tmp_path / "my-course"
    leafgrade("new-lab", "entropy", "--course", folder)
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return folder


def change(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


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


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        (REFERENCE, "    # END SOLUTION", "", "has no partner"),
        (REFERENCE, "math.log2", "math.lg", "line 8: AttributeError"),
        (REFERENCE, "def entropy(labels):", "def entropy(labels)", "line 4"),
        (PROBES, "student.entropy(labels)", "student.entropi(labels)", "no attribute 'entropi'"),
        (PROBES, "student.entropy(labels)", "student", "cannot be marked right"),
        (PROBES, "student.entropy(labels)", "[float('nan')]", "cannot be marked right"),
        (TOPICS, "draw.integer(1, 5)", "draw.integr(1, 5)", "line 20: AttributeError"),
        (TOPICS, "draw.integer(1, 5)", "draw", "plain data"),
        (TOPICS, '"""Two labels."""', "", "needs a docstring"),
        (TOPICS, "@lab.topic(points=4)", "@lab.topic", "points=10"),
        (TOPICS, 'topic="two_labels"', 'topic="two"', "not declared"),
        (TOPICS, 'Lab("Entropy")', 'Lab("Entropy", packages=["nonesuch"])', "nonesuch"),
    ],
)
def test_an_authors_mistake_names_its_file_and_cause(leafgrade, course, file, old, new, words):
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
            "return 1 -> pass",
        ),
    ],
)
def test_the_audit_fails_a_weak_lab(leafgrade, course, file, old, new, words):
    (course / PROBES).write_text(FILES[PROBES] + "def idle(student, labels):\n    return 0\n")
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
    for name, words in [
        ("points", "exists already"),
        ("../up", "cannot name"),
        ("json", "cannot name"),
    ]:
        assert words in leafgrade("new-lab", name, "--course", tmp_path, check=False).stderr
