"""Rewrites grading/names_by_version.txt from real installs of each Python and numpy.

python grader/tools/names_by_version.py FOLDER

The installs are kept in FOLDER, and take about 3 GB. It needs micromamba.
"""

import json
import subprocess
import sys
import textwrap
from collections import defaultdict
from pathlib import Path

TABLE = Path(__file__).parents[1] / "leafgrade/grading/names_by_version.txt"
PYTHONS = ["3.7", "3.8", "3.9", "3.10", "3.11", "3.12", "3.13", "3.14", "3.15"]
PYTHON_FOR_NUMPY = {
    **dict.fromkeys(["1.21", "1.22", "1.23", "1.24", "1.25", "1.26", "2.0", "2.1", "2.2"], "3.10"),
    **dict.fromkeys(["2.3", "2.4", "2.5", "2.6"], "3.13"),
}
MODULES = {
    "Python": """
        abc argparse array ast bisect builtins cmath collections collections.abc contextlib copy
        csv dataclasses datetime decimal enum fractions functools gc graphlib heapq importlib
        inspect io itertools json logging math numbers operator os.path pathlib pickle pprint queue
        random re statistics string sys threading time timeit traceback types typing unittest
        uuid warnings weakref
    """,
    "numpy": """
        numpy numpy.fft numpy.lib numpy.lib.stride_tricks numpy.lib.array_utils numpy.linalg
        numpy.ma numpy.random numpy.testing numpy.typing numpy.exceptions
    """,
}
# Runs in each install. It prints names in the spelling of grading/versions.py.
LIST_NAMES = r"""
import importlib, inspect, json, os, pkgutil, re, sys, warnings
warnings.simplefilter("ignore")
names = set()

def add_keywords(name, function):
    try:
        keywords = [
            p.name for p in inspect.signature(function).parameters.values()
            if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)
        ]
    except (TypeError, ValueError):
        keywords = re.findall(r"(\w+) ?=", (function.__doc__ or "").strip().split("\n\n")[0])
    names.update(f"{name}({keyword}=)" for keyword in keywords if keyword != "self")

def public(thing):
    for name in {*dir(thing), *getattr(thing, "__all__", ())}:
        try:
            if not name.startswith("_"):
                yield name, getattr(thing, name)
        except Exception:
            pass

for module in sys.argv[1:]:
    try:
        found = importlib.import_module(module)
    except ImportError:
        continue
    names.add(module)
    for name, value in public(found):
        if not inspect.ismodule(value) or module == "numpy":
            names.add(f"{module}.{name}")
        if callable(value):
            add_keywords(name, value)
if "numpy" in sys.argv:
    import numpy as np
    samples = [np.ones((1, 1)), np.float64(1), np.int64(1), np.random.default_rng(), np.ndindex(1)]
    samples += [np.finfo(float), np.iinfo(int), np.add, np.random.RandomState()]
else:
    import collections, fractions, pathlib
    samples = [1, 1.0, "", b"", [], {}, set(), collections.Counter(), collections.deque()]
    samples += [fractions.Fraction(1), pathlib.Path()]
    folder = os.path.dirname(os.__file__)
    modules = pkgutil.iter_modules([folder, folder + "/lib-dynload"])
    modules = [*(module.name for module in modules), *sys.builtin_module_names]
    names.update(name for name in modules if not name.startswith(("_", "xx")))
for sample in samples:
    for name, value in public(sample):
        names.add(f"{type(sample).__name__}.{name}")
        if callable(value):
            add_keywords(name, value)
print(json.dumps(sorted(names)))
"""


def python(folder: Path, version: str) -> Path:
    if not (folder / version).exists():
        create = ["micromamba", "create", "-y", "-q", "-c", "conda-forge", "-p", folder / version]
        subprocess.run([*create, f"python={version}", "pip"], check=True)
    return folder / version / "bin/python"


def names_in(folder: Path, product: str, version: str) -> set[str]:
    environment = {}
    interpreter = python(folder, PYTHON_FOR_NUMPY[version] if product == "numpy" else version)
    if product == "numpy":
        target = environment["PYTHONPATH"] = folder / f"numpy-{version}"
        if not target.exists():
            install = [interpreter, "-m", "pip", "install", "--target", target]
            subprocess.run([*install, f"numpy=={version}.*"], check=True)
    command = [interpreter, "-c", LIST_NAMES, *MODULES[product].split()]
    return set(json.loads(subprocess.check_output(command, env=environment)))


def main(folder: Path) -> None:
    sections = defaultdict(list)
    everywhere: set[str] = set()
    for product, versions in [("Python", PYTHONS), ("numpy", list(PYTHON_FOR_NUMPY))]:
        names = {version: names_in(folder, product, version) for version in versions}
        for name in set().union(*names.values()):
            having = [version for version in versions if name in names[version]]
            first, last = having[0], having[-1]
            if first == versions[0] and last == versions[-1]:
                everywhere.add(name)
            elif first == versions[0]:
                sections[f"{product} {last} or earlier"].append(name)
            elif last == versions[-1]:
                sections[f"{product} {first} or later"].append(name)
            else:
                sections[f"{product} {first} to {last}"].append(name)
    text = "Names that only some versions have. Written by grader/tools/names_by_version.py.\n"
    for heading, own in sorted(sections.items()):
        listed = textwrap.fill(" ".join(sorted(set(own) - everywhere)), 100, break_on_hyphens=False)
        text += f"\n[{heading}]\n{listed}\n"
    TABLE.write_text(text, "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
