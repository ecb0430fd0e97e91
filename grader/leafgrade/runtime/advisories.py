"""Remarks on habits that cost nothing, in the same words at home and in feedback."""

from __future__ import annotations

import re

from leafgrade.runtime.failures import Failure
from leafgrade.runtime.second_tries import (
    CUT_SHORT,
    NO_PRINTS,
    OTHER_VERSIONS,
    OWN_FOLDERS,
    Concessions,
)
from leafgrade.runtime.student_code import StudentCode

PRINTS = "Your file prints. That costs nothing, but please remove debug prints."
FOR_CONCESSION = {
    OTHER_VERSIONS: "Your file leans on another version of numpy or Python.",
    OWN_FOLDERS: "Your file uses a path that exists only on your own machine.",
    CUT_SHORT: "Code at the top level of your file takes so long that it was cut short.",
    NO_PRINTS: "Your file prints or logs so much that it had to be run without doing so.",
}
SHARED_DEFAULT = re.compile(rb"def [^\n]{0,300}?= ?(\[\]|\{\}|(set|list|dict)\(\))[,)]")


def for_shared_defaults(code: StudentCode) -> list[str]:
    """For a file that fails a test. Its example would not show this when it is run alone."""
    found = SHARED_DEFAULT.search(code.text)
    if not found:
        return []
    place = code.place(code.text.count(b"\n", 0, found.start()) + 1, capital=True)
    return [
        f"{place} has a default value that all calls share. If the function changes it, a case "
        "can pass by itself and still fail after another."
    ]


def for_scratch_code(line: int, code: StudentCode) -> str:
    return (
        f"{code.place(line, capital=True)} stands at the top level, and the lab's own code does "
        "not need it. That costs nothing. If it is test code, put it under "
        '`if __name__ == "__main__":`.'
    )


def for_failed_line(failure: Failure, code: StudentCode) -> str:
    is_import = failure.message.startswith(("ImportError", "ModuleNotFoundError"))
    advice = "Remove this import" if is_import else "Mend or remove it"
    return f"{code.place(failure.line, capital=True)} failed ({failure.message}). {advice}."


def for_concessions(concessions: Concessions, line: int | None, code: StudentCode) -> list[str]:
    """`line` is where the code failed with no concession."""
    quoted = code.line(line)[:100]
    sign = f" The first sign of it was at {code.place(line)}: {quoted}" if quoted else ""
    return [
        f"{text} That costs nothing here.{sign}"
        for concession, text in FOR_CONCESSION.items()
        if concession in concessions
    ]
