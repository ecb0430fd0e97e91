"""Decides whose a file is when a platform says which account handed it in."""

from collections import Counter, defaultdict

from msgspec.structs import replace

from leafgrade.intake.entry import WORK, Entry, Upload
from leafgrade.marks.names import Names, letters, row_id, without_canvas_number
from leafgrade.marks.owners import Owner
from leafgrade.tables.roster import Student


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
    named = by_letters(roster)

    owners = {}
    for key, upload in uploads.items():
        namesake = named.get(letters(upload.name), "")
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
            owner = Owner(row_id(key.replace(":", "-")), doubt, (namesake,) if namesake else ())
        owners.update(dict.fromkeys(files[key], owner))
    return owners


def with_claimed_srns(roster: list[Student], entries: list[Entry], names: Names) -> list[Student]:
    """A worksheet may have no SRN column. Its students then take the SRN on their own files."""
    files, uploads = _by_uploader(entries) if roster else ({}, {})
    claims = {id_: _claims(files[key], names) for key, up in uploads.items() for id_ in up.ids}
    sole = {srn for srns in claims.values() if len(srns) == 1 for srn in srns}
    claims = {id_: srns - sole if len(srns) > 1 else srns for id_, srns in claims.items()}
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
    own = [entry.names[0] for entry in files if entry.kind in WORK and entry.names]
    if upload.platform == "canvas":
        own = [without_canvas_number(name) for name in own]
    return set(map(names.free_id, own)) - {""}


def by_letters(roster: dict[str, Student]) -> dict[str, str]:
    """The id for each name that only one student has."""
    spelled = {srn: letters(student.name) for srn, student in roster.items()}
    counts = Counter(spelled.values())
    return {name: srn for srn, name in spelled.items() if name and counts[name] == 1}
