"""A fault of the grader's machine never becomes a student's zero."""

import contextlib
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from submissions import REFERENCE, graded, in_method, marks, write_class

from leafgrade.grading.pool import usable_cores

# About a third of a topic's CPU allowance, in one topic.
SLOW = in_method(
    "backward",
    """
    if self.arr.dtype == int and self.arr.max() > 40 and not hasattr(Tensor, "warm"):
        Tensor.warm, end = True, time.process_time() + 0.35
        while time.process_time() < end: pass
    """,
)
NAPPING = in_method("backward", "time.sleep(0.002)")


def start(tmp_path, files, *options):
    folder = write_class(tmp_path / "class", files)
    command = [sys.executable, "-m", "leafgrade", "grade", folder, "--out", tmp_path / "out"]
    return psutil.Popen([*command, *options], stdout=subprocess.DEVNULL)


def descendants(process, depth):
    """The servers at depth 1, and their children at depth 2."""
    with contextlib.suppress(psutil.Error):
        found = process.children()
        return found if depth == 1 else [child for server in found for child in server.children()]
    return []


def is_napping(child):
    with contextlib.suppress(psutil.Error):
        return child.num_ctx_switches().voluntary > 30
    return False


def test_a_busy_machine_changes_no_mark(leafgrade, tmp_path):
    spin = "import time\nend = time.time() + 100\nwhile time.time() < end: pass"
    hogs = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(4 * usable_cores())]
    try:
        files = {number: f"{SLOW}# {number}" for number in range(4)}
        rows = graded(leafgrade, tmp_path, files, "--jobs", 4 * usable_cores())
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
    assert {row["score"] for row in rows.values()} == {"100"}


@pytest.mark.parametrize(("victim", "how"), [("server", 9), ("child", 9), ("child", 15)])
def test_a_killed_process_is_retried(tmp_path, victim, how):
    run = start(tmp_path, {"s1": NAPPING, "s2": REFERENCE}, "--jobs", "1")
    while not (busy := [child for child in descendants(run, 2) if is_napping(child)]):
        assert run.poll() is None
    (busy[0] if victim == "child" else busy[0].parent()).send_signal(how)
    assert run.wait() == 0
    assert [row["score"] for row in marks(tmp_path / "out").values()] == ["100", "100"]


def test_a_server_holds_nothing_that_children_could_reopen_and_share(tmp_path):
    run = start(tmp_path, {"s1": NAPPING})
    while not (busy := [child for child in descendants(run, 2) if is_napping(child)]):
        assert run.poll() is None
    held = {os.readlink(link) for link in Path(f"/proc/{busy[0].ppid()}/fd").iterdir()}
    assert run.wait() == 0
    assert {name.partition(":")[0] for name in held} == {"/dev/null", "socket"}


def test_a_fault_that_stays_needs_review_and_is_graded_next_time(leafgrade, tmp_path):
    run = start(tmp_path, {"s1": NAPPING, "s2": REFERENCE}, "--jobs", "1")
    while run.poll() is None:
        for child in filter(is_napping, descendants(run, 2)):
            with contextlib.suppress(psutil.Error):
                child.kill()
    rows = marks(tmp_path / "out")
    assert (rows["s1"]["status"], rows["s1"]["score"], rows["s2"]["score"]) == (
        "needs-review",
        "",
        "100",
    )
    leafgrade("grade", "--out", tmp_path / "out")
    assert marks(tmp_path / "out")["s1"]["score"] == "100"


@pytest.mark.parametrize("options", [[], ["--unconfined"]])
def test_no_child_outlives_a_killed_grader(tmp_path, options):
    run = start(
        tmp_path, {"s1": in_method("backward", "for _ in range(9999): time.sleep(0.002)")}, *options
    )
    while not any(map(is_napping, family := run.children(recursive=True))):
        assert run.poll() is None
    os.kill(run.pid, 9)
    run.wait()
    for _ in range(100):
        if not any(map(is_alive, family)):
            break
        time.sleep(0.1)
    assert not any(map(is_alive, family))


def is_alive(process):
    with contextlib.suppress(psutil.Error):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


# As on macOS and Windows, a process's status tells nothing. One core is always idle.
OFF_LINUX = """
import psutil, time, types
psutil.LINUX = False
psutil.Process.status = lambda self: psutil.STATUS_RUNNING
psutil.cpu_times = lambda: types.SimpleNamespace(idle=time.monotonic())
from leafgrade.cli import main
main()
"""


def test_a_sleeper_is_stopped_where_the_system_never_says_that_it_sleeps(tmp_path):
    def off_linux(*args):
        subprocess.run([sys.executable, "-c", OFF_LINUX, *args], check=True, capture_output=True)

    (tmp_path / "out").mkdir()
    (tmp_path / "out/settings.toml").write_text("cpu_seconds = 0.5")
    files = {"sleeper": in_method("grad_matmul", "time.sleep(60)")}
    row = graded(off_linux, tmp_path, files, "--unconfined")["sleeper"]
    assert row["score"] == "10" and "kept sleeping" in row["feedback"]


def deno_at_work(run):
    """A child that is past its start."""
    while True:
        assert run.poll() is None
        for child in descendants(run, 1):
            with contextlib.suppress(psutil.Error):
                if "child.mjs" in " ".join(child.cmdline()) and child.cpu_times().user > 3:
                    return child


# In one topic, it works for most of wasm's allowance.
SLOW_ON_WASM = SLOW.replace("dtype == int", "dtype.kind == 'i'").replace("0.35", "5")


@pytest.mark.parametrize("how", ["kill", "terminate"])
def test_a_killed_deno_is_retried(tmp_path, how):
    run = start(tmp_path, {"s1": SLOW_ON_WASM}, "--sandbox", "wasm")
    getattr(deno_at_work(run), how)()
    assert run.wait() == 0
    assert marks(tmp_path / "out")["s1"]["score"] == "100"


def test_no_deno_outlives_a_killed_grader(tmp_path):
    spin = in_method("backward", "end = time.time() + 60\nwhile time.time() < end: pass")
    run = start(tmp_path, {"s1": spin}, "--sandbox", "wasm")
    deno = deno_at_work(run)
    run.kill()
    run.wait()
    for _ in range(100):
        if not is_alive(deno):
            break
        time.sleep(0.1)
    assert not is_alive(deno)
