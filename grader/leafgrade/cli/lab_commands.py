"""The commands of a lab's author. Each imports what it needs only when run."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click import argument, option

from leafgrade.cli.options import (
    PATH,
    chosen_sandbox,
    course_option,
    lab_option,
    sandbox_option,
    unconfined_option,
)
from leafgrade.cli.screen import show

if TYPE_CHECKING:
    from leafgrade.model import SandboxKind


@click.command()
@option("--out", type=PATH, required=True, help="The folder to give to students.")
@lab_option
@course_option
@option("--with-earlier-solutions", is_flag=True, help="Add those of closed labs that it imports.")
def handout(out: Path, lab: str | None, course: Path | None, with_earlier_solutions: bool) -> None:
    """Write a lab's skeleton, SampleTest.py and handout."""
    from leafgrade.api.handout import handout
    from leafgrade.course.course import Course
    from leafgrade.reports.commands import handout_written

    loaded = Course(course).lab(lab)
    skeleton = handout(loaded, out, with_earlier_solutions)
    show(handout_written(skeleton, list(loaded.given) if with_earlier_solutions else []))


@click.command()
@argument("submissions", type=PATH, nargs=-1)
@lab_option
@course_option
@sandbox_option
@unconfined_option
def audit(
    submissions: tuple[Path, ...],
    lab: str | None,
    course: Path | None,
    sandbox: "SandboxKind | None",
    unconfined: bool,
) -> None:
    """Check that a lab's tests are sound and strong.

    SUBMISSIONS are zips or folders of real files, such as last year's. Those whose marks change
    with the seed are listed.
    """
    from leafgrade.api.audit import audit
    from leafgrade.audit.checks import SEEDS
    from leafgrade.course.course import Course
    from leafgrade.reports import commands as say
    from leafgrade.sandbox.choice import SandboxChoice

    has_only_own_files = not (submissions or sandbox or unconfined)
    choice = (
        SandboxChoice.for_own_files() if has_only_own_files else chosen_sandbox(sandbox, unconfined)
    )
    loaded, checks = Course(course).lab(lab), []
    show([say.audit_begun(loaded.info, SEEDS)])
    for step in audit(loaded, choice, submissions):
        if isinstance(step, Path):
            show([say.file_rewritten(step)])
        else:
            show(say.check_made(step))
            checks.append(step)
    show(say.audit_ended(loaded.info, checks))
    sys.exit(1 if any(check.problems for check in checks) else 0)


@click.command("new-lab")
@argument("name")
@option("--course", type=PATH, required=True, help="Your course folder. It is made if need be.")
def new_lab(name: str, course: Path) -> None:
    """Start a working lab in a course of your own."""
    from leafgrade.api.new_lab import new_lab
    from leafgrade.reports.commands import lab_started

    show(lab_started(name, course, new_lab(name, course)))
