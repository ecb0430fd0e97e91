"""Applies what staff decided. A decision is about a student and their bytes, never a path."""

from leafgrade.intake.file import File
from leafgrade.intake.hand_ins import HandIn
from leafgrade.intake.owners import Owner
from leafgrade.notes import Decision


def in_force(log: list[Decision]) -> list[Decision]:
    """The decisions that have not been undone, oldest first."""
    undone = {decision.undoes for decision in log}
    return [d for d in log if d.undoes is None and d.number not in undone]


def withdrawn(files: list[File], decisions: list[Decision]) -> dict[File, Decision]:
    """All that one run took from a download that staff took out, and later copies of it."""
    found: dict[File, Decision] = {}
    for decision in filter(_is_about_a_download, decisions):
        taken = [f for f in files if (f.download, f.first_run) == (decision.srn, decision.run)]
        copies = {(file.account, file.names, file.digest) for file in taken if file.digest}
        # A file that the TA names by itself is wanted, wherever it was seen before.
        later = [file for file in files if file.first_run > decision.run and "/" in file.path]
        taken += [file for file in later if (file.account, file.names, file.digest) in copies]
        found |= dict.fromkeys(taken, decision)
    return found


def apply(decisions: list[Decision], hand_ins: dict[str, HandIn]) -> None:
    for decision in decisions:
        if _is_about_a_download(decision):
            continue
        hand_in = _subject(decision, hand_ins)
        if decision.owners:
            _give_away(decision, hand_in, hand_ins)
            continue
        hand_in.decisions.append(decision)
        if decision.ignored:
            hand_in.ignored |= dict.fromkeys(_files_meant(decision, hand_in), decision)
            hand_in.files = [file for file in hand_in.files if file not in hand_in.ignored]


def _is_about_a_download(decision: Decision) -> bool:
    return "/" in decision.srn or "\\" in decision.srn  # no row's id holds either


def _subject(decision: Decision, hand_ins: dict[str, HandIn]) -> HandIn:
    """The row that staff saw. A roster or a rename may since have given it another id."""
    named = hand_ins.get(decision.srn.upper())
    is_about_files = decision.ignored or decision.owners or decision.file
    if named and (not is_about_files or _files_meant(decision, named)):
        return named

    def was_there(file: File) -> bool:
        if decision.accounts:
            return file.account in decision.accounts
        return file.digest in decision.digests and file.first_run <= decision.run

    holders = [hand_in for hand_in in hand_ins.values() if any(map(was_there, hand_in.files))]
    holders = [h for h in holders if h.owner.srn not in decision.owners] or holders
    if len(holders) == 1 and (decision.accounts or not named):
        return holders[0]
    return hand_ins.setdefault(decision.srn.upper(), HandIn(Owner(decision.srn)))


def _files_meant(decision: Decision, hand_in: HandIn) -> list[File]:
    """Those that staff saw, with their earlier versions, and the same bytes come again."""
    before = [file for file in hand_in.files if file.first_run <= decision.run]
    origins = {
        _origin(file)
        for file in before
        if decision.file in ("", file.location) and file.digest in ("", *decision.digests)
    }
    seen = [file for file in before if _origin(file) in origins]
    return seen + [
        file
        for file in hand_in.files
        if file.first_run > decision.run and any(_is_copy(file, old) for old in seen)
    ]


def _is_copy(file: File, old: File) -> bool:
    """The same bytes from another account are another student's hand-in."""
    same = file.digest == old.digest and (file.digest or file.name == old.name)
    return bool(same) and len({file.account, old.account} - {""}) < 2


def _origin(file: File) -> str:
    return file.account or file.location


def _give_away(decision: Decision, giver: HandIn, hand_ins: dict[str, HandIn]) -> None:
    # Later versions and attempts follow. A file from anyone else stays where its name puts it.
    origins = set(map(_origin, _files_meant(decision, giver)))
    moved = [file for file in giver.files if _origin(file) in origins]
    earlier = [] if decision.file else giver.decisions
    doubt = giver.owner.doubt
    is_team = len(decision.owners) > 1 or (doubt and doubt.kind == "team-with-no-members")
    receivers = [hand_ins.setdefault(s.upper(), HandIn(Owner(s))) for s in decision.owners]
    for receiver in receivers:
        flag = None
        if receiver is not giver:
            receiver.files += [file for file in moved if file not in receiver.files]
            receiver.decisions += earlier
            receiver.unowned_helpers += giver.unowned_helpers
            flag = receiver.owner.flag
        team = decision.owners if is_team else receiver.owner.team or giver.owner.team
        receiver.owner = Owner(receiver.owner.srn, flag=flag, team=team)
        receiver.decisions.append(decision)
    if not any(receiver is giver for receiver in receivers):
        giver.files = [file for file in giver.files if file not in moved]
        if not decision.file:
            giver.decisions = []
        if not giver.files:
            giver.owner = giver.owner._replace(flag=None)
