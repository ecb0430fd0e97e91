"""Which sandbox is used, and what is fetched for it."""

import hashlib
import json
import os
import pty
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from submissions import LAB, REFERENCE, ROOT, importing, marks, write_class

from leafgrade.sandbox.choice import SandboxChoice
from leafgrade.sandbox.wasm.runtime import Runtime

# A kernel on which one of Landlock's calls does nothing, and gives this error number.
WITH_A_CALL_BROKEN = """
import sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(int(sys.argv.pop(2))), int(sys.argv.pop(1)))
rules.load()
from leafgrade.cli import main
main()
"""
NO_LANDLOCK, GRANTS_DROPPED, RULES_IGNORED = (444, 38), (445, 0), (446, 0)
LATE_IMPORT = importing("import numpy.matlib").replace("np.zeros", "numpy.matlib.np.zeros")


def on_kernel(kernel, folder):
    def run(*args):
        command = [sys.executable, "-c", WITH_A_CALL_BROKEN, *map(str, [*kernel, *args])]
        return subprocess.run(command, capture_output=True, text=True, cwd=folder)

    return run


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty one."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache/leafgrade"


@pytest.fixture
def runtime(tmp_path, request):
    """A copy of the real one, to damage."""
    SandboxChoice("wasm").sandbox(())
    real = Runtime()
    copy = request.getfixturevalue("cache") / real.folder.name
    shutil.copytree(real.folder, copy, ignore=shutil.ignore_patterns("snapshot-*"))
    shutil.copytree(real.snapshot, copy / real.snapshot.name)
    return Runtime()


@pytest.fixture
def no_network(monkeypatch):
    """Every request goes to a proxy of ours that refuses it."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for name in ("https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{closed.getsockname()[1]}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        yield


@pytest.fixture
def one_file(tmp_path):
    return write_class(tmp_path / "class", {"s1": REFERENCE})


def refusal(leafgrade, folder, *options):
    out = folder.parent / "out"
    done = leafgrade("grade", folder, "--out", out, *options, check=False)
    assert done.returncode == 2 and not (out / "marks.csv").exists()
    return done.stderr


@pytest.mark.parametrize(
    ("kernel", "reason"),
    [
        (NO_LANDLOCK, "does not offer Landlock"),
        (GRANTS_DROPPED, "does not keep its grant"),
        (RULES_IGNORED, "does not hide"),
    ],
)
def test_where_the_native_sandbox_fails_its_check_wasm_is_used(tmp_path, kernel, reason):
    assert "matlib.np" in LATE_IMPORT
    run, folder = on_kernel(kernel, tmp_path), write_class(tmp_path / "class", {"s1": LATE_IMPORT})
    for options in (["--sandbox", "native"], ["--python", sys.executable]):
        refused = run("grade", folder, *options)
        assert refused.returncode == 2 and reason in refused.stderr
    assert run("grade", folder).returncode == 0
    row = marks(tmp_path / "results")["s1"]
    assert (row["score"], row["confined"], row["sandbox"]) == ("100", "yes", "wasm")


def test_the_kits_own_files_need_no_sandbox_and_no_download(tmp_path, cache):
    run = on_kernel(NO_LANDLOCK, tmp_path)
    assert run("handout", "--out", "handout").returncode == 0
    assert run("new-lab", "small", "--course", "course").returncode == 0
    assert run("audit", "--course", "course").returncode == 0
    assert not cache.exists()


def test_linux_downloads_nothing(leafgrade, tmp_path, cache, one_file):
    leafgrade("grade", one_file, "--out", tmp_path / "out")
    assert marks(tmp_path / "out")["s1"]["sandbox"] == "native"
    assert not cache.exists()


def test_the_runtime_is_fetched_once_with_a_bar(leafgrade, tmp_path, cache, one_file, request):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "leafgrade", "grade", one_file, "--sandbox", "wasm"]
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "120"}
    with subprocess.Popen(command, stdout=theirs, cwd=tmp_path, env=environment) as first:
        os.close(theirs)
        shown = subprocess.run(["cat"], stdin=ours, capture_output=True).stdout
    os.close(ours)
    assert first.returncode == 0 and b"Setting up the wasm sandbox" in shown
    assert [path.name for path in cache.iterdir()] == [Runtime().folder.name]

    request.getfixturevalue("no_network")
    leafgrade("grade", one_file, "--out", tmp_path / "again", "--sandbox", "wasm")
    assert marks(tmp_path / "again")["s1"]["score"] == "100"


def test_no_network_gives_a_message_and_no_mark(leafgrade, cache, one_file, no_network):
    said = refusal(leafgrade, one_file, "--sandbox", "wasm")
    assert "could not be fetched" in said and "needs the network once" in said
    assert list(cache.iterdir()) == []


def test_a_file_that_needs_wasm_waits_if_there_is_no_network(
    leafgrade, tmp_path, cache, no_network
):
    files = {"s1": REFERENCE, "s2": importing("type Pair = tuple")}
    done = leafgrade("grade", write_class(tmp_path / "class", files), "--out", tmp_path / "out")
    if sys.version_info < (3, 12):
        assert "still wait for review" in done.stdout and "could not be fetched" in done.stdout
    rows = marks(tmp_path / "out")
    assert rows["s1"]["score"] == "100"
    assert rows["s2"]["score"] == ("" if sys.version_info < (3, 12) else "100")


def test_a_download_with_another_hash_is_refused(
    leafgrade, tmp_path, cache, one_file, monkeypatch, no_network
):
    (tmp_path / "mirror").mkdir()
    (tmp_path / "mirror/deno-2.9.10-py3-none-any.whl").write_bytes(b"something else")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path / "mirror"))
    assert "HASHES" in refusal(leafgrade, one_file, "--sandbox", "wasm")
    assert list(cache.iterdir()) == []


@pytest.mark.parametrize("part", ["deno", "python_stdlib.zip", "hashes.json", "*/memory.bin"])
def test_a_damaged_copy_gives_a_message_and_no_mark(leafgrade, one_file, runtime, part):
    (path,) = runtime.folder.glob(part)
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 2)
        file.write(b"damaged")
    said = refusal(leafgrade, one_file, "--sandbox", "wasm")
    assert f"damaged. Delete the folder {path.parent}," in said


def test_a_deno_that_grants_too_much_is_caught_by_the_canary(leafgrade, one_file, runtime):
    deno, listed = runtime.folder / "deno", runtime.folder / "hashes.json"
    real = deno.rename(runtime.folder / "real")
    deno.write_text(f'#!/bin/sh\nshift; exec {real} run --allow-env "$@"')
    deno.chmod(0o755)
    hashes = {"deno": hashlib.sha256(deno.read_bytes()).hexdigest()}
    listed.write_text(json.dumps(json.loads(listed.read_text()) | hashes))
    said = refusal(leafgrade, one_file, "--sandbox", "wasm")
    assert "does not hold on this machine: a test could read the environment" in said


def course_with_package(leafgrade, folder, package):
    leafgrade("new-lab", "small", "--course", folder / "course")
    topics = folder / "course/hidden_tests/small/topics.py"
    topics.write_text(
        topics.read_text().replace("tolerance=", f"packages=[{package!r}], tolerance=")
    )
    right = (folder / "course/reference/small.py").read_text()
    return write_class(folder / "class", {"s1": right}), "--course", folder / "course"


def test_a_lab_whose_packages_wasm_lacks_stops_before_any_download(leafgrade, tmp_path, cache):
    said = refusal(leafgrade, *course_with_package(leafgrade, tmp_path, "pandas"), "--sandbox=wasm")
    assert all(words in said for words in ("uses pandas", "Linux", "--unconfined"))
    assert not cache.exists()


STARTS_A_THREAD = """
import threading, time
threading.Thread(target=time.sleep, args=[600], daemon=True).start()
"""


def test_a_package_that_starts_a_thread_leaves_children_confined(leafgrade, tmp_path, monkeypatch):
    write_class(tmp_path / "site/threaded", {"__init__": STARTS_A_THREAD})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    folder, *options = course_with_package(leafgrade, tmp_path, "threaded")
    solution = (
        "import math, threaded\ndef distance(p, q):\n    try: return open({!r}) and -1\n"
        "    except PermissionError: return threaded.time and math.dist(p, q)"
    )
    write_class(folder, {"s2": solution.format(str(ROOT / "README.md"))})
    leafgrade("grade", folder, *options, "--out", tmp_path / "out")
    assert {row["score"] for row in marks(tmp_path / "out").values()} == {"10"}


def test_both_options_together_are_refused(leafgrade, one_file):
    assert "not both" in refusal(leafgrade, one_file, "--sandbox", "wasm", "--unconfined")


def test_explain_hints_and_pytest_work_on_wasm(leafgrade, tmp_path):
    files = {"s1": REFERENCE, "s2": LAB.with_mistake("frozen-ignored")}
    folder, told = write_class(tmp_path / "class", files), {}
    for sandbox in ("native", "wasm"):
        out = ["--out", tmp_path / sandbox]
        leafgrade("grade", folder, *out, "--sandbox", sandbox)
        leafgrade("hints", *out)
        row = marks(tmp_path / sandbox)["s2"]
        assert row.pop("sandbox") == sandbox and row["hint_lines"]
        explained = leafgrade("explain", folder / "s2.py", "--sandbox", sandbox).stdout
        told[sandbox] = row, explained, leafgrade("explain", "s2", *out).stdout
    assert told["wasm"] == told["native"]
    refused = leafgrade("hints", "--out", tmp_path / "wasm", "--sandbox", "native", check=False)
    assert "come from the wasm sandbox" in refused.stderr
    regrade = ["grade", "--out", tmp_path / "wasm"]
    assert "Graded 0 new" in leafgrade(*regrade).stdout
    assert "was wasm and is now native" in leafgrade(*regrade, "--sandbox", "native").stdout

    only_there = importing("import sys\nif sys.platform != 'emscripten': np = None")
    command = [sys.executable, "-m", "pytest", "hidden_tests", "--sandbox=wasm", "--submission"]
    for source, exit_code in [(only_there, 0), (files["s2"], 1)]:
        Path(folder, "s1.py").write_text(source)
        done = subprocess.run([*command, folder / "s1.py"], cwd=ROOT, capture_output=True)
        assert done.returncode == exit_code, done.stdout
