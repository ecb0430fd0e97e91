"""Imports a lab's packages ahead of student code, which is then not charged for them."""

from __future__ import annotations

import contextlib
import importlib
from typing import Sequence

# What ordinary calls import late, and the package does not list.
LATE_IMPORTS = {
    "pandas": "pandas.io.formats.format pandas.io.formats.string pandas.io.formats.csvs",
    "torch": "torch._dynamo torch.fx.experimental.symbolic_shapes torch.utils.data",
}


def import_packages(packages: Sequence[str]) -> None:
    for name in packages:
        package = importlib.import_module(name)
        # scikit-learn and scipy list their subpackages, but load each only when it is asked for.
        listed = [part for part in getattr(package, "__all__", ()) if part not in vars(package)]
        for late in [*(f"{name}.{part}" for part in listed), *LATE_IMPORTS.get(name, "").split()]:
            with contextlib.suppress(Exception):  # it will fail again for a file that needs it
                importlib.import_module(late)
