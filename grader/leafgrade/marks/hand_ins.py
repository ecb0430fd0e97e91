"""Gathers the class's files by student."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from leafgrade.gradebook.decision import Decision
from leafgrade.intake.entry import Entry
from leafgrade.marks import owners, uploaders
from leafgrade.marks.names import Names, row_id
from leafgrade.marks.owners import Owner
from leafgrade.marks.suggestions import Suggester
from leafgrade.settings import Settings
from leafgrade.tables.roster import Student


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
    named = uploaders.by_letters(roster)
    owners.check_accounts(owned, named)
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
    absent = [srn for srn, hand_in in hand_ins.items() if not hand_in.entries]
    suggester = Suggester(absent, named, names)
    for hand_in in hand_ins.values():
        if not hand_in.student and (roster or hand_in.owner.doubt):
            hand_in.owner = _questioned(hand_in, suggester)
    for decision in decisions:
        _apply(decision, hand_ins, names)
    return hand_ins


def _questioned(hand_in: HandIn, suggester: Suggester) -> Owner:
    """The owner of a row that is in doubt or off the roster, with whose it may really be."""
    owner, entries = hand_in.owner, hand_in.entries
    if owner.doubt:
        return owner._replace(
            suggestions=owner.suggestions or suggester.from_names(entries, owner.srn)
        )
    problem = f"{owner.srn} is not on the roster."
    if (near := suggester.for_stranger(owner.srn, entries)) or not owner.firm:
        return owner._replace(doubt=problem, suggestions=near)
    return owner._replace(flag=f"{problem} {owner.flag}".strip())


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
