"""Tells when a file may have failed only for want of something that it had at home."""

import re

from leafgrade.model import Crash, Sandbox
from leafgrade.runtime.student_code import StudentCode

SYSTEM_FOLDER = "[/_](dev|etc|proc|sys|usr)[/_]"  # a second try turns slashes into underscores

# An error's message (then a line break and its code), and what the sandbox lacks.
ERRORS = {
    "No time zone found": "time zones",
    r"^ImportError.*(optional dependency|Import \w+` failed|is required for|requires \w)": (
        "a package that the lab does not list"
    ),
    rf"Errno 13\] Permission denied(\n|: '{SYSTEM_FOLDER})": "a file of the system",
    r"(Errno 1\]|not allowed to raise).*\n.*(chmod|copy|utime|setrlimit|asyncio)": "a system call",
}
ERRORS_IN_WASM = {
    "tzdata": "time zones",
    f"FileNotFoundError.*{SYSTEM_FOLDER}": "a file of the system",
    "can't start new thread": "threads",
    "Cannot stack switch": "asyncio's event loop",
    "module 'signal' has no attribute '(alarm|setitimer)'": "timers",
    "deeper than the wasm sandbox allows|RecursionError: Stack overflow": "a deeper stack",
    r"dtype\('u?int64'\) to dtype\('int32'\)|out of bounds for int32|too large to convert to C "
    r"(long|ssize_t)|into an index-sized integer": "64-bit integers",
}
# Code that can go wrong in WebAssembly with no telling error. It has no flags for overflow and the
# like, so numpy never raises or warns of them.
HABITS_IN_WASM = {
    rb"(errstate|seterr)\(.*(raise|call)|(filterwarnings|simplefilter)\(.error"
    rb"|catch_warnings\(.*(record|error)": "numpy's floating-point errors",
    rb"(==|!=|\bis\b|\bin\b|isinstance\().*int64|['\"]int['\"]": "64-bit integers",
    rb"longdouble|float128": "long doubles",
}


def lacking(code: StudentCode, crash: Crash, sandbox: Sandbox) -> tuple[str, int | None] | None:
    """What it is, and the line that needs it."""
    is_wasm = sandbox.kind == "wasm"
    told = code.with_line(crash.message, crash.line)
    for pattern, what in (ERRORS | ERRORS_IN_WASM if is_wasm else ERRORS).items():
        if re.search(pattern, told):
            return what, crash.line
    if is_wasm and crash.verdict in ("wrong", "error"):
        for number, line in enumerate(code.lines, 1):
            for habit, what in HABITS_IN_WASM.items():
                if re.search(habit, line.partition(b"#")[0][:300]):
                    return what, number
    return None
