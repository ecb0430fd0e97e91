"""Joins the selfcheck modules and one lab's samples into a single SampleTest.py."""

import re
from pathlib import Path

SELFCHECK = Path(__file__).parents[1] / "selfcheck"
OWN_IMPORT = re.compile(
    r"^from (?:leafgrade\.selfcheck\.(\w+)|__future__) import (?:\([^)]*\)|.*)\n", re.MULTILINE
)
HEAD = '''"""The sample test of a leafgrade lab. It needs Python 3.7 or later, and numpy.

Put your solution beside this file as <id>.py, and run: python SampleTest.py --SRN <id>
"""

from __future__ import annotations
'''


def sample_test_script(cases_json: str, probes: str) -> str:
    data = f"CASES = {_quoted(cases_json)}\n\nPROBES = {_quoted(probes)}"
    start = 'if __name__ == "__main__":\n    check_file([(CASES, PROBES)])\n'
    return "\n\n".join([HEAD, *_modules("sample_test", {}).values(), data, start])


def _modules(name: str, texts: dict[str, str]) -> dict[str, str]:
    """The module's text, after that of each module which it imports."""
    if name not in texts:
        text = (SELFCHECK / f"{name}.py").read_text("utf-8")
        for imported in filter(None, OWN_IMPORT.findall(text)):
            _modules(imported, texts)
        texts[name] = OWN_IMPORT.sub("", text)
    return texts


def _quoted(text: str) -> str:
    return "(\n" + "".join(f"    {line!a}\n" for line in text.splitlines(keepends=True)) + ")"
