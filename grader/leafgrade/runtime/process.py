"""The process that student code finds itself in."""

from __future__ import annotations

import io
import os
import sys
import warnings

import numpy as np

from leafgrade.runtime.chance import pin_chance, restart_chance
from leafgrade.runtime.console import Console
from leafgrade.runtime.data_files import DataFiles, restore
from leafgrade.runtime.failures import CannotRun, failure_of

RECURSION_LIMIT = 1000


class Process:
    def __init__(self, data: DataFiles) -> None:
        """Once, in the scratch folder, after the lab's packages have been imported."""
        self.scratch = os.getcwd()
        self.data = data
        self.console = Console()
        self._float_errors = np.geterr()
        sys.setswitchinterval(1e-4)  # a thread left spinning must not starve the cases
        pin_chance()

    def restart(self) -> None:
        """Before each topic: undo the settings that an earlier one may have changed."""
        sys.argv = ["submission.py"]
        sys.stdin = io.StringIO()
        sys.stdout = sys.stderr = self.console
        sys.setrecursionlimit(RECURSION_LIMIT)
        warnings.simplefilter("ignore")
        np.seterr(**self._float_errors)
        os.chdir(self.scratch)
        restart_chance()
        try:
            restore(self.data, self.scratch)
        except OSError as error:
            raise CannotRun(failure_of(error)) from None
