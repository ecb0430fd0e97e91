"""Runs the autograder zip's own scripts in Gradescope's folder layout, under a temporary root."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
from submissions import notebook

from leafgrade.course.course import Course

LAB = Course(None).lab("tensor")
RIGHT, BLANK = LAB.reference.encode(), LAB.info.skeleton.encode()
WRONG = dict(LAB.solutions(LAB.files.wrong_solutions))["leaf_assigned"].encode()
SETTINGS = "late_penalty_percent = 10\nwaivers = ['s2']\n"
DUE, EARLY, LATE = (f"2030-01-{day}T12:00:00.000000-07:00" for day in (20, 19, 21))
WITHOUT_LANDLOCK = """
import errno, os, sys, pyseccomp as seccomp
rules = seccomp.SyscallFilter(seccomp.ALLOW)
for call in (444, 445, 446):
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), call)
rules.load()
os.execv(sys.argv[1], sys.argv[1:])
"""
# Reports what it could do, through an error that the visible samples show.
SNOOP = """
import os
could = []
for path, mode in {attempts!r}:
    try:
        open({root!r} + "/" + path, mode).close()
        could.append(path)
    except OSError:
        pass
def backward(self, gradients=None):
    raise ValueError(f"uid {{os.getuid()}} could open {{could}}")
Tensor.backward = backward
"""


class Autograder:
    def __init__(self, root, archive):
        self.root = root
        # The system's Python, as on Gradescope: `nobody` cannot read one in a private home.
        self.environment = os.environ | {"AUTOGRADER_ROOT": str(root), "PATH": "/usr/bin:/bin"}
        with zipfile.ZipFile(archive) as files:
            for entry in files.infolist():
                os.chmod(files.extract(entry, root / "source"), entry.external_attr >> 16)
        shutil.copy(root / "source/run_autograder", root)
        subprocess.run([root / "source/setup.sh"], env=self.environment, check=True)

    def run(self, files, landlock=True, **metadata):
        for folder in ("submission", "results"):
            shutil.rmtree(self.root / folder, ignore_errors=True)
            (self.root / folder).mkdir()
        (self.root / "source").chmod(0o755)
        for name, content in files.items():
            (self.root / "submission" / name).write_bytes(content)
        about = {"created_at": EARLY, "assignment": {"due_date": DUE}} | metadata
        (self.root / "submission_metadata.json").write_text(json.dumps(about))
        wrapper = [] if landlock else [sys.executable, "-c", WITHOUT_LANDLOCK]
        subprocess.run([*wrapper, self.root / "run_autograder"], env=self.environment, timeout=500)
        return json.loads((self.root / "results/results.json").read_bytes())


@pytest.fixture(scope="module")
def autograder(leafgrade, tmp_path_factory):
    ready = "import sys, ensurepip; assert sys.version_info >= (3, 10)"
    if (
        sys.platform != "linux"
        or subprocess.run(f"/usr/bin/python3 -c '{ready}'", shell=True).returncode
    ):
        pytest.skip("setup.sh would install system packages")
    out = tmp_path_factory.mktemp("out")
    (out / "settings.toml").write_text(SETTINGS)
    leafgrade("export", "--gradescope", out / "autograder.zip", "--out", out)
    with tempfile.TemporaryDirectory() as root:  # pytest's own folders are closed to other users
        os.chmod(root, 0o755)
        yield Autograder(Path(root), out / "autograder.zip")


@pytest.fixture(params=[True, False], ids=["landlock", "no landlock"])
def landlock(request):
    if not request.param and os.geteuid() != 0:
        pytest.skip("only root can become another user")
    return request.param


def shown(results, visibility):
    return [test for test in results["tests"] if test["visibility"] == visibility]


def maximum(results):
    return sum(test.get("max_score", 0) for test in results["tests"])


def test_a_right_file_among_the_handout_gets_full_marks(autograder, landlock):
    late_imports = b"import fractions, numpy.polynomial\nfractions.Fraction, numpy.polynomial\n"
    files = {"mine.py": RIGHT + late_imports, "tensor.py": BLANK, "SampleTest.py": b"class Tensor:"}
    results = autograder.run(files, landlock)
    assert results["score"] == maximum(results) > 0
    assert {test["status"] for test in results["tests"]} == {"passed"}
    assert len(shown(results, "visible")) > 8
    assert not any("score" in test for test in shown(results, "visible"))


def test_a_wrong_file_sees_samples_now_and_topics_later(autograder):
    results = autograder.run({"mine.py": WRONG})
    later = shown(results, "after_published")
    assert 0 < results["score"] == sum(test.get("score", 0) for test in later) < maximum(results)
    assert any("expected:" in test["output"] for test in shown(results, "visible"))
    assert "What went wrong" in later[-1]["output"]


def test_student_code_reaches_neither_source_nor_results(autograder, landlock):
    root = autograder.root
    (root / "public.txt").write_text("shows that the attempts are really made")
    attempts = [
        ("public.txt", "r"),
        ("source/course/reference/tensor.py", "r"),
        ("source/kit/leafgrade/model.py", "r"),
        ("submission_metadata.json", "r"),
        ("results/results.json", "a"),
        ("results/forged.json", "w"),
        ("run_autograder", "a"),
    ]
    snoop = SNOOP.format(root=str(root), attempts=attempts).encode()
    results = autograder.run({"mine.py": RIGHT + snoop}, landlock)
    expected = "could open []" if landlock else "uid 65534 could open ['public.txt']"
    assert expected in results["tests"][0]["output"]
    assert not list((root / "venv").rglob("leafgrade*"))


@pytest.mark.parametrize(
    ("files", "status", "words"),
    [
        ({"a.py": b"class Tensor:\n  def f(:\n"}, "did-not-load", "Line 2"),
        ({"a.pdf": b"%PDF"}, "did-not-load", "a.pdf: a PDF"),
        ({"a.py": RIGHT + b"#" * 10**6, "b.py": BLANK}, "needs-review", "larger than 1 MB"),
        ({}, "did-not-load", "no .py file"),
        ({"a.py": RIGHT, "b.py": WRONG}, "needs-review", "a.py, b.py"),
        ({"a.py": RIGHT + b"dict((a)=1)"}, "needs-review", "another version"),
        ({"a.py": Course(None).lab("engine").reference.encode()}, "needs-review", "lab engine"),
        ({"a.py": BLANK + b"import os\nTensor.backward = lambda *_: os._exit(0)"}, "graded", ""),
        (
            {"a.py": BLANK + b"def f(*_): raise ValueError('\\ud800')\nTensor.backward = f"},
            "graded",
            "",
        ),
    ],
    ids=[
        "syntax error",
        "pdf",
        "too large",
        "nothing",
        "two files",
        "old syntax",
        "another lab",
        "exits",
        "unencodable error",
    ],
)
def test_whatever_is_handed_in_gets_valid_results(autograder, files, status, words):
    results = autograder.run(files)
    assert (results["score"], results["extra_data"]["status"]) == (0, status)
    assert words in shown(results, "visible")[0]["output"]


# What it says in a second try could be anything that the first try left in /tmp.
SMUGGLER = b"""
def backward(self, gradients=None):
    np.alen
    self.history[1].grad = "smug" + "gled"
Tensor.backward = backward
"""


def test_without_landlock_a_second_try_adds_nothing_to_feedback(autograder, landlock):
    results = autograder.run({"a.py": RIGHT + SMUGGLER}, landlock)
    (feedback,) = [test for test in results["tests"] if test["name"] == "Feedback"]
    assert ("smuggled" in feedback["output"]) == landlock


def test_a_broken_machine_does_not_look_like_an_earned_zero(autograder):
    venv = autograder.root / "venv"
    away = venv.rename(autograder.root / "away")
    try:
        results = autograder.run({"mine.py": RIGHT})
    finally:
        away.rename(venv)
    assert results["extra_data"] == {"status": "needs-review"}
    assert results["output"].startswith("NOT GRADED")


@pytest.mark.parametrize(
    ("metadata", "share"),
    [
        ({}, 0.9),
        ({"users": [{"email": "s2@example.edu"}]}, 1),
        ({"users": [{"assignment": {"due_date": LATE}}]}, 1),
        ({"assignment": {"due_date": None}}, 1),
    ],
    ids=["late", "waived", "extension", "unknown"],
)
def test_late_penalty(autograder, metadata, share):
    results = autograder.run({"mine.py": RIGHT}, created_at=LATE, **metadata)
    assert results["score"] == pytest.approx(share * maximum(results))


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": BLANK},
        {"a.py": b"class Tensor(:"},
        {"a.pdf": b"%PDF"},
        {"a.py": RIGHT, "b.py": WRONG},
    ],
    ids=["blank", "syntax error", "pdf", "two files"],
)
def test_a_late_attempt_neither_lowers_nor_shows_an_on_time_mark(autograder, files):
    earlier = [{"submission_time": EARLY, "score": "84.25"}]
    results = autograder.run(files, created_at=LATE, previous_submissions=earlier)
    assert results["score"] == 84.25 and shown(results, "after_published")
    assert "84.25" not in json.dumps([results["output"], shown(results, "visible")])


def test_an_earlier_late_attempt_sets_no_floor(autograder):
    earlier = [{"submission_time": EARLY, "score": "4.5"}, {"submission_time": LATE, "score": 9}]
    results = autograder.run({"mine.py": BLANK}, created_at=LATE, previous_submissions=earlier)
    assert results["score"] == 4.5


def test_days_late_count_and_the_rubric_is_left_to_gradescope(autograder):
    settings = autograder.root / "source/settings.toml"
    settings.write_text("late_penalty_percent_per_day = 10\n[rubric]\nviva = 10")
    later, earlier = LATE.replace("21T", "23T"), [{"submission_time": LATE, "score": 89}]
    try:
        alone = autograder.run({"mine.py": RIGHT}, created_at=later)
        again = autograder.run({"mine.py": RIGHT}, created_at=later, previous_submissions=earlier)
    finally:
        settings.write_text(SETTINGS)
    assert (alone["score"], again["score"]) == (67, 89) and "costs 30%" in alone["output"]


def test_a_notebook_and_its_helper(autograder):
    files = {"a.ipynb": notebook("!ls", "from mine import *", RIGHT.decode()), "mine.py": b"x = 1"}
    results = autograder.run(files)
    assert results["score"] == maximum(results) > 0 and "is not allowed" not in json.dumps(results)


def test_a_lab_of_the_tas_own(leafgrade, autograder, tmp_path):
    course, archive = tmp_path / "course", tmp_path / "own.zip"
    leafgrade("new-lab", "own", "--course", course)
    leafgrade("export", "--gradescope", archive, "--course", course, cwd=tmp_path)
    source = autograder.root / "source"
    tensor = source.rename(autograder.root / "tensor")
    try:
        shutil.unpack_archive(archive, source)
        results = autograder.run({"mine.py": (course / "reference/own.py").read_bytes()})
    finally:
        shutil.rmtree(source)
        tensor.rename(source)
    assert results["score"] == maximum(results) > 0


def test_another_file_is_not_overwritten(leafgrade, tmp_path):
    target = tmp_path / "submissions.zip"
    target.write_text("the TA's")
    assert leafgrade("export", "--gradescope", target, check=False).returncode == 2
    assert target.read_text() == "the TA's"


def test_a_run_that_did_not_finish_does_not_erase_an_on_time_mark(autograder):
    unfinished = {"submission_time": EARLY.replace(":00", ":01", 1), "score": 0}
    earlier = [{"submission_time": EARLY, "score": 90}, unfinished]
    results = autograder.run({"mine.py": BLANK}, created_at=LATE, previous_submissions=earlier)
    assert results["score"] == 90
