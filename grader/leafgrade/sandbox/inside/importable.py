"""What a child can import: the standard library, numpy, and what the lab's packages need."""

from __future__ import annotations

import importlib.util
import io
import sys
from importlib.machinery import ModuleSpec
from typing import IO, Any, Sequence

from leafgrade.runtime.imports import STANDARD_FOLDERS, is_standard

LOADED_LIBRARIES = "/proc/self/maps"


class Dependencies:
    """Finds those that are imported late, though the folder that holds them is off the path."""

    def __init__(self, names: Sequence[str]) -> None:
        found = (importlib.util.find_spec(name) for name in names if name not in sys.modules)
        self.specs = {spec.name: spec for spec in found if spec}

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return self.specs.get(name)


def forget_the_kit(dependencies: Sequence[str]) -> list[ModuleSpec]:
    """Returns what can still be imported, other than the standard library."""
    late = Dependencies(dependencies)
    sys.meta_path.append(late)
    sys.path[:] = STANDARD_FOLDERS
    for name in list(sys.modules):
        if name.startswith(("leafgrade", "msgspec")):
            del sys.modules[name]
    tops = [module for name, module in list(sys.modules.items()) if "." not in name]
    loaded = [module.__spec__ for module in tops if hasattr(module, "__path__")]
    # A namespace package has no file, and can span folders that hold anything.
    real = [spec for spec in [*loaded, *late.specs.values()] if spec and spec.has_location]
    return [spec for spec in real if not is_standard(spec.name)]


def tell_threadpoolctl_its_libraries() -> None:
    """scikit-learn has it read a file of /proc, and Landlock cannot grant a child its own."""
    if "threadpoolctl" not in sys.modules:
        return
    with open(LOADED_LIBRARIES, "rb") as file:
        libraries = file.read()

    def open_file(path: str, mode: str = "r", **options: Any) -> IO[Any]:
        if path != LOADED_LIBRARIES:
            return open(path, mode, **options)
        return io.BytesIO(libraries) if "b" in mode else io.StringIO(libraries.decode())

    vars(sys.modules["threadpoolctl"])["open"] = open_file
