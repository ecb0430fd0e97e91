"""The method of `similar`: what it finds, what it leaves alone, and what cannot break it."""

import ast
import random
import re
import textwrap

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from similar_solutions import INDEPENDENT, ORIGINAL, REFERENCE, SKELETON, renamed

from leafgrade.reports.similar_evidence import worded
from leafgrade.similar_model import SimilarFile
from leafgrade.similarity.candidates import Index
from leafgrade.similarity.fingerprints import Reader
from leafgrade.similarity.flow import Flow
from leafgrade.similarity.groups import Grouping
from leafgrade.similarity.pairs import Work
from leafgrade.similarity.program import Program
from leafgrade.similarity.traits import Stakes
from leafgrade.similarity.values import COMMUTATIVE
from leafgrade.similarity.weights import Author, Weights

READER = Reader(SKELETON.encode())


def groups_in(sources, wrong=()):
    """`wrong` names the files that give one and the same wrong output."""
    reader, texts = Reader(SKELETON.encode()), {**sources, "reference": REFERENCE}

    def work(srn, origin="counts"):
        fingerprint = reader.fingerprint(texts[srn].encode())
        file = SimilarFile(srn, "", (), origin, text=texts[srn], code=fingerprint.code)
        return Work(file, srn, frozenset([srn]), fingerprint, "x" * (srn in wrong))

    works, reference = list(map(work, sources)), work("reference", "reference")
    grouping = Grouping(works, reference, reader, lambda work: texts[work.file.srn].encode())
    return list(map(worded, grouping.groups()))


def members(groups):
    return [{file.srn for file in group.files} for group in groups]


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
        lambda source: source.replace("parts:\n                ", "parts: "),
        lambda source: source.replace("gradients", "g").replace("self", "me"),
        lambda source: source + "\nt = Tensor(np.eye(2))\n(t @ t).backward()\n",
        lambda source: source + "\n    def __add__(self, other):\n        return self.a.b.c.d + 1",
    ],
)
def test_names_comments_layout_and_given_code_make_no_difference(disguise):
    one, other = (READER.fingerprint(text.encode()) for text in (ORIGINAL, disguise(ORIGINAL)))
    assert len(one.traits) > 100 and one.code == other.code


@pytest.mark.parametrize(
    "change",
    [
        ("+ 0.0", "+ 1.0"),
        ("while parts:", "while parts:\n                print(parts)"),
        ("int(", "abs("),
    ],
)
def test_any_other_change_is_not_called_the_same_code(change):
    one, other = (READER.fingerprint(t.encode()) for t in (ORIGINAL, ORIGINAL.replace(*change)))
    assert one.code != other.code


def effects_of(body):
    """What a function computes, without the wording of it."""
    source = f"import numpy as np\ndef f(a, b):\n{textwrap.indent(body, ' ')}"
    program = Program(source.encode())
    flow = Flow(program)
    flow.read(program.functions[0][1])

    def written(value):
        parts = list(map(written, value.parts))
        return value.label, sorted(parts) if value.label in COMMUTATIVE else parts

    return sorted((list(map(written, when)), written(what)) for when, what in flow.effects)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("return a.x @ b.T + 1", "t = np.transpose(b)\nidle = a.y\nr = 1 + a.x.dot(t)\nreturn r"),
        ("if a.x > 1:\n b.p()\nelse:\n b.q()", "if not 1 < a.x:\n b.q()\n return\nb.p()"),
        ("return a.p if b is None else a.q", "r = a.q\nif None == b:\n r = a.p\nreturn r"),
        ("a.f(b[1])\na.f(b[2])", "for i in range(2):\n a.f(b[1:][i])"),
        ("return a.x, b.x", "r = []\nfor t in a, b:\n r.append(t.x)\nreturn tuple(r)"),
        ("return a.x - b.x", "d = {}\nd['k'] = a.x\ndef g(t):\n return t.x\nreturn d['k'] - g(b)"),
        ("return a.x - b.x", "g = lambda t: t.x\nif a.y:\n raise Bad\nreturn g(a) - (n := g(b))"),
        ("return [t.x for t in a if t.y]", "r = []\nfor t in a:\n if t.y: r.append(t.x)\nreturn r"),
        ("if a == 1: b.p()\nelse: b.q()", "match a:\n case 1: b.p()\n case _: b.q()"),
        ("a[0] += np.ones(b.shape)", "a[0] = np.full_like(b, 1.0) + a[0]"),
        ("return a.x @ b.T", "return np.transpose(b @ a.x.T)"),
        ("return a.T @ b", "return np.einsum('ki,kj->ij', a, b)"),
        ("return a.x + b", "return np.asarray(1.0 * a.x).copy() - (-b)"),
        ("a.f(b[1])\na.f(b[2])", "i = 1\nwhile i <= 2:\n a.f(b[i])\n i += 1"),
        ("a.f(b[1], 0)\na.f(b[2], 1)", "for i, t in enumerate(b[1:]):\n a.f(t, i)"),
        ("if a.x:\n if b.y: b.p()", "if True:\n ok = 1 if a.x else 0\n if ok == 1 and b.y: b.p()"),
        ("if a == 1: b.p(2)\nelse: b.q(2)", "{1: b.p, 0: getattr(b, 'q')}[a](2)"),
        ("return a.x - b", "def g(t, /, *, k):\n return t.x - k\nreturn g(a, k=b)"),
        ("if a.x: b.y = 1", "b.y = 1 if a.x else b.y"),
    ],
)
def test_one_computation_is_read_alike_however_it_is_worded(one, other):
    assert effects_of(one) == effects_of(other) != effects_of(one.replace("a", "b", 1))


@pytest.mark.parametrize("size", [5, 8, 13])
@pytest.mark.parametrize("copied", INDEPENDENT)
def test_in_a_small_class_a_renamed_copy_is_the_only_group(copied, size):
    others = random.Random(copied).sample(sorted(INDEPENDENT.keys() - {copied}), size - 2)
    sources = {name: INDEPENDENT[name] for name in [copied, *others]}
    sources["copy"] = re.sub(r"\b(self|gradients|left|right)\b", r"my_\1", sources[copied])
    assert members(groups_in(sources)) == [{copied, "copy"}]


def test_several_processes_read_a_large_class_as_one_does():
    sources = [f"def backward(self): self.f({n}, self.g)".encode() for n in range(500)]
    alone, together = (Reader(SKELETON.encode()).fingerprints(sources, cores) for cores in (1, 2))
    assert [(f.code, list(f.traits)) for f in alone] == [(f.code, list(f.traits)) for f in together]
    assert len({fingerprint.code for fingerprint in together}) == 500


def test_a_copy_with_no_rare_trait_is_among_the_few_that_are_compared():
    rng = np.random.default_rng(0)
    files = [np.sort(rng.choice(200, 100, replace=False)).astype(np.int32) for _ in range(1500)]
    files.append(np.append(files[-1][1:], np.int32(200)))
    index = Index(files, Weights([Author([traits]) for traits in files], [Stakes(1, 1)] * 201))
    assert 1499 in index.candidates(1500, 20) and len(index.candidates(1500, 20)) < 20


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
    assert original.code == copy.code and group.pairs[0].closeness == 100
    assert "found in no other file" in group.evidence[0]
    assert group.evidence[1] == "They give identical wrong outputs; no other file does."


@pytest.mark.parametrize(
    "copy",
    [
        ORIGINAL.replace("self.seed_for(gradients)\n", "self.seed_for(gradients\n", 1),
        ORIGINAL.replace("+ 0.0", "* 1").replace("count(None) == 2", "count(None) > 1"),
        "".join(f"def f{n}(x):\n    return x + {n} * x.y{n}\n" for n in range(2500)) + ORIGINAL,
    ],
    ids=["syntax error", "edited", "buried in padding"],
)
def test_a_changed_copy_is_found(copy):
    assert members(groups_in({**INDEPENDENT, "A": ORIGINAL, "B": copy})) == [{"A", "B"}]


def test_a_class_of_two_can_hold_a_copy():
    assert members(groups_in({"A": ORIGINAL, "B": renamed(ORIGINAL)})) == [{"A", "B"}]


def test_a_solution_that_most_of_the_class_has_is_one_group_with_few_pairs():
    many = {f"S{n}": f"{ORIGINAL}# {n}" for n in range(60)}
    [group] = groups_in({**INDEPENDENT, **many})
    assert (members([group]), len(group.pairs)) == ([set(many)], 59)


def with_function(source, name, donor):
    tree = ast.parse(source)
    own, other = (
        next(node for node in ast.walk(each) if getattr(node, "name", "") == name)
        for each in (tree, ast.parse(donor))
    )
    own.body = other.body
    return ast.unparse(tree)


@pytest.mark.parametrize(
    ("donor", "name", "is_unusual"),
    [
        ("explicit_loops", "grad_matmul", True),
        ("explicit_stack", "backward", True),
        ("from_handout", "grad_add", False),
        ("from_handout", "grad_matmul", False),
    ],
)
def test_one_copied_function_is_found_if_it_is_unusual(donor, name, is_unusual):
    borrower = with_function(ORIGINAL, name, INDEPENDENT[donor])
    pairs = [pair for group in groups_in({**INDEPENDENT, "B": borrower}) for pair in group.pairs]
    expected = [("B:", f"{donor}:", f"Tensor.{name}")] * is_unusual
    assert [(pair.one, pair.other, pair.function) for pair in pairs] == expected


def test_identical_wrong_outputs_alone_are_no_match():
    assert groups_in(INDEPENDENT, wrong=INDEPENDENT) == []


def test_copies_of_the_reference_are_one_group_however_many():
    copies = {f"S{n}": REFERENCE.replace("upstream", f"g{n}") for n in range(5)}
    assert members(groups_in({**INDEPENDENT, **copies})) == [{"reference", *copies}]
    assert members(groups_in(copies)) == [{"reference", *copies}]


HOSTILE = {
    unit: unit * (60_000 // len(unit))
    for unit in ["(", "'", '"""\\', "\\", "class a:\n ", "def ", "x.y = ", "\x00", "rb", "-", "1+"]
} | {
    "long chain": "x = a.b\n" + " x = x.f(x)\n" * 3000 + " return x",
    "doubling choices": "x = a\n" + " x = x if a.b else [x, x]\n" * 200 + " return x[0][1]",
    "doubling lists": "x = [a]\n" + " x = x + x; y = [y] * 9\n" * 200 + " return x, y",
    "doubling helpers": "".join(f"g{n}()\ndef g{n}():\n g{n + 1}(); " for n in range(60)) + "a",
    "doubling numbers": "x = 1\n" + " x = x + x\n" * 4000 + " return 0x" + "f" * 9000,
    "zips of zips": "x = a\n" + " x = zip(x, x, x, x)\n" * 40 + " for y in x: len(x)",
    "wide twins": "b = a\n"
    + f" a = max({'a, ' * 200}); b = max({'b, ' * 200})\n" * 4
    + " return a if c else b",
    "wide and respelled": f"b = max({'a, ' * 3000})\n return [{'float(b), ' * 3000}]",
    "our own labels": "return getattr(a, 'if'), getattr(a, '[:]')[0], getattr(a, '\u00b2') + 1",
    "many branches": "if a: b.f()\n" + " elif a.b: b.g()\n" * 2000,
}


@pytest.mark.parametrize("kind", HOSTILE, ids=ascii)
def test_a_hostile_file_changes_nothing_for_the_others(kind):
    sources = {**INDEPENDENT, "A": ORIGINAL, "H": f"def f(a):\n {HOSTILE[kind]}", "B": ORIGINAL}
    assert members(groups_in(sources)) == [{"A", "B"}]


PIECES = [*"\n\r\t ()[];:'\"#\\.=", "'''", "def", "class", "x", "\n x + y * 2 - z"]


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=2), max_size=40))
def test_any_bytes_are_read_and_marked_lines_exist(pieces):
    source = b"def f():\n g(a + b - c * d)\n " + b"".join(pieces)
    lines = READER.lines_holding(source, READER.fingerprint(source).traits)
    assert 2 == lines[0] <= lines[-1] <= len(source.splitlines())
