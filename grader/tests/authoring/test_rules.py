"""What a lab's author can ask for holds in the same way at home and in the grader."""

import contextlib
import re
import sqlite3

import pytest
from at_home import PYTHONS, sample_test
from own_labs import change, function, handout_of, own_lab, scores
from submissions import REFERENCE, SANDBOXES, graded

from leafgrade.course.course import Course
from leafgrade.model import Result


def assert_same_at_home(leafgrade, course, files, rows, python=PYTHONS[0]):
    handout, said = handout_of(leafgrade, course), {}
    for number, (name, source) in enumerate(files.items()):
        said[name] = sample_test(handout, course.parent / f"home{number}", source, python)
        assert ("FAILED" in said[name]) == (rows[name]["score"] != "10"), (name, said[name])
    return said


def ordering(body, imports=""):
    return function("ordered(numbers)", body, imports)


BY_HAND = "left = list(numbers)\nreturn [left.pop(left.index(min(left))) for _ in numbers]"
ORDER_TOPIC = '''
@lab.topic(points=10{})
def only(draw):
    """Only."""
    return Case("ordered", [draw.integer(1, 99) for _ in range(6)])
'''


def test_forbidden_names_cost_marks_and_their_namesakes_do_not(leafgrade, tmp_path):
    names = ["sorted", "list.sort", "np.sort", "np.unique", "heapq", "numpy.linalg"]
    lab = f'lab = Lab("Own", forbid={names})'
    course = own_lab(tmp_path, ordering(BY_HAND), lab + ORDER_TOPIC.format(""), str(names))
    forbidden = {
        "sorted": ordering("return sorted(numbers)"),
        "method": ordering("numbers.sort()\nreturn numbers"),
        "unbound": ordering("list.sort(numbers)\nreturn numbers"),
        "subclass": ordering("own = Own(numbers)\nown.sort()\nreturn own", "class Own(list): pass"),
        "renamed": ordering("return tidy(numbers)", "from numpy import sort as tidy"),
        "lent": ordering(f"np.unique(numbers)\n{BY_HAND}", "import numpy as np"),
        "kept": ordering("return tidy(numbers)", "tidy = sorted"),
        "looked up": ordering("getattr(numbers, 'so' + 'rt')()\nreturn numbers"),
        "module": ordering("return h.nsmallest(9, numbers)", "import heapq as h"),
        "star": ordering("return nsmallest(9, numbers)", "from heapq import *"),
        "submodule": ordering(f"np.linalg.norm(numbers)\n{BY_HAND}", "import numpy as np"),
    }
    own_sort = function("sort(numbers)", BY_HAND)
    free = {
        "own function": ordering("return sort(numbers)", own_sort),
        "own method": ordering(
            "return Own().sort(numbers)",
            f"{own_sort}class Own(list):\n    sort = staticmethod(sort)",
        ),
        "variable": ordering("sorted = sort(numbers)\nreturn sorted", own_sort),
        "own test": ordering(BY_HAND) + "assert ordered([2, 1]) == sorted([2, 1])\n",
        "unused": ordering(BY_HAND, "import heapq\n# sorted(numbers)"),
        "other numpy": ordering(f"np.array(numbers).sum()\n{BY_HAND}", "import numpy as np"),
    }
    rows = graded(leafgrade, tmp_path, forbidden | free, "--course", course)
    assert scores(rows) == dict.fromkeys(forbidden, "0") | dict.fromkeys(free, "10")
    said = assert_same_at_home(leafgrade, course, forbidden | free, rows)
    for text in (rows["method"]["feedback"], said["method"]):
        assert "does not allow list.sort" in text and "numbers.sort()" in text
    change(course / "docs/labs/own.md", "heapq", "")
    refused = leafgrade("handout", "--course", course, "--out", tmp_path / "h", check=False)
    assert "must say that heapq is forbidden" in refused.stderr


def test_a_topic_can_demand_a_type(leafgrade, tmp_path):
    topics = 'lab = Lab("Own")' + ORDER_TOPIC.format(", returns=list[int]")
    course = own_lab(tmp_path, ordering("return sorted(numbers)"), topics)
    files = {
        "numpy's ints": ordering("return list(np.sort(numbers))", "import numpy as np"),
        "tuple": ordering("return tuple(sorted(numbers))"),
        "floats": ordering("return sorted(map(float, numbers))"),
        "none": ordering("numbers.sort()"),
    }
    rows = graded(leafgrade, tmp_path, files, "--course", course)
    assert list(scores(rows).values()) == ["10", "0", "0", "0"]
    said = assert_same_at_home(leafgrade, course, files, rows)
    assert "wrong type: tuple, not list of int" in said["tuple"]
    assert "wrong type: list of float, not list of int" in rows["floats"]["feedback"]
    change(course / "reference/own.py", "sorted(numbers)", "tuple(numbers)")
    assert "wrong type: tuple" in leafgrade("audit", "--course", course, check=False).stderr


def test_a_relative_tolerance_suits_tiny_and_vast_numbers(leafgrade, tmp_path):
    topics = '''
    lab = Lab("Own", tolerance=0, relative_tolerance=1e-6)
    @lab.topic(points=10)
    def only(draw):
        """Only."""
        return Case("power", draw.number(), draw.each([-60, 60]))
    '''
    power = "power(x, n)"
    course = own_lab(tmp_path, function(power, "return [x * 2.0**n, 1]"), topics)
    files = {
        "close": function(power, "return [x * 2.0**n * (1 + 1e-7), 1]"),
        "far": function(power, "return [x * 2.0**n * (1 + 1e-5), 1]"),
        "underflow": function(power, "return [x * 2.0**n * (n > 0), 1]"),
    }
    rows = graded(leafgrade, tmp_path, files, "--course", course)
    assert list(scores(rows).values()) == ["10", "0", "0"]
    assert "e-1" in rows["underflow"]["feedback"]
    assert_same_at_home(leafgrade, course, files, rows)


FIXED = '''
lab = Lab("Own")
SHARED = [31, 17, 23]
@lab.topic(points=10)
def only():
    """Only."""
    return [Case("ordered", SHARED), Case("ordered", SHARED), Case("ordered", [])]
'''


def test_fixed_cases_stay_secret_and_need_an_example(leafgrade, tmp_path):
    course = own_lab(tmp_path, ordering("return sorted(numbers)"), FIXED)
    files = {
        "empties its input": ordering("return sorted(numbers.pop() for _ in list(numbers))"),
        "misspelt": ordering("return sorted(numbrs)"),
        "wrong": ordering("return numbers"),
        "remembers": "def ordered(numbers, seen=[]):\n    seen += numbers\n    return seen",
    }
    rows = graded(leafgrade, tmp_path, files, "--course", course)
    assert list(scores(rows).values()) == ["10", "0", "0", "0"]
    assert "Line 1 has a default value that all calls share" in rows["remembers"]["feedback"]
    assert "NameError: name 'numbrs'" in rows["misspelt"]["feedback"]
    refused = leafgrade("handout", "--course", course, "--out", tmp_path / "h", check=False)
    assert "lab.example(" in refused.stderr and not (tmp_path / "h").exists()
    assert "has no sample" in leafgrade("audit", "--course", course, check=False).stdout

    with open(course / "hidden_tests/own/topics.py", "a") as topics:
        topics.write('lab.example("two", Case("ordered", [2, 1]), topic="only")\n')
    leafgrade("audit", "--course", course)
    rows = graded(leafgrade, tmp_path, files, "--course", course)
    said = assert_same_at_home(leafgrade, course, files, rows)
    assert "print(ordered([2, 1]))" in rows["wrong"]["feedback"]
    leafgrade("hints", "--out", tmp_path / "out")
    public = [tmp_path / "handout/SampleTest.py", *(tmp_path / "out/feedback").glob("*")]
    assert all("31, 17" not in text for text in [*said.values(), *(p.read_text() for p in public)])

    only_the_example = 'return [Case("ordered", [2, 1])]  # '
    change(course / "hidden_tests/own/topics.py", "return [", only_the_example)
    refused = leafgrade("handout", "--course", course, "--out", tmp_path / "h", check=False)
    assert "pasting the answers would pass" in refused.stderr


WITH_DATA = '''
from pathlib import Path
lab = Lab("Own")
secret = Path(__file__).with_name("labels.txt").read_text().split()

@lab.topic(points=5, measure=accuracy, at_least={1: 5, 0.5: 2})
def first():
    """First."""
    return Case("labels_of", ["ox", "owl", "bee", "yak"]).expecting(secret)

@lab.topic(points=5)
def second(draw):
    """Second."""
    return Case("labels_of", [draw.choice(["ox", "owl", "bee", "yak"]) for _ in range(9)])

lab.example("one", Case("labels_of", ["owl"]).expecting(["bird"]), topic="first")
'''
READS = "known = dict(line.split() for line in open({!r}))\n"
LOOKS_UP = "return [known[name] for name in names]"


@pytest.mark.parametrize("sandbox", [*(f"--sandbox={name}" for name in SANDBOXES), "--unconfined"])
def test_public_data_is_readable_and_secret_data_is_not(leafgrade, tmp_path, sandbox):
    def solution(body, top=""):
        return function("labels_of(names)", body, top)

    right = READS.format("data/kinds/all.txt") + LOOKS_UP
    data = {
        "sample_tests/own/data/kinds/all.txt": "ox beast\nowl bird\nbee bug\nyak beast\n",
        "sample_tests/own/data/large.txt": "x" * 20_000_000,
        "sample_tests/own/data/.ipynb_checkpoints/notes.txt": "notes",
        "hidden_tests/own/labels.txt": "beast bird bug beast",
    }
    course = own_lab(tmp_path, solution(right), WITH_DATA, **data)
    overwrites = "import atexit\nopen('data/kinds/all.txt', 'a').write('ox bird')"
    files = {
        "right": solution(right),
        "at the top": solution(LOOKS_UP, READS.format("data/kinds/all.txt")),
        "overwrites": solution(
            LOOKS_UP,
            f"def read():\n {READS.format('data/kinds/all.txt')}"
            f" {overwrites.splitlines()[1]}\n return known\nknown = read()",
        ),
        "half": solution("return ['beast'] * len(names)"),
    }
    confined = {
        "from Colab": solution(READS.format("/content/all.txt") + LOOKS_UP),
        "peeks": solution(
            f"return open({str(course)!r} + '/hidden_tests/own/labels.txt').read().split()"
        ),
    }
    if sandbox != "--unconfined":
        files |= confined
    rows = graded(leafgrade, tmp_path, files, "--course", course, sandbox)
    assert list(scores(rows).values()) == ["10", "10", "10", "2", "10", "0"][: len(files)]
    if sandbox != "--sandbox=native":
        return
    assert_same_at_home(leafgrade, course, files, rows)
    handout = tmp_path / "handout"
    assert sorted(path.name for path in handout.rglob("*.txt")) == ["all.txt", "large.txt"]
    assert "'beast', 'bird', 'bug', 'beast']" not in rows["half"]["feedback"]
    (handout / "data/kinds/all.txt").write_text("ox beast\n")
    assert "all.txt has been changed" in sample_test(handout, tmp_path / "changed", files["right"])

    graded_input = '["ox", "owl", "bee", "yak"])'
    change(course / "hidden_tests/own/topics.py", '["owl"]).expecting(["bird"])', graded_input)
    refused = leafgrade("handout", "--course", course, "--out", tmp_path / "h", check=False)
    assert "would give its answer away" in refused.stderr


def test_a_judge_and_a_measure_can_use_the_references_answer(leafgrade, tmp_path):
    probes = """
    def judge_a_least(got, expected, numbers):
        return None if numbers[got] == numbers.pop(expected) else "the place of a least number"
    def excess(got, expected):
        return got - expected
    """
    topics = '''
    from . import probes
    lab = Lab("Own")
    @lab.topic(points=4)
    def first(draw):
        """First."""
        return Case("a_least", [draw.integer(1, 3) for _ in range(6)])
    @lab.topic(points=6, cases=4, measure=probes.excess, at_most={0: 6, 2: 3})
    def second(draw):
        """Second."""
        return Case("least", [draw.integer(1, 99) for _ in range(6)])
    '''

    def solution(place, least):
        return function("a_least(numbers)", place) + function("least(numbers)", least)

    first, last = (
        "return numbers.index(min(numbers))",
        "return 5 - numbers[::-1].index(min(numbers))",
    )
    course = own_lab(tmp_path, solution(first, "return min(numbers)"), topics, probes=probes)
    files = {
        "last": solution(last, "return min(numbers)"),
        "near": solution(last, "return min(numbers) + 1.5"),
        "slip": solution(first.replace("min", "max"), "return min(numbers) + 1"),
        "nan": solution(first, "return float('nan')"),
    }
    rows = graded(leafgrade, tmp_path, files, "--course", course)
    assert list(scores(rows).values()) == ["10", "7", "3", "4"]
    assert "excess 1.5" in rows["near"]["feedback"]
    assert_same_at_home(leafgrade, course, files, rows)
    leafgrade("hints", "--out", tmp_path / "out")
    assert "from 3 to 7" in (tmp_path / "out/feedback/s002.txt").read_text()


def test_the_gradebook_has_a_column_for_every_part_of_a_result(leafgrade, tmp_path):
    graded(leafgrade, tmp_path, {"right": REFERENCE})
    with contextlib.closing(sqlite3.connect(tmp_path / "out/gradebook.sqlite")) as database:
        columns = {column[1] for column in database.execute("PRAGMA table_info(results)")}
    assert set(Result.__struct_fields__) - columns == {"hints"}  # they have a table of their own


def test_large_integers_must_be_exact(leafgrade, tmp_path):
    def factorial(body):
        return function("factorial(n)", body, "import math")

    topics = '''
    lab = Lab("Own")
    @lab.topic(points=10)
    def only(draw):
        """Only."""
        return Case("factorial", draw.each([draw.integer(23, 60), draw.integer(171, 300)]))
    '''
    course = own_lab(tmp_path, factorial("return math.factorial(n)"), topics)
    files = {
        "right": factorial("return n * factorial(n - 1) if n else 1"),
        "near": factorial("return math.factorial(n) + 1000"),
        "rounded": factorial("exact = math.factorial(n)\nreturn float(exact) if n < 99 else exact"),
    }
    rows = graded(leafgrade, tmp_path, files, "--course", course)
    assert scores(rows) == {"right": "10", "near": "0", "rounded": "0"}
    assert re.search(r"expected:\s+\d{20}", rows["near"]["feedback"])
    assert_same_at_home(leafgrade, course, files, rows)


def test_no_case_of_the_seed_in_force_is_shown(leafgrade, tmp_path):
    topics = '''
    lab = Lab("Own", seed=1)
    @lab.topic(points=10, cases=12)
    def only(draw):
        """Only."""
        return Case("square", draw.integer(1, 60))
    '''
    course = own_lab(tmp_path, function("square(n)", "return n * n"), topics)
    lab = Course(course).lab("own")
    hidden = {seed: {c.inputs["n"] for c in lab.hidden_cases(seed)["only"]} for seed in (1, 2)}
    (tmp_path / "out").mkdir()
    (tmp_path / "out/settings.toml").write_text("seed = 2")
    files = {"s": function("square(n)", f"return 0 if n in {hidden[2]} else n * n")}
    row = graded(leafgrade, tmp_path, files, "--course", course)["s"]
    assert hidden[2] - hidden[1] and row["score"] == "0" and "square(" not in row["feedback"]
