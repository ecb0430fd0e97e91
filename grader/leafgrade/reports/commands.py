"""What the commands for a lab's author, and the smaller ones for a TA, say when they are done."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from leafgrade.audit.check import Check
from leafgrade.model import Changes, LabInfo, Row, SheetRemarks, Standings
from leafgrade.notes import Decision
from leafgrade.reports.notes import action, row_note
from leafgrade.reports.shell import command
from leafgrade.reports.text import counted, number, some


def demo_class_written(size: int, folder: Path) -> str:
    return f"Wrote {size} made-up submissions to {folder}."


def handout_written(skeleton: Path, solutions: Sequence[str]) -> Iterator[str]:
    yield f"Wrote {skeleton}, SampleTest.py and the handout. Give students that folder."
    if solutions:
        yield f"It also holds the solution to {' and '.join(solutions)}."


def lab_started(name: str, course: Path, files: Sequence[Path]) -> Iterator[str]:
    yield "The lab works as it is. Make it yours by editing:"
    yield from (f"  {path}" for path in files)
    yield f"Then check it with: {command('audit', '--lab', name, '--course', course.absolute())}"


def audit_begun(lab: LabInfo, seeds: int) -> str:
    return f"Auditing {lab.name} on {seeds} seeds."


def file_rewritten(path: Path) -> str:
    return f"Rewrote {path} from the reference."


def check_made(check: Check) -> Iterator[str]:
    verdict = "FAIL  not so:" if check.problems else "look  unsure:" if check.doubts else "ok   "
    yield f"{verdict} {check.claim}"
    yield from (f"        {line}" for line in [*check.problems, *check.doubts, *check.details])


def audit_ended(lab: LabInfo, checks: Sequence[Check]) -> Iterator[str]:
    if any(check.problems for check in checks):
        yield f"The lab {lab.name} CANNOT yet be trusted."
        return
    if doubts := sum(len(check.doubts) for check in checks):
        yield f"No check failed. Before you trust {lab.name}, look at {counted(doubts, 'doubt')}."
    else:
        yield f"The lab {lab.name} can be trusted, as far as these checks go."
    yield (
        "They cannot tell whether the reference does what the handout says, or find every other "
        "right answer. Other people's solutions can: `leafgrade audit FOLDER` tries them."
    )


def autograder_written(target: Path, lab: str, settings: Path | None, most: float) -> Iterator[str]:
    yield f"Wrote {target} for the lab {lab}, with {settings or 'the default settings'}."
    yield (
        f"Set the assignment's autograder points to {number(most)}. "
        "The zip holds the answers: upload it to Gradescope only."
    )


def decisions_logged(decisions: Sequence[Decision], changes: Changes) -> Iterator[str]:
    yield from (f"Logged for {decision.srn}: {action(decision)}." for decision in decisions)
    concerned = {srn.upper() for decision in decisions for srn in (decision.srn, *decision.owners)}
    for row in changes.standings.rows:
        if row.srn.upper() in concerned and row.score is None:
            yield _still_needs(row, changes.standings.out)


def _still_needs(row: Row, out: str) -> str:
    needs = "a decision" if row.is_undecided else "hand marks"
    return f"{row.srn} still needs {needs}. {row_note(row, out)}"


def sheet_entered(
    decisions: Sequence[Decision], remarks: SheetRemarks, standings: Standings
) -> Iterator[str]:
    yield f"Entered {counted(len(decisions), 'row')}; {remarks.unchanged:,} said nothing new."
    for srns, words in (
        (remarks.replaced, "It replaced what was given elsewhere"),
        (remarks.outdated, "Not entered, as staff have since corrected the value that it holds"),
        (remarks.gone, "What it once gave these is gone from it, but stands until you undo it"),
    ):
        if srns:
            yield f"{words}: {some(list(dict.fromkeys(srns)))}."
    if remarks.unread:
        hint = "" if standings.rubric else " Hand marks need a [rubric] in settings.toml."
        hint += " A score is set with override." if "'score'" in remarks.unread else ""
        yield f"These columns were not read: {', '.join(remarks.unread)}.{hint}"
    entered = {decision.srn for decision in decisions}
    for row in standings.rows:
        if row.srn in entered and row.is_undecided:
            yield _still_needs(row, standings.out)
    if waiting := sum(row.waits_for_hand_marks for row in standings.rows):
        yield f"Still to mark by hand: {counted(waiting, 'row')}."


def review_begun(out: Path, link: str) -> Iterator[str]:
    yield f"Reviewing {out}. Open this link, and keep it from students:"
    yield f"\n  {link}\n"
    yield "Every change is saved as you make it. Ctrl-C stops."
