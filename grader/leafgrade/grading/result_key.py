"""A digest of everything that can change a result, but for the file itself."""

import hashlib
import importlib.util
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.model import Rules, Sandbox
from leafgrade.sandbox.python_process import OUR_PYTHON

KIT = Path(__file__).parents[1]
PARTS_THAT_GRADE = ("authoring", "course", "grading", "runtime", "sandbox")


def result_key(lab: LoadedLab, rules: Rules, sandbox: Sandbox) -> str:
    digest = hashlib.sha256()
    versions = OUR_PYTHON, metadata.version("ruff")
    digest.update(repr((rules, sandbox, versions, sorted(_package_versions(lab)))).encode())
    digest.update(repr((lab.reference, lab.given, lab.parts_by_lab)).encode())
    # The cases too, as a lab may draw them from data that lies anywhere.
    cases = [case for topic in lab.hidden_cases(rules.seed).values() for case in topic]
    cases += [example.case for example in lab.examples]
    digest.update(repr([case.identity for case in cases]).encode())
    kit = [path for part in PARTS_THAT_GRADE for path in _files_in(KIT / part)]
    for path in [*kit, *_files_of(lab)]:
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def _files_of(lab: LoadedLab) -> Iterator[Path]:
    """Its code and its data, without what only the audit and SampleTest.py read."""
    files = lab.files
    unused = {files.right_solutions, files.wrong_solutions, files.sample_cases}
    for path in [*_files_in(files.topics.parent), *_files_in(files.probes.parent)]:
        if unused.isdisjoint([path, path.parent]):
            yield path


def _package_versions(lab: LoadedLab) -> Iterator[str]:
    """A package can lean on any other, so all count. One with no version counts by its files."""
    if lab.declared.packages:
        yield from (f"{found.name} {found.version}" for found in metadata.distributions())
    for package in lab.declared.packages:
        spec = importlib.util.find_spec(package)
        if spec and spec.origin and spec.has_location:
            start = Path(spec.origin)
            for path in _files_in(start.parent) if spec.submodule_search_locations else [start]:
                status = path.stat()
                yield f"{path.name} {status.st_size} {status.st_mtime_ns}"


def _files_in(folder: Path) -> list[Path]:
    paths = sorted(folder.rglob("*"))
    return [path for path in paths if path.parent.name != "__pycache__" and path.is_file()]
