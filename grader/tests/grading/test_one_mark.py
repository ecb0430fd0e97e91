"""The same file always gets the same mark, and is graded again when the mark could change."""

import os
import random
import shutil

import pytest
from at_home import sample_test
from submissions import REFERENCE, graded, importing, in_method, marks, write_class

PAIR = "left.backward(to_left)\n        right.backward(to_right)"


def in_the_order_of(operands):
    """A wrong file: it hands out the two gradients in an order that it does not control."""
    loop = f"for one, share in zip({operands}, (to_left, to_right)): one.backward(share)"
    right_if_same = "if left is right: return left.backward(to_left + to_right)"
    return REFERENCE.replace(PAIR, f"{right_if_same}\n        {loop}")


def losing_by(draw):
    """A wrong file that goes wrong on about one call in forty. `draw` is from 0 to 1."""
    source = in_method("backward", f"if {draw} < 0.025: return")
    return importing("import random, secrets, uuid", source)


BY_CHANCE = {
    "a set of tensors": in_the_order_of("{left, right}"),
    "a sort by id": in_the_order_of("sorted([left, right], key=id)"),
    "a sort by hash": in_the_order_of("sorted([left, right], key=hash)"),
    "id": losing_by("id(self) // 16 % 97 / 97"),
    "the hash of a string": losing_by("hash(str(self.arr)) % 100 / 100"),
    "default_rng": losing_by("np.random.default_rng().random()"),
    "RandomState": losing_by("np.random.RandomState().rand()"),
    "numpy reseeded": losing_by("(np.random.seed() or np.random.rand())"),
    "random": losing_by("random.random()"),
    "random reseeded": losing_by("(random.seed() or random.random())"),
    "Random": losing_by("random.Random().random()"),
    "secrets": losing_by("secrets.randbelow(100) / 100"),
    "urandom": losing_by("os.urandom(1)[0] / 256"),
    "uuid": losing_by("uuid.uuid4().int % 100 / 100"),
    "files that pile up": in_method("backward", "open(str(len(os.listdir())), 'w').close()"),
    "folders that pile up": in_method("backward", "os.mkdir(str(len(os.listdir())))"),
    "memory never written": REFERENCE.replace("self.grad + share", "np.empty(self.shape) + share"),
}


def test_no_run_job_count_or_other_student_moves_a_mark(leafgrade, tmp_path):
    seen = {name: set() for name in BY_CHANCE}
    for run, options in enumerate([["--jobs", 1], ["--jobs", 2], ["--jobs", 5], ["--unconfined"]]):
        names = random.Random(run).sample(list(BY_CHANCE), len(BY_CHANCE))
        files = {name: BY_CHANCE[name] for name in names} | dict.fromkeys(range(run), REFERENCE)
        rows = graded(leafgrade, tmp_path / f"run{'-' * run}", files, *options)
        for name in BY_CHANCE:
            assert rows[name]["status"] == "graded" and rows[name]["score"] != "100", name
            seen[name].add(tuple(rows[name][key] for key in rows[name] if "topic:" in key))
    assert [name for name, outcomes in seen.items() if len(outcomes) > 1] == []


@pytest.mark.parametrize("name", ["a set of tensors", "the hash of a string", "default_rng"])
def test_the_sample_test_says_the_same_each_time(handouts, tmp_path, name):
    said = {sample_test(handouts("tensor"), tmp_path / str(n), BY_CHANCE[name]) for n in range(3)}
    assert len(said) == 1 and "FAILED" in said.pop()


TOPICS = '''
from pathlib import Path
from leafgrade.authoring import Case, Lab
from . import probes

lab = Lab("Doubling", packages=["made_up_package"])

@lab.topic(points=10)
def doubles(draw):
    """Doubles."""
    largest = int((Path(__file__).parent / "{data}").read_text())
    return Case(probes.double, x=draw.each([largest, draw.integer(1, 9)]))
'''


@pytest.mark.parametrize("change", ["data/largest.txt", "../../largest.txt", "package"])
def test_a_change_to_the_labs_data_or_a_package_regrades(leafgrade, tmp_path, change):
    data = "largest.txt" if change == "package" else change
    files = {
        "reference/doubling.py": (
            "def double(x):\n    # BEGIN SOLUTION\n    return 2 * x\n    # END SOLUTION\n"
        ),
        "sample_tests/doubling/probes.py": "def double(student, x): return student.double(x)",
        "hidden_tests/doubling/topics.py": TOPICS.format(data=data),
        f"hidden_tests/doubling/{data}": "10",
        "packages/made_up_package/__init__.py": "from .limit import LIMIT",
        "packages/made_up_package/limit.py": "LIMIT = 50",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    source = "from made_up_package import LIMIT\ndef double(x):\n    return min(2 * x, LIMIT)\n"
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "packages")}

    def grade():
        folder, out = write_class(tmp_path / "class", {"s1": source}), tmp_path / "out"
        said = leafgrade(
            "grade", folder, "--course", tmp_path, "--out", out, env=environment
        ).stdout
        return said.split()[1], marks(out)["s1"]["score"]

    assert [grade(), grade()] == [("1", "10"), ("0", "10")]
    if change == "package":
        (tmp_path / "packages/made_up_package/limit.py").write_text("LIMIT = 5")
        shutil.rmtree(tmp_path / "packages/made_up_package/__pycache__", ignore_errors=True)
    else:
        (tmp_path / "hidden_tests/doubling" / data).write_text("99")
    assert grade() == ("1", "0")
