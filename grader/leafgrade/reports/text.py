"""How numbers and other people's text are shown, the same in every report."""

import re

LONGEST_QUOTE = 200  # characters of a student's line
# Control codes but tab and newline, marks that reorder text, and halves of surrogate pairs.
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def safe(text: str) -> str:
    """The text with its escape codes made visible, so that they cannot drive a terminal."""
    return _INVISIBLE.sub(lambda found: ascii(found[0])[1:-1], text)


def number(value: float | None) -> str:
    """A mark as people write it: 7 or 7.5, and nothing when there is none."""
    return "" if value is None else f"{value:.6f}".rstrip("0").rstrip(".")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some(names: list[str], most: int = 10) -> str:
    more = f" and {len(names) - most:,} more" if names[most:] else ""
    return ", ".join(names[:most]) + more
