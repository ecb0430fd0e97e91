"""Marks for files written as real ones are."""

import hashlib
import subprocess
import sys

import pytest
from submissions import LAB, REFERENCE, ROOT, graded, importing, in_method, with_code

from leafgrade.course.solutions import completed

INT_GRAD = LAB.info.skeleton.replace("np.zeros(self.shape)", "np.zeros_like(self.arr)")
STORE = "self.grad = self.grad + share"

HARMLESS = {
    "CRLF": REFERENCE.replace("\n", "\r\n"),
    "tabs": REFERENCE.replace("    ", "\t"),
    "BOM": "\ufeff" + REFERENCE,
    "coding line": f"# coding: latin-1\n{REFERENCE}# caf\xe9".encode("latin-1"),
    "editor import": importing("from numpy.core.shape_base import block"),
    "vanished import": importing("from numpy.lib.function_base import gradient, nonesuch"),
    "vanished import, used": importing(
        "from numpy.lib.twodim_base import eye", REFERENCE.replace(STORE, f"{STORE}; eye(1)")
    ),
    "unavailable import": importing("import torch, math").replace(STORE, f"{STORE}; math.pi"),
    "installed but unused": importing("import pytest"),
    "optional import": importing("try:\n    import cupy as np\nexcept ImportError:\n    pass"),
    "pprint": importing("from pprint import pprint").replace(STORE, f"{STORE}; pprint(self.grad)"),
    "np.float": REFERENCE.replace(STORE, f"{STORE}.astype(np.float)"),
    "rounds at each visit": REFERENCE.replace(STORE, "self.grad = np.round(self.grad + share, 2)"),
    "np.matrix": REFERENCE.replace(STORE, "self.grad = np.asmatrix(self.grad + share)"),
    "test code": with_code("a = Tensor(np.eye(2))\n(a + a).backward()\nprint(a.grad)"),
    "scratch that raises": with_code(
        "Tensor(np.eye(2)) + 1\ndef late(x): return x",
        REFERENCE.replace(STORE, f"late(0); {STORE}"),
    ),
    "scratch that asks": with_code("n = int(input())\nprint(n)"),
    "Colab": importing("from google.colab import drive\ndrive.mount('/content/drive')"),
    "console set-up": importing(
        "import io, os, sys\nos.chdir('C:/lab')\nsys.stdout.reconfigure(encoding='utf-8')\n"
        "sys.stdout = io.TextIOWrapper(sys.stdout.buffer)"
    ).replace(STORE, f"{STORE}; print(share, flush=True)"),
    "idle import in a method": REFERENCE.replace(STORE, f"{STORE}; from pandas.core import frame"),
    "old draft after exit": with_code("exit()\nclass Tensor: pass"),
    "state stranded by an ungraded call": in_method(
        "backward",
        """
        if getattr(Tensor, "busy", False): return
        Tensor.busy = True
        self.shape[1]
        Tensor.busy = False
        """,
    ),
    "dataclass": with_code(
        "import dataclasses\n@dataclasses.dataclass\nclass P:\n    x: int",
        REFERENCE.replace(STORE, f"P(1); {STORE}"),
    ),
    **{
        f"{path.stem} on int grad": completed(INT_GRAD, path.read_text())
        for path in LAB.files.right_solutions.glob("*.py")
    },
}
UNLOADABLE = {
    "syntax": ("class Tensor:\n    def f(self)\n", ["SyntaxError", "line 2"]),
    "tabs and spaces": ("class Tensor:\n        a = 1\n\tb = 2\n", ["TabError", "line 3"]),
    "no Tensor": ("x = 1\n", ["does not define Tensor"]),
    "UTF-16": (REFERENCE.encode("utf-16"), ["UTF-8"]),
    "raises first": ("x = 1\nclass Tensor:\n    1 / 0\n", ["ZeroDivisionError", "line 3"]),
    "too nested": ("x = " + "(" * 5000, ["nested"]),
}
PARTIAL = {
    "blank": (LAB.info.skeleton, "0"),
    "blank with pass": (INT_GRAD.replace("raise NotImplementedError", "pass"), "0"),
    "non-leaves": (LAB.with_mistake("stored-on-non-leaves"), "95"),
    "frozen": (LAB.with_mistake("frozen-ignored"), "80"),
    "assigned": (LAB.with_mistake("leaf-overwritten"), "70"),
    "random": (in_method("backward", "if np.random.rand() < 0.01: return"), None),
}


@pytest.fixture(scope="module")
def rows(leafgrade, tmp_path_factory):
    files = HARMLESS | {name: pair[0] for name, pair in (UNLOADABLE | PARTIAL).items()}
    files["random again"] = files["random"] + "# the same"
    return graded(leafgrade, tmp_path_factory.mktemp("class"), files)


def test_style_and_oddities_cost_nothing(rows):
    assert {name: (rows[name]["score"], rows[name]["mistakes"]) for name in HARMLESS} == (
        dict.fromkeys(HARMLESS, ("100", ""))
    )
    assert "np.float" in rows["np.float"]["feedback"]
    assert "Remove this import" in rows["unavailable import"]["feedback"]


def test_a_file_that_does_not_load_gets_its_cause_and_line(rows):
    for name, (_, words) in UNLOADABLE.items():
        assert (rows[name]["status"], rows[name]["score"]) == ("did-not-load", "0"), name
        assert all(word in rows[name]["note"] for word in words), rows[name]["note"]


def test_partial_credit(rows):
    expected = {name: score for name, (_, score) in PARTIAL.items() if score}
    assert {name: rows[name]["score"] for name in expected} == expected
    assert rows["random"]["score"] == rows["random again"]["score"] != "100"


def test_the_hidden_cases_are_the_same_everywhere():
    cases = [case.identity for topic in LAB.hidden_cases(1).values() for case in topic]
    assert hashlib.sha256(repr(cases).encode()).hexdigest()[:12] == "749bb10ecf13"


def test_pytest_runs_the_same_topics_and_no_conftest_of_the_students(tmp_path):
    (tmp_path / "s1.py").write_text(PARTIAL["non-leaves"][0])
    (tmp_path / "conftest.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    for options in ([], ["--unconfined"]):
        command = [
            sys.executable,
            "-m",
            "pytest",
            "hidden_tests",
            "--submission",
            tmp_path / "s1.py",
        ]
        done = subprocess.run(command + options, cwd=ROOT, capture_output=True, text=True)
        assert "1 failed, 11 passed" in done.stdout
        assert "topics.py::non_leaves" in done.stdout
    assert not (tmp_path / "ran").exists()
