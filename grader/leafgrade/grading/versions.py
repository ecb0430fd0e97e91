"""Tells when a file failed only because it needs another version of Python or numpy."""

import functools
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from leafgrade.grading.beyond_the_sandbox import lacking
from leafgrade.grading.ruff_findings import ruff_findings
from leafgrade.model import Crash, Interpreter, Sandbox, Versions
from leafgrade.runtime.notebooks import without_magics
from leafgrade.runtime.student_code import StudentCode
from leafgrade.sandbox.choice import interpreter_of

NAMES_FILE = Path(__file__).with_name("names_by_version.txt")

# An error's message, and the name that it says is missing, as NAMES_FILE spells it.
MISSING_NAMES = {
    r"module '([\w.]+)' has no attribute '?(\w+)": r"\1.\2",
    r"cannot import name '(\w+)' from '([\w.]+)'": r"\2.\1",
    r"'(?:\w+\.)*(\w+)' (?:object )?has no attribute '(\w+)'": r"\1.\2",
    r"`np\.(\w+)` was removed": r"numpy.\1",
    r"`(\w+)` was removed from the ndarray": r"ndarray.\1",
    r"importing (\w+) is not allowed": r"\1",
    r"No module named '([\w.]+)'": r"\1",
    r"NameError: name '(\w+)'": r"builtins.\1",
    r"(\w+)\(\) got an unexpected keyword argument '(\w+)'": r"\1(\2=)",
    r"'(\w+)' is an invalid keyword argument for (\w+)": r"\2(\1=)",
}
# An error's message (then a line break and its code), and the versions that do not raise it.
CHANGED_MEANINGS = {
    "inhomogeneous shape": "numpy 1.23 or earlier",
    "Cannot cast ufunc 'clip' output": "numpy 1.24 or earlier",
    r"Python integer -?\d+ out of bounds for u?int(8|16|32)": "numpy 1.26 or earlier",
    "Cannot enter `np.errstate` twice": "numpy 1.26 or earlier",
    r"Alias '\w+' was removed in NumPy 2.0": "numpy 1.26 or earlier",
    "nonzero on 0d arrays": "numpy 2.0 or earlier",
    "truth value of an empty array": "numpy 2.1 or earlier",
    r"'numpy\.bool' object cannot be interpreted|slices, not numpy\.bool": "numpy 2.2 or earlier",
    "not None as shape": "numpy 2.2 or earlier",
    r"Converting '?`?np\.(inexact|integer|generic)": "numpy 2.2 or earlier",
    "only 0-dimensional arrays can be converted": "numpy 2.3 or earlier",
    "3-dimensional vectors, but they are 2": "numpy 2.4 or earlier",
    "mutable default <class '(?!list'|dict'|set')": "Python 3.10 or earlier",
    "The only supported seed types": "Python 3.10 or earlier",
    "global flags not at the start": "Python 3.10 or earlier",
    "unhashable type: 'slice'": "Python 3.12 or later",
    # Since then, a comprehension sees the locals of its function.
    r"^TypeError: super\(.*\n.*\bfor\b": "Python 3.12 or later",
    r"^(Name|Key)Error.*\n.*\b(eval|locals)\(.*\bfor\b": "Python 3.12 or later",
    # Since then, `exec` leaves nothing in a function's locals.
    r"^(Name|Key)Error.*\n.*\b(eval|locals)\(": "Python 3.12 or earlier",
    "NotImplemented should not be used in a boolean": "Python 3.13 or earlier",
}


class Need(NamedTuple):
    versions: Versions
    line: int | None


def version_needed(
    code: StudentCode, crashes: Iterable[Crash], sandbox: Sandbox
) -> tuple[str, Versions | None]:
    """A sentence for staff, if one of the crashes would not happen on some other Python.

    With it come the versions that would do, if it is a matter of versions.
    """
    ours = interpreter_of(sandbox)
    crashes = list(dict.fromkeys(crashes))
    for crash in crashes:
        if module := _absent_standard_module(crash.message):
            lacks = "the wasm sandbox" if sandbox.kind == "wasm" else "the grader's Python"
            return f"{_place(code, crash.line)} needs {module}, which {lacks} lacks.", None
        for versions, line in _needs(code, crash, ours):
            if not has_versions(ours, versions):
                needs = f"{_place(code, line)} needs {versions.product} {versions.span}"
                return f"{needs}, and the grader has {_version_of(ours, versions)}.", versions
    for crash in crashes:
        if found := lacking(code, crash, sandbox):
            what, line = found
            return f"{_place(code, line)} needs {what}, which the sandbox lacks.", None
    return "", None


def has_versions(interpreter: Interpreter, versions: Versions) -> bool:
    first, *_, last = versions.span.split()
    version = _numbers(_version_of(interpreter, versions))
    if last == "earlier":
        return version <= _numbers(first)
    return _numbers(first) <= version and (last == "later" or version <= _numbers(last))


def is_older(one: Interpreter, other: Interpreter) -> bool:
    return _numbers(one.python) < _numbers(other.python)


def _version_of(interpreter: Interpreter, versions: Versions) -> str:
    return interpreter.numpy if versions.product == "numpy" else interpreter.python


def _place(code: StudentCode, line: int | None) -> str:
    quoted = code.line(line)
    quoted = f"{quoted[:80]}..." if quoted[80:] else quoted
    return f"{code.place(line, capital=True)} ({quoted})" if quoted else "The file"


def _needs(code: StudentCode, crash: Crash, ours: Interpreter) -> Iterator[Need]:
    if crash.message.startswith(("SyntaxError", "IndentationError")):
        yield from syntax_of_another_python(code, crash.line or 1, ours)
    quoted = code.line(crash.line)[:300]
    for name in _missing_names(crash.message, quoted):
        if known := _names_by_version().get(name):
            yield Need(known, crash.line)
    for pattern, needed in CHANGED_MEANINGS.items():
        if re.search(pattern, code.with_line(crash.message, crash.line)):
            yield Need(Versions(*needed.split(" ", 1)), crash.line)


def _missing_names(message: str, code: str) -> Iterator[str]:
    for pattern, name in MISSING_NAMES.items():
        if found := re.search(pattern, message):
            yield found.expand(name)
    if found := re.search(r"(\w+)\(\) takes no keyword arguments", message):
        yield from (f"{found[1]}({keyword}=)" for keyword in re.findall(r"\b(\w+) ?=", code))


def _absent_standard_module(message: str) -> str:
    """Such as msvcrt, which only Windows has."""
    found = re.search(r"(?:importing |No module named ')(\w+)(?:'| is not allowed)", message)
    return f"the module {found[1]}" if found and found[1] in sys.stdlib_module_names else ""


@functools.cache
def _names_by_version() -> dict[str, Versions]:
    """The versions that have each name. The file has headings such as `[numpy 2.0 or later]`."""
    sections = re.findall(r"(?m)^\[(\w+) (.*)\]\n([^[]*)", NAMES_FILE.read_text("utf-8"))
    return {
        name: Versions(product, span) for product, span, names in sections for name in names.split()
    }


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)[:2]))


def syntax_of_another_python(
    code: StudentCode, error_line: int, ours: Interpreter
) -> Iterator[Need]:
    """Ruff's parser knows every version's syntax. A file with an ordinary error too gets none."""
    piece, line_in_piece = code.locate(error_line)
    target = "py{}{}".format(*_numbers(ours.python))
    text = without_magics(piece.text) if piece.cell else piece.text
    errors = ruff_findings(text, "--preview", "--select=E902", f"--target-version={target}")
    pattern = r"-:(\d+):.*syntax was (added|removed) in Python (\d+)\.(\d+)"
    found = [match for error in errors if (match := re.match(pattern, error))]
    if found and len(found) == len(errors):
        line, change, major, minor = max(found, key=lambda match: int(match[4])).groups()
        added, removed = f"{major}.{minor} or later", f"{major}.{int(minor) - 1} or earlier"
        versions = Versions("Python", added if change == "added" else removed)
        yield Need(versions, int(line) + error_line - line_in_piece)
