"""Applies what staff decided. A decision is about a student and their bytes, never a path."""

from collections import defaultdict
from collections.abc import Callable

from msgspec.structs import replace

from leafgrade.intake.file import File
from leafgrade.intake.hand_ins import HandIn
from leafgrade.intake.owners import Owner
from leafgrade.intake.submissions import Imports, Modules, folder_of
from leafgrade.notes import Decision


def in_force(log: list[Decision]) -> list[Decision]:
    """The decisions that have not been undone, oldest first."""
    undone = {decision.undoes for decision in log}
    return [d for d in log if d.undoes is None and d.number not in undone]


def attach_undone(log: list[Decision], hand_ins: dict[str, HandIn]) -> None:
    by_number = {decision.number: decision for decision in log}
    for undo in log:
        if undo.undoes in by_number and (hand_in := hand_ins.get(undo.srn.upper())):
            hand_in.undone[undo.number] = by_number[undo.undoes]


def withdrawn(files: list[File], decisions: list[Decision]) -> dict[File, Decision]:
    """All that one run took from a download that staff took out, and later copies of it."""
    found: dict[File, Decision] = {}
    for decision in (d for d in decisions if d.is_about_a_download):
        taken = [f for f in files if (f.download, f.first_run) == (decision.srn, decision.run)]
        # A file that the TA names by itself is wanted, wherever it was seen before.
        later = [file for file in files if file.first_run > decision.run and "/" in file.path]
        copies = _copies(taken, later, lambda file: (file.path.partition("/")[2], file.digest))
        found |= dict.fromkeys(taken + copies, decision)
    return found


def apply(decisions: list[Decision], hand_ins: dict[str, HandIn], imports: Imports) -> None:
    for decision in (d for d in decisions if not d.is_about_a_download):
        for hand_in in _rows_meant(decision, hand_ins):
            if decision.owners:
                _give_away(decision, hand_in, hand_ins, imports)
                continue
            hand_in.decisions.append(decision)
            if decision.ignored:
                seen = [file for file in hand_in.files if file.first_run <= decision.run]
                hand_in.ignored |= dict.fromkeys(_with_copies(seen, decision, hand_in), decision)
                hand_in.files = [file for file in hand_in.files if file not in hand_in.ignored]


def _rows_meant(decision: Decision, hand_ins: dict[str, HandIn]) -> list[HandIn]:
    """The row that staff saw. A roster or a rename may since have given it another id.

    If it turned out to be a team's, it is now several rows.
    """

    def is_the_same(hand_in: HandIn) -> bool:
        if decision.roster_ids:
            ids = hand_in.student.platform_ids if hand_in.student else ()
            return not set(ids).isdisjoint(decision.roster_ids)
        seen = [file for file in hand_in.files if file.first_run <= decision.run]
        if decision.accounts:
            return any(file.account in decision.accounts for file in seen)
        return any(file.digest in decision.digests for file in seen)

    named = hand_ins.get(decision.srn.upper())
    has_ids = decision.roster_ids or decision.accounts
    if named and (is_the_same(named) or not has_ids):
        return [named]
    found = list(filter(is_the_same, hand_ins.values()))
    if not has_ids:  # two students can hand in the same bytes
        found = [h for h in found if h.owner.srn not in decision.owners] or found
        found = found if len(found) == 1 else []
    if named and not decision.ignored:  # one student's mark does not become a team's
        found = [h for h in found if not (h.owner.doubt or h.owner.team)]
    return found or [hand_ins.setdefault(decision.srn.upper(), HandIn(Owner(decision.srn)))]


def _with_copies(seen: list[File], decision: Decision, hand_in: HandIn) -> list[File]:
    """The same bytes from another account are another student's hand-in, and no copy."""
    accounts = {file.account for file in seen} - {""}
    later = [file for file in hand_in.files if file.first_run > decision.run]
    own = [file for file in later if not accounts or file.account in ("", *accounts)]
    return seen + _copies(seen, own, lambda file: file.digest or file.name)


def _copies(seen: list[File], later: list[File], key: Callable[[File], object]) -> list[File]:
    """Those of `later` that repeat a `seen` file, unless a student sent new code with them."""
    known, attempts = set(map(key, seen)), defaultdict(list)
    for file in later:
        has_own_folder = file.account or len(file.names) > 1
        attempts[file.first_run, folder_of(file) if has_own_folder else file.location].append(file)
    copies = []
    for files in attempts.values():
        is_new = any(file.digest and key(file) not in known for file in files)
        is_class_folder = sum(file.is_solution for file in files) > 2
        copies += [f for f in files if key(f) in known and (is_class_folder or not is_new)]
    return copies


def _files_given(decision: Decision, giver: HandIn, imports: Imports) -> list[File]:
    """With their later versions and attempts. A file from anyone else stays where it is."""
    seen = [file for file in giver.files if file.first_run <= decision.run]
    given = [file for file in seen if decision.file in ("", file.location)]
    modules = Modules(seen)
    given += [h for f in given if f.digest for h in imports.helpers(f, modules).values()]
    given = _with_copies(given, decision, giver)
    locations = {file.location for file in given}
    accounts = {file.account for file in given} - {""}
    others = [file for file in seen if file.is_solution and file.location not in locations]
    if others and all(file.account in accounts for file in others):
        accounts = set()  # one account handed in for two students, and keeps the other's file
    return [file for file in giver.files if file.location in locations or file.account in accounts]


def _give_away(
    decision: Decision, giver: HandIn, hand_ins: dict[str, HandIn], imports: Imports
) -> None:
    before, given = giver.owner, _files_given(decision, giver, imports)
    kept = [file for file in giver.files if file not in given]
    moving, staying = ([], giver.decisions) if decision.file else _divided(giver)
    shared = {file.account for file in kept} & {file.account for file in given} - {""}
    is_shared = len(decision.owners) > 1 or before.is_team or shared
    receivers = [hand_ins.setdefault(s.upper(), HandIn(Owner(s))) for s in decision.owners]
    for receiver in receivers:
        flag = None
        if receiver is not giver:
            receiver.files += [file for file in given if file not in receiver.files]
            by_number = {d.number: d for d in moving + receiver.decisions}
            receiver.decisions = [by_number[number] for number in sorted(by_number)]
            receiver.unowned_helpers += giver.unowned_helpers
            flag = receiver.owner.flag
        team = decision.owners if is_shared else receiver.owner.team
        receiver.owner = Owner(receiver.owner.srn, flag=flag, team=team)
        receiver.decisions += [] if decision in receiver.decisions else [decision]
    if not any(receiver is giver for receiver in receivers):
        # Another solution that stays may need the same helpers.
        needed = [f for f in given if f.unrelated and any(k.is_solution for k in kept) and shared]
        giver.files, giver.owner = kept + needed, before._replace(flag=None)
        giver.decisions = staying


def _divided(giver: HandIn) -> tuple[list[Decision], list[Decision]]:
    """What goes with the files, and what was meant for the row's student, if it had one."""
    if giver.owner.doubt:
        return giver.decisions, []
    of_files = (d for d in giver.decisions if d.is_about_the_files)
    of_student = (d for d in giver.decisions if d.rubric or d.due or d.comment or d.rewords)
    return (
        [replace(d, rubric=(), due=None, comment="", rewords=None, line=0) for d in of_files],
        [
            replace(d, score=None, adjustment=None, days_late=None, file="", owners=())
            for d in of_student
        ],
    )
