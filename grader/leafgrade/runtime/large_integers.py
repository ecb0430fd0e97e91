"""Integers of over 63 bits cross as text, as replies cannot hold them and floats round them."""

from __future__ import annotations

import re
from typing import Any

LARGE = 2**63
_AS_TEXT = re.compile(r"<integer (-?0x[0-9a-f]+)>")  # Python limits the length of decimal text


def integer_as_text(number: int) -> str:
    return f"<integer {number:#x}>"


def restored(value: Any) -> Any:
    """An observed value, with each such text in it an integer again."""
    if type(value) is list:
        return [restored(item) for item in value]
    if type(value) is dict:
        return {key: restored(item) for key, item in value.items()}
    found = type(value) is str and _AS_TEXT.fullmatch(value)
    return int(found[1], 16) if found else value


def in_decimals(shown: str) -> str:
    """For people: each such text that stands whole in `shown`, as a plain number."""
    return re.sub(f"'{_AS_TEXT.pattern}'", lambda found: str(int(found[1], 16)), shown)
