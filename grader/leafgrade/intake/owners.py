"""Decides whose a file is from its name, so that one student cannot touch another's row."""

from collections import defaultdict
from typing import NamedTuple

from leafgrade.intake.file import File, digest_of
from leafgrade.intake.names import Names, forms_account_name
from leafgrade.intake.people import People
from leafgrade.notes import Note


class Owner(NamedTuple):
    srn: str  # the row's id
    doubt: Note | None = None  # why a person must say whose the file is
    suggestions: tuple[str, ...] = ()  # whose it may be
    flag: Note | None = None  # worth a look, though the owner is known
    has_real_id: bool = True  # an SRN or an account, and not merely a name that could be an id
    team: tuple[str, ...] = ()  # all who share an upload, whose account is then tied to no row

    @property
    def is_team(self) -> bool:
        return bool(self.team or (self.doubt and self.doubt.kind == "team-with-no-members"))


def _nobody(file: File, doubt: Note) -> Owner:
    """Its id is the same on every run and every machine."""
    return Owner(f"unknown-{digest_of(file.path.encode())[:8]}", doubt, has_real_id=False)


def by_name(files: list[File], names: Names, people: People) -> dict[File, Owner]:
    """Owners for files that no platform speaks for."""
    owners = {}
    for file in files:
        if srn := names.srn(file.names):
            owners[file] = Owner(srn)
        elif file.is_work and (free := names.free_id(file.name)):
            owners[file] = Owner(free, has_real_id=False)
    personal = _personal_folders(files, owners, names)
    for file in files:
        owner = owners.get(file)
        folder_id = next((personal[f] for f in _folders(file) if f in personal), "")
        if folder_id and not (owner and owner.has_real_id):
            owners[file] = Owner(folder_id, has_real_id=False)
        elif not owner:
            several = any(map(names.srns_in, file.names))
            owners[file] = _nobody(file, Note("several-ids" if several else "no-id"))
        elif _bears_anothers_name(file, owner, people):
            owners[file] = _nobody(file, Note("anothers-account-name", srns=(owner.srn,)))
    _follow_renames(owners)
    return owners


def forms_uploader(file: File, people: People) -> str:
    """The student on the roster whose name Google Forms has put on the file, or on its zip."""
    students = (people.named(forms_account_name(name)) for name in file.names if " - " in name)
    return next((student.srn for student in students if student), "")


def _bears_anothers_name(file: File, owner: Owner, people: People) -> bool:
    student = people.by_srn.get(owner.srn)
    uploader = forms_uploader(file, people)
    return uploader not in ("", owner.srn) and bool(student and people.named(student.name))


def _personal_folders(files: list[File], named: dict[File, Owner], names: Names) -> dict[str, str]:
    """Each folder or zip such as alice/ that holds nobody else's solution, with its id."""
    personal, shared = {}, set()
    for file in files:
        owner = named.get(file)
        for folder in _folders(file) if file.is_work else ():
            free = names.free_id(folder.rpartition("/")[2])
            if free and (not owner or owner.srn.upper() == free.upper()):
                personal[folder] = free
            elif owner and (owner.has_real_id or file.is_solution):
                shared.add(folder)
    return {folder: free for folder, free in personal.items() if folder not in shared}


def _folders(file: File) -> list[str]:
    """The location of each folder or zip in `file.names`, outermost first."""
    return [file.location.rsplit("/", up)[0] for up in range(len(file.names) - 1, 0, -1)]


def _follow_renames(owners: dict[File, Owner]) -> None:
    """The same bytes under a new name, or in a fresh download, make no second row."""
    latest: dict[object, File] = {}
    for new in sorted(owners, key=lambda file: file.first_run):
        twin = latest.setdefault((new.names, new.digest), new)
        old = latest.get(new.digest, new)
        renamed = old.download == new.download and old.gone_run == new.first_run
        came_again = old.download != new.download and old.first_run < new.first_run
        if new.digest:
            latest[new.digest] = new
        before, now = owners[old], owners[new]
        if now.doubt and twin is not new and owners[twin].doubt:
            owners[new] = owners[twin]
        elif now.doubt and (renamed or (came_again and before.doubt)):
            owners[new] = before
        elif renamed and not before.has_real_id and (now.has_real_id or before.doubt):
            owners[old] = now
        elif renamed and before.srn.upper() != now.srn.upper():
            # Renamed, or cleared away as another student's copy arrived: only the TA knows.
            owners[old] = before._replace(flag=Note("file-went-to-another", srns=(now.srn,)))


def set_apart_rivals(owners: dict[File, Owner], names: Names) -> None:
    """A small zip or a personal folder may be one student's, whatever its name.

    A file in it that would rival someone's own file, lying outside, gets a row to itself.
    """
    holders = {
        f: _enclosing_zip_or_folder(f, names)
        for f, owner in owners.items()
        if f.is_work and not owner.doubt
    }
    inside, outside = defaultdict(set), defaultdict(set)
    for file, holder in holders.items():
        srn = owners[file].srn.upper()
        if holder and srn != names.free_id(holder.rpartition("/")[2]).upper():
            inside[holder].add(srn)
        else:
            holders[file] = ""
            outside[srn].add(file.digest)
    for file, holder in holders.items():
        srn = owners[file].srn
        rivals = outside.get(srn.upper()) if holder else None
        if rivals and file.digest not in rivals and len(inside[holder]) <= max(2, len(outside)):
            doubt = Note("inside-anothers-folder", holder.rpartition("/")[2], (srn,))
            owners[file] = _nobody(file, doubt)


def _enclosing_zip_or_folder(file: File, names: Names) -> str:
    """The outermost such zip or folder below the download, if nothing above names an owner."""
    parts = file.path.split("/")
    last = len(parts) - 1
    if file.account:  # stop at the platform's own name, which is a folder's or prefixes a file's
        last -= len(file.names) - (file.names != tuple(parts[len(parts) - len(file.names) :]))
    for depth in range(1, last):
        part = parts[depth]
        if names.srn_in(part):
            break
        if part.lower().endswith(".zip") or names.free_id(part):
            return file.location.rsplit("/", len(parts) - 1 - depth)[0]
    return ""
