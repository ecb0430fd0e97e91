"""Gathers the class's files by student."""

import difflib
from dataclasses import dataclass, field

from msgspec.structs import replace

from leafgrade.gradebook.decision import Decision
from leafgrade.intake.entry import Entry
from leafgrade.marks import owners, uploaders
from leafgrade.marks.names import Names, row_id
from leafgrade.marks.owners import Owner
from leafgrade.settings import Settings
from leafgrade.tables.roster import Student

_MOST_SUGGESTIONS = 200  # past this the roster is for another class, and comparing is slow


@dataclass
class HandIn:
    """All that one row of marks.csv is about."""

    owner: Owner
    names: Names
    student: Student | None = None
    entries: list[Entry] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)

    @property
    def digests(self) -> tuple[str, ...]:
        """Of the newest version of each file: these change when the submission does."""
        by_age = sorted(self.entries, key=lambda e: (not e.gone, e.gone))
        newest = {entry.location: entry.digest for entry in by_age}
        return tuple(sorted(set(newest.values()) - {""}))


def gather(
    entries: list[Entry],
    students: list[Student],
    decisions: list[Decision],
    settings: Settings,
    lab_name: str,
) -> dict[str, HandIn]:
    """By upper-case id. A student on the roster is there even with no entries."""
    entries = sorted((e for e in entries if e.kind != "litter"), key=lambda e: (e.file, e.seen))
    students = [replace(student, srn=row_id(student.srn)) for student in students]
    names = Names(settings.srn_pattern, {student.srn for student in students}, lab_name)
    roster = {s.srn: s for s in uploaders.with_claimed_srns(students, entries, names)}
    owned = owners.by_name([e for e in entries if not e.upload], names)
    owners.follow_renames(owned)
    owned |= uploaders.by_platform([e for e in entries if e.upload], names, roster)
    owners.quarantine(owned, names)

    hand_ins = {srn: HandIn(Owner(srn), names, student) for srn, student in roster.items()}
    for entry in entries:
        owner = owned[entry]
        hand_in = hand_ins.setdefault(owner.srn.upper(), HandIn(owner, names))
        hand_in.entries.append(entry)
        if owner.flag:
            hand_in.owner = hand_in.owner._replace(flag=owner.flag)
    if roster:
        _check_against_roster(hand_ins)
    for decision in decisions:
        _apply(decision, hand_ins, names)
    return hand_ins


def _check_against_roster(hand_ins: dict[str, HandIn]) -> None:
    absent = [srn for srn, hand_in in hand_ins.items() if not hand_in.entries]
    strangers = [h for h in hand_ins.values() if not h.student and not h.owner.doubt]
    for count, hand_in in enumerate(strangers):
        owner = hand_in.owner
        near = _nearest(owner.srn.upper(), absent) if count < _MOST_SUGGESTIONS else ""
        problem = f"{owner.srn} is not on the roster."
        if near or not owner.firm:
            hand_in.owner = owner._replace(doubt=problem, suggestion=near)
        else:
            hand_in.owner = owner._replace(flag=f"{problem} {owner.flag}".strip())


def _nearest(srn: str, absent: list[str]) -> str:
    """The absent student whose id is one slip of the finger away, or two in an unlike id."""
    slips = [other for other in absent if _one_slip(srn, other)]
    return next(
        iter(difflib.get_close_matches(srn, slips or absent[:500], 1, 0.7 if slips else 0.84)), ""
    )


def _one_slip(first: str, second: str) -> bool:
    """One character wrong, added or left out, or two neighbours swapped."""
    start = next((n for n, char in enumerate(first) if char != second[n : n + 1]), len(first))
    a, b = first[start:], second[start:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])


def _apply(decision: Decision, hand_ins: dict[str, HandIn], names: Names) -> None:
    hand_in = hand_ins.setdefault(decision.srn.upper(), HandIn(Owner(decision.srn), names))
    if not decision.owner:
        hand_in.decisions.append(decision)
        return
    meant = [
        e for e in hand_in.entries if e.seen <= decision.run and decision.file in ("", e.location)
    ]
    # Later versions and attempts follow. A file from anyone else stays where its name puts it.
    origins = {entry.uploader or entry.location for entry in meant}
    moved = [entry for entry in hand_in.entries if (entry.uploader or entry.location) in origins]
    real = hand_ins.setdefault(decision.owner.upper(), HandIn(Owner(decision.owner), names))
    if real is not hand_in:
        hand_in.entries = [entry for entry in hand_in.entries if entry not in moved]
        real.entries += moved
        if not decision.file:
            real.decisions += hand_in.decisions
            hand_in.decisions = []
    real.owner = Owner(real.owner.srn, flag="" if real is hand_in else real.owner.flag)
    real.decisions.append(decision)
