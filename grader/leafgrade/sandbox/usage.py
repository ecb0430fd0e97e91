"""What a process is using, as seen from outside."""

import contextlib
import time
from typing import Any, NamedTuple

from leafgrade.errors import MachineFault

IDLE_SHARE = 0.5  # of one core
BUSY_SHARE = 0.1


class Reading(NamedTuple):
    cpu_seconds: float
    is_asleep: bool
    threads: int
    memory: int  # bytes


class Usage:
    def __init__(self, pid: int) -> None:
        import psutil  # slow to import, and most children finish before anyone looks

        self._process: Any = None
        with contextlib.suppress(psutil.NoSuchProcess):
            self._process = psutil.Process(pid)
        self._last: tuple[float, float, float] | None = None

    def read(self) -> Reading | None:
        """None once it has ended."""
        import psutil

        if not self._process:
            return None
        try:
            with self._process.oneshot():
                cpu = sum(self._process.cpu_times()[:2])
                status = self._process.status()
                threads, memory = self._process.num_threads(), self._process.memory_info().rss
        except psutil.NoSuchProcess:
            return None
        except psutil.Error as error:  # its limits would go unenforced
            raise MachineFault(f"its process cannot be watched ({error})") from None
        if psutil.LINUX:  # elsewhere, a process that sleeps is said to be running
            return Reading(cpu, status == psutil.STATUS_SLEEPING, threads, memory)
        return Reading(cpu, self._left_a_core_idle(cpu, psutil.cpu_times().idle), threads, memory)

    def has_ended(self) -> bool:
        import psutil

        with contextlib.suppress(psutil.Error):
            return not self._process or self._process.status() == psutil.STATUS_ZOMBIE
        return True

    def _left_a_core_idle(self, cpu: float, idle: float) -> bool:
        """Since the last reading. A process that only waits for its turn would have taken it."""
        now = time.monotonic(), cpu, idle
        last, self._last = self._last or now, now
        passed, used, unused = (new - old for new, old in zip(now, last))
        return used < BUSY_SHARE * passed and unused > IDLE_SHARE * passed
