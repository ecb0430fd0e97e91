"""The pinned parts of the runtime, and their download through pip and Deno's npm client."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

from leafgrade.errors import MachineFault
from leafgrade.model import Interpreter
from leafgrade.sandbox.launcher import telling_line

WASM_PYTHON = Interpreter(python="3.14.2", numpy="2.6.0")
MEGABYTES = 55  # about what is downloaded

DENO = "deno==2.9.10"
DENO_HASHES = [
    "8b3e3cb5d3fa7dd004b70c2762788a90f2084f8c5373b29fc076d505f8d05746",  # macOS, Intel
    "20287722931cebd2c08783ae781fb798d54a96b8d0d982e732e6aa609ae8a3fb",  # macOS, Arm
    "566703b777f84e58031c46df743d02f98d76ddd25af11081b65ee103599a8dee",  # Linux, x86-64
    "6dcde5c5c489a82498b476d1ae05e2fab320f87d2f6cad87863576f9927f9007",  # Linux, Arm
    "d3adbccdb1e5e33d3ba738f75ae9ad690957dd82da461510a87cee5131042b66",  # Windows, x86-64
]
NUMPY = f"numpy=={WASM_PYTHON.numpy}"
NUMPY_HASHES = ["25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"]
FOR_WASM = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"]
# The snapshot in interpreter.mjs leans on private names of this very version.
PYODIDE = "pyodide@314.0.8"
PYODIDE_HASHES = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
}
# Deno's extras, which are all off.
PLAIN_DENO = dict.fromkeys(
    ("NO_COLOR", "DENO_NO_UPDATE_CHECK", "DENO_NO_PACKAGE_JSON", "DENO_DISABLE_NODE_SHIM"), "1"
)
FOLDER_NAME = "-".join([DENO, PYODIDE, NUMPY]).replace("==", "").replace("@", "")


def download(folder: Path) -> Iterator[int]:
    """Fills `folder`. Meanwhile it yields how many megabytes have come."""
    with tempfile.TemporaryDirectory(dir=folder) as name:
        work = Path(name)
        yield from _pip_download(work, DENO, DENO_HASHES)
        yield from _pip_download(work, NUMPY, NUMPY_HASHES, *FOR_WASM)
        with zipfile.ZipFile(next(work.glob("deno-*.whl"))) as wheel:
            (program,) = (name for name in wheel.namelist() if ".data/scripts/" in name)
            (folder / Path(program).name).write_bytes(wheel.read(program))
        deno_in(folder).chmod(0o755)
        command = [str(deno_in(folder)), "cache", "--no-config", "--no-lock"]
        yield from _run_client(work, [*command, "--node-modules-dir=auto", f"npm:{PYODIDE}"])
        for file, pinned in PYODIDE_HASHES.items():
            shutil.copyfile(work / "node_modules/pyodide" / file, folder / file)
            if hashlib.sha256((folder / file).read_bytes()).hexdigest() != pinned:
                raise MachineFault(f"{file} of {PYODIDE} does not have its pinned hash")
        next(work.glob("numpy-*.whl")).rename(folder / "numpy.whl")


def deno_in(folder: Path) -> Path:
    return next(folder.glob("deno*"))


def _pip_download(work: Path, package: str, hashes: list[str], *options: str) -> Iterator[int]:
    requirement = " ".join([package, *(f"--hash=sha256:{digest}" for digest in hashes)])
    (work / "wanted.txt").write_text(requirement, "utf-8")
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
    pip += ["--no-input", "--no-cache-dir", "--no-deps", "--only-binary=:all:", "--retries=2"]
    yield from _run_client(work, [*pip, "--require-hashes", "--requirement=wanted.txt", *options])


def _run_client(work: Path, command: list[str]) -> Iterator[int]:
    """It has the user's own settings, for a proxy or a mirror, but writes only in `work`."""
    environment = {"DENO_TLS_CA_STORE": "system,mozilla", **os.environ}
    environment |= dict.fromkeys(("TMPDIR", "DENO_DIR"), str(work))
    environment |= PLAIN_DENO
    with tempfile.TemporaryFile() as said:
        client = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=said, stderr=said, cwd=work, env=environment
        )
        try:
            while client.poll() is None:
                yield _megabytes_in(work)
                time.sleep(0.1)
        finally:
            client.kill()
        if client.wait():
            said.seek(0)
            raise MachineFault(telling_line(said.read()) or f"exit code {client.returncode}")


def _megabytes_in(folder: Path) -> int:
    try:
        return sum(path.stat().st_size for path in folder.rglob("*")) >> 20
    except OSError:  # the client has just moved a file
        return 0
