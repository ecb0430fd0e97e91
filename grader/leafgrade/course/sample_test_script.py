"""Packs the modules that run at home, and one lab's samples, into a single SampleTest.py."""

from pathlib import Path

KIT = Path(__file__).parents[1]
PACKAGES = ("runtime", "sample_test")
SCRIPT = '''\
"""The sample test of a leafgrade lab. It needs Python 3.7 or later, and numpy.

Put your solution beside this file as <id>.py, and run: python SampleTest.py --SRN <id>
"""

import os
import sys

# A file of yours named random.py, say, must not be taken for the standard library's.
HERE = os.path.dirname(os.path.abspath(__file__))
PATH = list(sys.path)
sys.path[:] = [folder for folder in PATH if os.path.abspath(folder) != HERE]

from importlib.machinery import ModuleSpec

MODULES = {{
{modules}}}

CASES = {cases}

PROBES = {probes}


class PackedModules:
    """Imports the modules whose text is above."""

    def find_spec(self, name, *_):
        return ModuleSpec(name, self, is_package=True) if name in MODULES else None

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        exec(compile(MODULES[module.__name__], "<" + module.__name__ + ">", "exec"), vars(module))


if __name__ == "__main__":
    sys.meta_path.insert(0, PackedModules())
    from leafgrade.sample_test.lab_parts import LabParts
    from leafgrade.sample_test.main import check_file

    try:
        check_file([LabParts(CASES, PROBES, HERE)])
    finally:
        sys.path[:] = PATH  # in a notebook, Python lives on
'''


def sample_test_script(cases_json: str, probes: str) -> str:
    texts = {"leafgrade": ""}
    for package in PACKAGES:
        for path in sorted((KIT / package).glob("*.py")):
            name = f"leafgrade.{package}.{path.stem}".removesuffix(".__init__")
            texts[name] = path.read_text("utf-8")
    modules = "".join(f"{name!r}: {_quoted(text)},\n" for name, text in texts.items())
    return SCRIPT.format(modules=modules, cases=_quoted(cases_json), probes=_quoted(probes))


def _quoted(text: str) -> str:
    lines = text.splitlines(keepends=True) or [""]
    return "(\n" + "".join(f"    {line!a}\n" for line in lines) + ")"
