"""Follows values into lists and dictionaries and out again, by index or in a loop."""

from collections.abc import Sequence

from leafgrade.similarity.conditions import choice, comparison
from leafgrade.similarity.values import CHOICE, LIST, TABLE, Value, constant

MOST_UNROLLED = 4
_GUESSED_LENGTH = 2  # of the rest of a list, as in `history[1:]`


def item(whole: Value, key: Value, line: int) -> Value:
    """What was put into a list or dictionary comes out as it went in."""
    if not key.is_constant:
        if whole.label == TABLE and whole.is_written_out and whole.parts:
            return _looked_up(whole, key, line)
        return Value("[]", (whole, key), line)
    if (place := _place_of(key, whole)) is not None:
        return whole.parts[place]
    if whole.label == CHOICE:
        test, *sides = whole.parts
        if held := [
            side.parts[place] for side in sides if (place := _place_of(key, side)) is not None
        ]:
            return choice(test, held[0], held[-1])
    if (
        whole.label == "[:]"
        and key.whole_number is not None
        and whole.parts[1].whole_number is not None
    ):
        return item(whole.parts[0], constant(whole.parts[1].whole_number + key.whole_number), line)
    return Value(f"[{key.label}]", (whole,), line)


def _looked_up(table: Value, key: Value, line: int) -> Value:
    """It is read as an `if` for each entry."""
    found = table.parts[-1]
    for own_key, value in reversed(list(zip(table.parts[:-2:2], table.parts[1::2]))):
        found = choice(comparison("Eq", key, own_key, line), value, found)
    return found.spelled(TABLE)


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
        if key.label == "-1" and whole.parts:
            return len(whole.parts) - 1
        return key.whole_number if key.whole_number in range(len(whole.parts)) else None
    places = range(1, len(whole.parts), 2)
    return next((place for place in places if whole.parts[place - 1].label == key.label), None)


def length(whole: Value, line: int) -> Value | None:
    few = elements(whole, line)
    return constant(len(few), line) if few else None


def element(whole: Value, line: int) -> Value:
    """What a loop's variable holds."""
    if whole.label == "zip" and len(whole.parts) <= MOST_UNROLLED:
        return Value(LIST, [Value("each", (part,), line) for part in whole.parts], line)
    return Value("each", (whole,), line)


def elements(whole: Value, line: int, depth: int = 3) -> Sequence[Value]:
    """All that a loop's variable holds in turn, if the code shows that they are few."""
    parts = whole.parts
    if not depth or len(parts) > MOST_UNROLLED:
        return ()
    match whole.label, [part.whole_number for part in parts]:
        case "zip", _:
            count = max((len(elements(part, line, depth - 1)) for part in parts), default=0)
            rows = ([item(part, constant(n), line) for part in parts] for n in range(count))
            return [Value(LIST, row, line) for row in rows]
        case "enumerate", [_] | [_, int()]:
            numbered = enumerate(elements(parts[0], line, depth - 1), parts[-1].whole_number or 0)
            return [Value(LIST, [constant(n), each], line) for n, each in numbered]
        case "reversed", [_]:
            return elements(parts[0], line, depth - 1)[::-1]
        case "range", [int(stop)]:
            return _few_numbers(0, stop)
        case "range", [int(start), int(stop)]:
            return _few_numbers(start, stop)
        case "[:]", [_, int(start), int(stop)]:
            return [item(parts[0], n, line) for n in _few_numbers(start, stop)]
        case "[:]", [_, int(start)] if start:
            return [item(parts[0], n, line) for n in _few_numbers(start, start + _GUESSED_LENGTH)]
    return parts if whole.label == LIST else ()


def _few_numbers(start: int, stop: int) -> list[Value]:
    return list(map(constant, range(start, stop))) if stop - start <= MOST_UNROLLED else []
