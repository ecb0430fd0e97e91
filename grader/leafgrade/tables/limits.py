"""How large a table may be."""

MAX_BYTES = 30_000_000
MAX_ROWS = 100_000
MAX_CELLS = 5_000_000
TOO_BIG = (
    f"it is over the limit of {MAX_BYTES // 10**6} MB, {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. "
    "Save a copy with only this class, and only the columns that it needs."
)
