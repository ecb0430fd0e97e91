"""Reads a notebook of any version, and keeps its cells without their outputs."""

import json
import warnings

from leafgrade.intake.limits import MAX_SOURCE_BYTES, MB, Refused


def without_outputs(notebook: bytes) -> bytes:
    """Running it again then makes no new submission, and its pictures fill no gradebook."""
    import nbformat  # slow to import, and many classes have no notebook

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about cell ids and other metadata
            read = nbformat.convert(nbformat.reader.reads(notebook.decode("utf-8-sig")), 4)
        cells = [{"cell_type": c["cell_type"], "source": "".join(c["source"])} for c in read.cells]
    except Exception:  # nbformat has no one error type for a damaged file
        raise Refused("it is a damaged notebook") from None
    kept = json.dumps({"cells": cells, "nbformat": 4}, indent=1).encode()
    if sum(len(cell["source"]) for cell in cells if cell["cell_type"] == "code") > MAX_SOURCE_BYTES:
        raise Refused(f"the notebook holds more than {MAX_SOURCE_BYTES // MB} MB of code")
    return kept
