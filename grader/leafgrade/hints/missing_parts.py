"""Mends a file that lacks a part of the lab, as when its name is misspelt."""

import ast
import difflib
import re

from leafgrade.hint_model import WrongLine
from leafgrade.hints.lines import as_source
from leafgrade.hints.program import STAND_INS, Program
from leafgrade.hints.syntax_mends import Guess, line_text, with_line
from leafgrade.runtime.student_code import Piece, StudentCode

LEAST_LIKENESS = 0.85  # of a misspelt name to the right one


def with_every_part(guess: Guess, skeleton: Program, reference: Program) -> Guess:
    """A part that is nowhere to be found gets a blank stand-in, unless it is a method."""
    special = {name for name in reference.defined if ".__" in name}
    program, blanks = Program(guess.code, skeleton), []
    for name in sorted(skeleton.defined.keys() | special):  # a class before its methods
        if name in program.defined or name in program.top_level:
            continue
        if mended := _renamed(guess, program, name, skeleton) or _put_back(guess, program, name):
            guess, program = mended, Program(mended.code, skeleton)
        elif name in skeleton.by_name and name in reference.by_name and "." not in name:
            blanks += as_source(skeleton.by_name[name].body)
    if not blanks:
        return guess
    stand_ins = Piece("", 0, "\n".join([STAND_INS, *blanks]).encode())
    return guess._replace(code=StudentCode([*guess.code.pieces, stand_ins], guess.code.own_name))


def _renamed(guess: Guess, program: Program, name: str, skeleton: Program) -> Guess | None:
    owner, _, short = name.rpartition(".")
    strays = {
        node.name.lower(): node
        for other, node in program.defined.items()
        if other not in skeleton.defined and other.rpartition(".")[0] == owner
    }
    for near in difflib.get_close_matches(short.lower(), strays, 1, LEAST_LIKENESS):
        stray, code = strays[near], guess.code
        if stray.name in [*dir(object), "__getattr__"]:  # it is another special method
            return None
        pattern = re.compile(rb"\b%s\b" % re.escape(stray.name.encode()))
        pieces = [p._replace(text=pattern.sub(short.encode(), p.text)) for p in code.pieces]
        wrong = WrongLine(stray.lineno, "misnamed", stray.name)
        return Guess(StudentCode(pieces, code.own_name), (*guess.wrong, wrong))
    return None


def _put_back(guess: Guess, program: Program, name: str) -> Guess | None:
    """A method that was not indented, and so stands just after its class."""
    owner, _, short = name.rpartition(".")
    method, holder = program.defined.get(short), program.defined.get(owner)
    if not (isinstance(method, ast.FunctionDef) and isinstance(holder, ast.ClassDef)):
        return None
    code, last = guess.code, holder.body[-1]
    between = range((holder.end_lineno or 0) + 1, method.lineno)
    if method.lineno < holder.lineno or any(code.line(n)[:1] not in ("", "#") for n in between):
        return None
    margin = line_text(code, last.lineno)[: last.col_offset]
    for number in range(method.lineno, (method.end_lineno or 0) + 1):
        code = with_line(code, number, margin + line_text(code, number))
    return Guess(code, (*guess.wrong, WrongLine(method.lineno, "placement")))
