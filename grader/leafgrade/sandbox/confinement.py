"""Decides how student code is held on this machine."""

import enum
import sys

from leafgrade.errors import UserError


class Confinement(enum.Enum):
    CONFINED = "confined"  # Landlock, seccomp and resource limits
    OTHER_USER = "other-user"  # for root in a container with no Landlock: `nobody` and seccomp
    UNCONFINED = "unconfined"  # a plain spawned process


def obstacle() -> str | None:
    """Why this machine cannot confine, or None if it can."""
    if sys.platform != "linux":
        return "this is not Linux"
    import ctypes

    import landlockpy

    try:
        ctypes.CDLL("libseccomp.so.2")
    except OSError:
        return "the system library libseccomp is not installed"
    try:
        available = landlockpy.abi_version() >= 1
    except OSError:
        available = False
    return None if available else "the kernel does not offer Landlock"


def choose(unconfined: bool) -> Confinement:
    """For strangers' files: confined, unless the TA has said otherwise."""
    if unconfined:
        return Confinement.UNCONFINED
    if reason := obstacle():
        raise UserError(
            f"Student code cannot be confined here, because {reason}. Nothing was run. Ways on:\n"
            "  - on Windows, run leafgrade inside WSL2;\n"
            "  - run it in a Linux container or virtual machine with kernel 5.13 or later;\n"
            "  - or add --unconfined, and let submissions do whatever your account can do."
        )
    return Confinement.CONFINED


def for_own_files() -> Confinement:
    """For the kit's own files, which need no guard but run faster forked."""
    return Confinement.UNCONFINED if obstacle() else Confinement.CONFINED
