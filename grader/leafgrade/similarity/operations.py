"""Operators and calls, each in one form: synonyms are joined, and algebra is worked out."""

import re
from collections.abc import Sequence

from leafgrade.similarity.conditions import comparison
from leafgrade.similarity.containers import item, length
from leafgrade.similarity.values import LIST, LONGEST_LIST, Value, constant

_SYNONYMS = {
    **dict.fromkeys(("matmul", "dot", "tensordot"), "MatMult"),
    **dict.fromkeys(("transpose", "swapaxes"), "T"),
    "add": "Add",
    "subtract": "Sub",
    "multiply": "Mult",
    "divide": "Div",
    "power": "Pow",
    "negative": "USub",
}
# What comes out of these equals what went in.
_CONVERSIONS = frozenset({"array", "asarray", "astype", "bool", "copy", "deepcopy"})
_CONVERSIONS |= {"float", "list", "tuple"}
_FILLS = {"0": "zeros", "1": "ones"}
_EINSUM_PRODUCT = re.compile(r"'(\w\w), ?(\w\w) ?-> ?(\w)(\w)'")


def operation(name: str, parts: Sequence[Value], line: int, form: str = "") -> Value:
    """`a @ b`, `a.dot(b)` and `np.matmul(a, b)` differ only in their spelling."""
    label = _SYNONYMS.get(name, name)
    value = (_plainer(label, parts, line) if parts else None) or Value(label, parts, line)
    return value.spelled(form + name) if form else value


def _plainer(label: str, parts: Sequence[Value], line: int) -> Value | None:
    if label in _CONVERSIONS:
        return parts[0]
    if (fill := label.removesuffix("_like")) in ("ones", "zeros", "full"):
        shape = parts[0] if fill == label else _shape(parts[0], line)
        label = _FILLS.get(parts[1].label, fill) if fill == "full" and parts[1:] else fill
        return Value(label, [shape, *parts[1:2]] if label == "full" else [shape], line)
    match label, parts:
        case "T", [matrix, *_]:
            return _transposed(matrix, line)
        case "shape", [array]:
            return _shape(array, line)
        case "len", [whole]:
            return length(whole, line)
        case "MatMult", [left, right, *_]:
            return Value(label, (left, right), line)
        case "inner", [left, right]:
            return Value("MatMult", (left, _transposed(right, line)), line)
        case "einsum", [letters, left, right]:
            return _einsum(letters.label, left, right, line)
        case "get", [Value(label="{:}") as table, key, *_]:
            return item(table, key, line)
        case "isinstance", [value, Value(label="type") as kind]:
            return comparison("Eq", Value("type", [value], line), kind, line)
        case "Add" | "Mult", [left, right]:
            return _arithmetic(label, left, right, line) or _arithmetic(label, right, left, line)
        case "Sub" | "Div", [left, right]:
            return _arithmetic(label, left, right, line)
    return None


def _arithmetic(label: str, left: Value, right: Value, line: int) -> Value | None:
    if left.whole_number is not None and right.whole_number is not None and label in ("Add", "Sub"):
        return constant(
            left.whole_number + (right.whole_number if label == "Add" else -right.whole_number),
            line,
        )
    match label, left.label, right.label:
        case "Add", "[,]", "[,]" if left.is_written_out and right.is_written_out:
            return Value(LIST, [*left.parts, *right.parts], line)
        case "Mult", "[,]", _ if 0 < len(left.parts) * (right.whole_number or 0) < LONGEST_LIST:
            return Value(LIST, [*left.parts] * int(right.label), line)
        case "Add", "zeros", "1":
            return Value("ones", left.parts, line)
        case "Mult", _, "0":
            return Value("zeros", [_shape(left, line)], line)
        case ("Add" | "Sub", _, "0") | ("Mult" | "Div", _, "1"):
            return left
        case "Sub", _, "USub" if right.parts:
            return Value("Add", (left, right.parts[0]), line)
    return None


def _shape(array: Value, line: int) -> Value:
    if array.label in _FILLS.values() and array.parts:
        return array.parts[0]
    return Value("shape", [array], line)


def _transposed(matrix: Value, line: int) -> Value:
    """Transposes move inward, so that `(B.T @ A.T).T` is `A @ B`."""
    match matrix.label, matrix.parts:
        case "T", [inner]:
            return inner
        case "MatMult", [left, right] if "MatMult" not in (left.label, right.label):
            factors = _transposed(right, line), _transposed(left, line)
            return Value("MatMult", factors, matrix.line, matrix.spellings).spelled("turned")
    return Value("T", [matrix], line)


def _einsum(letters: str, left: Value, right: Value, line: int) -> Value | None:
    if not (product := _EINSUM_PRODUCT.fullmatch(letters)):
        return None
    left_axes, right_axes, rows, columns = product.groups()
    if rows not in left_axes:
        left, right, left_axes, right_axes = right, left, right_axes, left_axes
    left = left if left_axes[0] == rows else _transposed(left, line)
    right = right if right_axes[1] == columns else _transposed(right, line)
    return Value("MatMult", (left, right), line)
