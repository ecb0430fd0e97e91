"""How large a table may be."""

MAX_BYTES = 30_000_000
MAX_ROWS = 100_000
MAX_COLUMNS = 20_000
MAX_CELLS = 5_000_000
MAX_LINES = 2_000_000  # a cell can hold many
TOO_BIG = (
    f"it is over the limit of {MAX_BYTES // 10**6} MB, {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns, "
    f"{MAX_CELLS:,} cells or {MAX_LINES:,} lines. Save a copy with only this class, and only the "
    "columns that it needs."
)
