"""A number as a person types it, in a cell or a form."""

import re

from leafgrade.errors import UserError

_DIGITS = r"\d{1,9}(?:[.,]\d*)?(?:[eE][-+]\d\d)?|[.,]\d+"
_NUMBER = re.compile(
    rf"'?\s*(?P<sign>[-+\u2212\u2013]?)\s*(?P<value>{_DIGITS})\s*(?:/\s*(?P<most>{_DIGITS}))?"
)


def typed_number(what: str, text: str, out_of: float | None = None) -> float:
    """Such as 7.5, 7,5 or -2. Where it is out of 10, 7.5/10 will do too."""
    parts = _NUMBER.fullmatch(text.strip()[:100])
    if not parts or (parts["most"] and _value(parts["most"]) != out_of):
        wanted = f"a number from 0 (as for an absentee) to {out_of:g}" if out_of else "a number"
        raise UserError(f"{what} is {text[:40]!r}. Make it {wanted}.")
    value = _value(parts["value"])
    return value if parts["sign"] in ("", "+") or not value else -value


def has_sign(text: str) -> bool:
    """Then it is likely meant to adjust a mark, and not to set one."""
    return text.strip().startswith(("+", "-", "\u2212"))


def typed_whole_number(what: str, text: str) -> int:
    number = typed_number(what, text)
    if number % 1:
        raise UserError(f"{what} is {text[:40]!r}. Make it a whole number.")
    return int(number)


def _value(digits: str) -> float:
    return float(digits.replace(",", "."))
