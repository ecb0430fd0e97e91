"""Makes a `Hint` of one stage of a mend."""

import difflib
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from leafgrade.hint_model import Hint, Hints, WrongLine
from leafgrade.hints.changes import changed_functions, lines_touched, rewritten
from leafgrade.hints.faults import wrong_lines
from leafgrade.hints.lines import Body, Line, as_source
from leafgrade.hints.parsed_line import respelled
from leafgrade.hints.program import Program
from leafgrade.hints.trials import State, Trials
from leafgrade.model import LabInfo, Result
from leafgrade.runtime.student_code import StudentCode

_OF_FUNCTIONS = ("first-wrong", "rewrite", "unwritten", "unimported")  # their part is a name


def hint_of(
    program: Program, trials: Trials, before: State, after: State, earned: Sequence[str]
) -> Hint:
    old, new = before.draft, after.draft
    changed, names = changed_functions(old, new), [f.name for f in program.functions]
    unwritten = [function for function in changed if program.is_unwritten(function)]
    rewrites = [function for function in rewritten(old, new) if function not in unwritten]
    found = {
        origin: wrong
        for function in changed
        if function not in unwritten + rewrites
        for origin, wrong in wrong_lines(program, old[function], new[function])
    }
    order = list(_going_wrong(trials, before, after, changed)) if rewrites or len(found) > 1 else []
    for function in rewrites:
        first = next((line for line in order if line in old[function]), old[function][0])
        number, name = program.line_of(first), names[function]
        found[first.origin] = WrongLine(number, "first-wrong" if first.depth else "rewrite", name)
    for function in unwritten:
        blank = program.draft[function][-1]
        if program.is_the_students(function):
            found[blank.origin] = WrongLine(program.line_of(blank), "unwritten", names[function])
    origins = [*(line.origin for line in order if line.origin in found), *found]
    return Hint(
        tuple({found[origin].line: found[origin] for origin in origins}.values()),
        tuple(earned),
        "\n".join(line for function in changed for line in _diff(program, function, old, new)),
        lines_touched(old, new),
        tuple(program.with_callers(changed)),
        tuple(names[function] for function in rewrites),
        tuple(names[function] for function in unwritten),
    )


def hint_of_text(
    old: StudentCode, new: StudentCode, wrong: Sequence[WrongLine], earned: Sequence[str]
) -> Hint:
    """For the mends that let a file run at all. Those of its layout can touch further lines."""
    diff = []
    for number, (before, after) in enumerate(zip(old.lines, new.lines), 1):
        if before != after:
            diff += [f"@@ {old.place(number)}".encode(), b"-" + before, b"+" + after]
    lines = {line.line: line for line in wrong}
    text = b"\n".join(diff).decode(errors="replace")
    return Hint(tuple(lines.values()), tuple(earned), text, len(lines))


def as_written(hint: Hint, own: StudentCode, guessed: StudentCode) -> Hint:
    """A line that we changed to make the file run is not the student's to be quoted."""
    lines = (
        wrong
        if own.line(wrong.line) == guessed.line(wrong.line) or wrong.fault in _OF_FUNCTIONS
        else replace(wrong, part="")
        for wrong in hint.lines
    )
    return replace(hint, lines=tuple(lines))


def contradicted(hints: Sequence[Hint], result: Result, lab: LabInfo) -> tuple[str, ...]:
    """The causes whose topics all pass after small mends that leave their places alone."""
    places = {mistake.id: mistake.places for mistake in lab.mistakes}
    changed: set[str] = set()
    found = []
    for hint in Hints(tuple(hints)).small_steps:
        changed.update(hint.functions)
        for cause in result.causes:
            is_mended = cause.topics and set(cause.topics) <= set(hint.earned)
            if is_mended and changed and (own := places.get(cause.mistake)):
                found += [cause.mistake] if changed.isdisjoint(own) else []
    return tuple(dict.fromkeys(found))


def _going_wrong(
    trials: Trials, before: State, after: State, functions: list[int]
) -> Iterator[Line]:
    """On the smallest case that the mend puts right in each function."""
    mended = [check for check in before.failing if after.runs[check].credit == 1]
    firsts = (next((c for c in mended if f in before.runs[c].functions), None) for f in functions)
    for check in dict.fromkeys(filter(None, firsts)):
        for function, at in trials.first_wrong(before.draft, after.draft, check):
            if before.draft[function][at].origin:
                yield before.draft[function][at]


def _diff(program: Program, function: int, old: Sequence[Body], new: Sequence[Body]) -> list[str]:
    before, after = (
        as_source(tuple(line._replace(text=respelled(line.text)) for line in draft[function]))
        for draft in (old, new)
    )
    own = program.functions[function]
    place = f", from {program.code.place(own.node.lineno)}" * program.is_the_students(function)
    lines = list(difflib.unified_diff(before, after, n=2, lineterm=""))[3:]
    return [f"@@ {own.name}{place}", *(" ..." if line[:2] == "@@" else line for line in lines)]
