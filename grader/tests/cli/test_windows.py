"""The kit on Windows' own Python, under Wine. WINDOWS_PYTHON names its python.exe."""

import os
import subprocess
import sys

import pytest
from submissions import LAB, REFERENCE, ROOT, in_method, marks, write_class

pytestmark = pytest.mark.skipif(
    "WINDOWS_PYTHON" not in os.environ, reason="WINDOWS_PYTHON is not set; .ci/run sets it"
)
# Wine's own C library lacks what numpy 2 calls, and its WMI what `platform` calls.
LIBRARIES = "ucrtbase=n,b;wbemprox=d;winedbg.exe=d;mscoree=d;mshtml=d"


class Windows:
    """It follows the README: a virtual environment, and pip."""

    def __init__(self, folder):
        self.folder = folder
        wine = {"WINEPREFIX": str(folder / "wine"), "WINEDEBUG": "-all"}
        self.environment = {**os.environ, **wine, "WINEDLLOVERRIDES": LIBRARIES}
        self.run(os.environ["WINDOWS_PYTHON"], "-m", "venv", "venv")
        self.python, self.leafgrade = (f"venv/Scripts/{n}.exe" for n in ("python", "leafgrade"))
        wheel = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT]
        subprocess.run(wheel, check=True)
        self.run(self.python, "-m", "pip", "install", next(folder.glob("*.whl")).name)

    def start(self, *command):
        return subprocess.Popen(
            ["wine", *map(str, command)],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        )

    def run(self, *command, exit_code=0):
        process = self.start(*command)
        said = process.communicate(timeout=1200)[0]
        assert process.returncode == exit_code and "Traceback" not in said, said
        return said


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    windows = Windows(tmp_path_factory.mktemp("windows"))
    yield windows
    subprocess.run(["wineserver", "--kill"], env=windows.environment)  # that of our prefix alone


@pytest.fixture(scope="module")
def demo(windows):
    windows.run(windows.leafgrade, "demo", "--out", "d\u00e9mo class")
    return windows.folder / "d\u00e9mo class"


def test_sample_test_from_a_handout(windows):
    windows.run(windows.leafgrade, "handout", "--out", "handout")
    looping = in_method("grad_matmul", "for _ in range(10**10): pass")
    files = {"right": REFERENCE, "wrong": LAB.with_mistake("frozen-ignored"), "looping": looping}
    write_class(windows.folder / "handout", files)

    def said(name, exit_code):
        return windows.run(
            windows.python, "handout/SampleTest.py", "--SRN", name, exit_code=exit_code
        )

    assert "FAILED" not in said("right", 0)
    assert "Frozen leaves FAILED" in said("wrong", 1)
    assert "an endless loop?" in said("looping", 1)


def test_the_demo_gets_the_marks_that_it_gets_on_linux(leafgrade, demo, tmp_path):
    leafgrade("demo", "--out", tmp_path)

    def found(out):
        return {srn: (row["score"], row["causes"]) for srn, row in marks(out).items()}

    assert found(demo) == found(tmp_path)


def test_export(windows, demo):
    scores = {row["srn"]: float(row["score"]) for row in marks(demo).values()}
    lines = ["SRN,Name,Mark", *(f"{srn},Made-up N\u00fa\u00f1ez," for srn in scores)]
    (windows.folder / "list.csv").write_text("\r\n".join(lines), "utf-8-sig")
    windows.run(windows.leafgrade, "export", "list.csv", "--column", "Mark", "--out", demo.name)
    (written,) = (path for path in demo.rglob("*.csv") if path.name != "marks.csv")
    rows = [line.split(",") for line in written.read_text("utf-8-sig").splitlines()[1:]]
    assert {srn: float(mark) for srn, _, mark in rows} == scores
    assert {name for _, name, _ in rows} == {"Made-up N\u00fa\u00f1ez"}


def test_review(windows, demo, browser):
    srn = next(row["srn"] for row in marks(demo).values() if row["score"] == "100")
    with windows.start(windows.leafgrade, "review", "--out", demo.name) as app:
        try:
            link = next(line for line in app.stdout if "http" in line).strip()
            page = browser.new_page()
            page.goto(f"{link}student?srn={srn}")
            page.keyboard.type("cWell argued, N\u00fa\u00f1ez.")
            with page.expect_navigation():
                page.keyboard.press("Control+Enter")
        finally:
            app.kill()
    assert "Well argued, N\u00fa\u00f1ez." in marks(demo)[srn.lower()]["feedback"]


def test_a_file_that_ends_its_process_keeps_its_other_marks(windows):
    files = {"s1": REFERENCE, "s2": in_method("grad_matmul", "os._exit(0)")}
    write_class(windows.folder / "class", files)
    windows.run(windows.leafgrade, "grade", "class", "--out", "out", "--unconfined")
    assert [row["score"] for row in marks(windows.folder / "out").values()] == ["100", "10"]
