"""Lets the scratch folder stand in for the folders of a student's own machine."""

from __future__ import annotations

import builtins
import functools
import io
import os
import re
import sys
from typing import Any, Callable, Iterable

import numpy as np

SYSTEM_FOLDERS = (
    *(sys.prefix, sys.base_prefix, os.path.dirname(np.__path__[0])),
    *("/dev", "/etc", "/proc", "/sys", "/usr"),
)
# Each takes a path as its first argument.
TAKE_A_PATH = {
    builtins: "open",
    io: "open",
    os: "open stat mkdir rmdir listdir remove unlink",
    np: "savetxt loadtxt",
}


def is_inside(path: str, *folders: str) -> bool:
    place = os.path.normcase(os.path.abspath(path)) + os.sep
    return place.startswith(tuple(os.path.normcase(os.path.join(f, "")) for f in folders))


def lend_own_folders(scratch: str, data: Iterable[str]) -> None:
    """From now on, `/home/me/debug.txt` is the file `_home_me_debug.txt` in `scratch`."""
    own = [os.path.abspath(os.path.join(scratch, name)) for name in data]
    given = {os.path.basename(path): path for path in own}
    exists = functools.partial(os.access, mode=os.F_OK)

    def moved(path: Any) -> Any:
        if not isinstance(path, (str, bytes, os.PathLike)):
            return path  # a descriptor, or an open file
        place = os.path.abspath(os.fsdecode(path))
        name = re.split(r"[\\/]", place)[-1]
        # Such as /content/train.csv, from a notebook that was written in Colab.
        is_there = is_inside(place, scratch, *SYSTEM_FOLDERS) and exists(place)
        if name in given and not is_there and place not in own:
            return given[name]
        if is_inside(place, scratch) and exists(os.path.dirname(place)):
            return path
        if is_inside(place, *SYSTEM_FOLDERS) and exists(place):
            return path
        return os.path.join(scratch, re.sub(r"[\\/:]", "_", place)[-200:])

    def with_moved_path(function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def call(*arguments: Any, **options: Any) -> Any:
            options.update({key: moved(options[key]) for key in ("file", "path") if key in options})
            return function(*map(moved, arguments[:1]), *arguments[1:], **options)

        return call

    for module, names in TAKE_A_PATH.items():
        for name in names.split():
            setattr(module, name, with_moved_path(getattr(module, name)))
    vars(os)["chdir"] = lambda path: None
