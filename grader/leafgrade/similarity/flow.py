"""Follows a function's statements to its effects: what it returns, stores and calls, and when.

So variables, helpers, the order of statements and branches, and code that leads to no effect
all drop out.
"""

import ast
from collections.abc import Iterator
from typing import Literal, NamedTuple

from leafgrade.similarity.conditions import choice, negation, truth
from leafgrade.similarity.containers import MOST_UNROLLED, element, elements, item, with_item
from leafgrade.similarity.expressions import Comprehension, Expressions
from leafgrade.similarity.operations import operation
from leafgrade.similarity.plain_forms import as_branches, as_function
from leafgrade.similarity.program import Function, Program
from leafgrade.similarity.values import CHOICE, LIST, Value, constant

_MOST_CONDITIONS = 3  # an effect keeps only this many of its innermost conditions
_VARIABLES_A_STEP = 20  # copying this many costs one step of the file's budget

Ending = Literal["", "leaves", "raises"]  # how a block ends, unless it runs on


class Effect(NamedTuple):
    conditions: tuple[Value, ...]
    value: Value


class Flow(Expressions):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.effects: list[Effect] = []
        self._conditions: tuple[Value, ...] = ()
        self._returns: list[Effect] = []
        self._inside: list[Function] = []
        self._loops = 0

    def read(self, function: Function) -> None:
        """Sets `effects`. If it raises, they are those that it had come to."""
        self.effects, self._variables, self._conditions, self._inside = [], {}, (), []
        self._loops = 0
        by_place = [Value(f"_{place}") for place, _ in enumerate(_parameters(function))]
        result = self._run(function, by_place)
        self._note_outcome("return", result, result.line)

    def _run(self, function: Function, arguments: list[Value]) -> Value:
        """What it returns."""
        outer = self._variables, self._conditions, self._returns
        parameters = _parameters(function)
        if len(arguments) > len(parameters):  # a static method gets no `self`
            arguments = arguments[1:]
        self._variables = self._copy_of_variables() | dict(zip(parameters, arguments))
        returns = self._returns = []
        self._inside.append(function)
        self._block(function.body)
        self._inside.pop()
        self._variables, self._conditions, self._returns = outer
        result = returns.pop().value if returns else constant(None)
        for conditions, value in reversed(returns):
            result = choice(conditions[-1], value, result) if conditions else value
        return result

    def _follow(self, helper: Function, arguments: list[Value]) -> Value | None:
        return None if helper in self._inside else self._run(helper, arguments)

    def _block(self, statements: list[ast.stmt]) -> Ending:
        for statement in statements:
            if ending := self._statement(statement):
                return ending
        return ""

    def _statement(self, node: ast.stmt) -> Ending:
        self._spend(1)
        match node:
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda() as short):
                self._helpers[name] = as_function(short)
            case ast.Assign():
                value = self._value(node.value)
                for target in node.targets:
                    self._assign(target, value)
            case ast.If():
                return self._branch(self._value(node.test), node.body, node.orelse)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [added])) if (
                self._is_short_list(name)
            ):
                longer = [*self._variables[name].parts, self._value(added)]
                self._variables[name] = Value(LIST, longer, node.lineno)
            case ast.Expr():
                self._note_call(self._value(node.value))
            case ast.Return(value=ast.expr() as result):
                self._returns.append(Effect(self._conditions, self._value(result)))
                return "leaves"
            case ast.Return() | ast.Continue():
                return "leaves"
            case ast.Break():
                self._note(Value("break", (), node.lineno))
                return "leaves"
            case ast.Raise():
                return "raises"
            case ast.AugAssign():
                operands, sign = self._values([node.target, node.value]), type(node.op).__name__
                self._assign(node.target, operation(sign, operands, node.lineno, "="))
            case ast.AnnAssign(value=ast.expr() as result):
                self._assign(node.target, self._value(result))
            case ast.For():
                for _ in self._turns(node.target, node.iter):
                    self._block(node.body)
                self._block(node.orelse)
            case ast.While():
                self._while(node)
            case ast.Match():
                return self._block(as_branches(node))
            case ast.With():
                return self._block(node.body)
            case ast.Try():
                for handler in node.handlers:
                    self._branch(Value("except", (), handler.lineno), handler.body, [])
                return self._block(node.body + node.orelse + node.finalbody)
            case ast.FunctionDef():
                self._helpers[node.name] = node
        return ""

    def _is_short_list(self, name: str) -> bool:
        """Whether all its items are known. Never inside a loop that was not unrolled."""
        value = self._variables.get(name)
        return bool(value and value.label == LIST and value.is_written_out and not self._loops)

    def _note(self, value: Value) -> None:
        self.effects.append(Effect(self._conditions, value))

    def _note_call(self, value: Value) -> None:
        for call in self._in_each_branch(value):
            if call.parts and call.label not in ("print", "pprint"):
                self._note(call)

    def _note_outcome(self, how: str, value: Value, line: int, *target: Value) -> None:
        """Notes an effect for each branch, unless it returns None or stores what was there."""
        unchanged = target[0] if target else constant(None)
        for outcome in self._in_each_branch(value):
            if not outcome.is_like(unchanged):
                self._note(Value(how, (*target, outcome), line))

    def _in_each_branch(self, value: Value) -> Iterator[Value]:
        """`return a if c else b` is read as an `if` with a `return` in each branch."""
        self._spend(1)
        if value.label != CHOICE:
            yield value
            return
        (test, yes, no), outer = value.parts, self._conditions
        for condition, outcome in (test, yes), (negation(test), no):
            self._conditions = _within(outer, condition)
            yield from self._in_each_branch(outcome)
        self._conditions = outer

    def _assign(self, target: ast.expr, value: Value) -> None:
        line = target.lineno
        match target:
            case ast.Name():
                self._variables[target.id] = value
            case ast.Tuple() | ast.List():
                for place, part in enumerate(target.elts):
                    self._assign(part, item(value, constant(place), line))
            case ast.Starred():
                self._assign(target.value, value)
            case ast.Subscript(value=ast.Name(id=name)) if changed := with_item(
                self._value(target.value), self._value(target.slice), value
            ):
                self._variables[name] = changed
            case _:
                self._note_outcome("=", value, line, self._value(target))

    def _branch(self, test: Value, body: list[ast.stmt], orelse: list[ast.stmt]) -> Ending:
        """What follows a branch that leaves is read as part of the other branch."""
        if (known := truth(test)) is not None and not self._loops:
            return self._block(body if known else orelse)
        outer, before = self._conditions, self._copy_of_variables()
        self._conditions = _within(outer, test)
        first_ending = self._block(body)
        first = self._variables, self._conditions
        self._variables, self._conditions = before, _within(outer, negation(test))
        second_ending = self._block(orelse)
        if first_ending and second_ending:
            return min(first_ending, second_ending)
        if second_ending:
            self._variables, self._conditions = first
        elif not first_ending:
            self._variables = _merged(test, first[0], self._variables)
        if "leaves" not in (first_ending, second_ending):  # a check that raises is no condition
            self._conditions = outer
        return ""

    def _turns(self, target: ast.expr, over: ast.expr) -> Iterator[None]:
        """A loop over a few things that are written out is read as if it were unrolled."""
        whole, outer = self._value(over), self._conditions
        if few := elements(whole, over.lineno):
            for each in few:
                self._assign(target, each)
                yield
                self._conditions = outer
        else:
            self._assign(target, element(whole, over.lineno))
            yield from self._looping(Value("for", [whole], over.lineno))

    def _while(self, loop: ast.While) -> None:
        """One that counts a few turns is read as if it were unrolled."""
        outer = self._conditions
        is_counted = isinstance(loop.test, ast.Compare)
        for _ in range(MOST_UNROLLED if is_counted else 0):
            if not truth(self._value(loop.test)):
                break
            self._block(loop.body)
            self._conditions = outer
        if truth(test := self._value(loop.test)) is not False:
            for _ in self._looping(Value("while", [test], loop.lineno)):
                self._block(loop.body)

    def _looping(self, condition: Value) -> Iterator[None]:
        outer, before = self._conditions, self._copy_of_variables()
        self._conditions = _within(outer, condition)
        self._loops += 1
        yield
        self._loops -= 1
        self._conditions, self._variables = outer, _merged(condition, self._variables, before)

    def _comprehension(self, node: Comprehension) -> Value:
        """It is read as a loop that appends to an empty list."""
        made, outer = Value(LIST, (), node.lineno), self._conditions
        written_out = []
        for _ in self._nested_turns(node.generators):
            if self._conditions == outer:
                written_out.append(self._value(node.elt))
            else:
                self._note(Value("append", (made, self._value(node.elt)), node.lineno))
        return Value(LIST, written_out, node.lineno)

    def _nested_turns(self, loops: list[ast.comprehension]) -> Iterator[None]:
        if not loops:
            yield
            return
        for _ in self._turns(loops[0].target, loops[0].iter):
            for test in self._values(loops[0].ifs):
                self._conditions = _within(self._conditions, test)
            yield from self._nested_turns(loops[1:])

    def _copy_of_variables(self) -> dict[str, Value]:
        self._spend(len(self._variables) // _VARIABLES_A_STEP)
        return dict(self._variables)


def _parameters(function: Function) -> list[str]:
    given = function.args
    return [each.arg for each in (*given.posonlyargs, *given.args, *given.kwonlyargs)]


def _within(outer: tuple[Value, ...], condition: Value) -> tuple[Value, ...]:
    """`if a and b` is read as one `if` inside another."""
    conditions = condition.parts if condition.label == "And" else [condition]
    return (*outer, *conditions)[-_MOST_CONDITIONS:]


def _merged(test: Value, yes: dict[str, Value], no: dict[str, Value]) -> dict[str, Value]:
    differing = (name for name, value in yes.items() if no.get(name, value) is not value)
    return no | yes | {name: choice(test, yes[name], no[name]) for name in differing}
