"""The Python in a Jupyter notebook."""

from __future__ import annotations

import json
import re
import textwrap

from leafgrade.runtime.which_lab import parts_defined

NOTEBOOK_START = re.compile(
    rb'(\xef\xbb\xbf)?\s*\{\s*"(cells|metadata|nbformat|nbformat_minor|worksheets)"'
)
# The cell magics whose body is Python. Any other, such as %%bash, leaves its cell out.
PYTHON_CELL = re.compile(r"\s*(?!\s|%%)|\s*%%(time|timeit|capture|prun|(write)?file .*\.py)\b")
WRITEFILE = re.compile(rb"\s*%%(?:write)?file +(?:-\w +)?(\w+\.py)")
MAGIC = re.compile(
    r"(?m)^([ \t]*)"
    r"(?:(?:\w+ *= *)?(?:%%?[A-Za-z]|!(?!=))|\?|[\w.]+\?+$|(?:pip3?|conda|cd|ls) [\w./~-])"
    r"((?:.*\\\n)*).*"
)


def is_notebook(name: str, source: bytes) -> bool:
    """Whether it is one, or was. Students rename notebooks to .py, and the reverse."""
    named_so = name.lower().endswith(".ipynb") and not parts_defined(source)
    return named_so or bool(NOTEBOOK_START.match(source))


def code_cells(source: bytes) -> list[tuple[int, bytes]] | None:
    """Each cell of Python, with its place among all cells. None for all but a sound notebook."""
    if not NOTEBOOK_START.match(source):
        return None
    try:
        cells = enumerate(json.loads(source)["cells"], 1)
        texts = [(n, "".join(cell["source"])) for n, cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    return [(n, text.encode("utf-8", "replace")) for n, text in texts if PYTHON_CELL.match(text)]


def file_written_by(cell: bytes) -> str:
    found = WRITEFILE.match(cell)
    return found.group(1).decode() if found else ""


def without_magics(cell: bytes) -> bytes:
    """Magics and shell lines become `pass`, so that every line keeps its number."""

    def blank(found: re.Match[str]) -> str:
        return found.group(1) + "pass" + "\n" * found.group(2).count("\n")

    text = b"\n".join(cell.splitlines()).decode("utf-8", "replace")
    return textwrap.dedent(MAGIC.sub(blank, text)).encode()
