"""Reads a download as `grade` would, with no output folder to keep it in."""

from collections.abc import Callable
from pathlib import Path

from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.gradebook.store import holds_gradebook
from leafgrade.gradebook.whole_class import WholeClass
from leafgrade.intake.file import Contents
from leafgrade.intake.history import merge
from leafgrade.intake.scan import Scan
from leafgrade.settings import Settings


def class_at(
    path: Path,
    lab: LoadedLab,
    settings: Settings,
    skips: Callable[[str], bool] = holds_gradebook,
) -> WholeClass:
    """`skips` says which of the folders inside it to leave out."""
    contents = Contents()
    found = list(Scan(path, lab, settings.srn_pattern, contents.keep).files(skips))
    files = merge([], {path: found}, run=1, renew=())
    return WholeClass(lab.info, settings, contents.__getitem__, files, [], [])
