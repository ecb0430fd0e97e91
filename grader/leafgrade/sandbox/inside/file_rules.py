"""Landlock: what a child may read and write."""

from __future__ import annotations

import errno
import os
import struct
import sys
import sysconfig
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Iterator, Sequence

from leafgrade.runtime.imports import STANDARD_FOLDERS
from leafgrade.sandbox.inside.kernel import PR_SET_NO_NEW_PRIVS, prctl, syscall

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446  # system calls
PATH_BENEATH = 1
O_PATH = 0o10000000  # some builds of Python lack the name
TIME_ZONES = ["/usr/share/zoneinfo", os.path.join(sys.base_prefix, "share", "zoneinfo")]

# Asking for ABI 1 alone makes every kernel behave as the oldest. Seccomp covers the later rights.
ABI_1 = (1 << 13) - 1
WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = (1 << bit for bit in range(1, 6))
MAKE_DIR, MAKE_FILE = 1 << 7, 1 << 8
READ = READ_FILE | READ_DIR
SCRATCH = READ | WRITE_FILE | MAKE_FILE | REMOVE_FILE | MAKE_DIR | REMOVE_DIR


def restrict_files(scratch: str, packages: Sequence[ModuleSpec]) -> None:
    """From here on, this thread reads the standard library and `packages`, and writes `scratch`.

    Raises `OSError`, with the reason in words, if the kernel cannot or does not see to that.
    """
    readable = {*_standard_library(), *_files_of(packages), *_shared_libraries()}
    readable.update(map(Path, TIME_ZONES))
    grants = {str(p): READ if p.is_dir() else READ_FILE for p in readable if p.exists()}
    # Imports must list this folder. Other kinds of install keep the kit's files beneath it,
    # so their names show, but nothing in them does.
    grants.update({STANDARD_FOLDERS[0]: READ_DIR, os.devnull: READ_FILE | WRITE_FILE})
    try:
        _enforce({**grants, scratch: SCRATCH})
    except OSError as error:
        raise OSError(error.errno, "the kernel does not offer Landlock") from None
    _check_grants(scratch, packages)


def _enforce(grants: dict[str, int]) -> None:
    ruleset = syscall(CREATE_RULESET, struct.pack("=Q", ABI_1), 8, 0)
    try:
        for path, rights in grants.items():
            place = os.open(path, O_PATH)
            try:
                syscall(ADD_RULE, ruleset, PATH_BENEATH, struct.pack("=Qi", rights, place), 0)
            finally:
                os.close(place)
        prctl(PR_SET_NO_NEW_PRIVS, 1)
        syscall(RESTRICT_SELF, ruleset, 0)
    finally:
        os.close(ruleset)


def _check_grants(scratch: str, packages: Sequence[ModuleSpec]) -> None:
    """Some shared folders take a grant and ignore it. A late import would then fail a student."""
    written = os.path.join(scratch, "check")
    tries = [(written, "wb"), (os.__file__, "rb"), *((str(it.origin), "rb") for it in packages)]
    for path, mode in tries:
        if not _opens(path, mode):
            folder = os.path.dirname(os.path.abspath(path))
            raise OSError(errno.EACCES, f"Landlock does not keep its grant on {folder}")
    os.unlink(written)
    if _opens(__file__, "rb"):
        raise OSError(errno.EACCES, "Landlock does not hide the kit's files")


def _opens(path: str, mode: str) -> bool:
    try:
        open(path, mode).close()
    except PermissionError:
        return False
    return True


def _standard_library() -> Iterator[Path]:
    for entry in Path(STANDARD_FOLDERS[0]).iterdir():
        if not entry.name.endswith("-packages"):
            yield entry


def _files_of(packages: Sequence[ModuleSpec]) -> Iterator[Path]:
    places = [Path(p) for it in packages for p in it.submodule_search_locations or [str(it.origin)]]
    yield from places
    # Wheels keep their shared libraries beside them, as sklearn does in scikit_learn.libs.
    for folder in {place.parent for place in places}:
        yield from folder.glob("*.libs")


def _shared_libraries() -> Iterator[Path]:
    """What late imports such as `sqlite3` link to; never a folder that holds Python packages."""
    yield Path("/etc/ld.so.cache")
    architecture = sysconfig.get_config_var("MULTIARCH")
    if architecture:
        yield Path("/usr/lib", architecture)
    if sys.base_prefix != "/usr":
        yield from Path(sys.base_prefix, "lib").glob("lib*.so.*")
    yield from Path("/usr/lib64").glob("lib*.so.*")
