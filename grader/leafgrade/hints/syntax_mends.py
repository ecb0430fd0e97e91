"""Mends a file that does not parse, since no other edit can be tried before that."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from leafgrade.hint_model import WrongLine
from leafgrade.runtime.failures import STUDENT_FILE, CannotRun, Failure
from leafgrade.runtime.statements import parsed, statements_of
from leafgrade.runtime.student_code import StudentCode

MOST_ERRORS = 8
MOST_GUESSES = 12
LONGEST_MENDED = 300  # characters in a line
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


class Guess(NamedTuple):
    """The file with lines changed so that it runs. Every line keeps its number."""

    code: StudentCode
    wrong: tuple[WrongLine, ...] = ()


def guesses(code: StudentCode) -> list[Guess]:
    """The ways in which the file may have been meant; none if no small change makes it parse."""
    guess = Guess(code)
    for _ in range(MOST_ERRORS):
        error = first_error(guess.code)
        if not (error and error.line):
            return [] if error else [guess]
        for mends in (_mends, _without_the_line):
            whole, further = _tried(guess, error.line, mends(guess.code, error))
            if whole:
                return whole
            if further:
                guess = further
                break
        else:
            break
    return []


def _tried(
    guess: Guess, error_line: int, mends: Iterator[tuple[int, StudentCode]]
) -> tuple[list[Guess], Guess | None]:
    """The mends that parse, and the one that gets furthest among those that do not."""
    whole: dict[bytes, Guess] = {}
    furthest = None
    for number, mended in islice(mends, MOST_PARSED // len(guess.code.text)):
        option = Guess(mended, (*guess.wrong, WrongLine(number, "syntax")))
        if not (later := first_error(mended)):
            whole.setdefault(mended.text, option)
        elif later.line and later.line > error_line:
            furthest, error_line = option, later.line
        if len(whole) == MOST_GUESSES:
            break
    return list(whole.values()), furthest


def first_error(code: StudentCode) -> Failure | None:
    """A cell that defines nothing is passed over, as a notebook runs without it."""
    for piece, first_line in zip(code.pieces, code.first_lines):
        try:
            if not piece.cell or re.search(rb"^(def|class) ", piece.text, re.MULTILINE):
                statements_of(parsed(piece, STUDENT_FILE, first_line), STUDENT_FILE)
        except CannotRun as error:
            last = first_line + len(piece.text.splitlines()) - 1
            return error.failure._replace(line=error.failure.line and min(error.failure.line, last))
    return None


def _mends(code: StudentCode, error: Failure) -> Iterator[tuple[int, StudentCode]]:
    """Python often blames the line after the one that is wrong."""
    blamed = error.line or 1
    if b"\t" in code.text and re.search("Tab|Indent", error.message):
        for width in (4, 8, 2):
            pieces = [piece._replace(text=piece.text.expandtabs(width)) for piece in code.pieces]
            yield blamed, StudentCode(pieces, code.own_name)
    above = [n for n in range(blamed - 1, 0, -1) if code.line(n)[:1] not in ("", "#")]
    margins = [_margin(line_text(code, number)) for number in above[:30]]
    for edits in (_likely, _any_sign):
        for number in [blamed, *above[:1]]:
            line = line_text(code, number)
            for text in dict.fromkeys(edits(line, margins)) if len(line) <= LONGEST_MENDED else ():
                yield number, with_line(code, number, text)


def _without_the_line(code: StudentCode, error: Failure) -> Iterator[tuple[int, StudentCode]]:
    """The last resort. The search may then find what should stand there."""
    number = error.line or 1
    margin = _margin(line_text(code, number))
    for text in ("pass", "if True:", "#"):
        yield number, with_line(code, number, margin + text)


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


def line_text(code: StudentCode, number: int) -> str:
    return code.lines[number - 1].decode(errors="replace")


def with_line(code: StudentCode, number: int, text: str) -> StudentCode:
    holder, line = code.locate(number)
    lines = holder.text.splitlines()
    lines[line - 1 : line] = [text.encode()]
    changed = holder._replace(text=b"\n".join([*lines, b""]))
    return StudentCode([changed if p is holder else p for p in code.pieces], code.own_name)
