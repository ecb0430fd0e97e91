"""Reduces a file to the tokens of its functions, without names, comments or layout.

One pattern does the reading, not Python's parser, so a file with a syntax error or endless
nesting is read like any other, in time proportional to its length.
"""

import builtins
import keyword
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from msgspec import Struct

_TOKEN = re.compile(
    r"""
      \\?\n[ \t]*                                           # a line's end and the next indent
    | \#.*
    | [rbfuRBFU]{0,2} (?: "{3}[\s\S]*?(?:"{3}|\Z) | '{3}[\s\S]*?(?:'{3}|\Z)
                        | "(?:\\.|[^"\\\n])*"?    | '(?:\\.|[^'\\\n])*'? )
    | \d[\w.]* | \.?\w+ | [-+*/@%<>=!&|^]+ | \S
    """,
    re.VERBOSE,
)
_KEYWORDS = frozenset(keyword.kwlist)
_BUILTINS = frozenset(dir(builtins))
_BEGINS_A_STATEMENT = frozenset({"def", "class"})
_DEPTH_CHANGE = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
# Formatters add and remove these marks, and swapping an `if`'s branches moves these words.
_SKIPPED = frozenset({*"(),]}:", "not", "else"})
_SYNONYMS = {"elif": "if", ".transpose": ".T", ".dot": ".matmul"}
_SAYS_NOTHING = frozenset({"import", "from", "pass", "print", "assert", "@"})
_ANY_NAME = "_"


class Statement(Struct):
    indent: int
    words: list[str]
    lines: list[int]  # of each word


class Function(Struct):
    tokens: list[str] = []
    lines: list[int] = []  # of each token


def functions_of(source: bytes, known: frozenset[str]) -> dict[str, Function]:
    """Each outermost function, by a name such as "Tensor.backward".

    Built-in functions and attributes keep their names, since nobody can rename numpy's or the
    lab's. An attribute that the file itself defines does not, unless it is `known`.
    """
    statements = list(_statements(source))
    own = {name for statement in statements for name in _defined(statement.words)} - known
    read = set(chain.from_iterable(_read(statement.words) for statement in statements))
    functions: dict[str, Function] = defaultdict(Function)
    scopes: list[Statement] = []  # the classes around a statement, then its outermost function
    function = None
    for statement in statements:
        while scopes and scopes[-1].indent >= statement.indent:
            scopes.pop()
            function = None
        first = statement.words[0]
        if first in ("def", "class") and len(statement.words) > 1:
            if function is None:
                scopes.append(statement)
                if first == "def":
                    function = functions[".".join(scope.words[1] for scope in scopes[-2:])]
        elif function and first not in _SAYS_NOTHING and not _is_idle(statement.words, read):
            _append(function, statement, own)
    return functions


def names_in(source: bytes) -> frozenset[str]:
    """The functions and attributes that a file defines."""
    return frozenset(name for s in _statements(source) for name in _defined(s.words))


def _statements(source: bytes) -> Iterator[Statement]:
    text = b"\n".join(source.splitlines()).decode("utf-8-sig", "replace")
    line = depth = indent = 0
    statement = Statement(0, [], [])
    for word in _TOKEN.findall(f"\n{text}\n"):
        start = word[0]
        # A keyword that begins statements also ends a bracket that was never closed.
        if (depth <= 0 and start in "\n;") or word in _BEGINS_A_STATEMENT:
            if statement.words:
                yield statement
            statement, depth = Statement(indent, [], []), 0
        if start == "\n":
            line += 1
            indent = len(word[1:].expandtabs())
            if not statement.words:
                statement.indent = indent
        elif start not in "#;\\":
            statement.words.append(word)
            statement.lines.append(line)
            depth += _DEPTH_CHANGE.get(word, 0)
        if start != "\n" and "\n" in word:
            line += word.count("\n")
    if statement.words:
        yield statement


def _defined(words: list[str]) -> list[str]:
    if words[0] in ("def", "class"):
        return words[1:2]
    return [words[1][1:]] if words[2:3] == ["="] and words[1][0] == "." else []


def _read(words: list[str]) -> list[str]:
    return words[2:] if words[1:2] == ["="] else words


def _is_idle(words: list[str], read: set[str]) -> bool:
    """A docstring, or an assignment to a name that nothing reads."""
    if words[1:2] == ["="]:
        return words[0] not in read
    return len(words) == 1 and words[0][-1] in "\"'"


def _append(function: Function, statement: Statement, own: set[str]) -> None:
    words = statement.words
    for word, following, line in zip(words, [*words[1:], ""], statement.lines, strict=True):
        if word in _SKIPPED:
            continue
        if word[-1] in "\"'":
            word = f'"{word.strip(word[-1])}"'
        elif word[0] == ".":
            word = "." if word[1:] in own else word
        elif (
            word.isidentifier()
            and word not in _KEYWORDS
            and (following != "(" or word not in _BUILTINS)
        ):
            word = _ANY_NAME
        function.tokens.append(_SYNONYMS.get(word, word))
        function.lines.append(line)
