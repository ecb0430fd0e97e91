"""A file that is right on another Python or numpy earns its marks, or waits for review."""

import subprocess
import sys

import numpy as np
import pytest
from at_home import PYTHONS
from submissions import LAB, REFERENCE, graded, importing, in_method, marks, with_code

IMPORTS = "import collections, enum, fractions, math, random, time, typing"
PYTHON = sys.version_info[:2]
NUMPY = tuple(map(int, np.__version__.split(".")[:2]))

# Each statement works on Python 3.7 with numpy 1.21.
LENT = [
    "assert np.any(None) is None and np.all(None) is None",
    "np.float(1), np.int(1), np.object, np.NaN, np.Inf, np.float_, np.math.pi",
    "np.product([1]), np.alltrue([1]), np.round_(1.5), np.mat([1]), np.row_stack([[1]])",
    "np.asfarray([1]), np.asscalar(np.ones(1)), np.alen([1]), np.in1d([1], [1]), np.trapz([1])",
    "np.lib.pad(np.ones(1), 1), np.lib.arraypad.pad(np.ones(1), 1), np.AxisError",
    "from numpy.lib.function_base import flip; flip([1])",
    "from numpy.core.fromnumeric import product; product([1])",
    "np.array([1], dtype=float, copy=False)",
    "assert np.array([[1], [1, 2]]).shape == (2,)",
    "np.hstack(np.ones(1) for _ in 'ab'), np.sum(n for n in [1])",
    "np.reshape(np.ones(1), newshape=1), np.percentile([1], 50, interpolation='lower')",
    "np.broadcast_arrays(1, 2).append(3), np.meshgrid([1], [1]).append(3)",
    "assert np.unique(np.eye(2), return_inverse=True)[1].shape == (4,)",
    "float(np.ones(1)), int(np.ones((1, 1))), math.log(np.ones(1)), '%.2f' % np.ones(1)",
    "x = np.zeros((2, 2)); x[0, 0] = np.ones(1); x[0][1] += np.ones((1, 1))",
    "index = [slice(None), None]; assert np.ones(2)[index].shape == (2, 1)",
    "assert np.eye(2)[[[0, 1], [0, 1]]].shape == (2,)",
    "assert np.ones(2) != np.ones(3)",
    "assert not np.ones(2) == 'leaf'",
    "list(map(float, np.ones((2, 1))))",
    "float(repr(np.float64(1.5)))",
    "collections.Iterable, fractions.gcd(4, 2), time.clock()",
    "random.sample({1, 2}, 1), random.randrange(3.0), math.factorial(3.0)",
    "Op = enum.Enum('Op', {'ADD': 'add'}, type=str); assert f'{Op.ADD}' == 'add'",
]
# Each statement, the version that it needs, and whether ours is another.
NOT_LENT = [
    ("np.ones(2).ptp()", "numpy 1.26 or earlier", NUMPY > (1, 26)),
    ("np.ones(2).itemset(0, 1)", "numpy 1.26 or earlier", NUMPY > (1, 26)),
    ("np.ones(2).tostring()", "numpy 2.2 or earlier", NUMPY > (2, 2)),
    ("np.find_common_type([float], [])", "numpy 1.26 or earlier", NUMPY > (1, 26)),
    ("bool(np.array([]))", "numpy 2.1 or earlier", NUMPY > (2, 1)),
    ("[0, 1][np.float64(1) > 0]", "numpy 2.2 or earlier", NUMPY > (2, 2)),
    ("np.shape([[1], [1, 2]])", "numpy 1.23 or earlier", NUMPY > (1, 23)),
    ("np.ones((2, 2)).mT", "numpy 2.0 or later", NUMPY < (2, 0)),
    ("import inspect; inspect.getargspec(lambda: 1)", "Python 3.10 or earlier", PYTHON > (3, 10)),
    ("math.sumprod([1], [1])", "Python 3.12 or later", PYTHON < (3, 12)),
    ("from itertools import batched; batched([], 1)", "Python 3.12 or later", PYTHON < (3, 12)),
    ("'a'.replace('a', 'b', count=1)", "Python 3.13 or later", PYTHON < (3, 13)),
    ("import annotationlib; annotationlib.Format(1)", "Python 3.14 or later", PYTHON < (3, 14)),
    ('f"{"a"}"', "Python 3.12 or later", PYTHON < (3, 12)),
    ("type Pair = tuple", "Python 3.12 or later", PYTHON < (3, 12)),
    ('t"a"', "Python 3.14 or later", PYTHON < (3, 14)),
    ("[*row for row in [[1]]]", "Python 3.15 or later", PYTHON < (3, 15)),
    ("dict((a)=1)", "Python 3.7 or earlier", True),
    ("np.finfo(float).machar", "numpy 1.24 or earlier", NUMPY > (1, 24)),
    ("{slice(1): 1}", "Python 3.12 or later", PYTHON < (3, 12)),
    ("[eval('self') for _ in 'a']", "Python 3.12 or later", PYTHON < (3, 12)),
    ("import winsound; winsound.Beep(440, 1)", "the module winsound", True),
]
# Each is wrong on every version.
SLIPS = [
    "np.flaot(1)",
    "np.ones(2).t()",
    "np.ones(2).sum(dim=0)",
    "math.summprod([1], [1])",
    "import nonesuch; nonesuch.f()",
    "float(np.ones(2))",
    "list(map(float, np.eye(2)))",
    "np.lib.zeros(1)",
    "x = np.zeros(2); x[0] = np.ones(2)",
    "np.array([[1], [1, 2]], dtype=float)",
    "np.ones(2) + np.ones(3)",
    "np.ones(2)[0.5]",
    "assert np.any(np.zeros(2))",
]
SYNTAX_ERRORS = ["print 'a'", "x = (1", 'f"{"a"}"; x = = 1', 'f"{"a" +}"']


def in_products(statement):
    return importing(IMPORTS, in_method("grad_matmul", statement))


@pytest.fixture(scope="module")
def rows(leafgrade, tmp_path_factory):
    statements = [*LENT, *(row[0] for row in NOT_LENT), *SLIPS, *SYNTAX_ERRORS]
    files = {statement: in_products(statement) for statement in statements}
    files["override"] = importing("from typing import override").replace(
        "    def backward", "    @override\n    def backward"
    )
    files["old meaning and a slip"] = LAB.with_mistake("frozen-ignored").replace(
        "if gradients is None else", "if np.any(gradients) == None else"
    )
    files["new meaning"] = in_products("assert np.any(None) is not None or np.__version__ < '2'")
    files["star import"] = importing("from numpy import *", in_products("assert min(2, 0) == 0"))
    files["error hidden"] = in_products("try: np.ones(2).ptp()\nexcept: return 0, 0")
    files["error handled"] = in_products("try: np.ones(2).ptp()\nexcept: pass")
    files["old method in scratch code"] = with_code("print(np.ones(2).ptp())")
    return graded(leafgrade, tmp_path_factory.mktemp("versions"), files, "--sandbox", "native")


def test_old_names_and_meanings_are_lent(rows):
    names = [
        *LENT,
        "override",
        "new meaning",
        "old method in scratch code",
        "star import",
        "error handled",
    ]
    assert {name: rows[name]["score"] for name in names} == dict.fromkeys(names, "100")
    assert rows["old meaning and a slip"]["score"] == "80"
    assert rows["old meaning and a slip"]["mistakes"] == "frozen-ignored"


def test_what_is_lent_is_what_an_old_machine_does():
    """The oldest of the students' Pythons vouches for the lists above."""
    version = "import numpy, sys; print(sys.version_info[1], numpy.__version__)"
    if not subprocess.check_output([PYTHONS[0], "-c", version]).startswith(b"7 1.21."):
        pytest.skip("STUDENT_PYTHONS does not begin with Python 3.7 and numpy 1.21")

    def works(statement):
        command = [PYTHONS[0], "-c", f"{IMPORTS}\nimport numpy as np\n{statement}"]
        return subprocess.run(command, capture_output=True).returncode == 0

    old = [statement for statement, needs, _ in NOT_LENT if needs.endswith("earlier")]
    assert [statement for statement in [*LENT, *old] if not works(statement)] == []
    assert [statement for statement in SLIPS if works(statement)] == []


@pytest.mark.parametrize(("statement", "needs", "ours_is_another"), NOT_LENT)
def test_what_cannot_be_lent_waits_with_its_line_and_version(
    rows, statement, needs, ours_is_another
):
    row = rows[statement]
    if not ours_is_another:
        assert row["score"] == "100"
        return
    line = in_products(statement).splitlines().index(f"    {statement}") + 1
    assert (row["status"], row["score"]) == ("needs-review", "")
    assert f"Line {line} ({statement}) needs {needs}" in row["note"]


@pytest.mark.skipif(NUMPY < (2, 0), reason="this numpy has ptp")
def test_an_error_that_the_file_hides_waits_too(rows):
    assert "(try: np.ones(2).ptp()) needs numpy 1.26 or earlier" in rows["error hidden"]["note"]


def test_an_ordinary_slip_gets_its_mark(rows):
    got = {name: (rows[name]["status"], rows[name]["score"]) for name in SLIPS + SYNTAX_ERRORS}
    assert got == dict.fromkeys(SLIPS, ("graded", "10")) | dict.fromkeys(
        SYNTAX_ERRORS, ("did-not-load", "0")
    )


def test_staff_settle_it_with_the_command_in_the_note(leafgrade, tmp_path):
    source = with_code("dict((a)=1)", REFERENCE)
    note = graded(leafgrade, tmp_path, {"it": source})["it"]["note"]
    command = f"leafgrade override S000 --score MARK --reason WHY --out {tmp_path / 'out'}`"
    assert command in note.replace("s000", "S000")
    explained = leafgrade("explain", tmp_path / "class/s000.py").stdout
    assert "would wait for review" in explained and "needs Python 3.7 or earlier" in explained
    leafgrade("override", "s000", "--score", 100, "--reason", "ran it", "--out", tmp_path / "out")
    row = marks(tmp_path / "out")["s000"]
    assert (row["status"], row["score"]) == ("graded", "100")
