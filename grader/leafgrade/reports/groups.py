"""Files that can be marked together, and the comments that staff have already written."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable

from leafgrade.model import Row

UNRECOGNISED = "unrecognised"  # in place of a cause
_MOST_OFFERED = 40


def causes_of(row: Row) -> list[str]:
    result = row.result
    if result and result.causes:
        return [cause.mistake for cause in result.causes]
    return [UNRECOGNISED] if result and result.lost else []


def behaviour_of(row: Row) -> Hashable:
    """Equal for files that fail in exactly the same way, and None if nothing is seen to fail."""
    result = row.result
    if not result or row.is_undecided:
        return None
    if result.load_failure:
        return result.load_failure.message
    if not result.wrong_outputs:
        return None
    # A crash leaves no output, so two different ones would otherwise look alike.
    crash = result.example and result.example.crash
    error = crash and crash.message
    shares = tuple(figure.share for figure in result.figures.values())
    return result.wrong_outputs, error, shares, *result.verdicts.values(), *causes_of(row)


def by_behaviour(rows: Iterable[Row]) -> list[list[Row]]:
    """Those of two or more, the largest first."""
    groups = defaultdict(list)
    for row in rows:
        groups[behaviour_of(row)].append(row)
    groups.pop(None, None)
    return sorted((group for group in groups.values() if group[1:]), key=len, reverse=True)


def by_cause(rows: Iterable[Row]) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        for cause in () if row.is_undecided else causes_of(row):
            groups[cause].append(row)
    return dict(sorted(groups.items(), key=lambda item: -len(item[1])))


def earlier_comments(rows: Iterable[Row], like: Row | None) -> list[tuple[str, int]]:
    """With how often each was given. Those for files with the same cause come first."""
    causes = set(causes_of(like)) if like else set()
    uses: Counter[str] = Counter()
    fitting = set()
    for row in rows:
        for comment in row.comments:
            if any(len(word) > 2 and word in comment.text for word in (row.srn, *row.name.split())):
                continue  # it names its student
            uses[comment.text] += 1
            if causes and not causes.isdisjoint(causes_of(row)):
                fitting.add(comment.text)
    return sorted(uses.most_common(), key=lambda use: use[0] not in fitting)[:_MOST_OFFERED]
