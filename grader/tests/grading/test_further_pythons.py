"""A file that needs other versions is graded on a Python of the TA's, or on wasm."""

import shlex
import subprocess
import sys

import pytest
from at_home import PYTHONS
from escapes import assert_all_held, escape_files
from submissions import LAB, ROOT, graded, importing, in_method, marks, write_class

OLD = PYTHONS[0]
pytestmark = pytest.mark.skipif(
    sys.version_info >= (3, 14) or b"3.7." not in subprocess.check_output([OLD, "--version"]),
    reason="needs Python 3.7 first in STUDENT_PYTHONS, and a grader older than wasm's Python",
)
WRONG = LAB.with_mistake("frozen-ignored")
ON_OLD = "native (Python 3.7."


def needing(statement, source=LAB.reference):
    return in_method("grad_matmul", statement, source)


FILES = {
    "s1": LAB.reference,
    "s2": needing("np.ones(2).ptp()"),
    "s3": needing("np.ones(2).ptp()", WRONG),
    "s4": needing("dict((a)=1)"),
    "s5": needing('t"a"'),
    "s6": needing('t"a"', WRONG),
    "s7": needing("import itertools; itertools.batched([], 1); np.ones(2).ptp()"),  # none has both
    "s8": needing("import winsound; winsound.Beep(440, 1)"),
}


def column(out, name):
    return [row[name] for row in marks(out).values()]


def test_the_command_in_the_note_settles_it_and_is_remembered(leafgrade, tmp_path):
    folder, out = write_class(tmp_path / "class", FILES), tmp_path / "out"
    leafgrade("grade", folder, "--out", out)
    assert column(out, "score") == ["100", "", "", "", "100", "80", "", ""]
    assert column(out, "sandbox")[3:6] == ["native", "wasm", "wasm"]

    _, *command = shlex.split(marks(out)["s2"]["note"].split("`")[1].replace("PATH", OLD))
    assert "Graded 3 new or changed files" in leafgrade(*command).stdout
    assert column(out, "score") == ["100", "100", "80", "100", "100", "80", "", ""]
    assert [each.startswith(ON_OLD) for each in column(out, "sandbox")[:4]] == [0, 1, 1, 1]
    assert column(out, "causes")[2] == column(out, "causes")[5] == "frozen-ignored"

    write_class(folder, {"s9": needing("np.ones(2).itemset(0, 1)")})
    leafgrade("grade", "--out", out)
    assert marks(out)["s9"]["score"] == "100"
    assert "Mark: 100 / 100" in leafgrade("explain", folder / "s9.py", "--out", out).stdout
    assert "Mark: 100 / 100" in leafgrade("explain", folder / "s5.py").stdout

    # Syntax that only wasm's Python reads is not taken for a slip.
    leafgrade("hints", "--out", out)
    assert marks(out)["s3"]["mended_score"] == "100" and marks(out)["s6"]["hint_lines"] == ""
    assert "ptp" not in leafgrade("explain", "s3", "--out", out).stdout


def test_an_error_that_may_be_the_old_pythons_settles_nothing(leafgrade, tmp_path):
    files = {"s1": in_method("backward", "np.ones(2).ptp(); {} | {}")}
    folder, out = write_class(tmp_path / "class", files), tmp_path / "out"
    leafgrade("grade", folder, "--out", out, "--python", OLD)
    assert column(out, "status") == ["needs-review"]
    leafgrade("grade", "--out", out, "--python", PYTHONS[1])
    assert column(out, "score") == ["100"]


def test_a_python_that_has_gone_costs_no_mark(leafgrade, tmp_path):
    (python := tmp_path / "python").symlink_to(OLD)
    folder, out = write_class(tmp_path / "class", {"s3": FILES["s3"]}), tmp_path / "out"
    leafgrade("grade", folder, "--out", out, "--python", python)
    python.unlink()
    write_class(folder, {"s4": FILES["s4"]})
    said = leafgrade("grade", "--out", out).stdout
    assert "still wait for review" in said and str(python) in said
    assert column(out, "score") == ["80", ""]
    assert str(python) in leafgrade("hints", "--out", out).stdout
    assert "put that Python back" in leafgrade("explain", "s3", "--out", out, check=False).stderr


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (None, "does not run as Python (No such file"),
        ("echo hello", "it is another program"),
        (f'exec {OLD} -S "$@"', "lacks numpy"),
        ("""echo '{"python": "2.7.18"}'""", "is Python 2.7.18. Give one of version 3.7"),
    ],
)
def test_what_is_no_fit_python_is_refused_before_grading(leafgrade, tmp_path, script, words):
    if script:
        (tmp_path / "python").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "python").chmod(0o755)
    folder = write_class(tmp_path / "class", FILES)
    done = leafgrade("grade", folder, "--python", tmp_path / "python", check=False, cwd=tmp_path)
    assert done.returncode == 2 and words in done.stderr
    assert not (tmp_path / "results/marks.csv").exists()


def test_every_escape_is_refused_there_too(leafgrade, tmp_path):
    with escape_files(tmp_path, ROOT, ROOT / "grader/leafgrade") as files:
        old_only = {name: importing("dict((a)=1)", source) for name, source in files.items()}
        rows = graded(leafgrade, tmp_path, old_only, "--python", OLD)
    assert all(row["sandbox"].startswith(ON_OLD) for row in rows.values())
    assert_all_held(rows, tmp_path)


def test_what_wasm_lacks_goes_to_any_real_python(leafgrade, tmp_path):
    files = {"threads": needing("import threading; threading.Thread().start()")}
    rows = graded(leafgrade, tmp_path, files, "--sandbox", "wasm", "--python", PYTHONS[-1])
    assert (rows["threads"]["score"], rows["threads"]["sandbox"][:8]) == ("100", "native (")
