"""A submission as the functions that its student wrote, and the way back to whole code."""

import ast
import contextlib
import re
import tokenize
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from leafgrade.hints.changes import changed_functions
from leafgrade.hints.lines import Body, Draft, Line, as_source, flattened, words
from leafgrade.runtime.failures import STUDENT_FILE, CannotRun
from leafgrade.runtime.statements import IMPORTS, bound_name, first_line_of, parsed
from leafgrade.runtime.student_code import StudentCode

STAND_INS = "# Functions that the file lacks"  # the first line of a piece that is ours
BLANK = "raise NotImplementedError"
_PLACEHOLDER = re.compile(r"(pass|return|return None|raise NotImplemented\w*(\(.*\))?)$")


@dataclass(frozen=True)
class Function:
    owner: str  # its class, if it has one
    node: ast.FunctionDef
    body: Body

    @property
    def name(self) -> str:
        return f"{self.owner}.{self.node.name}" if self.owner else self.node.name

    @property
    def first_line(self) -> int:
        return first_line_of(self.node)


class Program:
    def __init__(self, code: StudentCode, skeleton: "Program | None" = None) -> None:
        """Functions that stand as the skeleton has them are left out, unless they are blank."""
        self.code = code
        self.functions: list[Function] = []
        # Classes and functions at the top level, and methods as "Class.method".
        self.defined: dict[str, ast.ClassDef | ast.FunctionDef] = {}
        self.top_level: dict[str, str] = {}  # the import or assignment behind each other name
        self.nodes: list[ast.AST] = [ast.Pass()]  # by origin
        self.all_lines: list[str] = []  # those of given functions too
        self._skeleton = skeleton
        for piece, first_line in zip(code.pieces, code.first_lines):
            with contextlib.suppress(CannotRun):
                for statement in parsed(piece, STUDENT_FILE, first_line).body:
                    self._read(statement)
        self.draft: Draft = tuple(function.body for function in self.functions)

    def _read(self, node: ast.stmt, owner: str = "") -> None:
        if isinstance(node, ast.FunctionDef):
            self._read_function(node, owner)
        elif owner:
            return
        elif isinstance(node, ast.ClassDef):
            self.defined[node.name] = node
            for statement in node.body:
                self._read(statement, node.name)
        elif isinstance(node, IMPORTS):
            self.top_level |= dict.fromkeys(map(bound_name, node.names), ast.unparse(node))
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            ((_, text, _),) = flattened(node)
            self.top_level |= dict.fromkeys(words(text)[:1], text)

    def _read_function(self, node: ast.FunctionDef, owner: str) -> None:
        name = f"{owner}.{node.name}" if owner else node.name
        self.defined[name] = node
        lines = list(flattened(node))
        body = tuple(Line(d, text, len(self.nodes) + n) for n, (d, text, _) in enumerate(lines))
        self.all_lines += [line.text for line in body]
        given = self._skeleton.by_name.get(name) if self._skeleton else None
        is_given = given and spelling(body) == spelling(given.body)
        if not is_given or body[-1].text == BLANK:
            self.functions.append(Function(owner, node, body))
            self.nodes += [part for _, _, part in lines]

    @cached_property
    def by_name(self) -> dict[str, Function]:
        return {function.name: function for function in self.functions}

    @cached_property
    def own_attributes(self) -> list[str]:
        """The methods that it defines and the attributes that it sets, each with its dot."""
        stored = (
            f".{node.attr}"
            for function in self.functions
            for node in ast.walk(function.node)
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        )
        methods = (f".{function.node.name}" for function in self.functions if function.owner)
        return list(dict.fromkeys([*stored, *methods]))

    def line_of(self, line: Line) -> int:
        number = int(getattr(self.nodes[line.origin], "lineno", 0))
        if line.text in ("else:", "finally:"):  # a tree knows only where their blocks begin
            above = range(number, 0, -1)
            return next((n for n in above if self.code.line(n).startswith(line.text[:-1])), number)
        return number

    def given_lines(self, function: int) -> Collection[str]:
        given = self._skeleton and self._skeleton.by_name.get(self.functions[function].name)
        return {line.text for line in given.body if not is_placeholder(line)} if given else ()

    def is_unwritten(self, function: int) -> bool:
        given = self.given_lines(function)
        return all(is_placeholder(line) or line.text in given for line in self.draft[function][1:])

    @property
    def is_blank(self) -> bool:
        return all(map(self.is_unwritten, range(len(self.draft))))

    @property
    def has_own_functions(self) -> bool:
        return any(map(self.is_the_students, range(len(self.draft))))

    def is_the_students(self, function: int) -> bool:
        piece, _ = self.code.locate(self.functions[function].node.lineno)
        return not piece.text.startswith(STAND_INS.encode())

    def with_callers(self, functions: Iterable[int]) -> list[str]:
        """Their names. What a helper of the student's own does is done in its callers."""
        found = [self.functions[place] for place in functions]
        for helper in found:
            if self._skeleton and helper.name not in self._skeleton.defined:
                calls = {helper.node.name, f".{helper.node.name}"}
                callers = (
                    f for f in self.functions if any(calls & {*words(n.text)} for n in f.body)
                )
                found += [caller for caller in callers if caller not in found]
        return [function.name for function in found]

    def code_with(self, draft: Draft) -> StudentCode:
        """Only the functions that differ are written anew."""
        pieces = []
        for piece, first_line in zip(self.code.pieces, self.code.first_lines):
            lines = piece.text.splitlines()
            for place in reversed(changed_functions(self.draft, draft)):
                function, body = self.functions[place], draft[place]
                start = function.node.lineno - first_line
                if self.code.locate(function.node.lineno)[0] is piece:
                    encoding, _ = tokenize.detect_encoding(iter(lines).__next__)
                    margin = re.sub(rb"[^ \t].*", b"", lines[start].lstrip(b"\f")).decode()
                    end = (function.node.end_lineno or 0) - first_line + 1
                    lines[start:end] = [
                        text.encode(encoding.removesuffix("-sig"), "backslashreplace")
                        for text in as_source(body, margin)
                    ]
            pieces.append(piece._replace(text=b"\n".join([*lines, b""])))
        return StudentCode(pieces, self.code.own_name)


def is_placeholder(line: Line) -> bool:
    return bool(_PLACEHOLDER.match(line.text))


def spelling(body: Body) -> tuple[tuple[int, str], ...]:
    return tuple((line.depth, line.text) for line in body)
