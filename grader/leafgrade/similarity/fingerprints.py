"""What a student wrote, as a set of short runs of tokens."""

from collections.abc import Iterator
from zlib import crc32

from leafgrade.similarity.tokens import functions_of, names_in

_RUN_LENGTH = 5
_MOST_TOKENS = 20_000  # of a file; a whole solution has hundreds

Fingerprint = frozenset[int]  # a checksum of each run


class Reader:
    """Leaves out what a lab gives, even where a file's copy of it is worded differently."""

    def __init__(self, skeleton: bytes, reference: bytes) -> None:
        self._known = names_in(skeleton)
        blank = functions_of(skeleton, self._known)
        solved = functions_of(reference, self._known)
        both = blank.keys() & solved
        self._given = {name for name in both if blank[name].tokens == solved[name].tokens}
        self._asked_for = both - self._given
        self._given_runs = frozenset(run for run, _ in self._runs(skeleton))

    def fingerprint(self, source: bytes) -> Fingerprint:
        return frozenset(run for run, _ in self._runs(source)) - self._given_runs

    def lines_holding(self, source: bytes, runs: Fingerprint) -> tuple[int, ...]:
        held = {line for run, lines in self._runs(source) if run in runs for line in lines}
        return tuple(sorted(held))

    def _runs(self, source: bytes) -> Iterator[tuple[int, list[int]]]:
        functions = functions_of(source, self._known)
        written = [name for name in functions if name not in self._given]
        room = _MOST_TOKENS
        # Helpers come last, so that no bulk of them can crowd out the lab's own functions.
        for name in sorted(written, key=lambda name: name not in self._asked_for):
            tokens, lines = functions[name].tokens[:room], functions[name].lines
            room -= len(tokens)
            for start in range(len(tokens) - _RUN_LENGTH + 1):
                end = start + _RUN_LENGTH
                yield crc32(" ".join(tokens[start:end]).encode()), lines[start:end]
