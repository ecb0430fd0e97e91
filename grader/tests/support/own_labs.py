"""Writes small labs of a TA's own, and reads those that the manual prints."""

import re
import textwrap

from submissions import ROOT

PAGE = (ROOT / "docs/authoring.md").read_text()
PRINTED = dict(re.findall(r"(?ms)^`(\S+/\S+)` is (?!public).*?```\w+\n(.*?)```", PAGE))
HEADING = "import numpy as np\nfrom leafgrade.authoring import Case, Lab, accuracy\n"


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text))
    return folder


def printed_lab(leafgrade, folder, name):
    leafgrade("new-lab", name, "--course", folder)
    return write_files(folder, {path: text for path, text in PRINTED.items() if name in path})


def function(heading, body, imports=""):
    """A whole file, with `body` as the student's part."""
    lines = f"# BEGIN SOLUTION\n{textwrap.dedent(body).strip()}\n# END SOLUTION\n"
    return f"{imports}\ndef {heading}:\n{textwrap.indent(lines, '    ')}"


def own_lab(folder, reference, topics, handout="Only 10", probes=None, **other_files):
    """The lab `own`, in a new course."""
    files = {
        "reference/own.py": reference,
        "hidden_tests/own/topics.py": HEADING + textwrap.dedent(topics),
        "docs/labs/own.md": handout,
        **({"sample_tests/own/probes.py": probes} if probes else {}),
    }
    return write_files(folder / "course", files | other_files)


def handout_of(leafgrade, course):
    leafgrade("handout", "--course", course, "--out", course.parent / "handout")
    return course.parent / "handout"


def change(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def scores(rows):
    return {name: row["score"] for name, row in rows.items()}
