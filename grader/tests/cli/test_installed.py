"""The kit installed outside the checkout: in a venv, from git, and in a plain Python as a user."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest
from escapes import assert_all_held, escape_files
from submissions import REFERENCE, ROOT, graded, marks

NOBODY = 65534


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def check_main_jobs(python, leafgrade, folder):
    leafgrade("demo", "--out", folder / "demo")
    rows = marks(folder / "demo").values()
    assert len(rows) == 60 and {"0", "100"} < {row["score"] for row in rows}
    leafgrade("handout", "--out", folder / "handout")
    (folder / "handout/s1.py").write_text(REFERENCE)
    run(python, "SampleTest.py", "--SRN", "s1", cwd=folder / "handout")
    where = run(python, "-c", "import leafgrade; print(*leafgrade.__path__)", cwd=folder)
    engine = Path(where.stdout.strip())
    assert (
        not engine.is_relative_to(ROOT) and (engine / "default_course/reference/tensor.py").exists()
    )
    with escape_files(folder, engine / "default_course", engine) as files:
        assert_all_held(graded(leafgrade, folder, files), folder)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_in_a_venv(tmp_path, wheel, source):
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    scripts = tmp_path / "venv/bin"
    run(scripts / "pip", "install", wheel if source == "wheel" else f"git+{ROOT.as_uri()}")
    check_main_jobs(
        scripts / "python", lambda *args: run(scripts / "leafgrade", *args, cwd=tmp_path), tmp_path
    )


def test_in_a_plain_python_as_an_ordinary_user(wheel):
    """Here site-packages lies inside the standard library's folder."""
    with tempfile.TemporaryDirectory() as name:
        home, library = Path(name), Path(sysconfig.get_path("stdlib"))
        copy = home / library.relative_to(sys.base_prefix)
        shutil.copytree(library, copy, ignore=shutil.ignore_patterns("site-packages", "test"))
        for shared in Path(sys.base_prefix, "lib").glob("lib*.so*"):
            shutil.copy(shared, home / "lib")
        (home / "bin").mkdir()
        python = shutil.copy(os.path.realpath(sys.executable), home / "bin")
        run(sys.executable, "-m", "pip", "install", "--target", copy / "site-packages", wheel)
        work = home / "work"
        work.mkdir()
        options = {"cwd": work, "env": {"LD_LIBRARY_PATH": str(home / "lib"), "PATH": os.defpath}}
        options["env"]["PYTHONPATH"] = str(copy / "site-packages")  # Debian's Python needs telling

        def leafgrade(*args):
            if os.geteuid():
                return run(python, "-m", "leafgrade", *args, **options)
            run("chown", "-R", NOBODY, home)
            return run(python, "-m", "leafgrade", *args, user=NOBODY, group=NOBODY, **options)

        (home / "bin/python").write_text(
            f'#!/bin/sh\nPYTHONPATH={copy}/site-packages exec {python} "$@"'
        )
        (home / "bin/python").chmod(0o755)
        check_main_jobs(home / "bin/python", leafgrade, work)
