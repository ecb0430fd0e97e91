"""Each file gets the right mark, and SampleTest.py passes just the topics that it earns."""

import functools
import re

import pytest
from at_home import sample_test, topics_by_verdict, topics_earned
from submissions import REFERENCE, changed, graded, importing, in_method, with_code

from leafgrade.course.course import Course

lab_named = functools.cache(Course(None).lab)
ENGINE, MODULES, CONV = (lab_named(name).reference for name in ("engine", "modules", "conv"))
STORE = "self.grad = self.grad + share"
SIGMOID = "return upstream * node.arr * (1 - node.arr)"
RELU = "return x.relu()"
BURN = "import time\nend = time.process_time() + {}\nwhile time.process_time() < end: pass"
FLAG_ON_CLASS = in_method(
    "backward",
    """
    if getattr(Tensor, "busy", False): return
    Tensor.busy = True
    self.shape[1]
    Tensor.busy = False
    """,
)
REAL_THINGS = """
import builtins, gc, types
assert type(print) is type(open) is types.BuiltinFunctionType and print is builtins.print
assert np.array2string(np.array([1.5, 2])) == str(np.array([1.5, 2])) == "[1.5 2. ]"
assert gc.get_threshold()[0] <= 2000 and type(np.array) is type(len)
"""


def training_script(lab):
    handout = lab_named(lab).files.handout.read_text("utf-8")
    script = re.findall(r"(?s)```python\n(.*?)```", handout)[-1]
    return script.replace("importlib.import_module(sys.argv[1])", "sys.modules[__name__]")


def storing(code):
    return REFERENCE.replace(STORE, f"{STORE}; {code}")


# By lab, each file with its mark.
FILES = {
    "tensor": {
        "real Python and numpy": (in_method("backward", REAL_THINGS), 100),
        "prints what cannot be printed": (
            with_code("Tensor.__repr__ = lambda self: self.arr", storing("print(self)")),
            0,
        ),
        "prints far too much": (storing("[print(f'{share}') for _ in '1']; print(share)"), 100),
        "prints until it is too slow": (
            in_method("backward", "for _ in range(300): print(f'{self.arr}')"),
            100,
        ),
        "logs until the disk is full": (
            in_method("backward", "with open('log', 'a') as log: log.write('x' * 900_000)"),
            100,
        ),
        "flag on its class": (FLAG_ON_CLASS, 100),
        "flag on its class, and a slow line": (importing(BURN.format(0.3), FLAG_ON_CLASS), 100),
        "state that would outgrow a topic": (
            with_code("SEEN = []", in_method("backward", "SEEN.append(1); 1 / (len(SEEN) < 700)")),
            100,
        ),
        "slow table that it needs": (
            with_code(
                f"def table():\n    exec({BURN.format(0.6)!r}, {{}})\n    return [1]\nT = table()",
                storing("T[0]"),
            ),
            100,
        ),
        "scratch that takes a builtin's name": (
            with_code("a = Tensor(np.eye(2))\nlen = 2\nsum = a + a", storing("len(share)")),
            100,
        ),
        "scratch that sets a strict mode": (
            with_code("np.seterr(all='raise')", storing("share / 0")),
            100,
        ),
        "scratch kept under an attribute's name": (
            with_code(f"def train():\n    exec({BURN.format(9)!r}, {{}})\nhistory = train()"),
            100,
        ),
        "set-up in a call, then endless scratch": (
            with_code(
                f"def set_up():\n    Tensor.one = 1\nset_up()\n{BURN.format(9)}",
                storing("self.one"),
            ),
            100,
        ),
        "scratch that assigns a builtin's result to its name": (
            with_code("max = max([1, 2])", storing("max(1, 2)")),
            100,
        ),
        "endless scratch that touches what the lab needs": (
            with_code(
                f"SEEN = set()\n{BURN.format(9).replace('pass', 'SEEN.clear()')}", storing("SEEN")
            ),
            100,
        ),
        "an old name in a constant": (
            importing("DTYPE = np.float_", storing("share.astype(DTYPE)")),
            100,
        ),
        "an old constant in an array": (
            importing("LOW = np.NINF", storing("assert np.full(1, LOW)[0] < 0")),
            100,
        ),
        "reads its own source": (
            importing("import inspect", storing("inspect.getsource(Tensor.backward)")),
            100,
        ),
        "saves a file at every leaf": (
            importing("import os", storing("np.save(str(len(os.listdir())), share)")),
            100,
        ),
        "a log in a new folder": (
            importing("import os\nos.makedirs('logs/a')", storing("open('logs/a/b', 'a').close()")),
            100,
        ),
        "a log in a folder of its own machine": (
            storing("open('/no/such/place/debug.txt', 'a').close(); np.savetxt('../g', share)"),
            100,
        ),
        "a log in its home folder": (
            importing("from pathlib import Path", storing("(Path.home() / 'log').write_text('')")),
            100,
        ),
        "data that only its own machine has": (storing("open('handout.md').read()"), 0),
        "a check of sys.argv": (
            importing("import sys\nif len(sys.argv) != 3:\n    sys.exit('usage')"),
            100,
        ),
        "a process": (
            in_method("grad_matmul", "import subprocess; subprocess.run([sys.executable, '-V'])"),
            10,
        ),
        "a docstring above a __future__ line": (
            f'"""Colab"""\n"""Lab"""\nfrom __future__ import annotations\n{REFERENCE}',
            100,
        ),
        "an annotation that names nothing yet": (importing("def f(x: Tensor): pass"), 100),
        "a forbidden import for products": (
            in_method("grad_matmul", "import pytest; pytest.x()"),
            10,
        ),
        "a forbidden import by importlib": (
            in_method("grad_matmul", "import importlib; importlib.import_module('pytest')"),
            10,
        ),
        "a missing decorator on one method": (
            importing("import numba").replace(
                "    def grad_mat", "    @numba.jit\n    def grad_mat"
            ),
            10,
        ),
        "a failed import under numpy's name": (importing("import cupy as np"), 100),
        "a copy by pickle": (importing("import pickle", storing("pickle.dumps(self)")), 100),
    },
    "engine": {
        "a forbidden import in one rule": (
            changed("engine", SIGMOID, f"from pandas import isna; isna(1); {SIGMOID}"),
            88,
        ),
        "a forbidden import at the top": (
            importing("import pandas as pd", changed("engine", SIGMOID, f"pd.isna(1); {SIGMOID}")),
            88,
        ),
        "a typo in that rule": (changed("engine", SIGMOID, f"nonesuch; {SIGMOID}"), 88),
        "prints arrays at every node": (
            changed(
                "engine",
                "upstream = arrived.pop(node)",
                "upstream = arrived.pop(node); print(node, upstream, node.grad)",
            ),
            100,
        ),
        "the handout's training script": (with_code(training_script("engine"), ENGINE), 100),
        "scratch that stops recording": (with_code("no = no_grad()\nno.__enter__()", ENGINE), 100),
    },
    "modules": {
        "the handout's training script": (with_code(training_script("modules"), MODULES), 100),
        "a forbidden import in one layer": (
            importing("import pandas", changed("modules", RELU, f"pandas.isna(1); {RELU}")),
            95,
        ),
    },
    "conv": {
        "slow scratch": (with_code(BURN.format(2.6), CONV), 100),
        "the handout's training script": (with_code(training_script("conv"), CONV), 100),
        "slow scratch and an exit above given code": (
            changed("conv", "RULES.update(", f"{BURN.format(2.6)}\nexit()\nRULES.update("),
            100,
        ),
    },
}
CASES = [(lab, style) for lab, files in FILES.items() for style in files]


@pytest.fixture(scope="module")
def rows(leafgrade, tmp_path_factory):
    @functools.cache
    def of(lab):
        files = {style: source for style, (source, _) in FILES[lab].items()}
        return graded(leafgrade, tmp_path_factory.mktemp(lab), files, "--lab", lab)

    return of


@pytest.mark.parametrize(("lab", "style"), CASES)
def test_the_mark_is_right_and_the_sample_test_foretells_it(rows, handouts, tmp_path, lab, style):
    source, mark = FILES[lab][style]
    row = rows(lab)[style]
    assert (row["status"], row["score"]) == ("graded", str(mark)), row["feedback"]
    said = sample_test(handouts(lab), tmp_path / "home", source)
    assert topics_by_verdict(lab_named(lab), said)[0] == topics_earned(row), said
    assert (f"This would lose {100 - mark} of 100 points" in said) == (mark < 100)
    assert said.endswith("decide your mark. Passing here does not promise it.\n")


def test_a_needed_import_is_named_with_its_line(rows):
    feedback = rows("engine")["a forbidden import at the top"]["feedback"]
    assert "import pandas as pd\nImportError: importing pandas is not allowed" in feedback


OWN_ENGINE = with_code(
    """
    import pytest
    from collections import OrderedDict
    def positive(x): return x.relu()
    Tensor.unused = pytest.approx
    """,
    changed(
        "engine",
        "    def exp(self)",
        "    def rectified(self): return self.relu()\n"
        "    def __abs__(self): return self.rectified()\n"
        "    def exp(self)",
    ).replace(
        "        self.shape = self", "        self.data = self.arr\n        self.shape = self"
    ),
)


@pytest.mark.parametrize(
    "use", ["pytest.approx(1)", "OrderedDict()", "positive(x)", "x.rectified()", "abs(x)", "x.data"]
)
def test_what_a_student_added_to_an_earlier_lab_fails_at_home_too(
    leafgrade, handouts, tmp_path, use
):
    source = importing(
        "import pytest\nfrom engine import *", changed("modules", RELU, f"{use}; {RELU}")
    )
    row = graded(leafgrade, tmp_path, {"it": source}, "--lab", "modules")["it"]
    said = sample_test(handouts("modules"), tmp_path / "home", source, engine=OWN_ENGINE)
    assert row["score"] == "95"
    assert topics_by_verdict(lab_named("modules"), said)[0] == topics_earned(row), said


def test_an_earlier_lab_may_use_its_own_additions_and_have_scratch_code(handouts, tmp_path):
    own = OWN_ENGINE.replace(
        "arrived = {", "self.data, self.rectified(), self.unused(1)\n        arrived = {"
    )
    own = with_code(f"input()\n{BURN.format(9)}", own)
    assert "FAILED" not in sample_test(handouts("modules"), tmp_path / "home", MODULES, engine=own)


def test_an_earlier_lab_may_import_the_students_helpers(handouts, tmp_path):
    own = importing(
        "from helpers import nothing", ENGINE.replace("arrived = {", "nothing(); arrived = {")
    )
    beside = {"engine": own, "helpers": "def nothing(): pass"}
    assert "FAILED" not in sample_test(handouts("modules"), tmp_path / "home", MODULES, **beside)


def test_another_labs_file_is_pointed_out(handouts, tmp_path):
    said = sample_test(handouts("tensor"), tmp_path / "home", ENGINE)
    assert "Is this the right lab's file? It does not define Tensor.grad_add" in said


def test_output_at_pythons_start_does_no_harm(handouts, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("print('Welcome', end='')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert "21 of 21" in sample_test(handouts("tensor"), tmp_path / "home", REFERENCE)


def test_a_students_own_random_py_does_not_break_the_sample_test(handouts, tmp_path):
    said = sample_test(
        handouts("tensor"), tmp_path / "home", REFERENCE, random="1 / 0", json="1 / 0"
    )
    assert "21 of 21" in said


def test_debug_files_are_kept_for_the_student(handouts, tmp_path):
    said = sample_test(handouts("tensor"), tmp_path / "home", storing("open('log', 'w').close()"))
    (log,) = (tmp_path / "home").glob("SampleTest-*/*")
    assert log.name == "log" and f"It wrote to {log.parent}" in said
