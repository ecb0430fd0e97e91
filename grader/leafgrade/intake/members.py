"""Lists the files of a folder or zip. Nothing is ever unpacked to disk."""

import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import IO, NamedTuple

TOOL_FOLDERS = frozenset(
    {"__MACOSX", "__pycache__", ".git", ".idea", ".vscode", ".ipynb_checkpoints"}
    | {".venv", "venv", "site-packages", "node_modules", ".pytest_cache", ".mypy_cache"}
)
MAX_FOLDER_DEPTH = 40
MAX_PATH_LENGTH = 1000
# What a damaged zip or an unreadable file can raise.
READ_ERRORS = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)

_LINK = "it is a link, and links are not followed"
_TOO_DEEP = f"it lies more than {MAX_FOLDER_DEPTH} folders deep"
_ENCRYPTED_FLAG, _UTF8_FLAG = 0x1, 0x800


class Member(NamedTuple):
    parts: tuple[str, ...]
    size: int
    open: Callable[[], IO[bytes]]
    refusal: str = ""
    is_tool_folder: bool = False
    packed: int = 0  # its size in a zip

    @property
    def is_zip(self) -> bool:
        return self.parts[-1].lower().endswith(".zip")

    def read(self) -> bytes:
        with self.open() as stream:
            return stream.read(self.size)


def storable(name: str) -> str:
    """A name from the disk, which may be any bytes, as text that can be stored."""
    return name if name.isascii() else os.fsencode(name).decode(errors="replace")


def on_disk(
    path: str, parts: tuple[str, ...], is_output: Callable[[str], bool]
) -> Iterator[Member]:
    """The file at `path`, or every file below it."""
    member = Member(parts, 0, lambda: open(path, "rb"))  # noqa: SIM115
    try:
        # The source itself may be a link: the TA chose it.
        status = os.stat(path, follow_symlinks=len(parts) == 1)
        if stat.S_ISREG(status.st_mode):
            yield Member(parts, status.st_size, member.open)
        elif parts[-1] in TOOL_FOLDERS:
            yield member._replace(is_tool_folder=True)
        elif stat.S_ISLNK(status.st_mode):
            yield member._replace(refusal=_LINK)
        elif not stat.S_ISDIR(status.st_mode):
            yield member._replace(refusal="it is not an ordinary file")
        elif len(parts) > MAX_FOLDER_DEPTH:
            yield member._replace(refusal=_TOO_DEEP)
        elif not is_output(path):
            for name in sorted(os.listdir(path)):
                yield from on_disk(path + os.sep + name, (*parts, storable(name)), is_output)
    except OSError as error:
        yield member._replace(refusal=f"it could not be read ({error.strerror})")


def in_zip(archive: zipfile.ZipFile, parts: tuple[str, ...]) -> Iterator[Member]:
    """Every file of a zip that lies at `parts`. A tool's folder counts as one."""
    tool_folders = set()
    for info in archive.infolist():
        name = _name(info)
        inner = tuple(part for part in name.split("/") if part not in ("", "."))
        if not inner or name.endswith("/"):
            continue
        member = Member(parts + inner, info.file_size, partial(archive.open, info))
        tool = next((n for n, part in enumerate(inner, 1) if part in TOOL_FOLDERS), 0)
        if not tool:
            yield member._replace(refusal=_refusal(info, name, inner), packed=info.compress_size)
        elif inner[:tool] not in tool_folders:
            tool_folders.add(inner[:tool])
            yield Member(parts + inner[:tool], 0, member.open, is_tool_folder=True)


def _name(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & _UTF8_FLAG:  # macOS writes UTF-8 names and does not say so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name[: MAX_PATH_LENGTH + 1].replace("\\", "/")


def _refusal(info: zipfile.ZipInfo, name: str, inner: tuple[str, ...]) -> str:
    if ".." in inner or re.match(r"/|[A-Za-z]:/", name):
        return "its path leads out of the zip"
    if len(name) > MAX_PATH_LENGTH:
        return f"its path is longer than {MAX_PATH_LENGTH:,} characters"
    if len(inner) > MAX_FOLDER_DEPTH:
        return _TOO_DEEP
    if stat.S_ISLNK(info.external_attr >> 16):
        return _LINK
    if info.flag_bits & _ENCRYPTED_FLAG:
        return "it is encrypted with a password"
    # zipfile puts no bound on how far the other methods expand.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "it is packed by an unusual method; unpack the zip and grade the folder"
    return ""
