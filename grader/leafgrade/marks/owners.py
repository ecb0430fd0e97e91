"""Decides whose a file is from its name, so that one student cannot touch another's row."""

from collections import defaultdict
from typing import NamedTuple

from leafgrade.gradebook.store import digest_of
from leafgrade.intake.entry import WORK, Entry
from leafgrade.marks.names import Names, account_name, letters


class Owner(NamedTuple):
    srn: str  # the row's id
    doubt: str = ""  # why a person must say whose the file is
    suggestions: tuple[str, ...] = ()  # whose it may be
    flag: str = ""  # worth a look, though the owner is known
    firm: bool = True  # not merely a name that could be an id


def _unknown(key: str, doubt: str) -> Owner:
    """An id that is the same on every run and every machine."""
    return Owner(f"unknown-{digest_of(key.encode())[:8]}", doubt, firm=False)


def by_name(entries: list[Entry], names: Names) -> dict[Entry, Owner]:
    """Owners for files that no platform speaks for."""
    owners = {}
    for entry in entries:
        if srn := names.srn(entry.names):
            owners[entry] = Owner(srn)
        elif entry.kind in WORK and entry.names and (free := names.free_id(entry.names[-1])):
            owners[entry] = Owner(free, firm=False)
    personal = _personal_folders(entries, owners, names)
    nameless: dict[tuple[tuple[str, ...], str], Owner] = {}  # one row for a zip and its unpacking
    for entry in sorted(entries, key=lambda entry: entry.seen):
        owner = owners.get(entry)
        folder_id = next((personal[f] for f in _folders(entry) if f in personal), "")
        if folder_id and not (owner and owner.firm):
            owners[entry] = Owner(folder_id, firm=False)
        elif not owner:
            count = "more than one" if any(map(names.srns_in, entry.names)) else "no"
            nobody = _unknown(entry.file, f"It has {count} student id in its name.")
            owners[entry] = nameless.setdefault((entry.names, entry.digest or entry.file), nobody)
    return owners


def _personal_folders(
    entries: list[Entry], named: dict[Entry, Owner], names: Names
) -> dict[str, str]:
    """Each folder or zip such as alice/ that holds nobody else's solution, with its id."""
    personal, shared = {}, set()
    for entry in entries:
        owner = named.get(entry)
        for folder in _folders(entry) if entry.kind in WORK else ():
            free = names.free_id(folder.rpartition("/")[2])
            if free and (not owner or owner.srn.upper() == free.upper()):
                personal[folder] = free
            elif owner and (owner.firm or (entry.kind == "code" and not entry.unrelated)):
                shared.add(folder)
    return {folder: free for folder, free in personal.items() if folder not in shared}


def account_holder(entry: Entry, named: dict[str, str]) -> str:
    """The student on the roster whose name Google Forms has put on the file, or on its zip."""
    return next(filter(None, (named.get(letters(account_name(n))) for n in entry.names)), "")


def check_accounts(owners: dict[Entry, Owner], named: dict[str, str]) -> None:
    """A file with one student's id and another's account name gets a row to itself."""
    listed = set(named.values())
    for entry, owner in owners.items():
        if owner.srn in listed and account_holder(entry, named) not in ("", owner.srn):
            doubt = f"It is named for {owner.srn}, but bears another student's account name."
            owners[entry] = _unknown(entry.file, doubt)


def follow_renames(owners: dict[Entry, Owner]) -> None:
    """A file of no sure owner that the TA has given a better name leaves no row behind."""
    arrivals = {(e.source, e.digest, e.seen): owner for e, owner in owners.items() if e.digest}
    for entry, owner in owners.items():
        renamed = arrivals.get((entry.source, entry.digest, entry.gone))
        if not renamed or renamed.srn.upper() == owner.srn.upper():
            continue
        if not owner.firm and (renamed.firm or owner.doubt):
            owners[entry] = renamed
        else:  # renamed, or cleared away as a copy arrived: only the TA knows
            flag = f"Its file has gone, and an identical one has come for {renamed.srn}."
            owners[entry] = owner._replace(
                flag=f"{flag} If you renamed it, override with --ignore."
            )


def _folders(entry: Entry) -> list[str]:
    """The location of each folder or zip in `entry.names`, outermost first."""
    return [entry.location.rsplit("/", up)[0] for up in range(len(entry.names) - 1, 0, -1)]


def quarantine(owners: dict[Entry, Owner], names: Names) -> None:
    """A small zip or a personal folder may be one student's, whatever its name.

    A file in it that would rival someone's own file, lying outside, gets a row to itself.
    """
    bundles = {e: _bundle(e, names) for e, o in owners.items() if e.kind in WORK and not o.doubt}
    inside, outside = defaultdict(set), defaultdict(set)
    for entry, bundle in bundles.items():
        srn = owners[entry].srn.upper()
        if bundle and srn != names.free_id(bundle.rpartition("/")[2]).upper():
            inside[bundle].add(srn)
        else:
            bundles[entry] = ""
            outside[srn].add(entry.digest)
    for entry, bundle in bundles.items():
        srn = owners[entry].srn
        rivals = outside.get(srn.upper()) if bundle else None
        if rivals and entry.digest not in rivals and len(inside[bundle]) <= max(2, len(outside)):
            holder = bundle.rpartition("/")[2]
            doubt = f"It is named for {srn}, who has a file outside {holder}."
            owners[entry] = _unknown(entry.file, doubt)


def _bundle(entry: Entry, names: Names) -> str:
    """The outermost such zip or folder below the source, if nothing above names an owner."""
    parts = entry.file.split("/")
    last = len(parts) - 1
    if entry.upload:  # stop at the platform's own name, which is a folder's or prefixes a file's
        last -= len(entry.names) - (entry.names != tuple(parts[len(parts) - len(entry.names) :]))
    for depth in range(1, last):
        part = parts[depth]
        if names.srn_in(part):
            break
        if part.lower().endswith(".zip") or names.free_id(part):
            return entry.location.rsplit("/", len(parts) - 1 - depth)[0]
    return ""
