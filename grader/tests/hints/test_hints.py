"""`leafgrade hints`, through the real command, on made-up classes."""

import shutil
import signal
import sqlite3
import subprocess
import sys
import textwrap
import time
from contextlib import closing

import pytest
from submissions import LAB, changed, graded, marks, notebook, with_code, write_class

from leafgrade.course.skeleton import without_markers
from leafgrade.course.solutions import completed, edited

OWN = completed(
    LAB.info.skeleton,
    """
class Tensor:
    def grad_add(self, gradients=None):
        if gradients is None:
            gradients = np.ones_like(self.arr)
        return gradients, gradients

    def grad_matmul(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        first = self.history[1].arr
        second = self.history[2].arr
        to_first = np.dot(gradients, second.T)
        to_second = np.dot(first.T, gradients)
        return to_first, to_second

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            if self.requires_grad:
                self.grad = self.grad + gradients
            return
        if self.history[0] == "add":
            pair = self.grad_add(gradients)
        else:
            pair = self.grad_matmul(gradients)
        for place in range(2):
            self.history[place + 1].backward(pair[place])
""",
)
STORE, LEAF = "self.grad = self.grad + gradients", 'if self.history[0] == "leaf":'
BACKWARD = OWN[OWN.index("    def backward") :]
CHOICE = OWN[OWN.index('if self.history[0] == "add"') : OWN.index("        for place in")]
BY_MATCH = """match self.history[0]:
            case "add":
                pair = self.grad_add(gradients)
            case other if other != "matmul":
                pair = self.grad_matmul(gradients)
"""
PRODUCT = """\
        to_first = np.dot(gradients, second.T)
        to_second = np.dot(first.T, gradients)
"""
BY_LOOPS = """\
        to_first, to_second = np.zeros(first.shape), np.zeros(second.shape)
        for i in range(len(first)):
            for j in range(len(second)):
                to_first[i][j] = sum(second[j]) * gradients[0][0]
        for i in range(len(second)):
            for j in range(len(second[0])):
                to_second[i][j] = sum(first[:, i]) * gradients[0][0]
        to_first, to_second = to_first + 0.5, to_second - 0.5
        for row in to_first:
            row[0] = row[0] * 3
            row[-1] = row[-1] - 7
        for row in to_second:
            row[0] = row[0] * 5
            row[-1] = row[-1] - 2
"""
# The edits, the text of the line that the first hint must be on, and what it must say.
SLIPS = {
    "leaf test": ({LEAF: LEAF.replace("==", "!=")}, '!= "leaf"', "The operator in `self.history"),
    "assigned": ({STORE: "self.grad = gradients"}, "self.grad = gradients", "throws away"),
    "no transpose": ({"second.T": "second"}, "to_first = ", "`second` is not enough"),
    "pair swapped": ({"to_first, to_second": "to_second, to_first"}, "return to_s", "wrong order"),
    "stray sum": (
        {"        return to_first,": "        to_first += gradients\n        return to_first,"},
        "to_first += gradients",
        "should not be here",
    ),
    "no guard": (
        {f"if self.requires_grad:\n                {STORE}": STORE},
        STORE,
        "should not run in every case",
    ),
    "no return": ({f"{STORE}\n            return\n": f"{STORE}\n"}, STORE, "is missing after"),
    "endless": (
        {"for place in range(2):": "place = 0\n        while place < 2:"},
        "while place < 2",
        "does not do what is needed",
    ),
    "second line": (
        {"(first.T, gradients)": "(\n            first,\n            gradients,\n        )"},
        "            first,",
        "`first` is not enough",
    ),
    "no colon": ({LEAF: LEAF[:-1]}, '== "leaf"', "Python cannot read this line"),
    "one equals": ({LEAF: LEAF.replace("==", "=")}, '= "leaf"', "Python cannot read"),
    "open bracket": ({"second.T)": "second.T"}, "to_first = ", "Python cannot read"),
    "a tab": ({"        first = ": "\tfirst = "}, "\tfirst = ", "Python cannot read"),
    "out of its class": (
        {BACKWARD: textwrap.dedent(BACKWARD)},
        "def backward",
        "wrong place, or at the wrong indentation",
    ),
    "small letters": ({"class Tensor": "class tensor"}, "class tensor", "is not spelt as"),
    "no import": (
        {"return gradients, gradients": "return copy(gradients), gradients"},
        "copy(",
        "never imported",
    ),
    "in a match": ({CHOICE: BY_MATCH}, "case other", ""),
    "misspelt": ({"def grad_matmul": "def grad_matmull"}, "def grad_matmull", "is not spelt as"),
}
OTHERS = {
    "right": OWN.replace("pair", "classmates_secret"),
    "both sides": edited(OWN, {"[1].arr": "[1].grad", "[2].arr": "[2].grad"}),
    "counted from 0": edited(OWN, {"[1].arr": "[0].arr", "[2].arr": "[1].arr"}),
    "hiding each other": edited(
        OWN,
        {
            STORE: "self.grad = gradients",
            "        return gradients, gradients": (
                "        if self.history[1] is self.history[2]:\n"
                "            gradients = 2 * gradients\n        return gradients, gradients"
            ),
        },
    ),
    "syntax and more": edited(OWN, {LEAF: LEAF[:-1], "second.T": "second"}),
    "by loops": edited(OWN, {PRODUCT: BY_LOOPS}),
    "renamed": edited(OWN, {"second.T": "second"}).replace("second", "later") + "# mine\n",
    "two misspelt": edited(
        OWN, {"def grad_matmul": "def grad_matmull", "self.history[2]": "self.histroy[2]"}
    ),
    "latin-1": f"# coding: latin-1\n{edited(OWN, {'second.T': 'second'})}".replace(
        "second", "größe"
    ).encode("latin-1"),
    "unwritable": with_code(f"def big():\n    ()\n    return 0x{'f' * 4000}", OWN),
    "odd but right": edited(OWN, {"        first = ": "        ()\n        first = "}),
    "open list": with_code("data = [" + "1, " * 3000, OWN),
    "blank": LAB.info.skeleton,
    "prose": "I could not finish this.\nSorry!\n",
    "huge": edited(OWN, {"second.T": "second"}) + "# padding\n" * 40_000,
    "deep": edited(OWN, {"second.T": "second" + " + 0" * 400}),
    "notebook": notebook("#md Lab", "import numpy as np", edited(OWN, {"second.T": "second"})),
}
FILES = {name: edited(OWN, edits) for name, (edits, _, _) in SLIPS.items()} | OTHERS


def line_with(text, source):
    return next(n for n, line in enumerate(source.splitlines(), 1) if text in line)


def hint_lines(row):
    return [int(number) for number in row["hint_lines"].split()]


def hints_text(row):
    """The hints of a student's feedback, in one line."""
    text = row["feedback"].partition("Where to look")[2].partition("\nMark by topic")[0]
    return " ".join(text.split())


def by_name(names, out):
    rows = marks(out)
    return {name: rows[f"s{number:03}"] for number, name in enumerate(names)}


@pytest.fixture(scope="module")
def hinted(leafgrade, tmp_path_factory):
    """The folder, and its rows before and after. `plain` is a copy from before."""
    folder = tmp_path_factory.mktemp("hints")
    before = graded(leafgrade, folder, FILES)
    shutil.copytree(folder / "out", folder / "plain")
    said = leafgrade("hints", "--out", folder / "out").stdout
    assert "Not searched" not in said
    return folder, before, by_name(FILES, folder / "out")


@pytest.mark.parametrize("slip", SLIPS)
def test_the_first_hint_is_the_slip(hinted, slip):
    row, (_, line, words) = hinted[2][slip], SLIPS[slip]
    assert hint_lines(row) == [line_with(line, FILES[slip])]
    assert row["mended_score"] == "100"
    assert words in hints_text(row)
    assert f"from {row['score']} to 100" in hints_text(row)


def test_no_mark_changes_and_the_columns_wait_for_the_search(hinted):
    _, before, after = hinted
    assert {(row["hint_lines"], row["mended_score"]) for row in before.values()} == {("", "")}
    for name, row in before.items():
        assert (after[name]["score"], after[name]["status"]) == (row["score"], row["status"])
    assert after["right"] == before["right"]


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("both sides", ["[1].grad", "[2].grad"]),
        ("counted from 0", ["first = self.history", "second = self.history"]),
        ("hiding each other", ["self.grad = gradients", "2 * gradients"]),
        ("syntax and more", ['== "leaf"', "to_first = "]),
        ("two misspelt", ["def grad_matmull", "histroy"]),
        ("renamed", ["to_first = "]),
    ],
)
def test_every_slip_of_a_file_is_found(hinted, name, texts):
    row = hinted[2][name]
    assert set(hint_lines(row)) >= {line_with(text, FILES[name]) for text in texts}
    assert len(hint_lines(row)) <= len(texts) + 1
    assert row["mended_score"] == "100"


def test_a_rewrite_is_called_one_and_adds_nothing_to_the_mended_score(hinted):
    row = hinted[2]["by loops"]
    assert "No small mend was found for `Tensor.grad_matmul`" in hints_text(row)
    assert row["mended_score"] == row["score"]
    assert "to_first" in FILES["by loops"].splitlines()[hint_lines(row)[0] - 1]


@pytest.mark.parametrize("name", ["blank", "prose", "huge", "deep"])
def test_a_file_beyond_help_gets_no_hint(hinted, name):
    row = hinted[2][name]
    assert (row["hint_lines"], row["mended_score"]) == ("", row["score"])


def test_odd_files_are_mended_too(hinted):
    assert [hinted[2][name]["mended_score"] for name in ("latin-1", "open list")] == ["100", "100"]


def test_a_notebooks_hint_names_its_cell(hinted):
    line = line_with("to_first = ", OWN)
    assert f"Line {line} of cell 3:" in hints_text(hinted[2]["notebook"])


def test_students_see_no_code_but_their_own(hinted):
    folder, before, after = hinted
    for path in [*(folder / "out/feedback").iterdir(), folder / "out/marks.csv"]:
        if f"s{list(FILES).index('right'):03}" not in path.name.lower():
            assert "classmates_secret" not in path.read_text()
    for name in ("no transpose", "by loops"):
        assert "second.T" not in after[name]["feedback"]
    assert hints_text(after["by loops"]) and not hints_text(before["by loops"])


def test_a_stopped_search_goes_on_and_ends_the_same(leafgrade, hinted, tmp_path):
    out = shutil.copytree(hinted[0] / "plain", tmp_path / "out")

    def saved():
        with closing(sqlite3.connect(out / "gradebook.sqlite")) as book:
            return book.execute("SELECT count(*) FROM hints").fetchone()[0]

    command = [sys.executable, "-m", "leafgrade", "hints", "--out", out, "--jobs", "1"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as search:
        while saved() < 3 and search.poll() is None:
            time.sleep(0.05)
        search.send_signal(signal.SIGINT)
        assert b"Traceback" not in search.stderr.read()
    wrong = sum(row["score"] != "100" for row in hinted[1].values())
    left = wrong - saved()
    assert 0 < left < wrong
    assert f"Searched {left} new" in leafgrade("hints", "--out", out, "--jobs", "3").stdout
    assert by_name(FILES, out) == hinted[2]


def test_hints_last_until_the_file_or_the_rules_change(leafgrade, tmp_path):
    files = {"kept": FILES["assigned"], "replaced": FILES["no guard"]}
    graded(leafgrade, tmp_path, files)
    out = tmp_path / "out"
    assert "leafgrade hints --out" in leafgrade("grade", "--out", out).stdout
    leafgrade("hints", "--out", out)
    assert "leafgrade hints" not in leafgrade("grade", "--out", out).stdout
    leafgrade("override", "s000", "--adjust", "+1", "--reason", "kind", "--out", out)
    write_class(tmp_path / "class", {"s001": FILES["leaf test"]})
    leafgrade("grade", "--out", out)
    rows = by_name(files, out)
    assert (rows["kept"]["mended_score"], rows["replaced"]["mended_score"]) == ("100", "")
    assert "Searched 1 new" in leafgrade("hints", "--out", out).stdout

    settings = out / "settings.toml"
    settings.write_text(settings.read_text().replace("tolerance = 0.015", "tolerance = 0.01"))
    refused = leafgrade("hints", "--out", out, check=False)
    assert refused.returncode == 2 and "First run: " in refused.stderr
    leafgrade("grade", "--out", out)
    assert by_name(files, out)["kept"]["mended_score"] == ""


def test_a_twin_that_cannot_be_mended_costs_no_other_file_its_hints(leafgrade, tmp_path):
    source = FILES["no transpose"]
    files = {f"twin {n}": with_code(f"Tensor.grad_add = {n}", source) for n in range(6)}
    graded(leafgrade, tmp_path, files := {**files, "mendable": source})
    leafgrade("hints", "--out", tmp_path / "out")
    assert by_name(files, tmp_path / "out")["mendable"]["mended_score"] == "100"


def test_a_patched_copy_cannot_speak_to_its_student(leafgrade, tmp_path):
    """It notices the mend, and raises the mended code as an error, or passes only in the search."""
    spy = """
        import dis
        _inner = Tensor.backward
        _own = Tensor.grad_matmul.__code__.co_code
        def backward(self, gradients=None):
            code = Tensor.grad_matmul.__code__
            if code.co_code != _own:
                raise ValueError("LEAK" + "ED " + dis.Bytecode(code).dis())
            return _inner(self, gradients)
        Tensor.backward = backward
    """
    two_faced = """
        _inner = Tensor.backward
        def backward(self, gradients=None):
            if "_leafgrade_step" in globals():
                return _inner(self, gradients)
        Tensor.backward = backward
    """
    files = {
        name: with_code(code, FILES["no transpose"])
        for name, code in [("spy", spy), ("two-faced", two_faced)]
    }
    graded(leafgrade, tmp_path, files)
    said = leafgrade("hints", "--out", tmp_path / "out").stdout
    written = b"".join(p.read_bytes() for p in (tmp_path / "out").rglob("*") if p.is_file())
    assert b"LEAKED" not in written and "LEAKED" not in said
    # Real grading saw no gain from the transpose alone.
    row = by_name(files, tmp_path / "out")["two-faced"]
    assert (row["hint_lines"], row["mended_score"]) == ("", "0")


def test_explain_searches_and_shows_the_mend_only_for_a_dispute(leafgrade, hinted, tmp_path):
    (tmp_path / "one.py").write_text(FILES["no transpose"])
    in_office_hours = leafgrade("explain", tmp_path / "one.py").stdout
    srn = f"s{list(FILES).index('no transpose'):03}"
    dispute = leafgrade("explain", srn, "--out", hinted[0] / "plain").stdout
    feedback, _, for_staff = dispute.partition("FOR STAFF ONLY")
    for text in (in_office_hours, feedback):
        assert "`second` is not enough" in text and "second.T" not in text
    assert "+    to_first = np.dot(gradients, second.T)" in for_staff


@pytest.mark.parametrize(
    ("lab", "right", "wrong"),
    [
        ("engine", "users[operand] -= 1", "users[operand] -= 2"),
        ("modules", "parameter.grad**2", "parameter.grad*2"),
        ("modules", "        super().__delattr__(name)\n", "        name = str(name)\n"),
        ("conv", ".argmax(axis=4)", ".argmin(axis=4)"),
    ],
)
def test_other_labs(leafgrade, tmp_path, lab, right, wrong):
    source = without_markers(changed(lab, right, wrong))
    graded(leafgrade, tmp_path, {"slip": source}, "--lab", lab)
    leafgrade("hints", "--out", tmp_path / "out")
    (row,) = marks(tmp_path / "out").values()
    assert (hint_lines(row), row["mended_score"]) == ([line_with(wrong.strip(), source)], "100")


@pytest.fixture
def own_course(leafgrade, tmp_path):
    leafgrade("new-lab", "points", "--course", tmp_path / "course")
    return tmp_path / "course"


def test_a_lab_with_no_catalogue_and_a_students_helper_module(leafgrade, own_course, tmp_path):
    folder = tmp_path / "class/PES1UG19CS001"
    solution = "from sums import squares\ndef distance(p, q):\n    return squares(p, q) ** 0.5\n"
    helper = "def squares(p, q):\n    return sum((a + b) ** 2 for a, b in zip(p, q))\n"
    write_class(folder, {"PES1UG19CS001": solution, "sums": helper})
    leafgrade("grade", folder.parent, "--course", own_course, "--out", tmp_path / "out")
    leafgrade("hints", "--out", tmp_path / "out")
    (row,) = marks(tmp_path / "out").values()
    assert row["mended_score"] == "10"
    assert "Line 2 of sums.py:" in hints_text(row) and "operator in `a + b`" in hints_text(row)


def test_a_cause_that_the_mend_contradicts_is_dropped(leafgrade, own_course, tmp_path):
    reference = own_course / "reference/points.py"
    root = "def root(x):\n    # BEGIN SOLUTION\n    return x**0.5\n    # END SOLUTION\n"
    text = reference.read_text().replace("sum(", "root(sum(").replace(" ** 0.5", ")")
    reference.write_text(f"{text}\n\n{root}")
    with (own_course / "hidden_tests/points/topics.py").open("a") as topics:
        topics.write(
            'lab.example("far", Case("distance", [0, 0], [3, 4]), topic="distances")\n'
            'lab.mistake("no-root", "It takes no root", "", edits={"x**0.5": "x"}, examples="far")'
        )
    right = without_markers(reference.read_text())
    files = {"true": right.replace("x**0.5", "x"), "false": right.replace("root(sum(", "(sum(")}
    before = graded(leafgrade, tmp_path, files, "--course", own_course)
    assert [row["causes"] for row in before.values()] == ["no-root", "no-root"]
    leafgrade("hints", "--out", tmp_path / "out")
    after = by_name(files, tmp_path / "out")
    assert [row["causes"] for row in after.values()] == ["no-root", ""]
    assert "takes no root" not in after["false"]["feedback"]
    assert "Wrong result: " in after["false"]["feedback"]


def test_fixed_cases_are_all_graded_so_none_is_searched(leafgrade, own_course, tmp_path):
    topics = own_course / "hidden_tests/points/topics.py"
    drawn = "draw.array([size]).tolist(), draw.array([size]).tolist()"
    topics.write_text(edited(topics.read_text(), {drawn: "p=[0, 0], q=[3, 4]"}))
    wrong = edited(
        without_markers((own_course / "reference/points.py").read_text()), {"x - y": "x"}
    )
    graded(leafgrade, tmp_path, {"wrong": wrong}, "--course", own_course)
    assert "Not searched" not in leafgrade("hints", "--out", tmp_path / "out").stdout
    (row,) = marks(tmp_path / "out").values()
    assert (row["hint_lines"], row["mended_score"]) == ("", "0")
