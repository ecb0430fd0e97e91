"""Reads a notebook of any version, and keeps its cells without their outputs."""

import json
import warnings

from leafgrade.intake.limits import MAX_SOURCE_BYTES, MB, Refused
from leafgrade.runtime.notebooks import code_cells


def without_outputs(notebook: bytes) -> bytes:
    """Running it again then makes no new submission, and its pictures fill no gradebook."""
    try:
        cells = [
            {key: cell.get(key) for key in ("cell_type", "source")} for cell in _cells(notebook)
        ]
    except Exception:  # nbformat has no one error type for a damaged file
        raise Refused("it is a damaged notebook") from None
    kept = json.dumps({"cells": cells, "nbformat": 4}, indent=1).encode()
    code = code_cells(kept)  # as SampleTest.py reads it, so both agree on what is damaged
    if code is None:
        raise Refused("it is a damaged notebook")
    if sum(len(text) for _, text in code) > MAX_SOURCE_BYTES:
        raise Refused(f"the notebook holds more than {MAX_SOURCE_BYTES // MB} MB of code")
    return kept


def _cells(notebook: bytes) -> list[dict[str, object]]:
    import nbformat  # slow to import, and many classes have no notebook

    # Jupyter insists on these, but a mark must not hang on them.
    fields = {"nbformat": 4, "metadata": {}} | json.loads(notebook)
    for cell in fields.get("cells", ()):
        cell.setdefault("metadata", {})
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about cell ids and other metadata
        return list(nbformat.convert(nbformat.reader.reads(json.dumps(fields)), 4).cells)
