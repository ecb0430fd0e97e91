"""What a value is computed from. The usual ways to write one computation give one `Value`."""

from collections.abc import Sequence

CHOICE, NOT, LIST, TABLE = "if", "not", "[,]", "{:}"
COMMUTATIVE = frozenset({"Add", "Mult", "Eq", "And", "BitAnd", "BitOr", "BitXor"})
LONGEST_LIST = 16  # only shorter ones are tracked item by item; a key counts as an item
_LONGEST_CONSTANT = 200
_MOST_SPELLINGS = 3
_WIDEST_COMPARED = 3


class Value:
    """An operation and its operands, or else a constant or a parameter."""

    __slots__ = ("label", "line", "parts", "spellings")

    def __init__(
        self,
        label: str,
        parts: Sequence["Value"] = (),
        line: int = 0,
        spellings: tuple[str, ...] = (),
    ) -> None:
        self.label, self.parts, self.line, self.spellings = label, parts, line, spellings

    @property
    def is_constant(self) -> bool:
        return self.label[0] in "-0123456789'\""

    @property
    def whole_number(self) -> int | None:
        """Its value, if it is a constant 0, 1, 2 and so on."""
        return int(self.label) if self.label.isdigit() else None

    @property
    def is_written_out(self) -> bool:
        """Whether it is a short list or dictionary, all of whose items are known."""
        return self.label in (LIST, TABLE) and len(self.parts) < LONGEST_LIST

    def is_like(self, other: "Value", depth: int = 4) -> bool:
        """False too if they are too deep or too wide to tell quickly."""
        if self is other:
            return True
        if not (depth and len(self.parts) == len(other.parts) <= _WIDEST_COMPARED):
            return False
        pairs = zip(self.parts, other.parts)
        return self.label == other.label and all(one.is_like(two, depth - 1) for one, two in pairs)

    def spelled(self, spelling: str) -> "Value":
        spellings = (spelling, *self.spellings)[:_MOST_SPELLINGS]
        return Value(self.label, self.parts, self.line, spellings)


def constant(value: object, line: int = 0) -> Value:
    return Value(constant_label(value), (), line)


def constant_label(value: object) -> str:
    if isinstance(value, str | bytes):
        value = value[:_LONGEST_CONSTANT]
    elif isinstance(value, int) and value.bit_length() > _LONGEST_CONSTANT:
        value = hash(value)  # Python refuses to print a huge one
    return repr(value).removesuffix(".0")
