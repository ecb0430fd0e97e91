"""Comparisons and choices, each in one form."""

from collections.abc import Sequence

from leafgrade.similarity.values import CHOICE, LIST, NOT, Value, constant

_OPPOSITES = {"NotEq": "Eq", "IsNot": "Is", "NotIn": "In", "GtE": "Lt", "LtE": "Gt"}
_TRUTHS = {"True": True, "1": True, "False": False, "0": False, "None": False}


def truth(value: Value) -> bool | None:
    """None unless the code alone shows it."""
    if value.label == LIST and value.parts:
        return True
    return _TRUTHS.get(value.label)


def negation(value: Value) -> Value:
    if (known := truth(value)) is not None:
        return constant(not known, value.line)
    return value.parts[0] if value.label == NOT else Value(NOT, (value,), value.line)


def conjunction(tests: Sequence[Value], line: int) -> Value:
    open_tests = [test for test in tests if truth(test) is not True]
    if len(open_tests) > 1:
        return Value("And", open_tests, line)
    return open_tests[0] if open_tests else tests[-1]


def comparison(name: str, left: Value, right: Value, line: int) -> Value:
    if name in _OPPOSITES:
        return negation(comparison(_OPPOSITES[name], left, right, line))
    if name == "Gt":
        name, left, right = "Lt", right, left
    if name == "In" and right.label == LIST and len(right.parts) == 1:
        name, right = "Eq", right.parts[0]
    if name in ("Eq", "Is"):
        return _equality(left, right, line)
    if name == "Lt" and left.whole_number is not None and right.whole_number is not None:
        return constant(left.whole_number < right.whole_number, line)
    return Value(name, (left, right), line)


def _equality(left: Value, right: Value, line: int) -> Value:
    if left.is_constant and right.is_constant:
        return constant(left.label == right.label, line)
    for test, other in (left, right), (right, left):
        if other.label in ("True", "False"):
            return test if other.label == "True" else negation(test)
        if test.label == CHOICE and all(each.is_constant for each in (other, *test.parts[1:])):
            yes, no = (_equality(each, other, line) for each in test.parts[1:])
            return choice(test.parts[0], yes, no)  # a flag that is set to 0 or 1, and then read
    if left.label == right.label == "type":  # as in type(x) == type(None)
        return Value("Eq", (*left.parts[:1], *right.parts[:1]), line, ("type",))
    return Value("Eq", (left, right), line)


def choice(test: Value, yes: Value, no: Value) -> Value:
    """The value of `yes if test else no`, simplified. Short lists are chosen item by item."""
    if yes.is_written_out and (yes.label, len(yes.parts)) == (no.label, len(no.parts)):
        return Value(yes.label, [_either(test, *two) for two in zip(yes.parts, no.parts)], yes.line)
    return _either(test, yes, no)


def _either(test: Value, yes: Value, no: Value) -> Value:
    if test.label == NOT:
        test, yes, no = test.parts[0], no, yes
    if (known := truth(test)) is not None:
        return yes if known else no
    if yes.is_like(no):
        return yes
    if {yes.label, no.label} == {"True", "False"}:
        return test if yes.label == "True" else negation(test)
    return Value(CHOICE, (test, yes, no), test.line)
