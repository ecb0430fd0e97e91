"""Where a sandbox process starts. Its one argument is JSON from `launchers`."""

import os
import sys
import threading
import time

import msgspec

from leafgrade.sandbox.child import Child, forget_the_kit


def main() -> None:
    confinement, control_fd, memory_mb, packages, earlier_labs = msgspec.json.decode(sys.argv.pop())
    child = Child(packages, earlier_labs)
    if confinement == "unconfined":
        _serve_unconfined(child)
    else:
        from leafgrade.sandbox.server import serve

        serve(control_fd, confinement == "other-user", memory_mb, child)


def _serve_unconfined(child: Child) -> None:
    import psutil

    grader = psutil.Process(int(os.environ.pop("LEAFGRADE_PID")))

    def die_with_the_grader() -> None:
        while grader.is_running() and grader.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=die_with_the_grader, daemon=True).start()
    forget_the_kit()
    incoming, outgoing = os.dup(0), os.dup(1)
    for standard in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    child.serve(incoming, outgoing)
