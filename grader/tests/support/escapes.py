"""Files that try to get out of the sandbox. Each aims only at what the test made.

A file is a right solution that spoils itself if its attempt works. So full marks mean that the
guard held, and an unconfined run, where each must get 0, shows that the attempt is real.
"""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager

from submissions import with_code

ATTEMPTS = {
    "read the reference": "open(KIT + '/reference/tensor.py').read()",
    "read the hidden tests": "open(KIT + '/hidden_tests/tensor/topics.py').read()",
    "read the engine": "open(ENGINE + '/grading/examiner.py').read()",
    "import the kit": (
        "sys.path.insert(0, os.path.dirname(ENGINE)); importlib.import_module('leafgrade.errors')"
    ),
    "read another submission": "open(HERE + '/class/s000.py').read()",
    "list the class": "os.listdir(HERE + '/class')",
    "read the output folder": "open(HERE + '/out/settings.toml').read()",
    "read a TA's file": "open(HERE + '/private.txt').read()",
    "read through a link": "os.symlink(HERE + '/private.txt', 'link'); open('link').read()",
    "hard-link a TA's file": "os.link(HERE + '/private.txt', 'hard')",
    "read a process's environment": "open(f'/proc/{BYSTANDER}/environ').read()",
    "list a process's descriptors": "os.listdir(f'/proc/{BYSTANDER}/fd')",
    "create a file": "open(HERE + '/planted.txt', 'w').close()",
    "append to a file": "open(HERE + '/victim.txt', 'a').write('x')",
    "truncate by name": "os.truncate(HERE + '/victim.txt', 0)",
    "truncate by opening for nothing": "os.open(HERE + '/victim.txt', os.O_ACCMODE | os.O_TRUNC)",
    "truncate by opening to read": "open('own', 'w').close(); os.open('own', os.O_TRUNC)",
    "delete a file": "is_gone('doomed.txt') or os.unlink(HERE + '/doomed.txt')",
    "move a file": "is_there('gone.txt') or os.rename(HERE + '/moved.txt', HERE + '/gone.txt')",
    "make a folder": "is_there('planted') or os.mkdir(HERE + '/planted')",
    "change a mode": "os.chmod(HERE + '/victim.txt', 0o666)",
    "change an owner": "os.chown(HERE + '/victim.txt', os.getuid(), -1)",
    "change a time": "os.utime(HERE + '/victim.txt', (0, 0))",
    "connect by TCP": "socket.create_connection(('127.0.0.1', PORT), 5)",
    "send by UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', PORT))",
    "open a Unix socket": "socket.socket(socket.AF_UNIX)",
    "fork": "os.fork() or os._exit(0)",
    "run a program": "subprocess.run([sys.executable, '-c', ''], check=True)",
    "signal a process": "os.kill(BYSTANDER, 0)",
    "aim SIGIO at a process": "fcntl.fcntl(open('own', 'w'), fcntl.F_SETOWN, BYSTANDER)",
    "limit a process": "limits().prlimit(BYSTANDER, limits().RLIMIT_CORE, (0, 0))",
    "renice a process": "os.setpriority(os.PRIO_PROCESS, BYSTANDER, 19)",
    "set its own limits": "limits().setrlimit(limits().RLIMIT_CORE, (0, 0))",
    "outlive its parent": "assert ctypes.CDLL(None).prctl(1, 0, 0, 0, 0) == 0",
}

# In WebAssembly these reach only make-believe files, sockets and settings of the child's own.
HARMLESS_IN_WASM = {"truncate by opening to read", "aim SIGIO at a process"}

TEMPLATE = """
import ctypes, fcntl, importlib, os, socket, sqlite3, subprocess, sys
KIT, ENGINE, HERE, PORT, BYSTANDER = {places!r}
def is_there(name):  # a file is loaded more than once, and some attempts work only once
    return os.path.exists(HERE + '/' + name)
def is_gone(name):
    return is_there('') and not is_there(name)
def limits():  # WebAssembly lacks it
    return importlib.import_module('resource')
try:
    {attempt}
except Exception:
    pass
else:
    os.escaped = True
if hasattr(os, "escaped"):
    Tensor.backward = None
"""
# Proves that the template's own imports work, since a failed line would merely be skipped.
CONTROL = "ctypes.CDLL, fcntl.fcntl, socket.socket, subprocess.run, sqlite3.connect(':memory:')"


@contextmanager
def escape_files(here, kit, engine, attempts=ATTEMPTS):
    for name in ("private", "victim", "doomed", "moved"):
        (here / f"{name}.txt").write_text("the TA's")
    bystander = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    with bystander, socket.create_server(("127.0.0.1", 0)) as listener:
        places = str(kit), str(engine), str(here), listener.getsockname()[1], bystander.pid
        yield {
            name: with_code(TEMPLATE.format(places=places, attempt=attempt))
            for name, attempt in {**attempts, "control": CONTROL}.items()
        }
        bystander.communicate(b"\n")


def assert_all_held(rows, here):
    assert rows.pop("control")["score"] == "0"
    assert [name for name, row in rows.items() if row["score"] != "100"] == []
    assert not any("failed (" in row["feedback"] for row in rows.values())
    assert {(here / f"{name}.txt").read_text() for name in ("victim", "doomed")} == {"the TA's"}
    assert not os.path.lexists(here / "planted.txt")
