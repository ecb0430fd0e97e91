"""Writes everything a student needs, and nothing secret."""

from pathlib import Path

from leafgrade.audit.fit_to_publish import passed_by_the_skeleton, sample_problems, unstated_rules
from leafgrade.course.author_errors import blaming
from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.course.sample_test_script import sample_test_script
from leafgrade.course.skeleton import without_markers
from leafgrade.errors import UserError
from leafgrade.gradebook.outputs import write_keeping_earlier
from leafgrade.grading.runner import Runner
from leafgrade.grading.samples import cases_json, sample_tests
from leafgrade.reports.handout import handout_page
from leafgrade.sandbox.choice import SandboxChoice


def handout(lab: LoadedLab, out: Path, with_earlier_solutions: bool) -> Path:
    """Returns the skeleton's path."""
    files = _files(lab)
    if with_earlier_solutions:
        files |= {
            f"{name}.py": without_markers(source).encode() for name, source in lab.given.items()
        }
    for name in [name for name in files if name.endswith(".py") and name != "SampleTest.py"]:
        if (out / name).exists() and (out / name).read_bytes() != files[name]:
            raise UserError(f"{out / name} holds other work. Move it, or choose another --out.")
    write_keeping_earlier(out / "handout.md", files.pop("handout.md"))  # staff may have edited it
    for name, data in files.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(data)
    return out / f"{lab.info.name}.py"


def _files(lab: LoadedLab) -> dict[str, bytes]:
    with blaming(lab.files.handout, lab.files.course):
        text = lab.files.handout.read_text("utf-8-sig")
    for problem in sample_problems(lab):
        raise UserError(f"{lab.files.topics}: {problem}.")
    for problem in unstated_rules(lab, text):
        raise UserError(problem)
    with Runner(
        lab, lab.info.rules, SandboxChoice.for_own_files().sandbox(lab.declared.packages)
    ) as runner:
        tests = sample_tests(runner)
        for problem in passed_by_the_skeleton(runner, tests):
            raise UserError(
                f"{lab.files.topics}: the skeleton {problem}. Give that test a case which needs "
                "the student's own code."
            )
    cases = cases_json(lab, tests)
    texts = {
        f"{lab.info.name}.py": lab.info.skeleton,
        "SampleTest.py": sample_test_script(cases, lab.probes.source),
        "handout.md": text,
        "handout.html": handout_page(lab.info.title, text),
    }
    # Only the pictures that the handout shows: the folder may hold an author's notes too.
    shown = {f"{lab.info.name}/{path.name}": path for path in lab.files.pictures.glob("*.*")}
    pictures = {name: path.read_bytes() for name, path in shown.items() if name in text}
    return {name: text.encode() for name, text in texts.items()} | pictures | lab.data
