"""Reads the data files that go out with a lab."""

from pathlib import Path

from leafgrade.errors import UserError

MOST_FILES = 500
MOST_MB = 200  # each student's process gets a copy


def public_data(folder: Path) -> dict[str, bytes]:
    """By paths such as "data/train.csv"."""
    names = {path.relative_to(folder.parent): path for path in sorted(folder.rglob("*"))}
    # Editors and file managers leave hidden files, and a notebook's checkpoint may hold answers.
    files = {
        name.as_posix(): path
        for name, path in names.items()
        if path.is_file() and not any(part.startswith(".") for part in name.parts)
    }
    size_mb = sum(path.stat().st_size for path in files.values()) / 1e6
    if len(files) > MOST_FILES or size_mb > MOST_MB:
        raise UserError(
            f"{folder} holds {len(files):,} files of {size_mb:,.0f} MB in all, and the limit is "
            f"{MOST_FILES} files and {MOST_MB} MB. Pack them into one .npz or .zip file."
        )
    return {name: path.read_bytes() for name, path in files.items()}
