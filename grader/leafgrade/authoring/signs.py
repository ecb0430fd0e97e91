"""Signs that suit any lab, for `lab.mistake(..., sign=...)`."""

import re
from collections.abc import Callable

from leafgrade.authoring.evidence import Evidence

Sign = Callable[[Evidence], str | None]


def raises(pattern: str, *functions: str) -> Sign:
    """An error whose message matches `pattern`, in one of `functions` if any are named."""
    search = re.compile(pattern).search

    def sign(evidence: Evidence) -> str | None:
        for example, crash in evidence.crashes.items():
            if search(crash.message) and (not functions or crash.function in functions):
                return example
        return None

    return sign


def runs_out_of_time(evidence: Evidence) -> str | None:
    crashes = evidence.crashes.items()
    return next((example for example, crash in crashes if crash.verdict == "out-of-time"), None)
