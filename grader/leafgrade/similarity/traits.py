"""Breaks a function into traits: small pieces of what it computes, and of how it is worded."""

import ast
from collections.abc import Hashable, Iterator
from itertools import islice, product
from typing import NamedTuple

from leafgrade.similarity.flow import Effect
from leafgrade.similarity.program import Function, expressions_in, statements_in
from leafgrade.similarity.values import CHOICE, COMMUTATIVE, NOT, Value, constant_label

_MOST_OUTCOMES = 4
_MOST_LINKS = 12
_STATEMENT = "a statement"

Trait = Hashable
Found = tuple[Trait, int]  # with its line
Link = tuple[str, int, str]  # an operation, the place of an operand, and that operand's operation
Outcome = tuple[str, list[Link]]  # what a value can be: an operation, and its links


class Stakes(NamedTuple):
    """How many times a trait counts."""

    if_shared: float
    if_not: float


def stakes_of(trait: Trait) -> Stakes:
    """A copier changes wording freely, and what is computed seldom.

    One choice of wording makes few traits, and one step of a computation makes many.
    """
    if not isinstance(trait, tuple):  # the spelling of an operation
        return Stakes(2, 0.5)
    return Stakes(2, 1) if trait[0] == _STATEMENT else Stakes(1, 2)


class Computation:
    """Its traits are chains of two and three operations, so an edit changes only those near it."""

    def __init__(self) -> None:
        self.found: list[Found] = []
        self._seen: set[Value] = set()
        # By label and operands, which a respelled value shares with the one that it was made of.
        self._worked_out: dict[tuple[str, int], list[Outcome]] = {}

    def add(self, effect: Effect) -> None:
        outcomes = self._outcomes(effect.value)
        for condition in effect.conditions:
            holds = condition.label != NOT
            links = [link for _, links in self._outcomes(condition) for link in links]
            for label, _ in outcomes:
                self.found += [((label, "when", holds, link), condition.line) for link in links]

    def _outcomes(self, value: Value) -> list[Outcome]:
        if value not in self._seen:
            self._seen.add(value)
            self.found += [(spelling, value.line) for spelling in value.spellings]
        if (key := (value.label, id(value.parts))) not in self._worked_out:
            self._worked_out[key] = self._first_seen(value)
        return self._worked_out[key]

    def _first_seen(self, value: Value) -> list[Outcome]:
        if not value.parts:
            return [(value.label, [])]
        if value.label == NOT:
            return self._outcomes(value.parts[0])
        if value.label == CHOICE:
            _, yes, no = map(self._outcomes, value.parts)
            return (yes + no)[:_MOST_OUTCOMES]
        label, line, is_ordered = value.label, value.line, value.label not in COMMUTATIVE
        operands, links = list(map(self._outcomes, value.parts)), []
        for place, outcomes in enumerate(operands):
            for inner_label, inner_links in outcomes:
                links.append((label, place * is_ordered, inner_label))
                self.found += [((label, place * is_ordered, link), line) for link in inner_links]
        self.found += [(link, line) for link in links]
        if len(operands) > 1:
            labels = (sorted({inner for inner, _ in outcomes}) for outcomes in operands)
            for together in islice(product(*labels), _MOST_OUTCOMES):
                self.found.append(((label, *(together if is_ordered else sorted(together))), line))
        return [(label, links[:_MOST_LINKS])]


def wording(function: Function) -> Iterator[Found]:
    """The form of each statement. It tells apart two people who compute the same."""
    for statement in statements_in(function.body):
        match statement:
            case ast.Expr(value=ast.Constant() | ast.Call(func=ast.Name(id="print"))):
                pass
            case ast.Pass() | ast.Assert():
                pass
            case _:
                yield (_STATEMENT, _form(statement, 2)), statement.lineno


def _form(node: ast.AST, depth: int) -> Trait:
    if isinstance(node, ast.Constant):
        return constant_label(node.value)
    if not depth or isinstance(node, ast.Name):
        return type(node).__name__
    return type(node).__name__, *[_form(child, depth - 1) for child in expressions_in(node)]
