"""The command line. Each command imports its workflow only when run, so that starting is quick."""

import io
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from leafgrade.errors import UserError

app = Typer(
    help="Grade labs that teach automatic differentiation. Start with: leafgrade demo",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

LabOption = Annotated[
    str | None, Option("--lab", help="The lab. Default: the output folder's, else tensor.")
]
CourseOption = Annotated[
    Path | None, Option("--course", help="A course folder of your own, in place of the built-in.")
]
OutOption = Annotated[
    Path | None,
    Option("--out", help="The output folder. Default: this one if it is, else results."),
]
UnconfinedOption = Annotated[
    bool, Option("--unconfined", help="Run student code with no sandbox, as your own account.")
]


def _output_folder(given: Path | None) -> Path:
    from leafgrade.gradebook.store import holds_gradebook

    return given or Path("." if holds_gradebook(".") else "results")


@app.command()
def demo(out: Annotated[Path, Option(help="The output folder.")] = Path("demo-results")) -> None:
    """Grade a made-up class of 60."""
    from leafgrade.workflows.demo import demo

    demo(out)


@app.command()
def handout(
    out: Annotated[Path, Option(help="The folder to give to students.")],
    lab: LabOption = None,
    course: CourseOption = None,
    with_earlier_solutions: Annotated[
        bool,
        Option(
            "--with-earlier-solutions", help="Add the solutions of closed labs that it imports."
        ),
    ] = False,
) -> None:
    """Write a lab's skeleton, SampleTest.py and handout."""
    from leafgrade.course.course import Course
    from leafgrade.workflows.handout import handout

    handout(Course(course).lab(lab), out, with_earlier_solutions)


@app.command()
def grade(
    submissions: Annotated[
        list[Path] | None, Argument(help="Zips, folders or files. None: regrade what is there.")
    ] = None,
    lab: LabOption = None,
    out: OutOption = None,
    jobs: Annotated[
        int | None, Option(min=1, max=256, help="Files at once. Default: all cores.")
    ] = None,
    roster: Annotated[Path | None, Option(help="The class list, as CSV or xlsx.")] = None,
    course: CourseOption = None,
    unconfined: UnconfinedOption = False,
) -> None:
    """Grade a class into marks.csv, feedback and a class report."""
    from leafgrade.sandbox.confinement import choose
    from leafgrade.workflows.grade import grade

    grade(submissions or [], _output_folder(out), lab, course, jobs, roster, choose(unconfined))


@app.command()
def explain(
    file: Annotated[Path, Argument(help="A file; or, for a dispute, an SRN in the output folder.")],
    lab: LabOption = None,
    out: OutOption = None,
    course: CourseOption = None,
    unconfined: UnconfinedOption = False,
) -> None:
    """Show one file's smallest failing example and its cause."""
    from leafgrade.sandbox.confinement import choose
    from leafgrade.workflows.explain import explain_file, explain_mark

    if file.is_file() or file.suffix == ".py" or len(file.parts) > 1:
        explain_file(file, lab, course, out, choose(unconfined))
    else:
        explain_mark(str(file), _output_folder(out), choose(unconfined))


@app.command()
def override(
    srn: Annotated[str, Argument(help="The row of marks.csv.")],
    reason: Annotated[str, Option(help="Why. It goes in the log.")],
    score: Annotated[float | None, Option(help="Set this mark.")] = None,
    file: Annotated[str | None, Option(help="Count this one of the row's files.")] = None,
    owner: Annotated[str | None, Option("--srn", help="The student whose work this is.")] = None,
    ignore: Annotated[bool, Option("--ignore", help="The row's files do not count.")] = False,
    undo: Annotated[bool, Option("--undo", help="Take back the row's last override.")] = False,
    out: OutOption = None,
) -> None:
    """Set a mark, or settle a needs-review row."""
    from leafgrade.workflows.override import override

    override(_output_folder(out), srn, reason, score, file, owner, ignore, undo)


@app.command()
def similar(out: OutOption = None) -> None:
    """List groups of files that look copied. It changes no mark."""
    from leafgrade.workflows.similar import similar

    similar(_output_folder(out))


@app.command()
def export(
    file: Annotated[
        Path, Argument(help="Moodle's worksheet or Canvas's gradebook; or the zip to write.")
    ],
    out: OutOption = None,
    column: Annotated[str | None, Option(help="Canvas: the assignment's title or number.")] = None,
    zero_missing: Annotated[bool, Option("--zero-missing", help="Give absentees 0.")] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace other marks.")] = False,
    gradescope: Annotated[bool, Option("--gradescope", help="Write an autograder zip.")] = False,
    lab: LabOption = None,
    course: CourseOption = None,
) -> None:
    """Fill in a platform's marks sheet, or build a Gradescope autograder."""
    if (column or zero_missing or overwrite) if gradescope else (lab or course):
        raise UserError(
            "--lab and --course go only with --gradescope, and --column, --zero-missing and "
            "--overwrite only with a worksheet. Leave out those that do not apply."
        )
    if gradescope:
        from leafgrade.workflows.gradescope import write_autograder

        write_autograder(file, _output_folder(out), lab, course)
    else:
        from leafgrade.workflows.export import export

        export(file, _output_folder(out), column, zero_missing, overwrite)


@app.command()
def audit(lab: LabOption = None, course: CourseOption = None) -> None:
    """Prove that a lab's tests are sound and strong."""
    from leafgrade.course.course import Course
    from leafgrade.workflows.audit import audit

    raise Exit(0 if audit(Course(course).lab(lab)) else 1)


@app.command()
def new_lab(
    name: Annotated[str, Argument(help="Its name, such as entropy.")],
    course: Annotated[Path, Option(help="Your course folder. It is made if need be.")],
) -> None:
    """Start a working lab in a course of your own."""
    from leafgrade.workflows.new_lab import new_lab

    new_lab(name, course)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may not encode every name
    try:
        app(prog_name="leafgrade")
    except (UserError, OSError) as error:
        from leafgrade.reports.text import safe

        print(safe(f"Error: {error}"), file=sys.stderr)
        sys.exit(2)
