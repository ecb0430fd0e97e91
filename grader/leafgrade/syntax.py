"""Reads Python into statements, for outlines and similarity. Parso reads on past any error."""

from collections.abc import Iterator

from msgspec import Struct
from parso.python.token import PythonTokenTypes as Tokens
from parso.python.tokenize import tokenize_lines
from parso.utils import parse_version_string

DEPTH_CHANGE = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_OPENS_A_BLOCK = {"def", "if", "elif", "else", "for", "while", "with", "try", "except", "finally"}
_LONGEST_LINE = 2000  # characters; on some longer lines the time grows with the square


class Statement(Struct):
    """A simple statement, or the heading of a block."""

    indent: int
    words: list[str]  # an attribute is one word with its dot, and so is a whole f-string
    lines: list[int]  # of each word


def statements(source: bytes) -> Iterator[Statement]:
    lines = [
        line.decode("utf-8", "replace")[:_LONGEST_LINE].expandtabs() + "\n"
        for line in source.splitlines()
    ]
    statement = Statement(0, [], [])
    depth = indent = last_line = 0
    for word, line, column in _words(lines):
        # `def` and `class` also end a bracket that was never closed.
        if word in ("\n", ";", "def", "class") and statement.words:
            yield statement
            statement, depth = Statement(indent, [], []), 0
        if word in ("\n", ";"):
            continue
        if not statement.words and line > last_line:
            statement.indent = indent = column
        last_line = line
        if statement.words[-1:] == ["."] and word.isidentifier():
            statement.words[-1] += word
            continue
        statement.words.append(word)
        statement.lines.append(line)
        depth += DEPTH_CHANGE.get(word, 0)
        if word == ":" and depth <= 0 and statement.words[0] in _OPENS_A_BLOCK:
            yield statement
            indent += 1  # for a block on the same line
            statement = Statement(indent, [], [])
    if statement.words:
        yield statement


def _words(lines: list[str]) -> Iterator[tuple[str, int, int]]:
    """Each with its line and column. The end of a statement's line is a word too."""
    open_strings, text = 0, ""
    for token in tokenize_lines(lines, version_info=parse_version_string()):
        if token.type is Tokens.NEWLINE:
            open_strings, text = 0, ""
        open_strings += token.type is Tokens.FSTRING_START
        open_strings -= token.type is Tokens.FSTRING_END and open_strings > 0
        text += token.string
        if text and not open_strings:
            yield (text, *token.start_pos)
            text = ""
