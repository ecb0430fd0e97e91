"""Empties the folder in which a child may write, whatever the child made of it."""

import os
import secrets


def empty_folder(folder: str) -> None:
    """Nested folders move to the top first, as they can be too deep or too locked to walk."""
    while entries := list(os.scandir(folder)):
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                os.unlink(entry)
                continue
            os.chmod(entry, 0o700)
            for inner in list(os.scandir(entry)):
                if inner.is_dir(follow_symlinks=False):
                    os.chmod(inner, 0o700)
                os.rename(inner, os.path.join(folder, secrets.token_hex(16)))
            os.rmdir(entry)
