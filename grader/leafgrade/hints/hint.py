"""Makes a `Hint` of one stage of a mend."""

import difflib
from collections.abc import Iterator, Sequence

from leafgrade.hints.changes import changed_functions, lines_touched, rewritten
from leafgrade.hints.faults import wrong_lines
from leafgrade.hints.lines import Body, Draft, Line, as_source
from leafgrade.hints.parsed_line import respelled
from leafgrade.hints.program import Program
from leafgrade.hints.trials import State, Trials
from leafgrade.model import Hint, WrongLine
from leafgrade.runtime.student_code import StudentCode


def hint_of(
    program: Program, trials: Trials, before: State, after: State, earned: Sequence[str]
) -> Hint:
    old, new = before.draft, after.draft
    changed = changed_functions(old, new)
    unwritten = [f for f in changed if program.is_unwritten(f)]
    rewrites = [function for function in rewritten(old, new) if function not in unwritten]
    found = {
        origin: wrong
        for function in changed
        if function not in unwritten + rewrites
        for origin, wrong in wrong_lines(program, old[function], new[function])
    }
    order = []
    if len(found) > 1 or rewrites:
        order = list(_going_wrong(trials, before, after, changed))
    for function in rewrites:
        own = [line for line in order if line in old[function]]
        first = next(iter(own), old[function][0])
        found[first.origin] = WrongLine(program.line_of(first), "first-wrong")
    for function in unwritten:
        blank = old[function][-1]
        found[blank.origin] = WrongLine(program.line_of(blank), "unwritten")
    origins = [line.origin for line in order if line.origin in found]
    lines = {found[origin].line: found[origin] for origin in [*origins, *found]}

    def names(places: list[int]) -> tuple[str, ...]:
        return tuple(program.functions[place].name for place in places)

    return Hint(
        tuple(lines.values()),
        tuple(earned),
        "\n".join(line for f in changed for line in _diff(program, old[f], new[f])),
        lines_touched(old, new),
        names(changed),
        names(rewrites),
        names(unwritten),
    )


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


def tidy(old: Draft, new: Draft) -> Draft:
    """With no needless brackets in what is new."""
    return tuple(
        body
        if body == own
        else tuple(
            line if line in own else line._replace(text=respelled(line.text)) for line in body
        )
        for own, body in zip(old, new)
    )


def _diff(program: Program, old: Body, new: Body) -> Iterator[str]:
    name = next(f.name for f in program.functions if f.body[0].origin == old[0].origin)
    (new,) = tidy((old,), (new,))
    yield f"@@ {name}"
    lines = difflib.unified_diff(as_source(old), as_source(new), n=2, lineterm="")
    yield from (" ..." if line.startswith("@@") else line for line in list(lines)[3:])


def hint_of_text(
    old: StudentCode, new: StudentCode, wrong: Sequence[WrongLine], earned: Sequence[str]
) -> Hint:
    """For the mends that let a file run at all."""
    diff = []
    for number in dict.fromkeys(line.line for line in wrong):
        before, after = (code.lines[number - 1].decode(errors="replace") for code in (old, new))
        diff += [f"@@ {old.place(number)}", f"-{before}", f"+{after}"]
    return Hint(tuple(wrong), tuple(earned), "\n".join(diff), len(wrong))
