"""Takes back every part of a mend that is not needed."""

from collections.abc import Iterator, Sequence

from leafgrade.hints.borrowed_edits import towards
from leafgrade.hints.changes import Hunk, changed_functions, hunks, size
from leafgrade.hints.checks import Check
from leafgrade.hints.judge import Judge
from leafgrade.hints.lines import Body, Draft, block_end, replaced, shifted
from leafgrade.hints.trials import State

MOST_ROUNDS = 30


def shrunk(judge: Judge, start: Draft, state: State, goal: Sequence[Check]) -> Draft:
    """The draft nearest to `start` that we can get to from `state`, and that still passes."""
    draft, needed = state.draft, set()
    # Taking back a call brings in a function that the mended draft never ran.
    everywhere = frozenset(changed_functions(start, draft))
    runs = {
        check: run._replace(functions=run.functions | everywhere)
        if run.functions & everywhere
        else run
        for check, run in state.runs.items()
    }
    for _ in range(MOST_ROUNDS):
        now, options = size(start, draft), {}
        for function in changed_functions(start, draft):
            for body in _taken_back(start[function], draft[function]):
                option = replaced(draft, function, body)
                change = function, frozenset(body) ^ frozenset(draft[function])
                if change not in needed and (smaller := size(start, option)) < now:
                    options[option] = smaller, change
        drafts = sorted(options, key=lambda option: options[option][0])
        best, failed = judge.first_that_passes(State(draft, runs), drafts, goal)
        needed |= {options[drafts[place]][1] for place in failed}
        if best is None:
            break
        draft = drafts[best]
    return draft


def _taken_back(old: Body, new: Body) -> Iterator[Body]:
    yield old
    found = list(hunks(old, new))
    for first, hunk in enumerate(found):
        # Two or three together too, as a name may be set in one and read in the next.
        for last in found[first : first + 3]:
            yield new[: hunk.new_start] + old[hunk.old_start : last.old_end] + new[last.new_end :]
        yield from _parts_taken_back(old, new, hunk)


def _parts_taken_back(old: Body, new: Body, hunk: Hunk) -> Iterator[Body]:
    before = {line.origin: line for line in old}
    for at in range(hunk.new_start, hunk.new_end):
        line, end = new[at], block_end(new, at)
        if line.origin and (own := before.get(line.origin)):
            for text in [own.text, *towards(line.text, own.text)]:
                yield (*new[:at], line._replace(text=text), *new[at + 1 :])
        else:
            yield new[:at] + new[end:]
            yield new[:at] + shifted(new[at + 1 : end], -1) + new[end:]
    kept = {line.origin for line in new}
    for at in range(hunk.old_start, hunk.old_end):
        block = old[at : block_end(old, at)]
        if old[at].origin and kept.isdisjoint(line.origin for line in block):
            for place in {hunk.new_start, hunk.new_end}:
                yield new[:place] + block + new[place:]
