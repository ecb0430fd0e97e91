"""Puts a function of a right file into a student's own names."""

import ast
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

from rapidfuzz.distance import Levenshtein

from leafgrade.hints.lines import Body, Line, renamed, words
from leafgrade.hints.parsed_line import parsed_line, respelled

ANY_NAME = "?"
LONGEST_MEANING = 300  # characters; one name's meaning can hold another's many times over
# Votes that two names play one part. Standing in the same place of the same code is 1.
SAME_MEANING, SAME_SPELLING = 10, 1.5


class Names:
    """The local names of a function."""

    def __init__(self, body: Body) -> None:
        self.body = body
        self.parameters = parsed_line(body[0].text).names_set
        self._times_set = Counter(n for line in body for n in parsed_line(line.text).names_set)
        self.variables = [name for name in self._times_set if name not in self.parameters]
        self.all = [*self.parameters, *self.variables]
        self.words = [word for line in body[1:] for word in (*words(line.text), "\n")]

    @cached_property
    def outline(self) -> tuple[str, ...]:
        """Its words, with no name that its writer chose."""
        blind = dict.fromkeys(self.variables, ANY_NAME)
        blind |= {name: str(-place) for place, name in enumerate(self.parameters, 1)}
        return tuple(blind.get(word, word) for word in self.words)

    @cached_property
    def meanings(self) -> dict[str, str]:
        """What each variable is first set to, written out down to the parameters."""
        meanings: dict[str, str] = {}
        for line in self.body[1:]:
            for name, value in _definitions(line.text):
                if name in self.variables and name not in meanings:
                    lasting = {n: m for n, m in meanings.items() if self._times_set[n] == 1}
                    meanings[name] = f"({renamed(value, lasting)[:LONGEST_MEANING]})"
        return meanings

    @cached_property
    def shorthands(self) -> dict[str, str]:
        """The variables that only stand for their meanings: they are set once, and not changed."""
        changing = (line.text for line in self.body if _changes_in_place(line.text))
        changed = {word for text in changing for word in words(text)[:1]}
        return {
            name: meaning
            for name, meaning in self.meanings.items()
            if self._times_set[name] == 1 and name not in changed and "each_of" not in meaning
        }


@lru_cache(maxsize=1 << 12)
def names_of(body: Body) -> Names:
    return Names(body)


def _definitions(text: str) -> Iterator[tuple[str, str]]:
    line = parsed_line(text)
    match line.tree:
        case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values)):
            yield from zip(map(line.of, targets), map(line.of, values))
        case ast.Assign(targets=[target], value=value):
            yield from _unpacked(text, target, line.operand(value))
        case ast.For(target=target, iter=value):
            yield from _unpacked(text, target, f"each_of({line.of(value)})")


def _unpacked(text: str, target: ast.expr, value: str) -> Iterator[tuple[str, str]]:
    if isinstance(target, ast.Tuple):
        for place, part in enumerate(target.elts):
            yield from _unpacked(text, part, f"{value}[{place}]")
    else:
        yield parsed_line(text).of(target), value


def _changes_in_place(text: str) -> bool:
    tree = parsed_line(text).tree
    is_item = isinstance(tree, ast.Assign) and isinstance(tree.targets[0], ast.Subscript)
    return is_item or isinstance(tree, ast.Expr | ast.Delete)


def paired(
    theirs: Sequence[str], mine: Sequence[str], free: Collection[str], own: Collection[str]
) -> Counter[tuple[str, str]]:
    """How often one of the `free` names stands where one of the student's `own` does."""
    votes: Counter[tuple[str, str]] = Counter()
    blind_theirs = [ANY_NAME if word in free else word for word in theirs]
    blind_mine = [ANY_NAME if word in own else word for word in mine]
    for block in Levenshtein.editops(blind_theirs, blind_mine).as_matching_blocks():
        pairs = zip(theirs[block.a : block.a + block.size], mine[block.b : block.b + block.size])
        votes.update(pair for pair in pairs if pair[0] in free)
    return votes


def elected(votes: Mapping[tuple[str, str], float]) -> dict[str, str]:
    chosen: dict[str, str] = {}
    for theirs, mine in sorted(votes, key=lambda pair: -votes[pair]):
        if theirs not in chosen and mine not in chosen.values():
            chosen[theirs] = mine
    return chosen


def in_own_names(right: Body, own: Body, attributes: Mapping[str, str]) -> Body:
    theirs, mine = names_of(right), names_of(own)
    chosen = {**attributes, **dict(zip(theirs.parameters, mine.parameters))}
    their_words = [chosen.get(word, word) for word in theirs.words]
    votes: dict[tuple[str, str], float] = dict(
        paired(their_words, mine.words, theirs.variables, mine.variables)
    )
    for name in theirs.variables:
        meaning = words(renamed(theirs.meanings.get(name, name), chosen))
        for other in mine.variables:
            is_same = meaning == words(mine.meanings.get(other, ""))
            if extra := SAME_MEANING * is_same + SAME_SPELLING * (name == other):
                # A count that starts at 0 says less than `self.history[1]` does.
                votes[name, other] = votes.get((name, other), 0) + min(extra, 2 * len(meaning) + 2)
    chosen |= elected(votes)
    taken = {*chosen.values(), *mine.parameters}
    chosen |= {name: f"{name}_" for name in theirs.variables if name in taken - chosen.keys()}
    return tuple(Line(line.depth, renamed(line.text, chosen)) for line in right)


def with_numbered_names(body: Body) -> list[tuple[int, str]]:
    numbers = {name: f"_{n}" for n, name in enumerate(names_of(body).all)}
    return [(line.depth, renamed(line.text, numbers)) for line in body]


def with_names_of(edited: Body, theirs: Body, own: Body) -> Body:
    """An edit of `theirs`, made to `own`, which differs from that only in its names."""
    old, new = names_of(theirs).all, names_of(own).all
    chosen = {name: f"{name}_" for name in new} | dict(zip(old, new))
    return tuple(line._replace(text=renamed(line.text, chosen)) for line in edited)


def with_own_shorthands(right: Body, own: Body) -> Body:
    """`right`, in own names already, with its shorthands written out and the student's put in."""
    theirs, mine = names_of(right), names_of(own)
    short = {words(meaning): name for name, meaning in mine.shorthands.items()}
    lines = []
    for line in right[1:]:
        if not _sets_only(line, theirs.shorthands):
            text = respelled(renamed(line.text, theirs.shorthands))
            lines.append(Line(line.depth, _shortened(text, short)))
    for line in reversed(own[1:]):
        read = {name for kept in lines for name in parsed_line(kept.text).names_read}
        if _sets_only(line, mine.shorthands) and read & set(parsed_line(line.text).names_set):
            lines.insert(0, Line(1, line.text))
    return (right[0], *lines)


def _sets_only(line: Line, names: Collection[str]) -> bool:
    targets = [name for name, _ in _definitions(line.text)]
    return bool(targets) and not line.is_heading and all(name in names for name in targets)


def _shortened(text: str, short: Mapping[tuple[str, ...], str]) -> str:
    line = parsed_line(text)
    for node in line.values:
        if len(part := words(line.of(node))) > 1 and part in short:
            return _shortened(line.with_part(node, short[part]), short)
    return respelled(text)
