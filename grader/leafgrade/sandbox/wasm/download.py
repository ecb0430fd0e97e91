"""Fetches the runtime's parts from their makers' packages, through pip and Deno's npm client."""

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
from typing import NoReturn

from leafgrade.errors import MachineFault
from leafgrade.sandbox.launcher import telling_line
from leafgrade.sandbox.wasm import parts
from leafgrade.sandbox.wasm.deno import NO_EXTRAS, Deno


def download(folder: Path) -> Iterator[int]:
    """Fills `folder`. Meanwhile it yields how many megabytes have come."""
    with tempfile.TemporaryDirectory(dir=folder.parent, ignore_cleanup_errors=True) as name:
        work = Path(name)
        yield from _pip_download(work, parts.DENO, parts.DENO_HASHES)
        yield from _pip_download(work, parts.NUMPY, parts.NUMPY_HASHES, *parts.FOR_WASM)
        with zipfile.ZipFile(next(work.glob("deno-*.whl"))) as wheel:
            (program,) = (name for name in wheel.namelist() if ".data/scripts/" in name)
            (folder / Path(program).name).write_bytes(wheel.read(program))
        deno = Deno(folder)
        deno.program.chmod(0o755)
        deno.check_confinement()  # or one that cannot start would look like a bad network
        command = [str(deno.program), "cache", "--no-config", "--no-lock"]
        yield from _run_client(work, [*command, "--node-modules-dir=auto", f"npm:{parts.PYODIDE}"])
        for file, pinned in parts.PYODIDE_HASHES.items():
            shutil.copyfile(work / "node_modules/pyodide" / file, folder / file)
            if hashlib.sha256((folder / file).read_bytes()).hexdigest() != pinned:
                _give_up(f"{file} of {parts.PYODIDE} does not have its pinned hash")
        next(work.glob("numpy-*.whl")).rename(folder / "numpy.whl")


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
    environment |= NO_EXTRAS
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
            client.wait()
        if client.returncode:
            said.seek(0)
            _give_up(telling_line(said.read()) or f"exit code {client.returncode}")


def _give_up(reason: str) -> NoReturn:
    raise MachineFault(
        f"The wasm sandbox could not be fetched ({reason}). It needs the network once, for about "
        f"{parts.MEGABYTES} MB. Connect, or set your proxy or mirror as for pip and npm, and run "
        "this again. It is made for macOS, x86-64 Windows, and Linux with glibc."
    )


def _megabytes_in(folder: Path) -> int:
    try:
        return sum(path.stat().st_size for path in folder.rglob("*")) >> 20
    except OSError:  # the client has just moved a file
        return 0
