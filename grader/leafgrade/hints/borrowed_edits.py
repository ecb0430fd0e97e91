"""Edits inside one line that draw on right code, and on the lab's known mistakes."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice, permutations

from leafgrade.hints.general_edits import Variants
from leafgrade.hints.lines import distance, renamed, words
from leafgrade.hints.parsed_line import ParsedLine, differing_parts, parsed_line
from leafgrade.hints.vocabulary import Vocabulary

MOST_NAMINGS = 8  # of a right line's names that match none of the student's line
_PIECE = re.compile(r"\.?\w+|\S")
_ANY_VALUE = r"[\w.]+(?:\[\w+\])?"


def towards(text: str, other: str) -> Iterator[str]:
    """The line with one of the parts in which it differs from `other` taken from that."""
    line, goal = parsed_line(text), parsed_line(other)
    for old, new in differing_parts(line.tree, goal.tree):
        if isinstance(old, ast.expr) and isinstance(new, ast.expr):
            yield line.with_part(old, goal.of(new))
            if isinstance(old, ast.Attribute) and isinstance(new, ast.Attribute):
                yield line.with_part(old, f"{line.operand(old.value)}.{new.attr}")


def from_other_lines(line: ParsedLine, names: Sequence[str], known: Vocabulary) -> Variants:
    """Whole lines of right code or of the student's other functions, and parts of those."""
    others = {right.text: 1.5 for version in known.versions for right in version}
    others |= {text: 2.5 for text in known.elsewhere if text not in others}
    likely = list(dict.fromkeys([*(name for name in known.unused if name in names), *names[::-1]]))
    for text, unmatched in known.right.lines_like(line.text, names):
        for rank, chosen in enumerate(islice(permutations(likely, len(unmatched)), MOST_NAMINGS)):
            others.setdefault(renamed(text, dict(zip(unmatched, chosen))), 3 + rank / 8)
    for other, cost in others.items():
        if other.endswith(":") != line.text.endswith(":"):
            continue
        apart = 0 if line.text == "pass" else distance(line.text, other)
        share = apart / max(len(words(line.text)), len(words(other)), 1)
        if share < 0.75 or cost < 2:
            for text in [other, *(towards(line.text, other) if share < 0.75 else ())]:
                if known.can_read(text, names):
                    yield cost + 3 * share + min(distance(line.text, text), 10) / 8, text


def whole_values(line: ParsedLine, names: Sequence[str], known: Vocabulary) -> Variants:
    """What right versions assign or return, in place of what this line does."""
    for node in line.results:
        for new in known.results:
            if known.can_read(new, names):
                shared = len(set(words(new)) & set(words(line.of(node)))) / len(set(words(new)))
                yield 4.5 - 3 * shared, line.with_part(node, new)


def further_conditions(line: ParsedLine, names: Sequence[str], known: Vocabulary) -> Variants:
    test = getattr(line.tree, "test", None)
    for other in known.conditions:
        if test and known.can_read(other, names):
            for joined in ("({1}) and {0}", "({1}) or {0}", "{0} and not ({1})"):
                yield 3, line.with_part(test, joined.format(line.operand(test), other))


def grafts(line: ParsedLine, names: Sequence[str], known: Vocabulary) -> Variants:
    """Any expression in place of any other, and any frame around one. There are very many."""
    expressions = [text for text in known.expressions if known.can_read(text, names)]
    frames = [(a, b) for a, b in known.frames if known.can_read(f"{a}0 {b}", names)]
    frames += [("", f" {sign} {name}") for name in names for sign in "*/+-%"]
    frames += [("", attribute) for attribute in known.attributes[:12]]
    frames += [("", f"[{index}]") for index in ["0", "1", "-1", "1:", ":-1", *names]]
    for name in known.unused:
        if name in names:
            expressions += [f"{name}[{index}]" for index in ["0", "1", *names]]
            frames += [("", f".reshape({name})")]
        elif known.is_defined(name):
            frames += [(f"{name}(", ")"), *((f"{name}(", f", {other})") for other in names)]
    for node in line.values:
        old, operand = line.of(node), line.operand(node)
        is_whole = isinstance(line.parents[node], ast.stmt)
        for new in dict.fromkeys([*expressions, *names]):
            yield 5 - is_whole + min(distance(old, new), 8) / 4, line.with_part(node, new)
        for before, after in frames:
            cost = 4.8 - is_whole + len(words(before + after)) / 5
            yield cost, line.with_part(node, f"{before}{operand}{after}")
        for name in dict.fromkeys(words(old)) if is_whole else ():
            if name in names:
                yield from ((5, line.with_part(node, name.join(frame))) for frame in frames)
        if isinstance(node, ast.Call) and not node.keywords:
            start = old[:-1] + ", " * bool(node.args)
            for new in dict.fromkeys([*names, "None", "0", "-1", *expressions[:20]]):
                yield 4.5 if new in names else 6, line.with_part(node, f"{start}{new})")


class Catalogue:
    """The lab's known mistakes read backwards: from the wrong text to the reference's."""

    def __init__(self, edits: Iterable[Mapping[str, str]], local_names: Collection[str]) -> None:
        pairs = ((right.strip(), wrong.strip()) for edit in edits for right, wrong in edit.items())
        self._rules = [
            _backwards(wrong, right, local_names)
            for right, wrong in dict.fromkeys(pairs)
            if len(words(wrong)) > 1 and "\n" not in right + wrong
        ]

    def variants(self, line: ParsedLine) -> Variants:
        for pattern, right in self._rules:
            for found in pattern.finditer(line.text):
                names = found.groupdict()
                new = re.sub(r"(?<![\w.])\w+", lambda w: names.get(w[0], w[0]), right)  # noqa: B023
                yield 1.5, line.text[: found.start()] + new + line.text[found.end() :]


def _backwards(wrong: str, right: str, local_names: Collection[str]) -> tuple[re.Pattern[str], str]:
    """A local name of the reference matches whatever the student has in its place."""
    parts, seen = [], set()
    for piece in _PIECE.findall(wrong.replace('"', "'")):
        if piece in local_names:
            parts.append(
                f"(?P={piece})" if piece in seen else rf"(?<![\w.])(?P<{piece}>{_ANY_VALUE})"
            )
            seen.add(piece)
        else:
            parts.append(re.escape(piece))
    return re.compile(" ?".join(parts)), right
