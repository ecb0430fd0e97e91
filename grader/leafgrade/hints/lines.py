"""A function as a flat list of statements in one spelling, which is easy to edit and compare."""

import ast
import copy
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

_STRING = r"""[a-z]{0,2}(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_WORD = re.compile(rf"{_STRING}|\d[\w.]*(?:(?<=e)[-+]\d+)?|\.?\w+|[-+*/%@<>=!&|^~]+|[\[{{]")
_IN_BRACES = re.compile(r"\{[^{}]*\}")
CONTINUATIONS = ("elif ", "else:", "except ", "except:", "finally:", "case ")
EXITS = ("return", "raise", "break", "continue")


class Line(NamedTuple):
    """A simple statement, or the heading of a block. The `def` has depth 0."""

    depth: int
    text: str
    origin: int = 0  # its number among the student's statements; 0 for a new one

    @property
    def is_heading(self) -> bool:
        return self.text.endswith(":")


Body = tuple[Line, ...]  # a whole function
Draft = tuple[Body, ...]  # all the functions that a student wrote, perhaps edited


def flattened(node: ast.stmt, depth: int = 0) -> Iterator[tuple[int, str, ast.AST]]:
    """Each line's depth, text and node. Docstrings and annotations are left out."""

    def block(statements: list[ast.stmt]) -> Iterator[tuple[int, str, ast.AST]]:
        for statement in statements:
            yield from flattened(statement, depth + 1)

    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if not _is_split(node, depth):
        yield depth, ast.unparse(without_annotations(node)), node
        return
    yield depth, _heading(node), node
    yield from block(getattr(node, "body", []))
    for case in getattr(node, "cases", []):
        guard = f" if {ast.unparse(case.guard)}" if case.guard else ""
        yield depth + 1, f"case {ast.unparse(case.pattern)}{guard}:", case.pattern
        yield from (line for inner in case.body for line in flattened(inner, depth + 2))
    for handler in getattr(node, "handlers", []):
        yield depth, _heading(handler), handler
        yield from block(handler.body)
    rest = getattr(node, "orelse", [])
    if rest and isinstance(rest[0], ast.If) and rest[0].col_offset == node.col_offset:
        (_, text, inner), *others = flattened(rest[0], depth)
        yield from [(depth, f"el{text}", inner), *others]
        rest = []
    for word, statements in [("else:", rest), ("finally:", getattr(node, "finalbody", []))]:
        if statements:
            yield depth, word, statements[0]
            yield from block(statements)


def _is_split(node: ast.stmt, depth: int) -> bool:
    """Rarer blocks, such as a class inside a function, stay whole."""
    if isinstance(node, ast.FunctionDef):
        return not (depth and node.decorator_list)
    return isinstance(node, ast.If | ast.For | ast.While | ast.With | ast.Try | ast.Match)


def _heading(node: ast.stmt | ast.ExceptHandler) -> str:
    bare = copy.copy(without_annotations(node))
    vars(bare).update(body=[], orelse=[], handlers=[], finalbody=[], cases=[], decorator_list=[])
    return ast.unparse(bare).strip()


def without_annotations(node: ast.AST) -> ast.AST:
    if isinstance(node, ast.AnnAssign) and node.value:
        return ast.copy_location(ast.Assign([node.target], node.value), node)
    if isinstance(node, ast.FunctionDef):
        node.returns = None
        for part in ast.walk(node.args):
            if isinstance(part, ast.arg):
                part.annotation = None
    return node


def block_end(body: Body, start: int, whole: bool = False) -> int:
    """The place after a line and those under it; if `whole`, after its `else` and the like too."""
    depth, end = body[start].depth, start + 1
    while end < len(body) and (
        body[end].depth > depth
        or (whole and body[end].depth == depth and body[end].text.startswith(CONTINUATIONS))
    ):
        end += 1
    return end


def shifted(lines: Body, by: int) -> Body:
    return tuple(Line(line.depth + by, line.text, line.origin) for line in lines)


def replaced(draft: Draft, function: int, body: Body) -> Draft:
    return (*draft[:function], body, *draft[function + 1 :])


@lru_cache(maxsize=1 << 16)
def words(text: str) -> tuple[str, ...]:
    """About one for each node of its tree: brackets and commas do not count."""
    return tuple(_WORD.findall(text))


def distance(one: str, other: str) -> int:
    return 0 if one == other else max(1, Levenshtein.distance(words(one), words(other)))


def renamed(text: str, names: Mapping[str, str]) -> str:
    """An attribute's name has its dot. The keywords of calls stay as they are."""

    def rename(found: re.Match[str]) -> str:
        word = found[0]
        if word.startswith(("f'", 'f"')):
            return _IN_BRACES.sub(lambda field: renamed(field[0], names), word)
        is_keyword = text[found.end() : found.end() + 1] == "=" and not text.startswith("def ")
        return word if is_keyword else names.get(word, word)

    return _WORD.sub(rename, text)


def as_source(body: Body, margin: str = "") -> list[str]:
    source = []
    for line, following in zip(body, [*body[1:], Line(0, "")]):
        indent = margin + "    " * line.depth
        source += [indent + part for part in line.text.split("\n")]
        if line.is_heading and following.depth <= line.depth:
            source.append(f"{indent}    pass")
    return source
