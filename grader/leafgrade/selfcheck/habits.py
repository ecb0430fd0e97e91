"""Advisories that hold in every lab."""

from __future__ import annotations

from typing import Sequence


def habit_advisories(printed: bool, old_names: Sequence[str]) -> list[str]:
    notes = ["Your file prints. That costs nothing, but please remove debug prints."] * printed
    if old_names:
        names = ", ".join(old_names)
        notes.append(f"Newer numpy no longer has {names}. That costs nothing here.")
    return notes
