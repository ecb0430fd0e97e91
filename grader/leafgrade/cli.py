"""The command line. Each command imports its workflow only when run, so that starting is quick."""

import gc
import io
import os
import sys
from pathlib import Path
from typing import Any

import click
from click import argument, option

from leafgrade.errors import UserError

PATH = click.Path(path_type=Path, readable=False)

lab_option = option("--lab", help="The lab. Default: the output folder's, else tensor.")
course_option = option("--course", type=PATH, help="Your own course, in place of the built-in one.")
out_option = option("--out", type=PATH, help="The output folder. Default: results.")
unconfined_option = option(
    "--unconfined", is_flag=True, help="Run student code with no sandbox, as your own account."
)


def output_folder(given: Path | None) -> Path:
    """Inside an output folder, commands mean that one."""
    from leafgrade.gradebook.store import holds_gradebook

    return given or Path("." if holds_gradebook(".") else "results")


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="leafgrade")
def commands() -> None:
    """Grade labs that teach automatic differentiation. Start with: leafgrade demo"""


@commands.command()
@option("--out", type=PATH, default="demo-results", show_default=True, help="The output folder.")
def demo(out: Path) -> None:
    """Grade a made-up class of 60."""
    from leafgrade.workflows.demo import demo

    demo(out)


@commands.command()
@option("--out", type=PATH, required=True, help="The folder to give to students.")
@lab_option
@course_option
@option("--with-earlier-solutions", is_flag=True, help="Add those of closed labs that it imports.")
def handout(out: Path, lab: str | None, course: Path | None, with_earlier_solutions: bool) -> None:
    """Write a lab's skeleton, SampleTest.py and handout."""
    from leafgrade.course.course import Course
    from leafgrade.workflows.handout import handout

    handout(Course(course).lab(lab), out, with_earlier_solutions)


@commands.command()
@argument("submissions", type=PATH, nargs=-1)
@lab_option
@out_option
@option("--jobs", type=click.IntRange(1, 256), help="Files at once. Default: one for each core.")
@option("--roster", type=PATH, help="The class list, as CSV or xlsx.")
@course_option
@unconfined_option
def grade(submissions: tuple[Path, ...], out: Path | None, unconfined: bool, **rest: Any) -> None:
    """Grade a class into marks.csv, feedback and a class report.

    SUBMISSIONS are zips, folders or files. With none, the output folder's class is regraded.
    """
    from leafgrade.sandbox.confinement import choose
    from leafgrade.workflows.grade import grade

    grade(list(submissions), output_folder(out), confinement=choose(unconfined), **rest)


@commands.command()
@argument("file", type=PATH)
@lab_option
@out_option
@course_option
@unconfined_option
def explain(
    file: Path, lab: str | None, out: Path | None, course: Path | None, unconfined: bool
) -> None:
    """Show one file's smallest failing example and its cause.

    For a dispute, give an SRN of the output folder as FILE, and see the graded cases too.
    """
    from leafgrade.sandbox.confinement import choose
    from leafgrade.workflows.explain import explain_file, explain_mark

    if file.is_file() or file.suffix == ".py" or len(file.parts) > 1:
        explain_file(file, lab, course, out, choose(unconfined))
    else:
        explain_mark(str(file), output_folder(out), choose(unconfined))


@commands.command()
@argument("srn")
@option("--reason", required=True, help="Why. It goes in the log.")
@option("--score", type=float, help="Set this mark.")
@option("--file", help="Count this one of the row's files.")
@option("--srn", "owner", help="The student whose work this is.")
@option("--ignore", is_flag=True, help="The row's files do not count.")
@option("--undo", is_flag=True, help="Take back the row's last override.")
@out_option
def override(out: Path | None, **decision: Any) -> None:
    """Set a mark, or settle a needs-review row.

    With --ignore or --undo, SRN can also be the path of a download that was graded by mistake.
    """
    from leafgrade.workflows.override import override

    override(output_folder(out), **decision)


@commands.command()
@out_option
def similar(out: Path | None) -> None:
    """List groups of files that look copied. It changes no mark."""
    from leafgrade.workflows.similar import similar

    similar(output_folder(out))


@commands.command()
@argument("file", type=PATH)
@out_option
@option("--column", help="Canvas: the assignment's title or number.")
@option("--zero-missing", is_flag=True, help="Give absentees 0.")
@option("--overwrite", is_flag=True, help="Replace other marks.")
@option("--gradescope", is_flag=True, help="Write an autograder zip.")
@lab_option
@course_option
def export(
    file: Path,
    out: Path | None,
    gradescope: bool,
    lab: str | None,
    course: Path | None,
    **filling: Any,
) -> None:
    """Fill in a marks sheet, or build a Gradescope autograder.

    FILE is Moodle's grading worksheet or Canvas's gradebook. With --gradescope, it is the zip.
    """
    if any(filling.values()) if gradescope else (lab or course):
        raise UserError(
            "--lab and --course go only with --gradescope, and --column, --zero-missing and "
            "--overwrite only with a worksheet. Leave out those that do not apply."
        )
    if gradescope:
        from leafgrade.workflows.gradescope import write_autograder

        write_autograder(file, output_folder(out), lab, course)
    else:
        from leafgrade.workflows.export import export

        export(file, output_folder(out), **filling)


@commands.command()
@lab_option
@course_option
def audit(lab: str | None, course: Path | None) -> None:
    """Prove that a lab's tests are sound and strong."""
    from leafgrade.course.course import Course
    from leafgrade.workflows.audit import audit

    sys.exit(0 if audit(Course(course).lab(lab)) else 1)


@commands.command("new-lab")
@argument("name")
@option("--course", type=PATH, required=True, help="Your course folder. It is made if need be.")
def new_lab(name: str, course: Path) -> None:
    """Start a working lab in a course of your own."""
    from leafgrade.workflows.new_lab import new_lab

    new_lab(name, course)


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle BLAS threads spin, and slow the start
    gc.set_threshold(50_000)  # replies are thousands of short-lived lists, and none is a cycle
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may not encode every name
    try:
        commands(prog_name="leafgrade")
    except (UserError, OSError) as error:
        from leafgrade.reports.text import safe

        print(safe(f"Error: {error}"), file=sys.stderr)
        sys.exit(2)
