"""Python's memory with numpy and the kit imported. Every child starts from a copy of it."""

import functools
import hashlib
import json
import zipfile
from pathlib import Path

from leafgrade.runtime.environment import student_environment
from leafgrade.sandbox.wasm.deno import SCRIPTS, Deno

KIT = SCRIPTS.parents[1]
SCRATCH = "/scratch"  # in the child's own file system, which is in its memory


@functools.cache
def folder_name() -> str:
    """Another kit gets another snapshot."""
    digest = hashlib.sha256()
    for path in [*_kit_files(), *sorted(SCRIPTS.glob("*.mjs")), Path(__file__)]:
        digest.update(path.read_bytes())
    return f"snapshot-{digest.hexdigest()[:12]}"


def write(deno: Deno, folder: Path) -> None:
    """`folder` lies in Deno's own, where it may read."""
    with zipfile.ZipFile(deno.folder / "numpy.whl") as wheel:
        names = [name for name in wheel.namelist() if name.endswith((".py", ".so"))]
        files = {name: wheel.read(name) for name in names if "/tests/" not in name}
    sources = {p.relative_to(KIT.parent).as_posix(): p.read_text("utf-8") for p in _kit_files()}
    # One file, as opening hundreds would slow every start.
    (folder / "packages.bin").write_bytes(b"".join(files.values()))
    _write_json(folder / "packages.json", {name: len(data) for name, data in files.items()})
    _write_json(folder / "kit.json", sources)
    _write_json(folder / "environment.json", student_environment(SCRATCH, inherited=()))
    (folder / "memory.bin").write_bytes(deno.output_of("snapshot.mjs", folder.name))


def _kit_files() -> list[Path]:
    packages = [KIT / "__init__.py", KIT / "sandbox/__init__.py"]
    return sorted([*packages, *KIT.glob("runtime/*.py"), *KIT.glob("sandbox/inside/*.py")])


def _write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value), "utf-8")
