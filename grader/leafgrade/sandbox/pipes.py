"""A process's standard streams as a channel. Not every system can wait on a pipe, so threads do."""

import contextlib
import queue
import subprocess
import threading
from typing import IO

CHUNK = 1 << 16  # bytes
MOST_WAITING = 32  # chunks; then a child that floods us has to wait
KEPT_ERRORS = 2000  # bytes


class Pipes:
    """It has the methods of a socket that `WatchedChild` uses."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self._timeout: float | None = None
        self._closed = False
        self._errors = b""
        self._to_child: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._from_child: queue.Queue[bytes] = queue.Queue(MOST_WAITING)
        self._errors_thread = threading.Thread(
            target=self._keep_errors, args=[process.stderr], daemon=True
        )
        self._errors_thread.start()
        for work, pipe in [(self._write, process.stdin), (self._read, process.stdout)]:
            threading.Thread(target=work, args=[pipe], daemon=True).start()

    def settimeout(self, seconds: float | None, /) -> None:
        self._timeout = seconds

    def send(self, data: bytes | memoryview, /) -> int:
        self._to_child.put(bytes(data))
        return len(data)

    def recv(self, _size: int, /) -> bytes:
        """Nothing once the child has closed its end."""
        try:
            return self._from_child.get(timeout=self._timeout)
        except queue.Empty:
            raise TimeoutError from None

    def close(self) -> None:
        self._closed = True
        self._to_child.put(b"")
        with contextlib.suppress(queue.Empty):
            while True:
                self._from_child.get_nowait()  # frees the thread that reads

    def last_errors(self, wait: float = 0) -> bytes:
        self._errors_thread.join(wait)
        return self._errors

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while data := memoryview(self._to_child.get()):
                while data:
                    data = data[pipe.write(data) :]

    def _read(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while not self._closed and (data := pipe.read(CHUNK)):
                self._from_child.put(data)
        self._from_child.put(b"")

    def _keep_errors(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while data := pipe.read(CHUNK):
                self._errors = (self._errors + data)[-KEPT_ERRORS:]
