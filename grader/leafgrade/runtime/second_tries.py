"""When a topic that failed is tried again, and with which concessions.

A topic is earned if any try passes it, so a concession can only help a file.
"""

from __future__ import annotations

import functools
import re
from typing import Callable, FrozenSet, Iterator, Mapping, NamedTuple, Sequence

from leafgrade.runtime.failures import Failure
from leafgrade.runtime.student_code import StudentCode

SCRATCH_CODE = "scratch code"  # run it, in case it sets up something that the topic needs
OTHER_VERSIONS = "other versions"  # lend names and meanings from other numpys and Pythons
OWN_FOLDERS = "own folders"  # let the scratch folder stand in for the student's own
CUT_SHORT = "cut short"  # stop any top-level statement that goes on for long
NO_PRINTS = "no prints"  # leave out the statements that only print or log
LONG_INTEGERS = "long integers"  # where numpy's default integer has 32 bits, give it 64

Concessions = FrozenSet[str]

# Matched against an error's message, then a line break, then the line of code that raised it.
VERSION_ERRORS = re.compile(
    r"module '[\w.]+' has no attribute|was removed|cannot import name|No module named 'numpy"
    r"|unexpected keyword|avoid copy|inhomogeneous|0-dimensional|with a sequence|\"sequence\" type"
    r"|sum\(generator|only integers, slices|out of bounds for axis|must be a sequence"
    r"|np\.(float|int)\d\d\(|malformed node|not numpy\.ndarray"
    r"|(broadcast together|truth value)(?s:.*)\n.*[=!]="
)
# Code that can go wrong on another version with no telling error.
VERSION_HABITS = [
    re.compile(rb"n(p|umpy)\.(any|all)\("),
    re.compile(rb"\.(meshgrid|broadcast_arrays|atleast_\dd|gradient|unique|bincount)\("),
    re.compile(rb"\[\[(?<=[\w)]\[\[)(?<!Callable\[\[)"),  # an index that is a list of lists
    *map(re.compile, [rb"from numpy import", rb"except\b", rb"Enum\b", rb"factorial\("]),
    re.compile(rb"rand(range|int)\("),
    # The text of a list shows numpy 2's numbers as np.int64(1).
    *map(re.compile, [rb"import re\b", rb"(str\(|repr\(|\{)(list\(|tuple\(|sorted\(|\[)"]),
]
# In two steps, as one pattern would read a long line again from each of these words.
AFTER_A_DTYPE_WORD = re.compile(rb"(?:astype|view|dtype|zeros|ones|array)(.*)")
INTEGER_TYPE = re.compile(rb"\bint(_|64)?\b(?!\()")
FILE_ERRORS = re.compile(r"(Permission|FileNotFound|NotADirectory|OS)Error")
PRINTING_CALLS: tuple[str, ...] = ("print", "pprint", "debug", "info", "warning", "write")
PRINTING_CALLS += ("save", "savez", "savetxt", "dump", "tofile")
PRINTING = re.compile(rf"\b({'|'.join(PRINTING_CALLS)}) *\(".encode())
TOO_MUCH_ON_DISK = re.compile("too much to disk|File too large")


class Try(NamedTuple):
    failures: Mapping[str, Failure]  # by topic; those that passed are left out
    loaded: bool
    has_scratch_code: bool
    has_short_integers: bool = False


def try_until_passed(
    topics: Sequence[str], code: StudentCode, run: Callable[[Concessions, list[str]], Try]
) -> None:
    """Call `run` with no concession, then with each further one that a failure suggests."""
    due: dict[Concessions, set[str]] = {frozenset(): set(topics)}
    failing = set(topics)
    while due:
        concessions = min(due, key=lambda chosen: (len(chosen), sorted(chosen)))
        wanted = due.pop(concessions) & failing
        if not wanted:
            continue
        outcome = run(concessions, [topic for topic in topics if topic in wanted])
        failing -= wanted.difference(outcome.failures)
        for topic, failure in outcome.failures.items():
            for further in set(_might_help(failure, code, outcome)) - concessions:
                due.setdefault(concessions | {further}, set()).add(topic)


def _might_help(failure: Failure, code: StudentCode, outcome: Try) -> Iterator[str]:
    if failure.verdict == "out-of-time" or TOO_MUCH_ON_DISK.search(failure.message):
        if not outcome.loaded:
            yield CUT_SHORT
        if PRINTING.search(code.text):
            yield NO_PRINTS
        return
    if outcome.has_scratch_code:
        yield SCRATCH_CODE
    if FILE_ERRORS.match(failure.message):
        yield OWN_FOLDERS
    if outcome.has_short_integers and _names_an_integer_dtype(code.text):
        yield LONG_INTEGERS
    told = code.with_line(failure.message, failure.line)
    if _has_version_habits(code.text) or (failure.message and VERSION_ERRORS.search(told)):
        yield OTHER_VERSIONS


@functools.lru_cache(maxsize=16)
def _has_version_habits(source: bytes) -> bool:
    return any(habit.search(source) for habit in VERSION_HABITS)


@functools.lru_cache(maxsize=16)
def _names_an_integer_dtype(source: bytes) -> bool:
    rests = AFTER_A_DTYPE_WORD.finditer(source)
    return any(INTEGER_TYPE.search(source, *rest.span(1)) for rest in rests)
