"""The limits that are the same for every lab. Time and memory are in a lab's `Rules`."""

import os
import shutil

LARGEST_FILE = 8 << 20
LARGEST_SCRATCH = 16 << 20
MOST_FILES = 200
MOST_DESCRIPTORS = 32
MOST_THREADS = 32


def empty_folder(folder: str) -> None:
    for entry in os.scandir(folder):
        if entry.is_dir(follow_symlinks=False):
            shutil.rmtree(entry)
        else:
            os.unlink(entry)


def is_overfull(folder: str) -> bool:
    size = 0
    with os.scandir(folder) as entries:
        for count, entry in enumerate(entries):
            try:
                size += entry.stat(follow_symlinks=False).st_size
            except FileNotFoundError:
                continue
            if count >= MOST_FILES or size > LARGEST_SCRATCH:
                return True
    return False
