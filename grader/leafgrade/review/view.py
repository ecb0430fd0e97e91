"""Which students a page is about, and in what order. The address holds all of it."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, Generic, TypeVar
from urllib.parse import urlencode

from leafgrade.api.marks import ClassMarks
from leafgrade.model import Row
from leafgrade.reports.groups import behaviour_of, causes_of
from leafgrade.reports.overview import standing_of

T = TypeVar("T")
_ACCENTS = "".join(map(chr, range(0x300, 0x370)))
_BARE = str.maketrans("łøđ\u0131\u2019", "lodi'", _ACCENTS)
FILTERS = ("section", "status", "cause", "like", "unmarked", "q")


@lru_cache(maxsize=50_000)
def _plain(text: str) -> str:
    """So that nunez finds Núñez."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    return letters if letters.isascii() else letters.translate(_BARE)


_SORTS: dict[str, Callable[[Row], Any]] = {
    "id": lambda row: row.srn.upper(),
    "name": lambda row: _plain(row.name),
    "section": lambda row: _plain(row.section),
    "mark": lambda row: row.subtotal or -1 if row.score is None else row.score,
    "status": standing_of,
}


class View:
    def __init__(self, page: str, address: dict[str, str]) -> None:
        self.page, self._address = page, {key: value for key, value in address.items() if value}
        self.place = {key: self.get(key) for key in (*FILTERS, "sort") if self.get(key)}

    def get(self, key: str) -> str:
        return self._address.get(key, "")

    def number(self, key: str) -> int:
        """0 if there is none."""
        return int(self.get(key)) if re.fullmatch("[0-9]{1,9}", self.get(key)) else 0

    def link(self, page: str, **changes: object) -> str:
        """To another page, among the same students."""
        return _link(page, self.place | changes)

    def fresh(self, page: str, **values: object) -> str:
        """To another page, among all of the section."""
        return _link(page, {"section": self.get("section"), **values})

    def of(self, **changes: str) -> "View":
        return View(self.page, self._address | changes)

    def again(self, **changes: object) -> str:
        return _link(self.page, self._address | {"done": ""} | changes)

    def rows(self, marks: ClassMarks) -> list[Row]:
        return self.in_order(self.matching(marks))

    def matching(self, marks: ClassMarks) -> list[Row]:
        rows = marks.standings.rows
        for test in self._tests(marks):
            rows = list(filter(test, rows))
        return rows

    def in_order(self, rows: list[Row]) -> list[Row]:
        key = _SORTS.get(self.get("sort").removeprefix("-"))
        return sorted(rows, key=key, reverse=self.get("sort")[0] == "-") if key else rows

    def _tests(self, marks: ClassMarks) -> Iterator[Callable[[Row], object]]:
        if section := self.get("section"):
            yield lambda row: row.section == section
        if status := self.get("status"):
            yield lambda row: status in (row.status, standing_of(row), row.flagged and "flagged")
        if cause := self.get("cause"):
            yield lambda row: cause in causes_of(row)
        if like := self.get("like"):
            model = marks.rows.get(like.upper())
            behaviour = model and behaviour_of(model)
            yield lambda row: behaviour and behaviour_of(row) == behaviour
        if self.get("unmarked"):
            yield lambda row: row.score is None
        if words := _plain(self.get("q")[:200]).split():
            titles = marks.standings.lab.mistake_titles

            def has_the_words(row: Row) -> bool:
                causes = (f"{cause} {titles.get(cause, '')}" for cause in causes_of(row))
                text = _plain(" ".join([row.srn, row.name, row.section, *causes]))
                return all(word in text for word in words)

            yield has_the_words


class Paged(Generic[T]):
    def __init__(self, items: Sequence[T], view: View, size: int) -> None:
        self.total, self.last = len(items), max(1, math.ceil(len(items) / size))
        self.number = min(view.number("page") or 1, self.last)
        self.first = (self.number - 1) * size + 1
        self.items = items[self.first - 1 : self.first - 1 + size]


def _link(page: str, values: dict[str, Any]) -> str:
    query = urlencode({key: value for key, value in values.items() if value})
    return f"{page}?{query}" if query else page
