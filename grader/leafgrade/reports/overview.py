"""The figures of a whole class, which the class report and the terminal both show."""

from collections import Counter, defaultdict
from statistics import fmean, median

from msgspec import Struct

from leafgrade.model import MistakeInfo, Row, Standings, TopicInfo

_BANDS = 10


class Band(Struct, frozen=True):
    """The marks from `lowest` up to the next band's."""

    lowest: str
    students: int
    height: int  # in percent of the fullest band


class TopicRate(Struct, frozen=True):
    topic: TopicInfo
    passed: int
    percent: int


class CommonMistake(Struct, frozen=True):
    mistake: MistakeInfo
    rows: list[Row]  # in which it is a cause
    as_consequence: int  # the further rows in which it only follows from another


class Overview(Struct, frozen=True):
    statuses: dict[str, int]
    decisions: list[Row]  # those with no mark yet come first
    unmarked: int  # rows that wait for hand marks alone
    max_score: float
    mean: float | None  # these three leave out missing and undecided rows
    median: float | None
    bands: list[Band]
    full_marks: int
    ran: int  # the files that pass rates and mistakes are counted over
    topics: list[TopicRate]
    mistakes: list[CommonMistake]  # root causes, commonest first
    unrecognised: list[Row]
    unconfined: int


def overview_of(standings: Standings) -> Overview:
    rows = standings.rows
    max_score = standings.max_score
    scores = [row.score for row in rows if row.score is not None and row.status != "missing"]
    ran = [(row, row.result) for row in rows if row.has_run and row.result]

    passes: Counter[str] = Counter()
    follows: Counter[str] = Counter()
    made_by = defaultdict(list)
    unrecognised = []
    for row, result in ran:
        passes.update(result.earned)
        for cause in result.causes:
            made_by[cause.mistake].append(row)
            follows.update(cause.consequences)
        if result.lost and not result.causes:
            unrecognised.append(row)
    seen = (mistake for mistake in standings.lab.mistakes if mistake.id in made_by)
    mistakes = [
        CommonMistake(mistake, made_by[mistake.id], follows[mistake.id]) for mistake in seen
    ]

    return Overview(
        statuses=dict(Counter(row.status for row in rows).most_common()),
        decisions=needing_decisions(rows),
        unmarked=sum(row.waits_for_hand_marks for row in rows),
        max_score=max_score,
        mean=round(fmean(scores), 2) if scores else None,
        median=round(median(scores), 2) if scores else None,
        bands=_bands(scores, max_score),
        full_marks=sum(_share(score, max_score) >= 1 for score in scores),
        ran=len(ran),
        topics=[
            TopicRate(topic, passes[topic.id], 100 * passes[topic.id] // len(ran))
            for topic in standings.lab.topics
            if ran
        ],
        mistakes=sorted(mistakes, key=lambda common: -len(common.rows)),
        unrecognised=unrecognised,
        unconfined=sum(not row.result.confined for row in rows if row.result),
    )


def needing_decisions(rows: list[Row]) -> list[Row]:
    """Those with no mark yet come first."""
    return sorted((row for row in rows if row.needs_a_decision), key=lambda r: not r.is_undecided)


def standing_of(row: Row) -> str:
    """Its status, with the rows that only wait for hand marks told apart."""
    return "to-mark" if row.waits_for_hand_marks else row.status


def _bands(scores: list[float], max_score: float) -> list[Band]:
    """Tenths of the maximum, then full marks on their own."""
    students = Counter(min(int(_share(score, max_score) * _BANDS), _BANDS) for score in scores)
    most = max(students.values(), default=1)
    return [
        Band(f"{100 * n // _BANDS}%", students[n], 100 * students[n] // most)
        for n in range(_BANDS + 1)
    ]


def _share(score: float, max_score: float) -> float:
    return round(score / max_score, 9) if max_score else 1  # sums of points are inexact
