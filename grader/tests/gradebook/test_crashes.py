"""Real `leafgrade grade` processes that are killed, interrupted, doubled or out of disk."""

import resource
import signal
import subprocess
import sys
import time

import psutil
import pytest
from made_up_downloads import RIGHT, WRONG, Assignment

from leafgrade.errors import UserError
from leafgrade.gradebook.outputs import write_atomically
from leafgrade.gradebook.store import Gradebook

SIZE = 24


def written(out):
    files = (path for path in out.rglob("*") if path.is_file() and "gradebook" not in path.name)
    return {p.relative_to(out): p.read_bytes().replace(bytes(out), b"OUT") for p in files}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    """A class, graded once with no interruption."""
    week = Assignment(tmp_path_factory.mktemp("clean"))
    files = {f"PES1UG19CS{n:03}.py": (RIGHT, WRONG)[n % 2] + b"# %d" % n for n in range(SIZE)}
    week.take("class", files)
    return week


def start(clean, out, **options):
    command = [sys.executable, "-m", "leafgrade", "grade", clean.folder / "class", "--out", out]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
    )


def finish(process):
    return process.communicate(timeout=300)[0]


MOMENTS = {
    "opening": lambda process, out: (out / "gradebook.sqlite").exists(),
    "intake": lambda process, out: (out / "settings.toml").exists(),
    "grading": lambda process, out: len(psutil.Process(process.pid).children(recursive=True)) > 2,
    "publishing": lambda process, out: (out / "feedback").exists(),
}


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.parametrize("moment", MOMENTS)
def test_a_stopped_run_resumes_to_the_same_files(clean, tmp_path, moment, stop):
    process = start(clean, tmp_path)
    while process.poll() is None and not MOMENTS[moment](process, tmp_path):
        time.sleep(0.001)
    process.send_signal(stop)
    assert "Traceback" not in finish(process)
    expected = written(clean.out)
    for path, data in written(tmp_path).items():
        assert path.suffix == ".partial" or data == expected[path]
    assert "edited" not in finish(start(clean, tmp_path))
    assert written(tmp_path) == expected


def test_two_runs_at_once_leave_one_sound_folder(clean, tmp_path):
    processes = [start(clean, tmp_path) for _ in range(2)]
    for process in processes:
        output = finish(process)
        assert process.returncode == 0 or "Another leafgrade command" in output
    assert written(tmp_path) == written(clean.out)


def test_the_folder_is_locked_while_open(clean):
    with Gradebook.write(clean.out):
        assert "Another leafgrade command" in finish(start(clean, clean.out))


def test_a_disk_with_no_room_gives_a_message_and_resumes(clean, tmp_path):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, resource.RLIM_INFINITY))

    output = finish(start(clean, tmp_path, preexec_fn=little_room))
    assert "the disk has room" in " ".join(output.split()) and "Traceback" not in output
    finish(start(clean, tmp_path))
    assert written(tmp_path) == written(clean.out)


def test_a_failed_write_leaves_nothing_behind(tmp_path):
    (tmp_path / "marks.csv").mkdir()
    with pytest.raises(UserError, match=r"Cannot write .*marks\.csv"):
        write_atomically(tmp_path / "marks.csv", b"x")
    assert [path.name for path in tmp_path.iterdir()] == ["marks.csv"]
