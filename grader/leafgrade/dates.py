"""Dates as people and platforms write them, in any language."""

import re
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from leafgrade.errors import UserError

_LONGEST = 60  # characters
# Any two letters are some month in some language: "3 Oc 2030" would be in January.
_TWO_LETTER_MONTH = re.compile(r"(?i)(^|\d\W+)[a-z]{2}\W+(\d\d?\W+)?\d{4}(?![-/.]\d)")
_AMOUNT = r"(\d{1,3})\s*([^\W\d]+)"


@cache
def readings(text: str) -> list[datetime]:
    """What the text can mean: nothing, one moment, or two as for 01/02/2030."""
    if _TWO_LETTER_MONTH.search(text[:_LONGEST]):
        return []
    found = (_parser(order).get_date_data(text[:_LONGEST]).date_obj for order in ("DMY", "MDY"))
    return list(dict.fromkeys(filter(None, found)))


def deadline(text: str) -> datetime:
    """The last moment that is on time. A day or a minute is on time to its end."""
    found = readings(text)
    if len(found) != 1 or (due := min(found)).tzinfo:
        problem = "ambiguous" if found[1:] else "not a plain date"
        raise UserError(
            f"due is {text[:_LONGEST]!r}, which is {problem}. "
            'Write it as "2030-01-31 23:59": the year first, and no time zone.'
        )
    if text.count(":") == 2:
        return due
    has_time = ":" in text or due.hour or re.search(r"(?i)\d ?am|midnight", text)
    return due + timedelta(seconds=59 if has_time else 86399)


def span(text: str) -> timedelta | None:
    """Such as "2 days 3 hours late". None unless each of its units is known."""
    parts = [(int(count), _unit(word)) for count, word in re.findall(_AMOUNT, text[:_LONGEST])]
    known = [count * unit for count, unit in parts if unit]
    return sum(known, timedelta()) if parts and len(known) == len(parts) else None


@cache
def _unit(word: str) -> timedelta | None:
    import dateparser

    now = datetime(2002, 2, 2)
    settings = {"RELATIVE_BASE": now, "PARSERS": ["relative-time"]}
    then = dateparser.parse(f"1 {word}", settings=settings)
    return abs(now - then) if then else None


@cache
def _parser(order: str) -> Any:
    from dateparser.date import DateDataParser  # slow to import, and most commands meet no date

    settings = {"DATE_ORDER": order, "STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    return DateDataParser(settings=settings)
