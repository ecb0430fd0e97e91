"""The environment variables of a process that runs student code."""

from __future__ import annotations

import os
from typing import Sequence

# Python or numpy may not start without these.
KEPT = ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")


def student_environment(scratch: str, inherited: Sequence[str] = KEPT) -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in inherited if name in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), scratch),
        **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
        "JOBLIB_MULTIPROCESSING": "0",  # scikit-learn's `n_jobs` then needs no further process
        "MALLOC_ARENA_MAX": "1",  # each further one would take 64 MB of the memory limit
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "USER": "student",
    }
