"""Decides whose each file is. The rule throughout: one student cannot touch another's row."""

from collections import Counter, defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from leafgrade.gradebook.store import digest_of
from leafgrade.intake.entry import Entry, Upload
from leafgrade.marks.names import Names, row_id, stem
from leafgrade.tables.roster import Student

_WORK = ("code", "refused", "document")


class Owner(NamedTuple):
    srn: str  # the row's id
    doubt: str = ""  # why a person must say whose the file is
    suggestion: str = ""
    flag: str = ""  # worth a look, though the owner is known
    firm: bool = True  # not merely a name that could be an id


def unknown(key: str, doubt: str, suggestion: str = "") -> Owner:
    """An id that is the same on every run and every machine."""
    return Owner(f"unknown-{digest_of(key.encode())[:8]}", doubt, suggestion, firm=False)


def by_name(entries: list[Entry], names: Names) -> dict[Entry, Owner]:
    """Owners for files that no platform speaks for."""
    owners = {}
    for entry in entries:
        if srn := names.srn(entry.names):
            owners[entry] = Owner(srn)
        elif entry.kind in _WORK and entry.names and (free := names.free_id(entry.names[-1])):
            owners[entry] = Owner(free, firm=False)
    personal = _personal_folders(entries, owners, names)
    nameless: dict[tuple[tuple[str, ...], str], Owner] = {}  # one row for a zip and its unpacking
    for entry in sorted(entries, key=lambda entry: entry.seen):
        owner = owners.get(entry)
        folder_id = next((personal[f] for f in _folders(entry) if f in personal), "")
        if folder_id and not (owner and owner.firm):
            owners[entry] = Owner(folder_id, firm=False)
        elif not owner:
            nobody = unknown(entry.file, "It has no student id in its name.")
            owners[entry] = nameless.setdefault((entry.names, entry.digest or entry.file), nobody)
    return owners


def _personal_folders(
    entries: list[Entry], named: dict[Entry, Owner], names: Names
) -> dict[str, str]:
    """Each folder or zip such as alice/ that holds nobody else's solution, with its id."""
    personal, shared = {}, set()
    for entry in entries:
        owner = named.get(entry)
        for folder in _folders(entry) if entry.kind in _WORK else ():
            free = names.free_id(folder.rpartition("/")[2])
            if free and (not owner or owner.srn.upper() == free.upper()):
                personal[folder] = free
            elif owner and (owner.firm or (entry.kind == "code" and not entry.unrelated)):
                shared.add(folder)
    return {folder: free for folder, free in personal.items() if folder not in shared}


def follow_renames(owners: dict[Entry, Owner]) -> None:
    """A file of no sure owner that the TA has given a better name leaves no row behind."""
    arrivals = {(e.source, e.digest, e.seen): owner for e, owner in owners.items() if e.digest}
    for entry, owner in owners.items():
        renamed = arrivals.get((entry.source, entry.digest, entry.gone))
        if renamed and not owner.firm and (renamed.firm or owner.doubt):
            owners[entry] = renamed


def _folders(entry: Entry) -> list[str]:
    """The location of each folder or zip in `entry.names`, outermost first."""
    return [entry.location.rsplit("/", up)[0] for up in range(len(entry.names) - 1, 0, -1)]


def by_platform(
    entries: list[Entry], names: Names, roster: dict[str, Student]
) -> dict[Entry, Owner]:
    """Owners for files with an uploader. All of one uploader's files go to one row."""
    files, uploads = _by_uploader(entries)
    claims = {key: _claims(files[key], names) for key in files}
    listed = {id_: srn for srn, student in roster.items() for id_ in student.platform_ids}
    known = {key: srn for key, up in uploads.items() if (srn := _known(up, listed, roster, names))}
    if not any(claims.values()):  # a university whose ids do not fit the pattern
        claims = {key: _free_claims(files[key], uploads[key], names) for key in files}
    taken = set(known.values())
    claimants = Counter(srn for key in files if key not in known for srn in claims[key])
    spelled = Counter(_letters(student.name) for student in roster.values())
    named = {_letters(s.name): srn for srn, s in roster.items() if spelled[_letters(s.name)] == 1}

    owners = {}
    for key, upload in uploads.items():
        namesake = named.get(_letters(upload.name), "") if _letters(upload.name) else ""
        own = claims[key] - taken
        if len(own) > 1:
            own = own & {namesake} or {srn for srn in own if claimants[srn] == 1}
        if key in known or (len(own) == 1 and namesake in ("", *own)):
            srn = known.get(key) or own.pop()
            others = ", ".join(sorted(_claims(files[key], names) - {srn}))
            owner = Owner(srn, flag=f"Handed in a file named for {others}." if others else "")
        else:
            claimed = " and ".join(sorted(claims[key]))
            problem = f"named for {claimed}" if claimed else "with no student id in its name"
            doubt = f"{upload.name or 'Someone'} ({key}) handed in a file {problem}."
            owner = Owner(row_id(key.replace(":", "-")), doubt, namesake)
        owners.update(dict.fromkeys(files[key], owner))
    return owners


def with_claimed_srns(roster: list[Student], entries: list[Entry], names: Names) -> list[Student]:
    """A worksheet may have no SRN column. Its students then take the SRN on their own files."""
    files, uploads = _by_uploader(entries) if roster else ({}, {})
    claims = {id_: _claims(files[key], names) for key, up in uploads.items() for id_ in up.ids}
    holders = Counter(srn for srns in claims.values() for srn in srns)
    holders.update(student.srn for student in roster)
    renamed = []
    for student in roster:
        stand_ins = {id_.removeprefix("login:").replace(":", "-") for id_ in student.platform_ids}
        srns = [s for id_ in student.platform_ids for s in claims.get(id_, ()) if holders[s] == 1]
        rename = (
            len(srns) == 1 and student.srn.lower() in stand_ins and not names.is_srn(student.srn)
        )
        renamed.append(replace(student, srn=srns[0]) if rename else student)
    return renamed


def _by_uploader(entries: list[Entry]) -> tuple[dict[str, list[Entry]], dict[str, Upload]]:
    files = defaultdict(list)
    for entry in entries:
        if entry.upload:
            files[entry.uploader].append(entry)
    return files, {entry.uploader: entry.upload for entry in entries if entry.upload}


def _known(upload: Upload, listed: dict[str, str], roster: dict[str, Student], names: Names) -> str:
    """The SRN that the platform vouches for."""
    account = row_id(upload.account.upper())
    joined = next((listed[id_] for id_ in upload.ids if id_ in listed), "")
    return account if account in roster else joined or (account if names.is_srn(account) else "")


def _claims(files: list[Entry], names: Names) -> set[str]:
    """The SRNs in an uploader's file names: on their code, or else on anything."""
    on_code = {names.srn(entry.names) for entry in files if entry.kind == "code"} - {""}
    return on_code or {names.srn(entry.names) for entry in files} - {""}


def _free_claims(files: list[Entry], upload: Upload, names: Names) -> set[str]:
    if upload.account:
        return {row_id(upload.account)}
    own = [entry.names[0] for entry in files if entry.kind in _WORK and entry.names]
    if upload.platform == "canvas":
        own = [without_canvas_number(name) for name in own]
    return set(map(names.free_id, own)) - {""}


def without_canvas_number(name: str) -> str:
    """Canvas turns a name that is used again into name-1, name-2 and so on."""
    base, _, number = stem(name).rpartition("-")
    return base if base and number.isdigit() and len(number) < 3 else stem(name)


def _letters(name: str) -> str:
    """Equal for "One, Student", "Student One" and Canvas's "onestudent"."""
    return "".join(sorted(filter(str.isalpha, name.casefold())))


def quarantine(owners: dict[Entry, Owner], names: Names) -> None:
    """A small zip or a personal folder may be one student's, whatever its name.

    A file in it that would rival someone's own file, lying outside, gets a row to itself.
    """
    bundles = {e: _bundle(e, names) for e, o in owners.items() if e.kind in _WORK and not o.doubt}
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
            owners[entry] = unknown(entry.file, doubt)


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
