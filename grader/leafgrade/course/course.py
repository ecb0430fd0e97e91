"""A course is a folder of labs, loaded by path."""

import importlib.util
import sys
from pathlib import Path
from types import ModuleType

from leafgrade.authoring import Lab
from leafgrade.course.author_errors import blaming
from leafgrade.course.lab_files import LabFiles
from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.errors import UserError
from leafgrade.runtime.display import Probes

DEFAULT_LAB = "tensor"


def built_in_course() -> Path:
    """A wheel carries the course inside the package; in a checkout it is the top level."""
    package = Path(__file__).parents[1]
    carried = package / "default_course"
    return carried if carried.is_dir() else package.parents[1]


class Course:
    def __init__(self, path: Path | None) -> None:
        self.path = path.resolve() if path else built_in_course()

    def lab_names(self) -> list[str]:
        names = sorted(path.parent.name for path in self.path.glob("hidden_tests/*/topics.py"))
        if not names:
            raise UserError(
                f"{self.path} holds no lab (hidden_tests/<lab>/topics.py). "
                "Check --course, or start one with the new-lab command."
            )
        return names

    def reference(self, name: str) -> Path:
        return LabFiles(self.path, name).reference

    def default_lab(self) -> str | None:
        """The course's only lab, or else `tensor` if it has that."""
        names = self.lab_names()
        if len(names) == 1:
            return names[0]
        return DEFAULT_LAB if DEFAULT_LAB in names else None

    def lab_name(self, name: str | None) -> str:
        names = self.lab_names()
        name = name or self.default_lab() or DEFAULT_LAB
        if name not in names:
            raise UserError(
                f"There is no lab {name!r}. Choose with --lab from: {', '.join(names)}. "
                "For a lab of your own, give its --course."
            )
        return name

    def lab(self, name: str | None) -> LoadedLab:
        files = LabFiles(self.path, self.lab_name(name))
        with blaming(files.probes, self.path):
            # A lab of plain functions needs none.
            source = files.probes.read_text("utf-8-sig") if files.probes.exists() else ""
            probes = Probes(source, str(files.probes))
        with blaming(files.topics, self.path):
            declared = _declared_lab(files, probes)
        return LoadedLab(files, declared, probes)


def _declared_lab(files: LabFiles, probes: Probes) -> Lab:
    """Import the lab's folder as a package, in which `.probes` is its public probes.py."""
    name = f"leafgrade_lab_{files.name}"
    for stale in [module for module in sys.modules if module.partition(".")[0] == name]:
        del sys.modules[stale]
    package = sys.modules[name] = ModuleType(name)
    package.__path__ = [str(files.topics.parent)]
    sys.modules[f"{name}.probes"] = probes.module
    lab = getattr(importlib.import_module(f"{name}.topics"), "lab", None)
    if not isinstance(lab, Lab) or not lab.topics:
        raise ValueError("this file must set `lab = Lab(...)` and declare a topic")
    if importlib.util.find_spec(f"{name}.mistakes"):  # a file or a folder
        importlib.import_module(f"{name}.mistakes")
    return lab
