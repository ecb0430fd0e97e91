"""One line with its tree, so that a part of it can be cut out or replaced as text."""

import ast
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

# Inside these, a new part needs brackets around it.
_BINDING = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Attribute, ast.Starred)
_LOOSE = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Lambda, ast.Tuple)


class ParsedLine:
    def __init__(self, text: str) -> None:
        """One that cannot stand alone, such as `else:`, has a tree with no parts."""
        self.text, self._bytes = text, text.encode()  # a node's columns count bytes
        alone = f"if  {text[4:]}" if text.startswith("elif ") else text
        if guarded := re.match(r"case .*? if ", text):  # only its guard can be edited
            alone = "if".ljust(len(guarded[0].encode())) + text[guarded.end() :]
        try:
            source = f"{alone} pass" if text.endswith(":") else alone
            self.tree = ast.parse("pass" if "\n" in text else source).body[0]
        except (SyntaxError, RecursionError, MemoryError):
            self.tree = ast.Pass()
        self.parents: dict[ast.AST, ast.AST] = {}
        self.expressions: list[ast.expr] = []
        self._visit(self.tree)

    def _visit(self, node: ast.AST) -> None:
        for child in ast.iter_child_nodes(node):
            self.parents[child] = node
            if isinstance(child, ast.expr):
                self.expressions.append(child)
            if not isinstance(
                child, ast.JoinedStr
            ):  # the columns of its parts are not to be trusted
                self._visit(child)

    @cached_property
    def values(self) -> list[ast.expr]:
        """The expressions that are read, and that any other could stand in for."""
        return [
            node
            for node in self.expressions
            if isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
            and not isinstance(node, ast.Slice | ast.Starred)
            and node is not getattr(self.parents[node], "func", None)
        ]

    @cached_property
    def results(self) -> list[ast.expr]:
        """What it assigns or returns: each value apart, if there are several."""
        value = None if isinstance(self.tree, ast.Expr) else getattr(self.tree, "value", None)
        return value.elts if isinstance(value, ast.Tuple | ast.List) else [value] if value else []

    @cached_property
    def names_set(self) -> list[str]:
        nodes = list(ast.walk(self.tree))
        stored = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        return [node.arg for node in nodes if isinstance(node, ast.arg)] + stored

    @cached_property
    def names_read(self) -> list[str]:
        nodes = ast.walk(self.tree)
        return [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]

    def of(self, node: ast.expr | ast.keyword) -> str:
        return self._bytes[node.col_offset : node.end_col_offset].decode()

    def arguments(self, call: ast.Call) -> list[str]:
        return [*map(self.of, call.args), *map(self.of, call.keywords)]

    def operand(self, node: ast.expr) -> str:
        """Its text, safe to put beside an operator."""
        return f"({self.of(node)})" if isinstance(node, _LOOSE) else self.of(node)

    def around(self, inner: ast.expr, outer: ast.expr) -> tuple[str, str]:
        """The text of `outer` before `inner`, and after it."""
        before = self._bytes[outer.col_offset : inner.col_offset]
        return before.decode(), self._bytes[inner.end_col_offset : outer.end_col_offset].decode()

    def with_swapped(self, first: ast.expr, second: ast.expr) -> str:
        between = self._bytes[first.end_col_offset : second.col_offset].decode()
        before, after = self._bytes[: first.col_offset], self._bytes[second.end_col_offset :]
        return f"{before.decode()}{self.of(second)}{between}{self.of(first)}{after.decode()}"

    def with_part(self, node: ast.expr, new: str) -> str:
        parent = self.parents[node]
        is_bound = isinstance(parent, _BINDING) or (
            isinstance(parent, ast.Subscript) and node is parent.value
        )
        if is_bound and (" " in new or new.startswith("-")):
            new = f"({new})"
        before, after = self._bytes[: node.col_offset], self._bytes[node.end_col_offset :]
        return f"{before.decode()}{new}{after.decode()}"


@lru_cache(maxsize=1 << 13)
def parsed_line(text: str) -> ParsedLine:
    return ParsedLine(text)


def respelled(text: str) -> str:
    """As `flattened` spells it, with no needless brackets."""
    tree = parsed_line(text).tree
    if isinstance(tree, ast.Pass) or text.startswith("case "):
        return text
    first = ast.unparse(tree).strip().partition("\n")[0]
    return f"el{first}" if text.startswith("elif ") else first


def differing_parts(old: ast.AST, new: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """The smallest pairs of parts in which two lines differ. Blocks under them are not read."""
    old_parts, new_parts = parts_of(old), parts_of(new)
    if label_of(old) != label_of(new) or len(old_parts) != len(new_parts):
        yield old, new
    else:
        for pair in zip(old_parts, new_parts):
            yield from differing_parts(*pair)


def parts_of(node: ast.AST) -> list[ast.AST]:
    if isinstance(node, ast.JoinedStr):
        return []
    kinds = ast.expr | ast.keyword | ast.comprehension | ast.arguments | ast.arg | ast.withitem
    return [child for child in ast.iter_child_nodes(node) if isinstance(child, kinds)]


def label_of(node: ast.AST) -> tuple[object, ...]:
    """All that tells a node from another, but for its parts."""
    if isinstance(node, ast.Constant | ast.JoinedStr):
        return type(node), ast.unparse(node)
    operators = [getattr(node, "op", None), *getattr(node, "ops", ())]
    names = [getattr(node, field, None) for field in ("id", "attr", "arg", "name")]
    bounds = [getattr(node, field, None) is None for field in ("lower", "upper")]
    return type(node), *map(type, operators), *names, *bounds
