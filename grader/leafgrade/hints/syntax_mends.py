"""Mends that must come before any can be tried: of syntax, and of the names of functions."""

import difflib
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from leafgrade.hint_model import WrongLine
from leafgrade.hints.lines import as_source
from leafgrade.hints.program import STAND_INS, Program
from leafgrade.runtime.failures import STUDENT_FILE, CannotRun, Failure
from leafgrade.runtime.statements import parsed, statements_of
from leafgrade.runtime.student_code import Piece, StudentCode

MOST_ERRORS = 8
MOST_READINGS = 12
MOST_PARSED = 3_000_000  # bytes, over all the mends of one error
_LOOKALIKES = str.maketrans(
    "\u201c\u201d\u2018\u2019\u2013\u2212\u00a0\u00d7", "\"\"''-- *", "\u200b"
)
_SWAPS = [
    (r"(?<![=!<>+\-*/])=(?!=)", "=="),
    (r"==", "="),
    (r"\b(else if|elseif|elsif)\b", "elif"),
    (r"\belse(?= +[^: ])", "elif"),
    (r"\belif\b", "if"),
    (r"\belif *:", "else:"),
    (r"=([<>!+\-])", r"\1="),
    (r"([<>!=+\-]) =", r"\1="),
    (r"(\+|-)\1", r" \1= 1"),
    (r"&&", " and "),
    (r"\|\|", " or "),
    (r"!(?!=)", " not "),
    (r"^(\s*)//", r"\1#"),
    (r"\bprint (.*)", r"print(\1)"),
    (r"; *$", ":"),
    (r"\b(If|Else|Elif|For|While|Def|Return)\b", lambda found: found[0].lower()),
]
_PIECE = re.compile(r"\w+|\S")


class Reading(NamedTuple):
    """The file with lines changed so that it runs. Every line keeps its number."""

    code: StudentCode
    wrong: tuple[WrongLine, ...] = ()


def readings(code: StudentCode) -> list[Reading]:
    """The ways in which the file may have been meant; none if no small change makes it parse."""
    reading = Reading(code)
    for _ in range(MOST_ERRORS):
        error = _first_error(reading.code)
        if not (error and error.line):
            return [] if error else [reading]
        for mends in (_mends, _without_the_line):
            whole, further = _tried(reading, error.line, mends(reading.code, error))
            if whole:
                return whole
            if further:
                reading = further
                break
        else:
            break
    return []


def _tried(
    reading: Reading, error_line: int, mends: Iterator[tuple[int, StudentCode]]
) -> tuple[list[Reading], Reading | None]:
    """The mends that parse, and the one that gets furthest among those that do not."""
    whole: dict[str, Reading] = {}
    furthest = None
    for number, mended in islice(mends, MOST_PARSED // len(reading.code.text)):
        option = Reading(mended, (*reading.wrong, WrongLine(number, "syntax")))
        if not (later := _first_error(mended)):
            whole.setdefault(_meaning(mended), option)
        elif later.line and later.line > error_line:
            furthest, error_line = option, later.line
        if len(whole) == MOST_READINGS:
            break
    return list(whole.values()), furthest


def with_every_part(
    reading: Reading, program: Program, skeleton: Program, reference: Program
) -> Reading:
    """A function that is misspelt gets its name, and one that is absent a blank stand-in."""
    code, wrong = reading
    blanks = []
    strays = {f.name: f for f in program.functions if f.name not in reference.defined}
    for name in reference.by_name:
        if name in program.defined:
            continue
        for near in difflib.get_close_matches(name, strays, 1, cutoff=0.9):
            stray, short = strays.pop(near).node, name.rpartition(".")[2]
            if code.text.count(stray.name.encode() + b"(") == 1:  # or the student calls it so
                text = _line(code, stray.lineno).replace(stray.name, short, 1)
                code = _with_line(code, stray.lineno, text)
                wrong += (WrongLine(stray.lineno, "misnamed", stray.name),)
                break
        else:
            if name in skeleton.by_name and "." not in name and name not in program.top_level:
                blanks += as_source(skeleton.by_name[name].body)
    if blanks:
        stand_ins = Piece("", 0, "\n".join([STAND_INS, *blanks]).encode())
        code = StudentCode([*code.pieces, stand_ins], code.own_name)
    return Reading(code, wrong)


def _first_error(code: StudentCode) -> Failure | None:
    """Cells are passed over, as a notebook runs without those that are broken."""
    for piece, first_line in zip(code.pieces, code.first_lines):
        try:
            if not piece.cell or re.search(rb"^(def|class) ", piece.text, re.MULTILINE):
                statements_of(parsed(piece, STUDENT_FILE, first_line), STUDENT_FILE)
        except CannotRun as error:
            last = first_line + len(piece.text.splitlines()) - 1
            return error.failure._replace(line=error.failure.line and min(error.failure.line, last))
    return None


def _meaning(code: StudentCode) -> str:
    return repr([function.body for function in Program(code).functions])


def _mends(code: StudentCode, error: Failure) -> Iterator[tuple[int, StudentCode]]:
    """Python often blames the line after the one that is wrong."""
    blamed = error.line or 1
    if b"\t" in code.text and re.search("Tab|Indent", error.message):
        for width in (4, 8, 2):
            pieces = [piece._replace(text=piece.text.expandtabs(width)) for piece in code.pieces]
            yield blamed, StudentCode(pieces, code.own_name)
    above = [n for n in range(blamed - 1, 0, -1) if code.line(n)[:1] not in ("", "#")]
    margins = [_margin(_line(code, number)) for number in above[:30]]
    for edits in (_likely, _any_sign):
        for number in [blamed, *above[:1]]:
            for text in dict.fromkeys(edits(_line(code, number), margins)):
                yield number, _with_line(code, number, text)


def _without_the_line(code: StudentCode, error: Failure) -> Iterator[tuple[int, StudentCode]]:
    """The last resort. The search may then find what should stand there."""
    number = error.line or 1
    margin = _margin(_line(code, number))
    for text in ("pass", "if True:", "#"):
        yield number, _with_line(code, number, margin + text)


def _likely(line: str, margins: list[str]) -> Iterator[str]:
    bare = re.sub(r"\s*#[^'\"]*$", "", line).rstrip()
    yield line.translate(_LOOKALIKES)
    for ending in (":", ")", "]", "):", "))", ",", '"', "'", " pass"):
        yield bare + ending
    yield bare.removesuffix(":") + "):"
    for pattern, new in _SWAPS:
        yield re.sub(pattern, new, line, count=1)  # type: ignore[call-overload]
    for margin in [*margins, *(margin + "    " for margin in margins[:1])]:
        yield margin + line.lstrip()


def _any_sign(line: str, _margins: list[str]) -> Iterator[str]:
    pieces = list(_PIECE.finditer(line))[::-1]
    for piece in pieces:
        if not piece[0].isalnum():
            for new in ("", ")", "]", ":"):
                yield line[: piece.start()] + new + line[piece.end() :]
    for sign in ")],*(.[:":
        yield from (line[: piece.end()] + sign + line[piece.end() :] for piece in pieces)


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _line(code: StudentCode, number: int) -> str:
    return code.lines[number - 1].decode(errors="replace")


def _with_line(code: StudentCode, number: int, text: str) -> StudentCode:
    holder, line = code.locate(number)
    lines = holder.text.splitlines()
    lines[line - 1 : line] = [text.encode()]
    changed = holder._replace(text=b"\n".join([*lines, b""]))
    return StudentCode([changed if p is holder else p for p in code.pieces], code.own_name)
