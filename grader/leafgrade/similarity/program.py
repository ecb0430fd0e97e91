"""The functions of one file, and what its names stand for."""

import ast
import builtins
from collections.abc import Collection, Iterable, Iterator

from leafgrade.similarity.parsing import tree_of

Function = ast.FunctionDef
_BUILTINS = frozenset(dir(builtins))


class Program:
    def __init__(self, source: bytes, known: Collection[str] = ()) -> None:
        """`known` has the names that the lab defines, which no student can change."""
        body = tree_of(source).body
        self.functions = list(_functions(body))
        self.modules: set[str] = set()
        self.own_names: set[str] = set()  # of the functions, classes and attributes that it defines
        for statement in statements_in(body):
            if isinstance(statement, ast.Import):
                self.modules.update(name.asname or name.name for name in statement.names)
            elif isinstance(statement, Function | ast.ClassDef):
                self.own_names.add(statement.name)
            elif isinstance(statement, ast.Assign):
                targets = (t for t in statement.targets if isinstance(t, ast.Attribute))
                self.own_names.update(target.attr for target in targets)
        self.own_names.difference_update(known)
        self.helpers = {f.name: f for _, f in self.functions if f.name in self.own_names}
        self._known = known

    def is_fixed(self, name: str) -> bool:
        """Whether it is Python's or the lab's."""
        return name in _BUILTINS or name in self._known


def statements_in(body: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """At any depth, in the order of the file."""
    waiting = list(body)[::-1]
    while waiting:
        statement = waiting.pop()
        yield statement
        if hasattr(statement, "body") or isinstance(statement, ast.Match):
            waiting += _inner(statement)[::-1]


def expressions_in(node: ast.AST) -> list[ast.expr]:
    """Those directly below it."""
    found = []
    for field in vars(node).values():
        if type(field) is list:
            found += [each for each in field if isinstance(each, ast.expr)]
        elif isinstance(field, ast.expr):
            found.append(field)
    return found


def _inner(statement: ast.stmt) -> list[ast.stmt]:
    if isinstance(statement, ast.Match):
        return [inner for case in statement.cases for inner in case.body]
    fields = "body", "handlers", "orelse", "finalbody"
    return [inner for field in fields for inner in getattr(statement, field, ())]


def _functions(body: list[ast.stmt]) -> Iterator[tuple[str, Function]]:
    """Each outermost one, with a name such as "Tensor.backward"."""
    waiting = [(statement, "") for statement in reversed(body)]
    while waiting:
        statement, owner = waiting.pop()
        if isinstance(statement, Function):
            yield owner + statement.name, statement
        else:
            owner = f"{statement.name}." if isinstance(statement, ast.ClassDef) else owner
            waiting += [(inner, owner) for inner in reversed(_inner(statement))]
