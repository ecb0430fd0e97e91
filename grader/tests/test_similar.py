"""`leafgrade similar`: what it finds, what it leaves alone, and what cannot break it."""

import ast
import random
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leafgrade.course.solutions import completed
from leafgrade.model import Result, Row
from leafgrade.reports.similar import worded
from leafgrade.similarity.fingerprints import Reader
from leafgrade.similarity.groups import similar_groups
from leafgrade.similarity.matching import Matcher, Work

COURSE = Path(__file__).parents[2]
SKELETON = (COURSE / "skeleton/tensor.py").read_text("utf-8")
REFERENCE = (COURSE / "reference/tensor.py").read_text("utf-8")
READER = Reader(SKELETON.encode(), REFERENCE.encode())
INDEPENDENT = {
    path.stem: completed(SKELETON, path.read_text("utf-8"))
    for path in sorted((COURSE / "hidden_tests/tensor/right").glob("*.py"))
}

ORIGINAL = """\
import numpy as np

class Tensor:
    def grad_add(self, gradients=None):
        seed = self.seed_for(gradients)
        return tuple(seed[:, :] + 0.0 for _ in range(len(self.history) - 1))

    def grad_matmul(self, gradients=None):
        seed = self.seed_for(gradients)
        first = np.einsum("ij,kj->ik", seed, self.history[-1].arr)
        return first, np.einsum("ji,jk->ik", self.history[-2].arr, seed)

    def seed_for(self, gradients):
        return np.zeros(self.shape) + (1 if gradients is None else gradients)

    def backward(self, gradients=None):
        if self.history.count(None) == 2:
            self.grad = self.grad + self.seed_for(gradients) * int(self.requires_grad)
        else:
            parts = list(getattr(self, "grad_%s" % self.history[0])(gradients))
            while parts:
                self.history[len(parts)].backward(parts.pop())
"""


def renamed(source):
    return re.sub(r"\b(seed|seed_for|first|parts|np)\b", r"my_\1", source)


def groups_in(sources, wrong=()):
    """`wrong` names the files that give one and the same wrong output."""
    rows = [
        Row(srn, "graded", 0, 0, digest=srn, result=Result(wrong_outputs="x" * (srn in wrong)))
        for srn in sources
    ]
    texts = {**sources, "the reference": REFERENCE}
    groups = similar_groups(rows, lambda d: texts[d].encode(), SKELETON.encode(), "the reference")
    return list(map(worded, groups))


def members(groups):
    return [[file.srn for file in group.files] for group in groups]


@pytest.mark.parametrize(
    "disguise",
    [
        renamed,
        lambda source: ast.unparse(ast.parse(source)),
        lambda source: "\ufeff" + source.replace("    ", "\t").replace("\n", "  # it's (\r\n"),
        lambda source: source.replace(", ", ",\n  ").replace(
            "return first,\n", "return first,\\\n"
        ),
        lambda source: source.replace("None):\n", 'None):\n        """Mine,\nreally."""\n'),
        lambda source: source.replace("None):\n", "None):\n        print(1); idle = len('')\n"),
        lambda source: source.replace("parts:\n                ", "parts: "),
        lambda source: source.replace("gradients", "g").replace("self", "me"),
        lambda source: source + "\nt = Tensor(np.eye(2))\n(t @ t).backward()\n",
        lambda source: source + "\n    def __add__(self, other):\n        return self.a.b.c.d + 1",
    ],
)
def test_names_comments_layout_and_given_code_make_no_difference(disguise):
    assert READER.fingerprint(disguise(ORIGINAL).encode()) == READER.fingerprint(ORIGINAL.encode())


def runs_of(body):
    return READER.fingerprint(f"import numpy as np\ndef f(a, b):\n{body}".encode())


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (
            " if a.x > 1:\n  b.p(1)\n elif a.y:\n  b.q(2)\n else:\n  b.r(3)\n return b.s",
            " if not a.x > 1:\n  if a.y:\n   b.q(2)\n  else:\n   b.r(3)\n"
            " else:\n  b.p(1)\n return b.s",
        ),
        (" return 1 + a.x @ b.y.T - 2", " return 1 + np.matmul(a.x, b.y.T) - 2"),
        (" return 1 + a.x @ b.y.T - 2", " return 1 + a.x.dot(b.y.transpose()) - 2"),
    ],
)
def test_swapped_branches_and_respelled_products_change_one_run(one, other):
    assert len(runs_of(one)) > 6
    assert len(runs_of(one) - runs_of(other)) <= 1
    assert len(runs_of(other) - runs_of(one)) == 1


@pytest.mark.parametrize("size", [5, 8, 13])
@pytest.mark.parametrize("copied", INDEPENDENT)
def test_in_a_small_class_a_renamed_copy_is_the_only_group(copied, size):
    others = random.Random(copied).sample(sorted(INDEPENDENT.keys() - {copied}), size - 2)
    sources = {name: INDEPENDENT[name] for name in [copied, *others]}
    sources["copy"] = re.sub(r"\b(self|gradients|left|right)\b", r"my_\1", sources[copied])
    assert members(groups_in(sources)) == [[copied, "copy"]]


def test_a_copy_with_no_rare_run_is_found_in_a_large_class():
    rng = random.Random(0)
    plain = [frozenset(rng.sample(range(1, 200), 100)) for _ in range(1500)]
    works = [Work("", "", runs) for runs in [*plain, plain[-1] | {1000}]]
    assert {pair[:2] for pair in Matcher(works).matches()} == {(1499, 1500), (1500, 1499)}


def test_independent_right_solutions_and_blank_skeletons_are_left_alone():
    assert groups_in({**INDEPENDENT, "A": SKELETON, "B": SKELETON}) == []


def test_a_helper_of_another_courses_skeleton_matches_nobody():
    helper = "".join(f"        self.check{n}(self.arr, {n})\n" for n in range(40))
    given_code = f"\nclass Tensor:\n    def given_elsewhere(self):\n{helper}"
    sources = {**INDEPENDENT, "A": SKELETON, "B": SKELETON}
    assert groups_in({srn: source + given_code for srn, source in sources.items()}) == []


def test_a_copy_is_found_with_its_lines_and_evidence():
    [group] = groups_in({**INDEPENDENT, "A": ORIGINAL, "B": "\n\n" + renamed(ORIGINAL)}, "AB")
    original, copy = group.files
    assert (original.srn, copy.srn) == ("A", "B")
    assert {10, 11, 22} <= set(original.lines) <= set(range(5, 23))
    assert copy.lines == tuple(line + 2 for line in original.lines)
    assert "the same apart from names" in group.evidence[0]
    assert "found in no other file" in group.evidence[1]
    assert group.evidence[2] == "They give identical wrong outputs; no other file does."


@pytest.mark.parametrize(
    "copy",
    [
        ORIGINAL.replace("self.seed_for(gradients)\n", "self.seed_for(gradients\n", 1),
        ORIGINAL.replace("+ 0.0", "* 1").replace("count(None) == 2", "count(None) > 1"),
        "".join(f"def f{n}(x):\n    return x + {n} * x.y{n}\n" for n in range(5000)) + ORIGINAL,
    ],
    ids=["syntax error", "edited", "buried in padding"],
)
def test_a_changed_copy_is_found(copy):
    assert members(groups_in({**INDEPENDENT, "A": ORIGINAL, "B": copy})) == [["A", "B"]]


def test_a_class_of_two_can_hold_a_copy():
    assert members(groups_in({"A": ORIGINAL, "B": renamed(ORIGINAL)})) == [["A", "B"]]


def test_what_most_files_share_counts_only_if_it_is_wrong_in_the_same_way():
    many = {f"S{n}": ORIGINAL for n in range(60)}
    assert groups_in({**INDEPENDENT, **many}) == []
    assert members(groups_in({**INDEPENDENT, **many}, wrong=many)) == [list(many)]


def test_identical_wrong_outputs_alone_are_no_match():
    assert groups_in(INDEPENDENT, wrong=INDEPENDENT) == []


def test_copies_of_the_reference_are_one_group_however_many():
    copies = {f"S{n}": REFERENCE.replace("upstream", f"g{n}") for n in range(5)}
    assert members(groups_in({**INDEPENDENT, **copies})) == [["reference", *copies]]


def test_a_large_class_is_not_compared_pair_by_pair():
    compared = []

    class Counted(frozenset):
        def __and__(self, other):
            compared.append(other)
            return super().__and__(other)

    def runs(n):
        return Counted([*range(20), *range(100 * n + 100, 100 * n + 130)])

    works = [Work(str(n), "", runs(n % 499)) for n in range(500)]
    assert [pair[:2] for pair in Matcher(works).matches()] == [(0, 499), (499, 0)]
    assert len(compared) < 20 * len(works)


@pytest.mark.parametrize(
    "unit", ["(", "'", '"""\\', "\\", "class a:\n ", "def ", "x.y = ", "\x00", "rb", "-", "1+"]
)
def test_a_hostile_file_changes_nothing_for_the_others(unit):
    hostile = "def f():\n " + unit * (200_000 // len(unit))
    sources = {**INDEPENDENT, "A": ORIGINAL, "H": hostile, "B": ORIGINAL}
    assert members(groups_in(sources)) == [["A", "B"]]


PIECES = [*"\n\r\t ()[];:'\"#\\.=", "'''", "def", "class", "x", "\n x + y * 2 - z"]


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=2), max_size=40))
def test_any_bytes_are_read_and_marked_lines_exist(pieces):
    source = b"def f():\n a + b - c * d\n " + b"".join(pieces)
    lines = READER.lines_holding(source, READER.fingerprint(source))
    assert 2 == lines[0] <= lines[-1] <= len(source.splitlines())


def test_the_command_lists_groups_reports_them_and_changes_no_mark(leafgrade, tmp_path):
    handed_in, out = tmp_path / "class", tmp_path / "out"
    handed_in.mkdir()
    solution = f"{SKELETON}\n\n{ORIGINAL.replace('class Tensor:', 'class Tensor(Tensor):')}"
    for n, source in enumerate([solution, renamed(solution), REFERENCE, "def ("], 1):
        (handed_in / f"PES1UG19CS00{n}.py").write_text(source, "utf-8")
    leafgrade("grade", str(handed_in), "--out", str(out))
    for_students = [out / "marks.csv", *(out / "feedback").iterdir()]
    before = [path.read_bytes() for path in for_students]

    said = leafgrade("similar", "--out", str(out)).stdout
    assert "reference, PES1UG19CS003\n" in said
    assert "PES1UG19CS001, PES1UG19CS002\n" in said
    assert [path.read_bytes() for path in for_students] == before

    leafgrade("grade", str(handed_in), "--out", str(out))
    report = (out / "index.html").read_text("utf-8")
    assert 'class="shared">        my_first = my_np.einsum' in report
    assert "of the reference solution" in report


def test_a_group_loses_only_the_member_whose_file_changed(leafgrade, tmp_path):
    handed_in, out = tmp_path / "class", tmp_path / "out"
    handed_in.mkdir()
    files = [handed_in / f"PES1UG19CS00{n}.py" for n in range(3)]
    for file in files:
        file.write_text(completed(SKELETON, ORIGINAL), "utf-8")
    (handed_in / "PES1UG19CS009.py").write_text(INDEPENDENT["explicit_stack"], "utf-8")
    leafgrade("grade", str(handed_in), "--out", str(out))
    leafgrade("similar", "--out", str(out))

    def report_after_changing(file):
        file.write_text(INDEPENDENT["float32"], "utf-8")
        leafgrade("grade", str(handed_in), "--out", str(out))
        return (out / "index.html").read_text("utf-8")

    report = report_after_changing(files[0])
    assert "<summary>PES1UG19CS001, PES1UG19CS002</summary>" in report
    assert "found among 3 files, of which 2 still count" in report
    assert "Similar files" not in report_after_changing(files[1])


def test_the_command_needs_a_graded_class(leafgrade, tmp_path):
    finished = leafgrade("similar", "--out", str(tmp_path), check=False)
    assert finished.returncode == 2
    assert "Nothing has been graded" in finished.stderr
