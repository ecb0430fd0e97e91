"""Where a sandbox process starts. Its one argument is JSON from `launchers`."""

import os
import sys
import threading
import time
from collections.abc import Sequence

import msgspec


def main() -> None:
    confinement, control_fd, memory_mb, packages = msgspec.json.decode(sys.argv.pop())
    if confinement == "unconfined":
        _serve_unconfined(packages)
    else:
        from leafgrade.sandbox.server import serve

        serve(control_fd, confinement == "other-user", memory_mb, packages)


def _serve_unconfined(packages: Sequence[str]) -> None:
    import psutil

    from leafgrade.sandbox import child

    grader = psutil.Process(int(os.environ.pop("LEAFGRADE_PID")))

    def die_with_the_grader() -> None:
        while grader.is_running() and grader.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=die_with_the_grader, daemon=True).start()
    child.prepare(packages)
    child.forget_the_kit()
    incoming, outgoing = os.dup(0), os.dup(1)
    for standard in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    child.Child(incoming, outgoing).serve()
