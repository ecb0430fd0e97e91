"""Measures `hints`. docs/hints.md gives the method.

python grader/benchmarks/hints.py slips [LAB...]
python grader/benchmarks/hints.py several
python grader/benchmarks/hints.py refactory DATA_FOLDER [TASK...]
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean, median

import blind_files
import psutil
import refactory_labs
from patch_size import relative_size

from leafgrade.course.course import Course
from leafgrade.grading.examiner import Examiner
from leafgrade.grading.runner import Runner
from leafgrade.hints.finder import Finder
from leafgrade.sandbox.choice import SandboxChoice

FEW_LINES = 8


class Bench:
    """One lab's search, a file at a time, with the CPU time of each."""

    def __init__(self, lab, others=()):
        self.runner = Runner(lab, lab.info.rules, SandboxChoice.for_own_files().sandbox(()))
        self.examiner, self.seconds = Examiner(self.runner), []
        right = [
            code for code in others if not self.examiner.result(self.runner, code).can_have_hints
        ]
        self.finder = Finder(self.runner, self.examiner, right)

    def mend(self, code):
        """None if the file lost no marks."""
        result = self.examiner.result(self.runner, code)
        if not result.can_have_hints:
            return None
        started = cpu_seconds()
        mend = self.finder.mend(self.runner, code, result)
        self.seconds.append(cpu_seconds() - started)
        return mend

    def finish(self):
        self.runner.__exit__()
        unit, middle = import_numpy_seconds(), median(self.seconds)
        return (
            f"CPU a file: median {middle:.2f} s ({middle / unit:.1f} imports of numpy), "
            f"mean {fmean(self.seconds):.2f} s, most {max(self.seconds):.1f} s"
        )


def cpu_seconds():
    """Of this process and its sandbox, with the children that have ended."""
    me = psutil.Process()
    return sum(sum(process.cpu_times()[:4]) for process in [me, *me.children()])


def import_numpy_seconds():
    """With one BLAS thread, as idle ones would add to it."""

    def once():
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        subprocess.run([sys.executable, "-c", "import numpy"], env=environment, check=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])

    return median(once() for _ in range(9))


def slips(*names):
    for name in names or Course(None).lab_names():
        lab = Course(None).lab(name)
        bench, hits = Bench(lab), 0
        for slip in blind_files.slips(lab):
            if mend := bench.mend(slip.code):
                is_hit = mend.hints.lines[:1] == [slip.line]
                hits += is_hit
                if not is_hit:
                    print(f"  line {slip.line}, but hints {mend.hints.lines}: {slip.wrong}")
        print(
            f"{name}: the first hint is the line in {hits} of {len(bench.seconds)}.", bench.finish()
        )


def several():
    lab = Course(None).lab("tensor")
    bench, hits = Bench(lab), 0
    for name, code in blind_files.with_several_mistakes(lab):
        if mend := bench.mend(code):
            is_hit = any(hint.size <= FEW_LINES for hint in mend.hints.small_steps[:1])
            hits += is_hit
            if not is_hit:
                print(f"  {name}: mends of {[hint.size for hint in mend.hints.steps]} lines")
    print(f"A small mend gains marks in {hits} of {len(bench.seconds)}.", bench.finish())


def refactory(folder, *tasks):
    for number in tasks or refactory_labs.TOPICS:
        with tempfile.TemporaryDirectory() as course:
            task = refactory_labs.Task(int(number), Path(folder), Path(course))
            bench, wrong = Bench(task.lab, task.programs("correct")), task.programs("wrong")
            sizes, small = [], 0
            for code in wrong:
                mend = bench.mend(code)
                steps = mend.hints.steps if mend else ()
                is_whole = steps and len(steps[-1].earned) == len(task.lab.info.topics)
                if is_whole and task.passes_the_courses_tests(bench.runner, mend.code):
                    sizes.append(relative_size(code.text, mend.code.text))
                    small += all(hint.is_small for hint in steps)
            print(
                f"task {number}: {len(sizes)} of {len(wrong)} mended in full, {small} of them with "
                f"no rewrite; {len(wrong) - len(bench.seconds)} lost no marks. "
                f"Size: mean {fmean(sizes):.3f}, median {median(sizes):.3f}.",
                bench.finish(),
            )


if __name__ == "__main__":
    jobs = {"slips": slips, "several": several, "refactory": refactory}
    if not sys.argv[1:] or sys.argv[1] not in jobs:
        sys.exit(__doc__)
    jobs[sys.argv[1]](*sys.argv[2:])
