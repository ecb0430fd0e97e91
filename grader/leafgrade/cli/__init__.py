"""The terminal's face of the kit. Only this package prints."""

import gc
import io
import os
import sys

from leafgrade.cli.commands import commands
from leafgrade.errors import UserError


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle BLAS threads spin, and slow the start
    gc.set_threshold(50_000)  # replies are thousands of short-lived lists, and none is a cycle
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may not encode every name
    try:
        commands(prog_name="leafgrade")
    except (UserError, OSError) as error:
        from leafgrade.reports.text import safe

        print(safe(f"Error: {error}"), file=sys.stderr)
        sys.exit(2)
