"""Landlock: what a child may read and write."""

import os
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from landlockpy import AccessFS, AccessNet, Ruleset

from leafgrade.runtime.imports import STANDARD_FOLDERS

# Asking for ABI 1 alone makes every kernel behave as the oldest. Seccomp covers the later rights.
ABI_1 = AccessFS((1 << 13) - 1)
READ = AccessFS.READ_FILE | AccessFS.READ_DIR
SCRATCH = READ | AccessFS.WRITE_FILE | AccessFS.MAKE_REG | AccessFS.REMOVE_FILE
SCRATCH |= AccessFS.MAKE_DIR | AccessFS.REMOVE_DIR


def restrict_files(scratch: str) -> None:
    """From here on, read the standard library and the packages loaded so far; write `scratch`."""
    with Ruleset(handled_fs=ABI_1, handled_net=AccessNet.NONE) as rules:
        for path in {*_standard_library(), *_loaded_packages(), *_shared_libraries()}:
            if path.exists():
                rules.allow_path(path, READ if path.is_dir() else AccessFS.READ_FILE)
        # Imports must list this folder. Other kinds of install keep the kit's files beneath it,
        # so their names show, but nothing in them does.
        rules.allow_path(STANDARD_FOLDERS[0], AccessFS.READ_DIR)
        rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE)
        rules.allow_path(scratch, SCRATCH)
        rules.restrict()


def _standard_library() -> Iterator[Path]:
    for entry in Path(STANDARD_FOLDERS[0]).iterdir():
        if not entry.name.endswith("-packages"):
            yield entry


def _loaded_packages() -> Iterator[Path]:
    """numpy, the lab's packages and those that they import. The kit is forgotten by now."""
    for name, module in list(sys.modules.items()):
        if "." not in name and name not in sys.stdlib_module_names and _is_installed(module):
            for folder in module.__path__:
                yield Path(folder)
                yield Path(f"{folder}.libs")


def _is_installed(module: object) -> bool:
    """A real package. A namespace package can span folders that hold anything."""
    return hasattr(module, "__path__") and bool(getattr(module, "__file__", None))


def _shared_libraries() -> Iterator[Path]:
    """What late imports such as `sqlite3` link to; never a folder that holds Python packages."""
    yield Path("/etc/ld.so.cache")
    if architecture := sysconfig.get_config_var("MULTIARCH"):
        yield Path("/usr/lib", architecture)
    if sys.base_prefix != "/usr":
        yield from Path(sys.base_prefix, "lib").glob("lib*.so.*")
    yield from Path("/usr/lib64").glob("lib*.so.*")
