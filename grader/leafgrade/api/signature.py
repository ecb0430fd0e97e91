"""Who did something, and when."""

import os
from datetime import datetime

from leafgrade.intake.members import storable


def staff_user() -> str:
    return storable(os.environ.get("USER") or os.environ.get("USERNAME") or "staff")


def now() -> str:
    return datetime.now().astimezone().isoformat(" ", "seconds")
