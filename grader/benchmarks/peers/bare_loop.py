"""The limit: numpy imported once, then fork, compile, run and compare. No sandbox and no reports.

python bare_loop.py SUBMISSION...
"""

import contextlib
import gc
import os
import signal
import sys

from shared_cases import TOPICS, check, load

gc.freeze()
for path in sys.argv[1:]:
    if not os.fork():
        signal.alarm(120)
        passed = 0
        with contextlib.suppress(Exception):
            student = load(path)
            for topic in TOPICS:
                with contextlib.suppress(Exception):
                    check(student, topic)
                    passed += 1
        os._exit(passed)
    os.wait()
