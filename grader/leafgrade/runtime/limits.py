"""The limits that are the same for every lab. Time and memory are in a lab's `Rules`."""

from __future__ import annotations

import functools
import os
import time

from leafgrade.runtime.data_files import DataFiles

LARGEST_FILE = 8 << 20
LARGEST_SCRATCH = 16 << 20
MOST_FILES = 200
MOST_DESCRIPTORS = 256
MOST_THREADS = 64
SLEEP_FACTOR = 2  # a topic may sleep this many times its CPU allowance
WALL_FACTOR = 60  # past this many times, the machine has starved it
INTERPRETER_MB = 200  # is not charged to a file's memory

USUAL_SECONDS = 0.06  # for the sum in `slowness`, on an ordinary laptop
MOST_SLOWNESS = 10


@functools.lru_cache(maxsize=None)
def slowness() -> float:
    """How many times longer a time limit is on this processor. It is never shorter."""
    clock = getattr(time, "thread_time", time.process_time)
    started = clock()
    sum(number * number for number in range(600_000))
    return min(max(1.0, (clock() - started) / USUAL_SECONDS), MOST_SLOWNESS)


def largest_file(data: DataFiles) -> int:
    return LARGEST_FILE + max(map(len, data.values()), default=0)


def is_overfull(folder: str, data: DataFiles) -> bool:
    """The lab's own `data` is not charged to the file."""
    size, count, largest = -sum(map(len, data.values())), -2 * len(data), largest_file(data)
    folders = [folder]
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    own_size = entry.stat(follow_symlinks=False).st_size
                    size, count = size + own_size, count + 1
                    if count > MOST_FILES or size > LARGEST_SCRATCH or own_size > largest:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        except FileNotFoundError:
            continue
        except OSError:
            return True  # a folder that cannot be listed could hold anything
    return False
