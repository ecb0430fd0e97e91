"""What a value is computed from. The usual ways to write one computation give one `Value`."""

from collections.abc import Sequence

CHOICE, NOT, LIST, TABLE = "if", "not", "[,]", "{:}"
COMMUTATIVE = frozenset({"Add", "Mult", "Eq", "And", "BitAnd", "BitOr", "BitXor"})
_LONGEST_CONSTANT = 200
_MOST_UNROLLED = 4
_LONGEST_LIST = 16  # that is followed item by item, with a dictionary's keys
_OPPOSITES = {"NotEq": "Eq", "IsNot": "Is", "NotIn": "In", "GtE": "Lt", "LtE": "Gt"}
_SYNONYMS = {
    **dict.fromkeys(("matmul", "dot"), "MatMult"),
    **dict.fromkeys(("transpose", "swapaxes"), "T"),
    **dict.fromkeys(("array", "asarray"), "copy"),
    "add": "Add",
    "subtract": "Sub",
    "multiply": "Mult",
    "divide": "Div",
    "power": "Pow",
}
_FILLS = {"0": "zeros", "1": "ones"}


class Value:
    """An operation and its operands, or else a constant or a parameter."""

    __slots__ = ("label", "line", "parts", "spelling")

    def __init__(
        self, label: str, parts: Sequence["Value"] = (), line: int = 0, spelling: str = ""
    ) -> None:
        self.label, self.parts, self.line, self.spelling = label, parts, line, spelling

    @property
    def is_constant(self) -> bool:
        return self.label[0] in "-0123456789'\""

    @property
    def index(self) -> int | None:
        return int(self.label) if self.label.isdigit() else None

    @property
    def is_written_out(self) -> bool:
        """Whether it is a short list or dictionary, all of whose items are known."""
        return self.label in (LIST, TABLE) and len(self.parts) < _LONGEST_LIST


def constant(value: object, line: int = 0) -> Value:
    return Value(constant_label(value), (), line)


def constant_label(value: object) -> str:
    if isinstance(value, str | bytes):
        value = value[:_LONGEST_CONSTANT]
    elif isinstance(value, int) and value.bit_length() > _LONGEST_CONSTANT:
        value = hash(value)  # Python refuses to print a huge one
    return repr(value).removesuffix(".0")


def operation(name: str, parts: Sequence[Value], line: int, form: str = "") -> Value:
    """`a @ b`, `a.dot(b)` and `np.matmul(a, b)` differ only in their spelling."""
    label = _SYNONYMS.get(name, name)
    if len(parts) == 2 and (result := _worked_out(label, parts[0], parts[1], line)):
        return result
    if label == "T":
        parts = parts[:1]
    elif (fill := label.removesuffix("_like")) in ("ones", "zeros", "full") and parts:
        shape = parts[0] if fill == label else Value("shape", parts[:1], line)
        label = _FILLS.get(parts[1].label, fill) if fill == "full" and parts[1:] else fill
        parts = [shape, *parts[1:2]] if label == "full" else [shape]
    return Value(label, parts, line, form + name if form else "")


def _worked_out(label: str, left: Value, right: Value, line: int) -> Value | None:
    match label, left.label, right.label:
        case "Add", _, _ if left.index is not None and right.index is not None:
            return constant(left.index + right.index, line)
        case "Add", "[,]", "[,]" if left.is_written_out and right.is_written_out:
            return Value(LIST, [*left.parts, *right.parts], line)
        case "Mult", "[,]", _ if 0 < len(left.parts) * (right.index or 0) < _LONGEST_LIST:
            return Value(LIST, [*left.parts] * int(right.label), line)
        case "Add", "zeros", "1":
            return Value("ones", left.parts, line)
        case "isinstance", _, "type":
            return comparison("Eq", Value("type", [left], line), right, line)
    return None


def negation(value: Value) -> Value:
    return value.parts[0] if value.label == NOT else Value(NOT, (value,), value.line)


def comparison(name: str, left: Value, right: Value, line: int) -> Value:
    if name in _OPPOSITES:
        return negation(comparison(_OPPOSITES[name], left, right, line))
    if name == "Gt":
        return Value("Lt", (right, left), line)
    if name == "In" and right.label == LIST and len(right.parts) == 1:
        name, right = "Eq", right.parts[0]
    if name not in ("Eq", "Is"):
        return Value(name, (left, right), line)
    if right.label in ("True", "False"):
        return left if right.label == "True" else negation(left)
    if left.label == right.label == "type":  # as in type(x) == type(None)
        return Value("Eq", (*left.parts, *right.parts), line, "type")
    return Value("Eq", (left, right), line)


def choice(test: Value, yes: Value, no: Value) -> Value:
    """Of a conditional expression, or of a variable after an `if`."""
    if yes.is_written_out and (yes.label, len(yes.parts)) == (no.label, len(no.parts)):
        return Value(yes.label, [_either(test, *two) for two in zip(yes.parts, no.parts)], yes.line)
    return _either(test, yes, no)


def _either(test: Value, yes: Value, no: Value) -> Value:
    if test.label == NOT:
        test, yes, no = test.parts[0], no, yes
    if yes is no or (yes.is_constant and yes.label == no.label):
        return yes
    if {yes.label, no.label} == {"True", "False"}:
        return test if yes.label == "True" else negation(test)
    return Value(CHOICE, (test, yes, no), test.line)


def item(whole: Value, key: Value, line: int) -> Value:
    """What was put into a list or dictionary comes out as it went in."""
    if not key.is_constant:
        return Value("[]", (whole, key), line)
    if (place := _place_of(key, whole)) is not None:
        return whole.parts[place]
    if whole.label == "[:]" and key.index is not None and whole.parts[1].index is not None:
        return item(whole.parts[0], constant(whole.parts[1].index + key.index), line)
    return Value(f"[{key.label}]", (whole,), line)


def with_item(whole: Value, key: Value, value: Value) -> Value | None:
    """The list or dictionary after `whole[key] = value`, if the code shows what that is."""
    if (place := _place_of(key, whole)) is not None:
        parts = [*whole.parts[:place], value, *whole.parts[place + 1 :]]
        return Value(whole.label, parts, whole.line)
    is_new_key = whole.label == TABLE and whole.is_written_out and key.is_constant
    return Value(TABLE, [*whole.parts, key, value], whole.line) if is_new_key else None


def _place_of(key: Value, whole: Value) -> int | None:
    if not (whole.is_written_out and key.is_constant):
        return None
    if whole.label == LIST:
        return key.index if key.index in range(len(whole.parts)) else None
    places = range(1, len(whole.parts), 2)
    return next((place for place in places if whole.parts[place - 1].label == key.label), None)


def element(whole: Value, line: int) -> Value:
    """What a loop's variable holds."""
    if whole.label == "zip":
        return Value(LIST, [element(part, line) for part in whole.parts], line)
    return Value("each", (whole,), line)


def elements(whole: Value, line: int) -> Sequence[Value]:
    """All that a loop's variable holds in turn, if the code shows that they are few."""
    if whole.label == "zip":
        count = max((len(elements(part, line)) for part in whole.parts), default=0)
        rows = ([item(part, constant(n), line) for part in whole.parts] for n in range(count))
        return [Value(LIST, row, line) for row in rows]
    if whole.label == "range" and len(whole.parts) == 1:
        count = whole.parts[0].index or 0
        return [constant(n) for n in range(count)] if count <= _MOST_UNROLLED else ()
    return whole.parts if whole.label == LIST and len(whole.parts) <= _MOST_UNROLLED else ()
