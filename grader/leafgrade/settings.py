"""An output folder's settings.toml: its first text, and what a TA's edits to it mean."""

import difflib
import hashlib
import json
import re
import sys
from collections.abc import Collection
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from leafgrade.dates import deadline
from leafgrade.errors import UserError
from leafgrade.model import LabInfo, Rules
from leafgrade.tables.columns import label

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

FILE_NAME = "settings.toml"
MAX_BYTES = 1_000_000
MAX_RUBRIC_ITEMS = 100
SRN_PATTERN = r"PES\d(?:[A-Z]{2}\d{2}[A-Z]{2}\d{3}|\d{9})(?!\d)"
# What a sheet for `enter` can give besides the rubric's items, by their headers.
SHEET_FIELDS = {
    "comment": "comment",
    "comments": "comment",
    "adjust": "adjust",
    "adjustment": "adjust",
    "due": "due",
    "duedate": "due",
    "deadline": "due",
    "dayslate": "days_late",
    "reason": "reason",
}
# Those of marks.csv and of a sheet for `enter`, as `label` spells them.
_COLUMN_NAMES = (
    *("srn", "id", "name", "section", "score", "maxscore", "rawscore", "penalty", "status"),
    *("mistakes", "causes", "note", "file", "confined", "hintlines", "mendedscore"),
    "sandbox",
    *SHEET_FIELDS,
)

_TEXT = """\
# Settings for this assignment. After a change, run `leafgrade grade` in this folder.
# A key that is left out takes its default.

# How far a number may lie from the reference's and still count as right.
tolerance = {rules.tolerance}

# What a submission may use: CPU time for each topic, and memory.
cpu_seconds = {rules.cpu_seconds}
memory_mb = {rules.memory_mb}

# Picks the hidden inputs. Every student gets the same ones.
seed = {rules.seed}

# A regular expression that finds a student's id in a file name. Letter case is ignored.
srn_pattern = '{pattern}'

# Taken off a late submission once, as a percentage of the maximum mark. 0 turns it off.
late_penalty_percent = 0

# Taken off besides for each day, or part of one, that it is late; and the most that both take.
late_penalty_percent_per_day = 0
late_penalty_cap_percent = 100

# A submission this many minutes after the deadline is still on time.
grace_minutes = 0

# For platforms that give an attempt's time and no late marker, in the time zone of their names.
# due = "2030-01-31 23:59"

# Students who get no late penalty, such as ["PES1UG19CS001", "PES1UG19CS002"].
waivers = []

# Points for each item that staff mark by hand, in a line such as: viva = 10
[rubric]

# Points for each topic. With the rubric's, they add up to the maximum mark.
[points]
"""


class Settings(Struct, frozen=True):
    rules: Rules
    points: dict[str, float]  # by topic id, in the lab's order
    rubric: dict[str, float]  # the most that each hand-marked item gives
    srn_pattern: re.Pattern[str]
    late_penalty_percent: float  # of the maximum mark; 0 is off
    late_penalty_percent_per_day: float
    late_penalty_cap_percent: float
    grace: timedelta
    due: datetime | None  # the last moment that is on time
    waivers: frozenset[str]  # upper case

    @property
    def max_for_code(self) -> float:
        return round(sum(self.points.values()), 2)

    @property
    def max_score(self) -> float:
        return round(self.max_for_code + sum(self.rubric.values()), 2)

    @property
    def digest(self) -> str:
        """Changes with any setting."""
        values = (*astuple(self)[:-1], self.srn_pattern.pattern, sorted(self.waivers))
        return hashlib.sha256(repr(values).encode()).hexdigest()

    def late_percent(self, days: int) -> float:
        """The share of the maximum mark that so many days cost."""
        percent = self.late_penalty_percent + days * self.late_penalty_percent_per_day
        return min(percent, self.late_penalty_cap_percent) if days else 0

    def late_penalty(self, raw: float, days: int) -> float:
        """What a file that earned `raw` loses. Hand marks are never taken."""
        return min(raw, round(self.max_score * self.late_percent(days) / 100, 2))


def default_text(lab: LabInfo) -> str:
    lines = [_TEXT.format(rules=lab.rules, pattern=SRN_PATTERN)]
    for topic in lab.topics:
        key = topic.id if re.fullmatch(r"[\w-]+", topic.id, re.ASCII) else json.dumps(topic.id)
        lines.append(f"{key} = {topic.points:g}  # {' '.join(topic.title.split())}\n")
    return "".join(lines)


def read(path: Path | None, lab: LabInfo) -> Settings:
    """The settings in a file, over the lab's defaults. With no file, the defaults alone."""
    try:
        return _check(_load(path) if path else {}, lab)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def _load(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError("it is over the limit of 1 MB. Delete it to get the defaults again.")
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise UserError(f"it cannot be read ({error.strerror}).") from None
    except UnicodeDecodeError:
        raise UserError("it is not UTF-8 text. Save it again with the encoding UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise UserError(
            f"it is not valid TOML: {error}. Write numbers like 0.5, dates and ids in straight "
            "double quotes, and srn_pattern in single quotes. Or delete it to get the defaults."
        ) from None


def _check(given: dict[str, Any], lab: LabInfo) -> Settings:
    defaults: dict[str, Any] = {**tomllib.loads(default_text(lab)), "due": None}
    _refuse_unknown(given, defaults, "setting")
    values = defaults | given

    def number(key: str, low: float, high: float, whole: bool = False) -> float:
        # A lab's own default stands, even outside the usual range.
        default = defaults[key]
        return _number(key, values[key], min(low, default), max(high, default), whole)

    return Settings(
        rules=Rules(
            seed=int(number("seed", 0, 2**32 - 1, whole=True)),
            tolerance=number("tolerance", 1e-12, 0.5),
            cpu_seconds=number("cpu_seconds", 0.1, 600),
            memory_mb=int(number("memory_mb", 64, 65536, whole=True)),
        ),
        points=_points(values["points"], lab, defaults),
        rubric=_rubric(values["rubric"], defaults),
        srn_pattern=_pattern(values["srn_pattern"]),
        late_penalty_percent=number("late_penalty_percent", 0, 100),
        late_penalty_percent_per_day=number("late_penalty_percent_per_day", 0, 100),
        late_penalty_cap_percent=number("late_penalty_cap_percent", 0, 100),
        grace=timedelta(minutes=number("grace_minutes", 0, 100_000)),
        due=None if values["due"] is None else deadline(str(values["due"])),
        waivers=_waivers(values["waivers"]),
    )


def _refuse_unknown(given: Collection[str], known: Collection[str], kind: str) -> None:
    for key in given:
        if key not in known:
            near = difflib.get_close_matches(key.lower(), known, n=1)
            mend = f"Did you mean {near[0]}?" if near else f"The {kind}s are: {', '.join(known)}."
            raise UserError(f"there is no {kind} named {key!r}. {mend}")


def _number(key: str, value: Any, low: float, high: float, whole: bool = False) -> float:
    if type(value) in (int, float) and low <= value <= high and not (whole and value % 1):
        return float(value)
    raise UserError(
        f"{key} is {value!r}. Make it a {'whole ' * whole}number from {low} to {high}"
        f"{', with no quotes' * isinstance(value, str)}."
    )


def _points(given: object, lab: LabInfo, settings: Collection[str]) -> dict[str, float]:
    if not isinstance(given, dict):
        raise UserError("points must be a [points] line, then a line `topic = number` a topic.")
    points = {topic.id: float(topic.points) for topic in lab.topics}
    for key in given:
        if key in settings and key not in points:
            raise UserError(f"{key} stands among the topics. Move it above the first [heading].")
    _refuse_unknown(given, points, "topic")
    points |= {key: _number(f"points.{key}", value, 0, 1000) for key, value in given.items()}
    if not any(points.values()):
        raise UserError("the points add up to 0. Give at least one topic some points.")
    return points


def _rubric(given: object, settings: Collection[str]) -> dict[str, float]:
    if not isinstance(given, dict):
        raise UserError("rubric must be a [rubric] line, then a line such as `viva = 10` an item.")
    if len(given) > MAX_RUBRIC_ITEMS:
        raise UserError(f"the rubric is over the limit of {MAX_RUBRIC_ITEMS} items. Join some.")
    taken = set(_COLUMN_NAMES)
    for item in given:
        if item in settings:
            raise UserError(f"{item} stands in the rubric. Move it above the first [heading].")
        if not re.fullmatch(r"[^\W_][\w .-]{0,59}", item) or label(item) in taken:
            raise UserError(
                f"{item!r} cannot name a rubric item, as it heads a column in sheets. Choose a "
                "short name of letters and digits that no other item or column has."
            )
        taken.add(label(item))
    return {item: _number(f"rubric.{item}", most, 0.01, 1000) for item, most in given.items()}


def _pattern(text: object) -> re.Pattern[str]:
    mend = r"Write a regular expression in single quotes, such as '[a-z]\d{7}'."
    if not isinstance(text, str) or not text.isprintable():
        raise UserError(f"srn_pattern is {text!r}. {mend}")
    try:
        pattern = re.compile(text, re.IGNORECASE)
    except (re.error, OverflowError, RecursionError) as error:
        raise UserError(f"srn_pattern does not compile: {error}. {mend}") from None
    if pattern.search(""):
        raise UserError(f"srn_pattern matches an empty id, and so any file name. {mend}")
    return pattern


def _waivers(ids: object) -> frozenset[str]:
    if isinstance(ids, list) and all(type(srn) in (str, int) for srn in ids):
        waivers = frozenset(str(srn).strip().upper() for srn in ids)
        if not any(re.search(r"[,;\s]", srn) for srn in waivers):
            return waivers
    raise UserError('waivers must be a list with each id in its own quotes: ["ID1", "ID2"].')
