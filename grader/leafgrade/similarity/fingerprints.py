"""What a student wrote, as a set of short runs of tokens."""

from collections.abc import Iterator
from zlib import crc32

from leafgrade.similarity.tokens import functions_of, names_in

_RUN_LENGTH = 3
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

    def _runs(self, source: bytes) -> Iterator[tuple[int, tuple[int, ...]]]:
        functions = functions_of(source, self._known)
        written = [name for name in functions if name not in self._given]
        room = _MOST_TOKENS
        # Helpers come last, so that no bulk of them can crowd out the lab's own functions.
        for name in sorted(written, key=lambda name: name not in self._asked_for):
            function = functions[name]
            ending_at: dict[int, tuple[tuple[str, ...], tuple[int, ...]]] = {-1: ((), ())}
            for position, token in enumerate(function.tokens[:room]):
                tokens, lines = ending_at[function.follows[position]]
                tokens, lines = (*tokens, token), (*lines, function.lines[position])
                ending_at[position] = tokens[1 - _RUN_LENGTH :], lines[1 - _RUN_LENGTH :]
                if len(tokens) == _RUN_LENGTH:
                    yield crc32(" ".join(tokens).encode()), lines
            room = max(0, room - len(function.tokens))
