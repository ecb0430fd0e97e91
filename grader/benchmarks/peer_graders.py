"""Sets up each peer with a lab's graded cases: one process a file, in parallel."""

import compileall
import contextlib
import json
import os
import pickle
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.grading.examiner import Examiner
from leafgrade.grading.runner import Runner
from leafgrade.runtime.limits import slowness
from leafgrade.sandbox.choice import SandboxChoice

JOBS = 2
TIMEOUT = 120  # seconds, for a file that swallows the error of a topic's limit
OTTER_TEST = """from otter.test_files import test_case
OK_FORMAT = False
name = "{topic}"
@test_case(points=1)
def test(env):
    import types, shared_cases
    shared_cases.check(types.SimpleNamespace(**env), "{topic}")
"""


class Peers:
    def __init__(self, lab: LoadedLab, folder: Path) -> None:
        self._folder = shutil.copytree(Path(__file__).with_name("peers"), folder)
        shutil.copy(lab.files.probes, folder)
        for name, source in lab.given.items():
            (folder / f"{name}.py").write_text(source, "utf-8")
        compileall.compile_dir(folder, quiet=1)
        with Runner(lab, lab.info.rules, SandboxChoice("native").sandbox(())) as runner:
            topics = {
                topic: [(c.call, c.inputs, right) for c, right in zip(known.cases, known.expected)]
                for topic, known in Examiner(runner).topics.items()
            }
        self._topics = len(topics)
        limits = runner.tolerance, lab.info.rules.cpu_seconds * slowness()
        (folder / "cases.pickle").write_bytes(pickle.dumps((topics, *limits)))
        (folder / "pytest.ini").touch()
        with zipfile.ZipFile(folder / "autograder.zip", "w") as autograder:
            autograder.writestr("otter_config.json", "{}")
            for topic in topics:
                autograder.writestr(f"tests/{topic}.py", OTTER_TEST.format(topic=topic))

    def gradescope_utils(self, files: list[Path]) -> None:
        self._each([["with_gradescope_utils.py", f, f"{f.stem}.json"] for f in files], files)

    def start_up(self, files: list[Path]) -> None:
        """All that gradescope-utils does before it opens a file."""
        self._each([["with_gradescope_utils.py"]] * len(files), files)

    def pytest(self, files: list[Path]) -> None:
        command = ["-m", "pytest", "-q", "--tb=no", "-p", "no:cacheprovider", "with_pytest.py"]
        self._each([command] * len(files), files)

    def otter(self, files: list[Path]) -> None:
        command = ["-m", "otter", "run", "--no-logo", "-a", "autograder.zip", "-o"]
        for file in files:
            (self._folder / file.stem).mkdir(exist_ok=True)
        self._each([[*command, file.stem, file] for file in files], files)

    def bare_loop(self, files: list[Path]) -> None:
        self._each([["bare_loop.py", *files[job::JOBS]] for job in range(JOBS)], files, None)

    def full_marks(self, peer: str, files: list[Path]) -> int:
        """Read from the peer's own results, to show that it really graded."""
        name = {"gradescope_utils": "{}.json", "otter": "{}/results.json"}[peer]
        paths = [self._folder / name.format(file.stem) for file in files]
        results = [json.loads(path.read_bytes() or "{}") for path in paths if path.exists()]
        scores = [sum(test.get("score", 0) for test in r.get("tests", ())) for r in results]
        return scores.count(self._topics)

    def _each(self, commands: list[list], files: list[Path], timeout: int | None = TIMEOUT) -> None:
        def run(arguments: list, file: Path) -> None:
            tuned = {"OPENBLAS_NUM_THREADS": "1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
            with contextlib.suppress(subprocess.TimeoutExpired):
                subprocess.run(
                    [sys.executable, *arguments],
                    cwd=self._folder,
                    env={**os.environ, **tuned, "PYTHONPATH": self._folder, "SUBMISSION": file},
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    timeout=timeout,
                )

        with ThreadPoolExecutor(JOBS) as threads:
            list(threads.map(run, commands, files))
