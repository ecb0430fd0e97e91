"""Makes `tensor` files for tests, and reads what `grade` wrote about them."""

import csv
import textwrap
from pathlib import Path

import nbformat

from leafgrade.course.course import Course
from leafgrade.course.solutions import edited

ROOT = Path(__file__).parents[3]
LAB = Course(None).lab("tensor")
REFERENCE = LAB.reference
SANDBOXES = ("native", "wasm")


def with_code(code, source=REFERENCE):
    return f"{source}\n{textwrap.dedent(code)}\n"


def in_method(method, code, source=REFERENCE):
    """A file that runs `code` whenever `method` is called."""
    body = textwrap.indent(textwrap.dedent(code).strip(), "    ")
    wrapper = (
        f"import os, sys, time\n_inner = Tensor.{method}\n"
        f"def _outer(self, gradients=None):\n{body}\n    return _inner(self, gradients)\n"
        f"Tensor.{method} = _outer"
    )
    return with_code(wrapper, source)


def changed(lab, old, new):
    """A lab's reference, with one piece of text replaced."""
    return edited(Course(None).lab(lab).reference, {old: new})


def importing(line, source=REFERENCE):
    return source.replace("import numpy as np\n", f"import numpy as np\n{line}\n")


def write_class(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, source in files.items():
        (folder / f"{name}.py").write_bytes(source.encode() if isinstance(source, str) else source)
    return folder


def marks(out):
    """Each row of marks.csv by its id in lower case, with the student's feedback added."""
    with open(out / "marks.csv", encoding="utf-8", newline="") as table:
        rows = list(csv.DictReader(table))
    feedback = out / "feedback"
    return {
        row["srn"].lower(): row | {"feedback": (feedback / f"{row['srn']}.txt").read_text("utf-8")}
        for row in rows
    }


def graded(leafgrade, folder, files, *options):
    """Rows by the keys of `files`, whatever those are."""
    ids = {name: f"s{number:03}" for number, name in enumerate(files)}
    handed_in = write_class(folder / "class", {ids[name]: files[name] for name in files})
    leafgrade("grade", handed_in, "--out", folder / "out", *options)
    rows = marks(folder / "out")
    assert len(rows) == len(files)
    return {name: rows[ids[name]] for name in files}


def notebook(*cells):
    """As Jupyter saves one. A cell that starts with "#md" is text."""
    made = [
        nbformat.v4.new_markdown_cell(text)
        if text[:3] == "#md"
        else nbformat.v4.new_code_cell(text)
        for text in cells
    ]
    return nbformat.writes(nbformat.v4.new_notebook(cells=made)).encode()
