"""The packages that a lab allows, as they are installed beside the kit."""

import importlib.util
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib import metadata
from typing import NamedTuple

from leafgrade.runtime.imports import is_standard

MODULE_IN_RECORD = re.compile(r"(?m)^([A-Za-z_]\w*)(?:/.*\.py|\.py|\.[^/,]*(?:so|pyd)),")


class Package(NamedTuple):
    module: str  # such as "sklearn"
    pip_name: str = ""  # such as "scikit-learn"; empty if pip did not install it


def package_named(name: str) -> Package:
    """By the name that pip knows, or by the one that `import` does."""
    top = name.partition(".")[0]
    if is_standard(top):
        return Package(name)
    for found in metadata.distributions(name=name):
        if modules := _modules_of(found):
            return Package(name if name in modules else modules[0], found.name)
    if not (top.isidentifier() and importlib.util.find_spec(top)):
        raise ValueError(f"the lab allows {name}: install it beside leafgrade")
    owners = (found.name for found in metadata.distributions() if top in _modules_of(found))
    return Package(name, next(owners, ""))


def modules_installed_with(packages: Iterable[Package]) -> tuple[str, ...]:
    """All that `pip install` brings for them, so that every student has these too."""
    names = [package.pip_name for package in packages if package.pip_name]
    modules = set()
    for name in names:
        for found in metadata.distributions(name=name):
            modules.update(_modules_of(found))
            names += [other for other in _requirements_of(found) if other not in names]
    return tuple(sorted(modules))


def _requirements_of(package: metadata.Distribution) -> Iterator[str]:
    for requirement in package.requires or ():
        if not re.search(r"\bextra *==", requirement):
            yield re.split(r"[^\w.-]", requirement)[0]


def _modules_of(package: metadata.Distribution) -> list[str]:
    """The largest first. Debian's packages have no record of files, but list their modules."""
    counts = Counter(MODULE_IN_RECORD.findall(package.read_text("RECORD") or ""))
    listed = (package.read_text("top_level.txt") or "").split()
    return [name for name, _ in counts.most_common()] or listed
