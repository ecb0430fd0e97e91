"""Gets a syntax tree out of any file, whatever its syntax errors."""

import ast
import warnings
from collections.abc import Iterator
from itertools import groupby

from leafgrade.syntax import DEPTH_CHANGE, Statement, statements

_MOST_AT_ONCE = 50_000  # characters; a far longer chain of operators crashes Python 3.10


def tree_of(source: bytes) -> ast.Module:
    return _parsed(source) or _parsed_in_parts(source)


def _parsed(source: bytes | str) -> ast.Module | None:
    if len(source) > _MOST_AT_ONCE:
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # such as those about a student's "\d"
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _parsed_in_parts(source: bytes) -> ast.Module:
    """Each statement is parsed alone and placed by its indent, so an error costs only its line."""
    module = ast.Module([], [])
    blocks: list[tuple[int, list[ast.stmt]]] = [(-1, module.body)]
    latest_if: dict[int, ast.If] = {}  # by indent
    for statement in statements(source):
        while blocks[-1][0] >= statement.indent:
            blocks.pop()
        block = blocks[-1][1]
        if statement.words[0] in ("elif", "else") and statement.indent in latest_if:
            block = latest_if.pop(statement.indent).orelse
        if statement.words[0] in ("else", "try", "except", "finally"):
            blocks.append((statement.indent, block))
            continue
        for node in _nodes(statement):
            block.append(node)
            if isinstance(node, ast.If):
                latest_if[statement.indent] = node
            if body := getattr(node, "body", None):
                body.clear()  # of the `pass` that it was parsed with
                blocks.append((statement.indent, body))
    return module


def _nodes(statement: Statement) -> Iterator[ast.stmt]:
    """A bracket that is never closed swallows the next lines, so those are then tried singly."""
    if node := _node(statement.words, statement.lines[0]):
        yield node
        return
    for line, pairs in groupby(zip(statement.lines, statement.words), key=lambda pair: pair[0]):
        if node := _node([word for _, word in pairs], line):
            yield node


def _node(words: list[str], line: int) -> ast.stmt | None:
    is_heading = words[0] in ("def", "class", "if", "elif", "for", "while", "with")
    words = ["if" if words[0] == "elif" else words[0], *words[1:]]
    text = " ".join(words).removesuffix(":") + ")" * sum(DEPTH_CHANGE.get(w, 0) for w in words)
    tree = _parsed(text + ": pass" * is_heading)
    if not tree and words[0] in ("def", "class"):  # or its body would fall to the one before
        tree = _parsed(f"{' '.join(words[:2])}(): pass")
    return ast.increment_lineno(tree.body[0], line - 1) if tree and tree.body else None
