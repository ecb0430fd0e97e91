"""Serves the app on loopback until Ctrl-C."""

import gc
import logging
import secrets
import signal
import threading
from contextlib import suppress
from pathlib import Path

from waitress.server import BaseWSGIServer, create_server

from leafgrade.api.open_folder import OpenFolder
from leafgrade.errors import UserError
from leafgrade.review.app import LARGEST_FORM, make_app

_PAUSE_SECONDS = 5  # with no request, after which index.html catches up


class Server:
    def __init__(self, out: Path, port: int) -> None:
        self._folder = OpenFolder(out, puts_off_report=True)
        self._timer: threading.Timer | None = None
        secret = secrets.token_urlsafe(24)
        app = make_app(self._folder, secret)
        app.teardown_request(lambda _error: self._wait_for_a_pause())
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # requests do take turns
        try:
            server = create_server(
                app, host="127.0.0.1", port=port, max_request_body_size=LARGEST_FORM
            )
        except OSError as error:
            raise UserError(
                f"Cannot listen on port {port}: {error.strerror}. Choose another, or leave --port "
                "out."
            ) from None
        assert isinstance(server, BaseWSGIServer)  # as there is one address
        self._server = server
        self.link = f"http://127.0.0.1:{server.getsockname()[1]}/{secret}/"
        with self._folder.marks():  # so that the first page is as quick as the rest
            gc.freeze()  # or each full collection would walk the class, and stall a page

    def run(self) -> None:
        for name in ("SIGTERM", "SIGHUP"):  # the second is a closed terminal, and not on Windows
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), signal.default_int_handler)
        self._wait_for_a_pause()
        self._server.run()
        self._write_report()

    def _wait_for_a_pause(self) -> None:
        if self._timer:
            self._timer.cancel()
        timer = self._timer = threading.Timer(_PAUSE_SECONDS, self._write_report)
        timer.daemon = True
        timer.start()

    def _write_report(self) -> None:
        with suppress(UserError):  # the next page says what is wrong
            self._folder.write_report()
