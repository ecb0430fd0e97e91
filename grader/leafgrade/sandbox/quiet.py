"""Makes debug prints nearly free, so that they cost a student no time and a class no wait."""

import builtins
import sys
from typing import Any

from leafgrade.selfcheck.console import Console

_real_print = builtins.print


console = Console()


def silence_prints() -> None:
    """Nothing is even formatted. `console.text` says whether anything would have been printed."""

    def quiet_print(*values: object, **options: Any) -> None:
        if (options.get("file") or sys.stdout) is console:
            console.text = "printed"
        else:
            _real_print(*values, **options)

    builtins.print = quiet_print
    sys.stdout = sys.stderr = console


def format_arrays_cheaply() -> None:
    """Write arrays as nested lists: fifty times as fast, and unequal arrays still differ."""
    printing = sys.modules.get("numpy._core.arrayprint") or sys.modules["numpy.core.arrayprint"]
    vars(printing)["_array2string"] = lambda array, *_, **__: str(array.tolist())
