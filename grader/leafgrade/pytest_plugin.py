"""`pytest hidden_tests --submission FILE`: each graded topic as a pytest item.

This is an installed plugin, not a conftest.py. If pytest did not know the option from the start, it
would take FILE for a test path, and run any conftest.py that a student had put beside it.
"""

from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("leafgrade")
    group.addoption(
        "--submission", type=Path, help="the file, folder or zip to run hidden_tests on"
    )
    group.addoption("--lab", help="the lab that it answers (default: tensor)")
    group.addoption("--sandbox", choices=["native", "wasm"], help="default: chosen by itself")
    group.addoption("--unconfined", action="store_true", help="run it with no sandbox")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not file_path.match("hidden_tests/*/topics.py"):
        return None
    from leafgrade.cli.pytest_items import collect_lab

    return collect_lab(file_path, parent)
