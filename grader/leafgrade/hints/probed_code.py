"""Writes a function as the code of a trial: it counts its steps, and can report where it went."""

import ast
import re
from collections.abc import Callable
from functools import lru_cache

from leafgrade.hints.lines import CONTINUATIONS, Body, Line
from leafgrade.hints.parsed_line import parsed_line
from leafgrade.sandbox.inside.messages import NOTE, REACH, STEP

# A loop over a range ends by itself, and counting its turns would slow down loops over pixels.
_MAY_NOT_END = re.compile(r"def |while |for (?!\w+ in range\()")

Probe = Callable[[Line, int], str]  # a line and its number give the code that stands for it


@lru_cache(maxsize=256)
def counting(body: Body, owner: str) -> str:
    return _with_named_super("\n".join([_counting(d, text) for d, text, _ in body]), body, owner)


def watched(body: Body, owner: str, first: int, probe: Probe) -> tuple[str, dict[int, int]]:
    """Code that starts on line `first`, and the place in `body` of each of its lines."""
    parts = ["\n" * (first - 2)]  # the child puts one line before it
    places: dict[int, int] = {}
    for place, line in enumerate(body):
        number = first + len(places)
        parts.append(probe(line, number) + "\n")
        places |= dict.fromkeys(range(number, number + parts[-1].count("\n")), place)
    return _with_named_super("".join(parts), body, owner), places


def reaching(line: Line, number: int) -> str:
    """Says that the line is about to run."""
    mark, code = f"{REACH}({number})", _counting(line.depth, line.text)
    if line.text.startswith("elif "):
        return _counting(line.depth, f"elif {mark} or ({line.text[5:-1]}):")
    if not line.depth or (line.is_heading and line.text.startswith(CONTINUATIONS)):
        return f"{code}\n{_margin(line.depth + 1)}{mark}"
    return f"{_margin(line.depth)}{mark}\n{code}"


def noting(line: Line, number: int) -> str:
    """Reports what the line tests, returns, passes on or leaves in what it changes."""
    parsed, depth, code = parsed_line(line.text), line.depth, _counting(line.depth, line.text)

    def note(node: ast.expr) -> str:
        return f"{NOTE}({number}, ({parsed.of(node)}))"

    match parsed.tree:
        case ast.If(test=test) | ast.While(test=test):
            truth = f"{NOTE}({number}, not not ({parsed.of(test)}))"
            return _counting(depth, parsed.with_part(test, truth))
        case ast.Return(value=ast.expr() as value):
            return _counting(depth, f"return {note(value)}")
        case ast.For(target=target):
            return f"{code}\n{_margin(depth + 1)}{note(target)}"
        case ast.Assign(targets=[target, *_]) | ast.AugAssign(target=target):
            return f"{code}; {note(target)}"
        case ast.Expr(value=ast.Call(args=[*_, last])) if not isinstance(last, ast.Starred):
            return _counting(depth, parsed.with_part(last, note(last)))
    return code


@lru_cache(maxsize=1 << 12)
def _counting(depth: int, text: str) -> str:
    code = _margin(depth) + text.replace("\n", "\n" + _margin(depth))
    if not text.endswith(":") or text.startswith("match "):
        return code
    return f"{code}\n{_margin(depth + 1)}{f'{STEP}()' if _MAY_NOT_END.match(text) else 'pass'}"


def _margin(depth: int) -> str:
    return " " * (depth + 1)


def _with_named_super(code: str, body: Body, owner: str) -> str:
    """A bare `super()` works only in a function that was first compiled with one."""
    if owner and "super()" in code and (names := parsed_line(body[0].text).names_set):
        return code.replace("super()", f"super({owner}, {names[0]})")
    return code
