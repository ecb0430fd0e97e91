"""The options that several commands share."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click import option

from leafgrade.cli.screen import with_progress

if TYPE_CHECKING:
    from leafgrade.model import SandboxKind
    from leafgrade.sandbox.choice import SandboxChoice

PATH = click.Path(path_type=Path, readable=False)

lab_option = option("--lab", help="The lab. Default: the output folder's, else tensor.")
course_option = option("--course", type=PATH, help="Your own course, in place of the built-in one.")
out_option = option("--out", type=PATH, help="The output folder. Default: results.")
jobs_option = option(
    "--jobs", type=click.IntRange(1, 256), help="Files at once. Default: one for each core."
)
sandbox_option = option(
    "--sandbox",
    type=click.Choice(["native", "wasm"]),
    help="Default: native where Linux offers it, else wasm.",
)
unconfined_option = option(
    "--unconfined", is_flag=True, help="Run student code with no sandbox, as your own account."
)


def output_folder(given: Path | None) -> Path:
    return named_or_current(given) or Path("results")


def named_or_current(given: Path | None) -> Path | None:
    """Inside an output folder, commands mean that one."""
    from leafgrade.gradebook.store import holds_gradebook

    return given or (Path() if holds_gradebook(".") else None)


def chosen_sandbox(sandbox: "SandboxKind | None", unconfined: bool) -> "SandboxChoice":
    from leafgrade.sandbox.choice import SandboxChoice

    bar = partial(with_progress, doing="Setting up the wasm sandbox, once")
    return SandboxChoice.from_options(sandbox, unconfined, bar=bar)
