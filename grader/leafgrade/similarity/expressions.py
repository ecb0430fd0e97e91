"""Turns an expression into a `Value`, with each variable replaced by what it holds."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Iterable
from keyword import iskeyword

from leafgrade.similarity.conditions import choice, comparison, conjunction, negation
from leafgrade.similarity.containers import item
from leafgrade.similarity.operations import operation
from leafgrade.similarity.program import Function, Program, expressions_in
from leafgrade.similarity.values import CHOICE, LIST, TABLE, Value, constant

_MOST_STEPS = 20_000  # for a file; a whole solution takes hundreds
_MODULE, _ANY_NAME = "a module", "_"

Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp


class TooLong(Exception):
    pass


class Expressions(ABC):
    """No code is run. `Flow` adds the statements."""

    def __init__(self, program: Program) -> None:
        self._program, self._helpers = program, dict(program.helpers)
        self._variables: dict[str, Value] = {}
        self._steps = 0

    @abstractmethod
    def _follow(self, helper: Function, arguments: list[Value]) -> Value | None:
        """What a call returns, unless the helper is calling itself."""

    @abstractmethod
    def _comprehension(self, node: Comprehension) -> Value: ...

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise TooLong

    def _value(self, node: ast.expr) -> Value:
        self._spend(1)
        line = node.lineno
        match node:
            case ast.Name():
                return self._variables.get(node.id) or self._global(node.id)
            case ast.Attribute():
                return self._member(node, [], ".")
            case ast.Constant():
                return constant(node.value, line)
            case ast.Call():
                return self._call(node)
            case ast.Subscript(slice=ast.Slice(step=None) as span):
                start, stop = span.lower or ast.Constant(0, lineno=line), span.upper
                return Value("[:]", self._values([node.value, start, stop]), line)
            case ast.Subscript():
                return item(self._value(node.value), self._value(node.slice), line)
            case ast.Tuple() | ast.List():
                return Value(LIST, self._values(node.elts), line)
            case ast.BinOp():
                operands = self._values([node.left, node.right])
                return operation(type(node.op).__name__, operands, line, "operator ")
            case ast.Compare(ops=[sign], comparators=[right]):
                sides = self._value(node.left), self._value(right)
                return comparison(type(sign).__name__, *sides, line)
            case ast.IfExp():
                return choice(*self._values([node.test, node.body, node.orelse]))
            case ast.UnaryOp(op=ast.Not()):
                return negation(self._value(node.operand))
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
                return constant(-number, line)
            case ast.BoolOp(op=ast.And()):
                return conjunction(self._values(node.values), line)
            case ast.BoolOp():  # so that De Morgan's laws change nothing
                return negation(conjunction(list(map(negation, self._values(node.values))), line))
            case ast.NamedExpr():
                self._variables[node.target.id] = self._value(node.value)
                return self._variables[node.target.id]
            case ast.Dict():
                entries = (part for entry in zip(node.keys, node.values) for part in entry)
                return Value(TABLE, self._values(entries), line)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
                return self._comprehension(node)
        label = type(getattr(node, "op", node)).__name__
        return Value(label, self._values(expressions_in(node)), line)

    def _values(self, nodes: Iterable[ast.expr | None]) -> list[Value]:
        return [self._value(node) for node in nodes if node]

    def _global(self, name: str) -> Value:
        if name in self._program.modules:
            return Value(_MODULE)
        return Value(name if self._program.is_fixed(name) else _ANY_NAME)

    def _call(self, node: ast.Call) -> Value:
        called = node.func
        arguments = self._values([*node.args, *(keyword.value for keyword in node.keywords)])
        if isinstance(called, ast.Attribute):
            return self._member(called, arguments, "()" + "=" * len(node.keywords))
        if not isinstance(called, ast.Name) or called.id in self._variables:
            return self._call_of_value(self._value(called), arguments, node.lineno)
        if called.id == "getattr" and arguments[1:] and arguments[1].is_constant:
            name = arguments[1].label[1:-1]
            if name.isidentifier() and not iskeyword(name):  # or it could be one of our labels
                return self._applied(name, arguments[:1], node.lineno, "get")
        return self._applied(called.id, arguments, node.lineno, "call ")

    def _call_of_value(self, called: Value, arguments: list[Value], line: int) -> Value:
        """After `rule = x.f`, `rule(y)` is read as `x.f(y)`."""
        self._spend(1)
        if called.label == CHOICE:
            test, *rules = called.parts
            results = (self._call_of_value(rule, arguments, line) for rule in rules)
            return choice(test, *results).spelled("chosen call")
        if called.label.isidentifier() and len(called.parts) < 2:
            return self._applied(called.label, [*called.parts, *arguments], line, "later ")
        return Value("()", [called, *arguments], line)

    def _member(self, node: ast.Attribute, arguments: list[Value], form: str) -> Value:
        """`x.f(y)` is read as `f(x, y)`, and so is `np.f(x, y)`."""
        owner = self._value(node.value)
        if owner.label == _MODULE:
            return operation(node.attr, arguments, node.lineno, "np.")
        return self._applied(node.attr, [owner, *arguments], node.lineno, form)

    def _applied(self, name: str, arguments: list[Value], line: int, form: str) -> Value:
        if name in self._helpers and (result := self._follow(self._helpers[name], arguments)):
            return result
        return operation(
            _ANY_NAME if name in self._program.own_names else name, arguments, line, form
        )
