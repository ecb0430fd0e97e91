"""Measures diagnosis on the `tensor` solutions that were written without sight of the catalogue.

python grader/benchmarks/diagnosis.py
"""

import tomllib

from leafgrade.course.course import Course
from leafgrade.course.solutions import completed
from leafgrade.grading.grader import grade_all
from leafgrade.grading.pool import usable_cores
from leafgrade.runtime.student_code import StudentCode
from leafgrade.sandbox.confinement import for_own_files

lab = Course(None).lab("tensor")
# The labels assume the real course's skeleton, in which an int matrix has an int gradient.
skeleton = lab.info.skeleton.replace("np.zeros(self.shape)", "np.zeros_like(self.arr)")
folder = lab.files.wrong_solutions

for group, labels in tomllib.loads((folder / "labels.toml").read_text()).items():
    sources = {n: completed(skeleton, (folder / f"{n}.py").read_text()) for n in labels}
    files = [(name, StudentCode.of(source.encode())) for name, source in sources.items()]
    results = dict(grade_all(lab, lab.info.rules, for_own_files(), usable_cores(), files))
    named = [(name, mistake) for name in labels for mistake in results[name].mistakes]
    false = [(name, mistake) for name, mistake in named if mistake not in labels[name]]
    explained = {name for name, mistake in named if mistake in labels[name]}
    print(f"{group}: {len(explained)} of {len(labels)} files get a true cause;", end=" ")
    print(f"{len(false)} of {len(named)} named causes are false")
    for name in labels.keys() - explained:
        print(f"  unexplained: {name}")
    for name, mistake in false:
        print(f"  false: {mistake} in {name}")
