"""`leafgrade handout`: everything a student needs, and nothing secret."""

from pathlib import Path

from markdown_it import MarkdownIt
from markupsafe import escape

from leafgrade.course.author_errors import blaming
from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.course.skeleton import without_markers
from leafgrade.errors import UserError
from leafgrade.judge.runner import Runner
from leafgrade.sandbox.confinement import for_own_files
from leafgrade.student_kit.bundle import sample_test_script
from leafgrade.student_kit.samples import cases_json, sample_tests

PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><style>
body {{ font: 16px/1.55 system-ui, sans-serif; max-width: 50rem; margin: auto; padding: 1rem }}
pre {{ background: #f3f4f6; padding: .8rem; overflow-x: auto }} img {{ max-width: 100% }}
table {{ border-collapse: collapse }} th, td {{ border: 1px solid #ccd; padding: .3rem .6rem }}
</style>{body}</html>
"""


def handout(lab: LoadedLab, out: Path, with_earlier_solutions: bool) -> None:
    files = _files(lab)
    if with_earlier_solutions:
        files |= {
            f"{name}.py": without_markers(source).encode() for name, source in lab.given.items()
        }
    skeleton = out / f"{lab.info.name}.py"
    for name in [name for name in files if name.endswith(".py") and name != "SampleTest.py"]:
        if (out / name).exists() and (out / name).read_bytes() != files[name]:
            raise UserError(f"{out / name} holds other work. Move it, or choose another --out.")
    for name, data in files.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(data)
    print(f"Wrote {skeleton}, SampleTest.py and the handout. Give students that folder.")
    if with_earlier_solutions and lab.given:
        print(f"It also holds the solution to {' and '.join(lab.given)}.")


def _files(lab: LoadedLab) -> dict[str, bytes]:
    with blaming(lab.files.handout, lab.files.course):
        text = lab.files.handout.read_text("utf-8-sig")
    with Runner(lab, lab.info.rules, for_own_files()) as runner:
        cases = cases_json(lab, sample_tests(runner))
    body = MarkdownIt().enable("table").render(text)
    texts = {
        f"{lab.info.name}.py": lab.info.skeleton,
        "SampleTest.py": sample_test_script(cases, lab.probes.source),
        "handout.md": text,
        "handout.html": PAGE.format(title=escape(lab.info.title), body=body),
    }
    # Only the pictures that the handout shows: the folder may hold an author's notes too.
    shown = {f"{lab.info.name}/{path.name}": path for path in lab.files.pictures.glob("*.*")}
    pictures = {name: path.read_bytes() for name, path in shown.items() if name in text}
    return {name: text.encode() for name, text in texts.items()} | pictures
