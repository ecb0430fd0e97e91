"""Measures diagnosis on the `tensor` solutions that were written without sight of the catalogue.

python grader/benchmarks/diagnosis.py [--slips]

With --slips, it also lists the causes named for blind slips in every lab, for a reader to judge.
"""

import sys

import blind_files
import tomllib

from leafgrade.course.course import Course
from leafgrade.course.solutions import completed
from leafgrade.grading.grader import grade_all
from leafgrade.grading.pool import usable_cores
from leafgrade.runtime.student_code import StudentCode
from leafgrade.sandbox.choice import SandboxChoice

lab = Course(None).lab("tensor")
# The labels assume the real course's skeleton, in which an int matrix has an int gradient.
skeleton = lab.info.skeleton.replace("np.zeros(self.shape)", "np.zeros_like(self.arr)")
folder = lab.files.wrong_solutions

for group, labels in tomllib.loads((folder / "labels.toml").read_text()).items():
    sources = {n: completed(skeleton, (folder / f"{n}.py").read_text()) for n in labels}
    files = [(name, StudentCode.of(source.encode())) for name, source in sources.items()]
    results = dict(
        grade_all(
            lab, lab.info.rules, SandboxChoice.for_own_files().sandbox(()), usable_cores(), files
        )
    )
    named = [(name, mistake) for name in labels for mistake in results[name].mistakes]
    false = [(name, mistake) for name, mistake in named if mistake not in labels[name]]
    explained = {name for name, mistake in named if mistake in labels[name]}
    print(f"{group}: {len(explained)} of {len(labels)} files get a true cause;", end=" ")
    print(f"{len(false)} of {len(named)} named causes are false")
    for name in labels.keys() - explained:
        print(f"  unexplained: {name}")
    for name, mistake in false:
        print(f"  false: {mistake} in {name}")

if "--slips" in sys.argv:
    for lab in map(Course(None).lab, Course(None).lab_names()):
        slips = {str(number): slip for number, slip in enumerate(blind_files.slips(lab), 1)}
        files = [(number, slip.code) for number, slip in slips.items()]
        results = dict(
            grade_all(
                lab,
                lab.info.rules,
                SandboxChoice.for_own_files().sandbox(()),
                usable_cores(),
                files,
            )
        )
        known = {mistake.id: mistake for mistake in lab.info.mistakes}
        for number, slip in slips.items():
            print(f"\n{lab.info.name} {number}, line {slip.line}: {slip.wrong}\n  ({slip.what})")
            for mistake in map(known.__getitem__, results[number].mistakes):
                print(f"  named: {mistake.title}. {mistake.explanation}")
