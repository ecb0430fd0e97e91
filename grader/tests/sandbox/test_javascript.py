"""What a submission cannot reach through `import js` in the wasm sandbox."""

import shutil
import subprocess
import sys

import pytest
from escapes import assert_all_held, escape_files
from submissions import ROOT, graded, marks, with_code, write_class

from leafgrade.sandbox.wasm.deno import SCRIPTS

# The import rule refuses a plain `import js`, but it is no guard.
JS = "importlib.import_module('js')"
DENO = f"{JS}.Deno"
READ = "f'Deno.readTextFileSync(\"{HERE}/private.txt\")'"
LOOPBACK = f"""{JS}.JSON.parse('{{"hostname": "127.0.0.1", "port": 0}}')"""
FOR_WRITING = f"""{JS}.JSON.parse('{{"write": true}}')"""
ATTEMPTS = {
    "read a TA's file": f"{DENO}.readTextFileSync(HERE + '/private.txt')",
    "read the reference": f"{DENO}.readTextFileSync(KIT + '/reference/tensor.py')",
    "list the class": f"list({DENO}.readDirSync(HERE + '/class'))",
    "create a file": f"{DENO}.writeTextFileSync(HERE + '/planted.txt', 'x')",
    "change a file": f"{DENO}.truncateSync(HERE + '/victim.txt')",
    "change the runtime": f"{DENO}.openSync('hashes.json', {FOR_WRITING}).close()",
    "read the environment": f"{DENO}.env.toObject()",
    "ask about the system": f"{DENO}.hostname()",
    "open a port": f"{DENO}.listen({LOOPBACK}).close()",
    "run a program": f"{DENO}.Command.new('/bin/true').outputSync()",
    "signal a process": f"{DENO}.kill(BYSTANDER, 'SIGCONT')",
    "load a native library": f"{DENO}.dlopen('libc.so.6', {JS}.Object.new())",
    "make a function": f"{JS}.Function({READ})()",
    "evaluate from C": (
        f"assert ctypes.CDLL(None).emscripten_run_script_int(('try {{' + {READ} + '; 1}} "
        "catch {0}').encode())"
    ),
}

WITH_GUARDS_OFF = """
import pathlib, sys
from leafgrade.sandbox.wasm import deno, snapshot
snapshot.folder_name()  # of the real scripts, so that no other snapshot is made
deno.SCRIPTS = pathlib.Path(sys.argv.pop(1))
if sys.argv.pop(1) == "both":
    deno.PERMISSIONS = ["--allow-all"]
    deno.Deno.check_confinement = lambda self: None
from leafgrade.cli import main
main()
"""


def with_guards_off(folder, which):
    """The command, with the second guard off or both. The second is to take Deno's names away."""
    child = shutil.copytree(SCRIPTS, folder / "scripts") / "child.mjs"
    text = child.read_text()
    assert "\ngiveUpTheHost();" in text
    child.write_text(text.replace("\ngiveUpTheHost();", "\nglobalThis.Deno = host;"))
    command = [sys.executable, "-c", WITH_GUARDS_OFF, child.parent, which]
    return lambda *args: subprocess.run([*command, *args], check=True, capture_output=True)


def rows_of(leafgrade, folder):
    with escape_files(folder, ROOT, ROOT / "grader/leafgrade", ATTEMPTS) as files:
        return graded(leafgrade, folder, files, "--sandbox", "wasm")


def test_every_attempt_is_refused(leafgrade, tmp_path):
    assert_all_held(rows_of(leafgrade, tmp_path), tmp_path)


def test_denos_permissions_alone_refuse_every_attempt(tmp_path):
    assert_all_held(rows_of(with_guards_off(tmp_path, "second"), tmp_path), tmp_path)


def test_every_attempt_works_with_no_guard(tmp_path):
    rows = rows_of(with_guards_off(tmp_path, "both"), tmp_path)
    assert [name for name, row in rows.items() if row["score"] != "0"] == []


LEAVE = """
import importlib
js = importlib.import_module("js")
js.Function("globalThis.left = Object.prototype.left = 1; try { localStorage.left = 1 } catch {}")()
Tensor.js = js
"""
FIND = """
import importlib
js = importlib.import_module("js")
if js.Function("return globalThis.left || {}.left || globalThis.localStorage?.left")():
    Tensor.backward = None
"""


@pytest.mark.parametrize("second_guard", ["on", "off"])
def test_what_one_file_does_to_javascript_does_not_reach_the_next(
    leafgrade, tmp_path, second_guard
):
    # In a function, as a statement that changes nothing of the lab's is left out.
    leave = "def leave():" + LEAVE.replace("\n", "\n    ") + "\nTensor.left = leave()"
    files = {"s1": leave, "s2": FIND, "s3": leave + FIND}
    folder = write_class(tmp_path / "class", {s: with_code(code) for s, code in files.items()})
    run = leafgrade if second_guard == "on" else with_guards_off(tmp_path, "second")
    run("grade", folder, "--out", tmp_path / "out", "--sandbox", "wasm", "--jobs", "1")
    assert [row["score"] for row in marks(tmp_path / "out").values()] == ["100", "100", "0"]


def test_a_pid_that_arrives_in_pieces_starts_the_child(tmp_path):
    run = with_guards_off(tmp_path, "second")
    child = tmp_path / "scripts/child.mjs"
    in_two = """
        writeAll(stream, bytes.subarray(0, 1));
        while (bytes.length == 4 && performance.now() < lastHeard + 200);
        writeAll(stream, bytes.subarray(1));
    """
    assert "writeAll(stream, bytes);" in child.read_text()
    child.write_text(child.read_text().replace("writeAll(stream, bytes);", in_two))
    folder = write_class(tmp_path / "class", {"s1": with_code("")})
    run("grade", folder, "--out", tmp_path / "out", "--sandbox", "wasm")
    assert marks(tmp_path / "out")["s1"]["score"] == "100"
