"""`leafgrade similar` on graded classes: what it compares, and what it writes."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from made_up_downloads import moodle
from similar_solutions import (
    EDITED,
    INDEPENDENT,
    REFERENCE,
    SKELETON,
    WHOLE,
    class_with,
    renamed,
    similar_rows,
    srn,
)
from submissions import notebook

from leafgrade.api.grade import grade
from leafgrade.sandbox.choice import SandboxChoice


@pytest.fixture
def similar(leafgrade, week):
    def run(*options, **more):
        return leafgrade("similar", "--out", "out", *options, cwd=week.folder, **more)

    return run


def pairs(week, *columns):
    rows = similar_rows(week.out, "group", "a", "b", *columns)
    return [row[1:] for row in rows if row[0]]


def not_compared(week):
    rows = similar_rows(week.out, "kind", "a_file", "detail")
    return {file: why for kind, file, why in rows if kind == "not compared"}


def test_a_group_shows_its_sets_and_who_is_closest_and_no_mark_changes(week, similar):
    week.take("class", class_with(*[WHOLE] * 10, EDITED, renamed(EDITED), REFERENCE))
    for_students = [week.out / "marks.csv", *(week.out / "feedback").iterdir()]
    before = [path.read_bytes() for path in for_students]
    said = similar().stdout
    assert [path.read_bytes() for path in for_students] == before

    assert f"reference, {srn(13)}\n" in said
    assert f"Set 1, 10 files, identical: {srn(1)}, {srn(2)}," in said
    assert f"Set 2, 2 files, the same apart from names, comments and layout: {srn(11)}," in said
    *rest, (one, other, kind, closeness) = pairs(week, "kind", "closeness")
    assert rest == [
        ("reference", srn(13), "identical", "100"),
        *((srn(1), srn(n), "identical", "100") for n in range(2, 11)),
        (srn(11), srn(12), "same code", "100"),
    ]
    assert (one, other, kind) == (srn(1), srn(11), "similar") and 60 < int(closeness) < 100
    assert f"{srn(1)} and {srn(11)}: {closeness}%" in said

    week.grade()
    report = (week.out / "index.html").read_text("utf-8")
    assert 'class="shared">        first = np.einsum' in report
    assert "of the reference solution" in report


def test_every_form_of_file_is_compared_or_listed(week, similar):
    head, _, rest = WHOLE.partition("class Tensor")
    files = class_with(
        WHOLE,
        WHOLE.encode("utf-16"),
        "#\n" * 6000 + WHOLE.replace("while parts:", "while parts"),
        SKELETON,
        "print('hello')",
    )
    files[f"{srn(6)}.ipynb"] = notebook("!ls", head, "class Tensor" + rest)
    files[f"{srn(7)}/{srn(7)}.py"] = "from my_ops import *"
    files[f"{srn(7)}/my_ops.py"] = renamed(WHOLE)
    files[f"{srn(7)}/report.pdf"] = files[f"{srn(8)}.pdf"] = "%PDF"
    files[f"{srn(9)}.ipynb"] = '{"cells": ['
    week.take("class", files)
    said = similar().stdout
    assert {b for _, b in pairs(week)} == {srn(2), srn(3), srn(6), srn(7)}
    assert pairs(week, "kind")[0] == (srn(1), srn(2), "identical")
    assert (srn(1), srn(6), "same code") in pairs(week, "kind")
    assert f"2 of these are identical: {srn(1)}, {srn(2)}\n" in said
    assert not_compared(week) == {
        f"class/{srn(4)}.py": "nothing is written in its functions",
        f"class/{srn(5)}.py": "it has none of the functions that the lab asks for",
        f"class/{srn(8)}.pdf": "a PDF, not a Python file",
        f"class/{srn(9)}.ipynb": "it is a damaged notebook",
    }
    assert "Not compared: 4 files" in said and "it is a damaged notebook" in said
    report = (week.out / "index.html").read_text("utf-8")
    assert "4 files not compared" in report and 'data-line="60' in report and "\\x00" not in report


def test_an_earlier_attempt_matches_others_but_not_its_own_student_or_team(week, similar):
    shared = {"main.py": INDEPENDENT["helper_methods"]}
    week.take("class", class_with(WHOLE, INDEPENDENT["topological_order"]) | shared)
    week.override(week.unknown.srn, owner=f"{srn(3)},{srn(4)}")
    later = [INDEPENDENT["none_for_frozen"], INDEPENDENT["topological_order"] + "# again"]
    week.take("class", class_with(*later))
    assert "No files share" in similar().stdout and pairs(week) == []
    week.take("m.zip", {moodle(5, f"{srn(5)}.py"): renamed(WHOLE)})
    assert f"{srn(1)} (not counted: class/{srn(1)}.py)" in similar().stdout
    assert pairs(week, "a_origin", "b_origin") == [(srn(1), srn(5), "attempt", "counts")]


def test_a_group_loses_only_the_member_whose_file_changed(week, similar):
    week.take("class", class_with(WHOLE, WHOLE, WHOLE))
    similar()

    def report_after_changing(number):
        week.take("class", {f"{srn(number)}.py": INDEPENDENT["none_for_frozen"]})
        return (week.out / "index.html").read_text("utf-8")

    report = report_after_changing(1)
    assert f"<summary>{srn(2)}, {srn(3)}</summary>" in report
    assert "found among 3 files, of which 2 still count" in report
    assert pairs(week) == [(srn(2), srn(3))]
    assert "Similar files" not in report_after_changing(2) and pairs(week) == []


def test_other_folders_are_compared_and_only_read(week, similar):
    loops, stack = INDEPENDENT["explicit_loops"], INDEPENDENT["explicit_stack"]
    old = {"PES1UG18CS001.py": renamed(WHOLE), f"{srn(904)}.py": INDEPENDENT["float32"]}
    old |= dict.fromkeys(["PES1UG18CS002.py", "PES1UG18CS003.py"], INDEPENDENT["helper_methods"])
    grade([week.write("old-download", old)], week.folder / "graded", SandboxChoice(), jobs=1)
    shutil.rmtree(week.folder / "old-download")
    week.write(
        "plain",
        {"=x/a.py": "import ops\n" + loops, "=x/ops.py": "def f(x): return x.y", "b.rar": "Rar!"},
    )
    week.write("forum.zip", {"post.ipynb": notebook(stack)})
    week.take("class", class_with(WHOLE))

    def outside():
        paths = (path for name in ("graded", "plain") for path in (week.folder / name).rglob("*"))
        return {path: path.is_file() and path.read_bytes() for path in paths}

    before = outside()
    similar("--against", "graded", "plain", "--against", "forum.zip", "class")
    assert outside() == before
    assert sorted(pairs(week, "b_origin")) == [
        (srn(1), "graded/PES1UG18CS001", "outside"),
        (srn(902), "plain/=x/a.py", "outside"),
        (srn(903), "forum.zip/post.ipynb", "outside"),
    ]
    assert list(not_compared(week)) == ["plain/b.rar"]

    shutil.rmtree(week.folder / "plain")
    week.grade()
    assert "<h3>plain/=x/a.py</h3>" in (week.out / "index.html").read_text("utf-8")
    assert f"did not compare with {week.folder}/graded, " in similar().stdout and pairs(week) == []


def test_bad_folders_are_refused_and_leave_the_last_result(week, similar):
    assert "Nothing has been graded" in similar(check=False).stderr
    week.take("class", {f"{srn(1)}.py": WHOLE, "=cmd.py": WHOLE})
    similar()
    assert (written := (week.out / "similar.csv").read_text()).count("\n") == 2
    week.write("essays", {"a.py": "def essay(x):\n return x.words", "b.txt": "Words"})
    week.write("damaged", {"gradebook.sqlite": "no database"})
    shutil.copytree(week.out, week.folder / "newer")
    with closing(sqlite3.connect(week.folder / "newer/gradebook.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    for options, words in [
        (["--against", "nowhere"], "nowhere does not exist"),
        (["--against", "out"], "is the output folder itself"),
        (["--against", "essays"], "essays holds no solution to this lab"),
        (["--against", "damaged"], "damaged/gradebook.sqlite is damaged"),
        (["--against", "newer"], "newer/gradebook.sqlite has format version 99"),
        (["essays"], "or --against to compare"),
    ]:
        refused = similar(*options, check=False)
        assert refused.returncode == 2 and words in refused.stderr
    assert (week.out / "similar.csv").read_text() == written


RUNS = """
def runs(items):
    # BEGIN SOLUTION
    found = []
    for item in items:
        if found and found[-1][0] == item:
            found[-1][1] += 1
        else:
            found.append([item, 1])
    return found
    # END SOLUTION
"""
BY_INDEX = """
def runs(items):
    out, start = [], 0
    while start < len(items):
        end = start
        while end < len(items) and items[end] == items[start]:
            end += 1
        out.append([items[start], end - start])
        start = end
    return out
"""
BY_INDEX_EDITED = """
def runs(xs):
    i = 0
    answer = []
    n = len(xs)
    while n > i:
        j = i
        first = xs[i]
        while j < n and first == xs[j]:
            j = j + 1
        entry = [first, j - i]
        answer.append(entry)
        i = j
    return answer
"""
OTHER_WAYS = [
    "import itertools\ndef runs(a): return [[k, len(list(g))] for k, g in itertools.groupby(a)]",
    "from itertools import *\ndef runs(b): return [[x, sum(1 for _ in y)] for x, y in groupby(b)]",
    "def runs(a):\n cuts = [i for i in range(len(a)) if not i or a[i] != a[i - 1]]\n"
    " return [[a[i], j - i] for i, j in zip(cuts, cuts[1:] + [len(a)])]",
]
TOPICS = """
from leafgrade.authoring import Case, Lab
from . import probes
lab = Lab("Runs")
@lab.topic(points=10, cases=3)
def short(draw):
    "Short lists."
    return Case(probes.call, items=[draw.integer(0, 2) for _ in range(6)])
"""


def test_a_lab_of_plain_functions(week, similar):
    course = {"reference/runs.py": RUNS, "hidden_tests/runs/topics.py": TOPICS}
    course["sample_tests/runs/probes.py"] = "def call(student, items): return student.runs(items)"
    sources = enumerate([BY_INDEX, BY_INDEX_EDITED, *OTHER_WAYS], 1)
    files = week.write("class", {f"{srn(number)}.py": source for number, source in sources})
    grade([files], week.out, SandboxChoice(), course=week.write("course", course), jobs=1)
    similar()
    assert pairs(week, "kind") == [(srn(1), srn(2), "similar")]
