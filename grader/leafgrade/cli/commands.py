"""The commands. Each imports what it needs only when run, so that starting is quick."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click import argument, option

from leafgrade.cli.lab_commands import audit, handout, new_lab
from leafgrade.cli.options import (
    PATH,
    chosen_sandbox,
    course_option,
    jobs_option,
    lab_option,
    named_or_current,
    out_option,
    output_folder,
    sandbox_option,
    unconfined_option,
)
from leafgrade.cli.screen import show, with_progress
from leafgrade.errors import UserError

if TYPE_CHECKING:
    from leafgrade.model import SandboxKind


def _mark(_context: click.Context, _option: click.Parameter, text: str | None) -> float | None:
    from leafgrade.tables.numbers import has_sign, typed_number

    if text and has_sign(text):
        raise UserError(
            f"--score {text} has a sign, but --score sets the whole mark. To add to the mark or "
            f"take off from it, use --adjust {text}."
        )
    return None if text is None else typed_number("--score", text)


@click.group(
    commands=[audit, handout, new_lab], context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="leafgrade")
def commands() -> None:
    """Grade labs that teach automatic differentiation. Start with: leafgrade demo"""


@commands.command()
@option("--out", type=PATH, default="demo-results", show_default=True, help="The output folder.")
def demo(out: Path) -> None:
    """Grade a made-up class of 60."""
    from leafgrade.api.demo import CLASS_SIZE, write_demo_class
    from leafgrade.api.grade import grade
    from leafgrade.reports.commands import demo_class_written
    from leafgrade.reports.terminal import grade_summary
    from leafgrade.sandbox.choice import SandboxChoice

    folder = write_demo_class(out)
    show([demo_class_written(CLASS_SIZE, folder)])
    changes = grade([folder], out, SandboxChoice.for_own_files(), made_up=True, watch=with_progress)
    show(grade_summary(changes, out))


@commands.command()
@argument("submissions", type=PATH, nargs=-1)
@lab_option
@out_option
@jobs_option
@option("--roster", type=PATH, help="The class list, as CSV or xlsx.")
@course_option
@option(
    "--python",
    "pythons",
    type=PATH,
    multiple=True,
    help="A further Python, for files that need its versions. It is remembered.",
)
@sandbox_option
@unconfined_option
def grade(
    submissions: tuple[Path, ...],
    out: Path | None,
    sandbox: "SandboxKind | None",
    unconfined: bool,
    **rest: Any,
) -> None:
    """Grade a class into marks.csv, feedback and a class report.

    SUBMISSIONS are zips, folders or files. With none, the output folder's class is regraded.
    """
    from leafgrade.api.grade import grade
    from leafgrade.reports.terminal import grade_summary

    out = output_folder(out)
    changes = grade(
        submissions, out, chosen_sandbox(sandbox, unconfined), watch=with_progress, **rest
    )
    show(grade_summary(changes, out))


@commands.command()
@out_option
@jobs_option
@sandbox_option
@unconfined_option
def hints(
    out: Path | None, jobs: int | None, sandbox: "SandboxKind | None", unconfined: bool
) -> None:
    """Find each student's wrong lines, and add them to the feedback.

    It changes no mark. If it is stopped, it goes on from there the next time.
    """
    from leafgrade.api.hints import hints
    from leafgrade.reports.terminal import changes_made, hints_summary

    watch = partial(with_progress, doing="Searching")
    try:
        found = hints(output_folder(out), chosen_sandbox(sandbox, unconfined), jobs, watch)
    except KeyboardInterrupt:
        show(["\nWhat was found is saved. Run this again to go on, and to write the feedback."])
        raise
    show(changes_made(found.changes), hints_summary(found))


@commands.command()
@argument("file", type=PATH)
@lab_option
@out_option
@course_option
@sandbox_option
@unconfined_option
def explain(
    file: Path,
    lab: str | None,
    out: Path | None,
    course: Path | None,
    sandbox: "SandboxKind | None",
    unconfined: bool,
) -> None:
    """Show one file's wrong lines, causes and smallest failing example.

    FILE can also be one student's folder or zip. For a dispute, give an SRN of the output folder
    instead, and see the mends and the graded cases too.
    """
    from leafgrade.api.explain import explain_file, explain_mark
    from leafgrade.gradebook.store import holds_gradebook
    from leafgrade.reports.feedback import explanation_text
    from leafgrade.reports.notes import sentence
    from leafgrade.reports.terminal import changes_made

    is_path = file.is_file() or file.suffix in (".py", ".ipynb") or len(file.parts) > 1
    if is_path or (file.is_dir() and not holds_gradebook(output_folder(out))):
        out = named_or_current(out)
        explanation = explain_file(file, lab, course, out, chosen_sandbox(sandbox, unconfined))
        show(map(sentence, explanation.notices), explanation_text(explanation))
    else:
        explanation, changes = explain_mark(
            str(file), output_folder(out), chosen_sandbox(sandbox, unconfined)
        )
        show(changes_made(changes), explanation_text(explanation))


@commands.command()
@out_option
@option("--port", type=click.IntRange(0, 65535), default=0, help="Default: any that is free.")
def review(out: Path | None, port: int) -> None:
    """Go through the class in a browser: decide, mark and comment."""
    from leafgrade.reports.commands import review_begun
    from leafgrade.review.server import Server

    server = Server(out := output_folder(out), port)
    show(review_begun(out, server.link))
    server.run()


@commands.command()
@argument("srns", metavar="SRN...", nargs=-1, required=True)
@option("--reason", default="", help="Why. It goes in the log, and no student sees it.")
@option("--score", callback=_mark, metavar="MARK", help="Set this mark.")
@option("--adjust", "adjustment", type=float, help="Add to the mark, or with - take off.")
@option("--comment", default="", help="Tell the student this, in their feedback.")
@option("--due", default="", metavar="DATE", help="The student's own deadline.")
@option("--days-late", type=int, help="How late the file is, where the platform does not say.")
@option("--file", default="", help="Count this one of the row's files.")
@option("--srn", "owners", multiple=True, help="Whose work this is. Repeat it for a team.")
@option("--ignore", is_flag=True, help="The row's files do not count.")
@option("--undo", is_flag=True, help="Take back the row's last override.")
@out_option
def override(out: Path | None, **decision: Any) -> None:
    """Set or adjust marks, comment, or settle needs-review rows.

    With --ignore or --undo, SRN can also be the path of a download that was graded by mistake.
    """
    from leafgrade.api.override import override
    from leafgrade.reports.commands import decisions_logged
    from leafgrade.reports.terminal import changes_made

    logged, changes = override(output_folder(out), **decision)
    show(decisions_logged(logged, changes), changes_made(changes))


@commands.command()
@argument("sheet", type=PATH)
@out_option
@option("--separate", is_flag=True, help="Its adjustments add to those of other sheets.")
@option("--undo", is_flag=True, help="Take back all that this sheet has given.")
def enter(sheet: Path, out: Path | None, separate: bool, undo: bool) -> None:
    """Take in hand marks, comments and deadlines from a CSV or xlsx.

    SHEET has a column of ids, and any of: one for each rubric item, comment, adjust, due,
    days_late and reason. If any row is bad, nothing is entered.
    """
    from leafgrade.api.enter import enter, undo_sheet
    from leafgrade.reports.commands import decisions_logged, sheet_entered
    from leafgrade.reports.terminal import changes_made

    if undo:
        logged, changes = undo_sheet(sheet, output_folder(out))
        show(decisions_logged(logged, changes), changes_made(changes))
    else:
        (logged, changes), remarks = enter(sheet, output_folder(out), separate)
        show(sheet_entered(logged, remarks, changes.standings), changes_made(changes))


@commands.command()
@argument("folders", metavar="[WEEK=]DIR...", nargs=-1, required=True)
@option("--to", "target", type=PATH, required=True, help="The .csv or .xlsx file to write.")
@option("--weight", "weights", multiple=True, metavar="WEEK=N", help="What a week is worth.")
@option(
    "--best", type=click.IntRange(min=1), metavar="N", help="Count each student's best N weeks."
)
@option("--zero-unlisted", is_flag=True, help="Give 0 for a week whose roster lacks the student.")
def semester(target: Path, **rest: Any) -> None:
    """Join output folders into one sheet, with a column a week and a total.

    Folders with one week in their names, or else with one lab, are sections of one week. To say
    so yourself, put the week's name and = before a folder.
    """
    from leafgrade.api.semester import semester
    from leafgrade.reports.semester import semester_summary
    from leafgrade.reports.terminal import changes_made

    joined = semester(target=target, on_changes=lambda made: show(changes_made(made)), **rest)
    show(semester_summary(joined, target))


@commands.command(options_metavar="[OPTIONS] [--against DIR...]")
@out_option
@option(
    "--against",
    type=PATH,
    multiple=True,
    metavar="DIR...",
    help="Compare with these too: output folders, or folders or zips of files. They are only read.",
)
@argument("more", type=PATH, nargs=-1, metavar="")  # Click gives an option just one value
def similar(out: Path | None, against: tuple[Path, ...], more: tuple[Path, ...]) -> None:
    """List groups of files that look copied, and write similar.csv. It changes no mark."""
    from leafgrade.api.similar import similar
    from leafgrade.reports.similar_summary import similar_summary
    from leafgrade.reports.terminal import changes_made

    if more and not against:
        raise UserError(
            f"Put --out before {more[0]} if it is the class's output folder, or --against to "
            "compare the class with it."
        )
    changes, report, left_out = similar(out := output_folder(out), against + more)
    show(changes_made(changes), similar_summary(report, left_out, out))


@commands.command()
@argument("file", type=PATH)
@out_option
@option("--column", help="The column to fill: in Canvas, a title or number.")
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

    FILE is Moodle's grading worksheet, Canvas's gradebook or any class list. With --gradescope,
    it is the zip.
    """
    if any(filling.values()) if gradescope else (lab or course):
        raise UserError(
            "--lab and --course go only with --gradescope, and --column, --zero-missing and "
            "--overwrite only with a worksheet. Leave out those that do not apply."
        )
    if gradescope:
        from leafgrade.api.autograder_zip import write_autograder
        from leafgrade.reports.commands import autograder_written

        show(autograder_written(file, *write_autograder(file, output_folder(out), lab, course)))
    else:
        from leafgrade.api.export import export
        from leafgrade.reports.export import export_summary
        from leafgrade.reports.terminal import changes_made

        done = export(file, output_folder(out), **filling)
        summary = export_summary(done.filling, done.written, done.changes.standings.out)
        show(changes_made(done.changes), summary)
