"""leafgrade beside its peers and its own targets, as ratios in one run. See docs/speed.md.

python grader/benchmarks/speed.py [PART...]
"""

import contextlib
import csv
import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import psutil
from peer_graders import JOBS, Peers

from leafgrade.course.course import Course
from leafgrade.course.made_up_class import made_up_class

LEAFGRADE = Path(sys.executable).with_name("leafgrade")
TENSOR = Course(None).lab("tensor")
SLOW_PEER_FILES = {"pytest": 120, "otter": 30}  # a class repeats its mix every 30 files
SLOW_CLASS = 120  # files, where many of them are slow for every grader
WASM_FILES = 180
# Mistakes that use up a topic's time. They would measure the limit, so `loops` has them apart.
ENDLESS = "endless-loop", "every-path", "total-sent-again"
NOISY = "coloured_prints", "recurses_on_itself", "endless_recursion"


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)


def grade_cold(*arguments: object, out: str = "out") -> float:
    shutil.rmtree(out, ignore_errors=True)
    return seconds(run, LEAFGRADE, "grade", *arguments, "--out", out, "--jobs", JOBS)


def peak_megabytes(*arguments: object) -> float:
    """Of a cold `grade`, summed over all its processes."""
    shutil.rmtree("sized", ignore_errors=True)
    command = [LEAFGRADE, "grade", *map(str, arguments), "--out", "sized"]
    grader, peak = psutil.Popen(command, stdout=subprocess.DEVNULL), 0
    while grader.poll() is None:
        with contextlib.suppress(psutil.Error):
            family = [grader, *grader.children(recursive=True)]
            peak = max(peak, sum(process.memory_info().rss for process in family))
        time.sleep(0.1)
    return peak / 1e6


def written_class(size: int, lab=TENSOR) -> list[Path]:
    folder = Path(f"{lab.info.name}-{size}").resolve()
    folder.mkdir(exist_ok=True)
    for name, source in made_up_class(lab, size, seed=size):
        (folder / name).write_bytes(source)
    return sorted(folder.iterdir())


def beside_the_fastest(lab, files: list[Path]) -> None:
    """The peers run before and after ours, so that a drifting machine favours no one."""
    others = Peers(lab, Path(f"{files[0].parent}-peers"))
    graders, halves = (others.gradescope_utils, others.bare_loop), (files[::2], files[1::2])
    before = [seconds(grader, halves[0]) for grader in graders]
    ours = grade_cold(files[0].parent, "--lab", lab.info.name)
    after = [seconds(grader, halves[1]) for grader in graders]
    peer, bare = map(sum, zip(before, after))
    start_up = seconds(others.start_up, files[::10]) * 10
    with open("out/marks.csv", encoding="utf-8") as marks:
        full = sum(row["score"] == "100" for row in csv.DictReader(marks))
    print(
        f"{files[0].parent.name}: leafgrade {ours:.0f} s; gradescope-utils {peer / ours:.1f}x that,"
        f" {start_up / peer:.0%} of it start-up; ours {ours / bare:.1f}x the bare loop, and"
        f" gradescope-utils {peer / bare:.1f}x. Full marks from us for {full}, and from it for"
        f" {others.full_marks('gradescope_utils', files)}",
        flush=True,
    )


def labs() -> None:
    for name in Course(None).lab_names():
        lab = Course(None).lab(name)
        for mistake in ENDLESS:
            lab.declared.mistakes.pop(mistake, None)
        beside_the_fastest(lab, written_class(1000, lab))


def noisy() -> None:
    """A third of the files print arrays at every node, recurse without end, or do both."""
    files = written_class(SLOW_CLASS)
    solutions = dict(TENSOR.solutions(TENSOR.files.right_solutions))
    solutions |= TENSOR.solutions(TENSOR.files.wrong_solutions)
    for file, name in zip(files[::3], itertools.cycle(NOISY)):
        file.write_text(f"{solutions[name]}# {file.name}", "utf-8")
    beside_the_fastest(TENSOR, files)


def loops() -> None:
    files = written_class(SLOW_CLASS)
    for file in files[::50]:
        file.write_text(f"{TENSOR.with_mistake('endless-loop')}# {file.name}")
    beside_the_fastest(TENSOR, files)


def slow_peers() -> None:
    files, others = written_class(1000), Peers(TENSOR, Path("slow-peers").resolve())
    ours = grade_cold(files[0].parent)
    for name, count in SLOW_PEER_FILES.items():
        ratio = seconds(getattr(others, name), files[:count]) * len(files) / count / ours
        print(f"1,000 files: {name} takes {ratio:.0f}x our time")
    reruns = []
    for file in files[:5]:
        file.write_bytes(file.read_bytes() + b"\n# changed\n")
        reruns.append(seconds(run, LEAFGRADE, "grade", file.parent, "--out", "out"))
    rerun = statistics.median(reruns)
    print(f"rerun with one file changed: {rerun:.2f} s, {ours / rerun:.1f}x faster")


def wasm() -> None:
    """Otter grades every file here, half before our runs and half after."""
    files, others = written_class(WASM_FILES), Peers(TENSOR, Path("wasm-peers").resolve())
    few, options = written_class(60), ["--sandbox", "wasm"]
    grade_cold(files[0], *options)  # fetches the runtime, if this is its first use
    otter = seconds(others.otter, files[::2])
    ours, ours_on_few = (grade_cold(some[0].parent, *options) for some in (files, few))
    otter += seconds(others.otter, files[1::2])
    print(f"{len(files)} files: wasm {ours:.0f} s; otter {otter:.0f} s, {otter / ours:.1f}x ours")
    ratio = otter * len(few) / len(files) / ours_on_few
    print(f"{len(few)} files: wasm {ours_on_few:.0f} s; otter, scaled down, {ratio:.1f}x ours")
    peak = peak_megabytes(*few[:30], *options, "--jobs", 1)
    print(f"peak resident memory of one job, with the grader: {peak:.0f} MB")
    one, explain = files[1], [LEAFGRADE, "explain", *options]
    times = {
        "grade 1": grade_cold(one, *options),
        "explain right": seconds(run, *explain, files[0]),
        "explain wrong": seconds(run, *explain, one),
    }
    grade_cold(*few[:30], *options)
    times["hints 30"] = seconds(run, LEAFGRADE, "hints", "--out", "out")
    print("on wasm:", ", ".join(f"{what} {taken:.1f} s" for what, taken in times.items()))


def scale() -> None:
    small, large = (written_class(size)[0].parent for size in (1000, 10_000))
    before, started = grade_cold(small), time.perf_counter()
    peak = peak_megabytes(large)
    long, after = time.perf_counter() - started, grade_cold(small)
    print(f"10,000 files: {long:.1f} s, {2 * long / (before + after):.1f}x the time of 1,000")
    print(f"  peak resident memory, summed over all processes: {peak:.0f} MB")


def start() -> None:
    run(LEAFGRADE, "handout", "--out", ".")
    Path("s1.py").write_text(TENSOR.reference)
    commands = {
        "import numpy": lambda: seconds(run, sys.executable, "-c", "import numpy"),
        "SampleTest.py": lambda: seconds(run, sys.executable, "SampleTest.py", "--SRN", "s1"),
        "leafgrade --help": lambda: seconds(run, LEAFGRADE, "--help"),
        "grade on one file": lambda: grade_cold("s1.py"),
    }
    rounds = [[command() for command in commands.values()] for _ in range(15)]
    medians = [statistics.median(times) for times in zip(*rounds)]
    for name, median in zip(commands, medians):
        print(f"{name}: {median:.3f} s, {median / medians[0]:.1f}x")


def commands() -> None:
    for name in Course(None).lab_names():
        lab = Course(None).lab(name)
        few, many = written_class(2, lab), written_class(300, lab)
        run(LEAFGRADE, "handout", "--lab", name, "--out", name, "--with-earlier-solutions")
        Path(name, "s2.py").write_text(lab.reference)
        times = {
            "SampleTest": seconds(run, sys.executable, f"{name}/SampleTest.py", "--SRN", "s2"),
            "grade 1": grade_cold(few[0], "--lab", name),
            "grade 300": grade_cold(many[0].parent, "--lab", name),
            "explain right": seconds(run, LEAFGRADE, "explain", few[0], "--lab", name),
            "explain wrong": seconds(run, LEAFGRADE, "explain", few[1], "--lab", name),
        }
        print(f"{name}:", ", ".join(f"{what} {taken:.2f} s" for what, taken in times.items()))


def audits() -> None:
    for name in Course(None).lab_names():
        print(f"{name}: {seconds(run, LEAFGRADE, 'audit', '--lab', name):.0f} s")


def decisions() -> None:
    for size in (60, 5000):
        files = written_class(size)
        graded = grade_cold(files[0].parent)
        rows = [f"Made Up,{number},{file.stem},A," for number, file in enumerate(files)]
        head = ["Student,ID,SIS User ID,Section,Lab (1)", "Points Possible,,,,10"]
        Path("canvas.csv").write_text("\n".join(head + rows))
        export = seconds(run, LEAFGRADE, "export", "canvas.csv", "--out", "out")
        similar = seconds(run, LEAFGRADE, "similar", "--out", "out")
        decision = [files[0].stem, "--score", 1, "--reason", "a benchmark", "--out", "out"]
        override = seconds(run, LEAFGRADE, "override", *decision)
        times = {"grade": graded, "override": override, "export": export, "similar": similar}
        print(f"{size:,} students:", ", ".join(f"{k} {taken:.2f} s" for k, taken in times.items()))


def hints() -> None:
    for size in (60, 600):
        grade_cold(written_class(size)[0].parent)
        print(f"hints for {size}: {seconds(run, LEAFGRADE, 'hints', '--out', 'out'):.2f} s")


def notebooks() -> None:
    folder = Path("notebooks")
    folder.mkdir()
    for file in written_class(300):
        cells = [{"cell_type": "code", "source": text} for text in ("!ls", file.read_text())]
        (folder / f"{file.stem}.ipynb").write_text(json.dumps({"cells": cells, "nbformat": 4}))
    print(
        f"300 notebooks: {grade_cold(folder):.2f} s; as .py files {grade_cold(file.parent):.2f} s"
    )


def packages() -> None:
    """The authoring manual's classifier, which needs scikit-learn."""
    sys.path.append(str(Path(__file__).parents[1] / "tests/support"))
    from own_labs import printed_lab

    course = printed_lab(partial(run, LEAFGRADE), Path("course"), "moons")
    importing = seconds(run, sys.executable, "-c", "import sklearn.svm")
    files = written_class(100, Course(course).lab("moons"))
    one, all_files = (grade_cold(path, "--course", course) for path in (files[0], files[0].parent))
    print(f"import sklearn.svm {importing:.1f} s, grade 1 {one:.1f} s, grade 100 {all_files:.1f} s")


if __name__ == "__main__":
    every_part = labs, noisy, loops, slow_peers, wasm, scale, start, commands
    every_part += audits, decisions, hints, notebooks, packages
    parts = {part.__name__: part for part in every_part}
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # everyone runs from bytecode, as if installed
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:JOBS])
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            print(f"{name}:", flush=True)
            parts[name]()
            os.chdir(LEAFGRADE.parent)
