"""Dates as people and platforms write them, in any language."""

from datetime import datetime
from functools import cache
from typing import Any

_LONGEST = 60  # characters


@cache
def readings(text: str) -> list[datetime]:
    """What the text can mean: nothing, one moment, or two as for 01/02/2030."""
    found = (_parser(order).get_date_data(text[:_LONGEST]).date_obj for order in ("DMY", "MDY"))
    return list(dict.fromkeys(filter(None, found)))


@cache
def _parser(order: str) -> Any:
    from dateparser.date import DateDataParser  # slow to import, and most commands meet no date

    settings = {"DATE_ORDER": order, "STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    return DateDataParser(settings=settings)
