"""How much a file or zip may hold. Sizes are checked before anything is unpacked."""

from leafgrade.intake.members import Member

MB = 1_000_000
MAX_SOURCE_BYTES = 1 * MB
MAX_NOTEBOOK_BYTES = 30 * MB  # with its outputs
MAX_METADATA_BYTES = 200 * MB
MAX_ZIP_DEPTH = 3
MAX_STUDENT_FILES = 200  # in a student's zip, with all the zips inside it
MAX_STUDENT_BYTES = 50 * MB
MAX_STUDENT_LISTING = 50_000  # counting tools' folders, such as a virtual environment
MAX_DOWNLOAD_FILES = 200_000
MAX_GROWTH = 100  # times the packed size


class Refused(Exception):
    """A file or a whole zip is not read. The message says why."""


class Allowance:
    """What is left for a zip and those inside it."""

    def __init__(self, files: int = MAX_STUDENT_FILES, size: int = MAX_STUDENT_BYTES) -> None:
        self.files, self.size = files, size

    def spend(self, members: list[Member]) -> None:
        size = _size_to_read(members)
        if len(members) > self.files:
            raise Refused(f"it holds too many files ({len(members):,})")
        if size > self.size:
            raise Refused(f"it unpacks to too much ({size // MB:,} MB)")
        self.files -= len(members)
        self.size -= size


def read_small_zip(member: Member) -> bytes:
    if member.size > MAX_STUDENT_BYTES:
        raise Refused(f"it is a zip larger than {MAX_STUDENT_BYTES // MB} MB")
    data = member.read()
    # Merely listing a million entries would take seconds. Each begins with this signature.
    if data.count(b"PK\x01\x02") > MAX_STUDENT_LISTING:
        raise Refused("it holds too many files")
    return data


def without_bombs(members: list[Member], zip_size: int) -> list[Member]:
    """If a download swells too far, refuses the entries that do it, so that the rest is graded."""
    allowance = Allowance(MAX_DOWNLOAD_FILES, MAX_STUDENT_BYTES + MAX_GROWTH * zip_size)
    if _size_to_read(members) > allowance.size:
        refusal = f"it unpacks to more than {MAX_GROWTH} times its size"
        members = [
            member._replace(refusal=refusal) if member.size > MAX_GROWTH * member.packed else member
            for member in members
        ]
    allowance.spend(members)
    return members


def _size_to_read(members: list[Member]) -> int:
    return sum(m.size for m in members if not m.refusal and m.size <= largest_read(m))


def largest_read(member: Member) -> int:
    if member.is_zip:
        return MAX_STUDENT_BYTES
    return MAX_NOTEBOOK_BYTES if ".ipynb" in member.parts[-1].lower() else MAX_SOURCE_BYTES
