"""Lets in only the person who has the link, from a page of our own."""

import secrets

from flask import Request
from werkzeug.exceptions import Forbidden

_OWN_NAMES = ("127.0.0.1", "localhost", "[::1]")


def refusal(request: Request, secret: str) -> Forbidden | None:
    """The secret is in the path. A cookie would go to every other port of this machine too."""
    if not is_from_here(request):
        return Forbidden("This request came from another site or host name, and was refused.")
    if not secrets.compare_digest(request.path.split("/")[1].encode(), secret.encode()):
        return Forbidden(
            "Open the link that the review command printed. Each start prints a new one."
        )
    return None


def is_from_here(request: Request) -> bool:
    host = request.headers.get("Host", "")
    name, _, port = host.rpartition(":")
    # Any port will do, since SSH may forward another one.
    if host not in _OWN_NAMES and not (name in _OWN_NAMES and port.isdigit()):
        return False
    origin = request.headers.get("Origin")
    return origin == f"http://{host}" or (origin is None and request.method in ("GET", "HEAD"))
