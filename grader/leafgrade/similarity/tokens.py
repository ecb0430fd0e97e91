"""Reduces a file to the tokens of its functions, without names, comments or layout."""

import builtins
import keyword
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, chain, pairwise

from msgspec import Struct

from leafgrade import syntax
from leafgrade.syntax import DEPTH_CHANGE, Statement

_KEYWORDS = frozenset(keyword.kwlist)
_BUILTINS = frozenset(dir(builtins))
_OTHER_BRANCH = frozenset({"elif", "else"})
# Swapping an `if`'s branches or respelling a product changes these and keeps the code around them.
_SPELLING = frozenset({"not", "@", ".matmul", ".dot"})
_SKIPPED = frozenset({*"(),]}:", "else"}) | _SPELLING  # formatters add and remove the marks
_SYNONYMS = {"elif": "if", ".transpose": ".T"}
_SAYS_NOTHING = frozenset({"import", "from", "pass", "print", "assert", "@"})
_ANY_NAME = "_"


class Function(Struct):
    tokens: list[str] = []
    lines: list[int] = []  # of each token
    follows: list[int] = []  # for each token, the position of the one that leads to it, or -1

    def add(self, token: str, line: int, follows: int) -> int:
        self.tokens.append(token)
        self.lines.append(line)
        self.follows.append(follows)
        return len(self.tokens) - 1


def functions_of(source: bytes, known: frozenset[str]) -> dict[str, Function]:
    """Each outermost function, by a name such as "Tensor.backward".

    Built-in functions and attributes keep their names, since nobody can rename numpy's or the
    lab's. An attribute that the file itself defines does not, unless it is `known`.
    """
    statements = list(syntax.statements(source))
    own = {name for statement in statements for name in _defined(statement.words)} - known
    read = set(chain.from_iterable(_read(statement.words) for statement in statements))
    modules = {statement.words[-1] for statement in statements if statement.words[0] == "import"}
    unnamed = {f".{name}": "." for name in own} | dict.fromkeys(modules, "")
    bodies: dict[str, list[Statement]] = defaultdict(list)
    scopes: list[Statement] = []  # the classes around a statement, then its outermost function
    body = None
    for statement in statements:
        while scopes and scopes[-1].indent >= statement.indent:
            scopes.pop()
            body = None
        first = statement.words[0]
        if first in ("def", "class") and len(statement.words) > 1:
            if body is None:
                scopes.append(statement)
                if first == "def":
                    body = bodies[".".join(scope.words[1] for scope in scopes[-2:])]
                    body.append(statement)
        elif body is not None and not _is_idle(statement.words, read):
            body.append(statement)
    return {name: _function(body, unnamed) for name, body in bodies.items()}


def names_in(source: bytes) -> frozenset[str]:
    """The functions and attributes that a file defines."""
    return frozenset(name for s in syntax.statements(source) for name in _defined(s.words))


def _defined(words: list[str]) -> list[str]:
    if words[0] in ("def", "class"):
        return words[1:2]
    return [words[1][1:]] if words[2:3] == ["="] and words[1][0] == "." else []


def _read(words: list[str]) -> list[str]:
    return words[2:] if words[1:2] == ["="] else words


def _is_idle(words: list[str], read: set[str]) -> bool:
    """A print, say, or a docstring, or an assignment to a name that nothing reads."""
    if words[1:2] == ["="]:
        return words[0] not in read
    return words[0] in _SAYS_NOTHING or (len(words) == 1 and words[0][-1] in "\"'")


def _function(body: list[Statement], unnamed: dict[str, str]) -> Function:
    """A statement follows the one before it in its block, or else the block's heading.

    So every branch follows its `if`, and the order of branches makes no difference.
    """
    function = Function()
    places: dict[str, str] = {}
    ends = [(-1.0, -1)]  # the indent and last token of the latest statement in each open block
    for statement in body:
        if statement.words[0] == "def":
            places, ends = _places(statement.words), [(-1.0, -1)]
            continue
        indent = statement.indent + 0.5 * (statement.words[0] in _OTHER_BRANCH)
        while ends[-1][0] > indent:
            ends.pop()
        last = ends[-1][1]
        for token, line in _tokens(statement, places, unnamed):
            last = function.add(token, line, last)
        for word, line in zip(statement.words, statement.lines, strict=True):
            if word in _SPELLING:  # nothing follows it, so changing it changes just one run
                function.add(word, line, last)
        ends.append((indent, last))
    return function


def _places(heading: list[str]) -> dict[str, str]:
    """A token for each parameter: its place, which a new name does not change."""
    depths = accumulate(DEPTH_CHANGE.get(word, 0) for word in heading)
    outermost = (word for word, depth in zip(heading, depths, strict=True) if depth == 1)
    parameters = (word for before, word in pairwise(outermost) if before in ("(", ","))
    return {name: f"_{place}" for place, name in enumerate(parameters)}


def _tokens(
    statement: Statement, places: dict[str, str], unnamed: dict[str, str]
) -> Iterator[tuple[str, int]]:
    words = statement.words
    for word, following, line in zip(words, [*words[1:], ""], statement.lines, strict=True):
        if word in _SKIPPED:
            continue
        if word in unnamed:
            word = unnamed[word]
        elif word[-1] in "\"'":
            word = f'"{word.strip(word[-1])}"'
        elif (
            word.isidentifier()
            and word not in _KEYWORDS
            and (following != "(" or word not in _BUILTINS)
        ):
            word = places.get(word, _ANY_NAME)
        if word:
            yield _SYNONYMS.get(word, word), line
