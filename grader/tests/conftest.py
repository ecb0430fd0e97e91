import shutil
import subprocess
import sys

import pytest
from made_up_downloads import Assignment
from playwright.sync_api import sync_playwright
from running_app import FILES, ROSTER, RunningApp


def pytest_addoption(parser):
    parser.addoption("--whole-sweeps", action="store_true", help="see the fixture `swept`")


@pytest.fixture
def swept(request):
    """Thins out many files that are slow to run, unless --whole-sweeps is given."""
    is_whole = request.config.getoption("--whole-sweeps")
    return lambda files, every: dict(list(files.items())[:: 1 if is_whole else every])


@pytest.fixture(scope="session")
def leafgrade():
    """Runs the real command."""

    def run(*args, check=True, **options):
        command = [sys.executable, "-m", "leafgrade", *map(str, args)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=2400, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def handouts(leafgrade, tmp_path_factory):
    """Gives a lab's handout folder, with the earlier labs' solutions in it."""
    root = tmp_path_factory.mktemp("handouts")

    def handout(lab):
        if not (root / lab).exists():
            leafgrade("handout", "--lab", lab, "--out", root / lab, "--with-earlier-solutions")
        return root / lab

    return handout


@pytest.fixture
def week(tmp_path):
    return Assignment(tmp_path)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def app(week):
    """The review app, on a class of six with two rows to settle."""
    week.take("class", FILES, ROSTER)
    running = RunningApp(week.out)
    yield running
    running.stop()
