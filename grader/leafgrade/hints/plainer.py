"""Forms of an edit that say more plainly what was wrong. They are preferred if they do as well."""

import ast
from collections.abc import Iterator

from leafgrade.hints.changes import changed_functions
from leafgrade.hints.lines import Body, Draft, block_end, renamed, replaced, shifted, words
from leafgrade.hints.names import names_of
from leafgrade.hints.parsed_line import differing_parts, parsed_line


def plainer_forms(old: Draft, new: Draft) -> Iterator[Draft]:
    for function in changed_functions(old, new):
        body, texts = new[function], {line.origin: line.text for line in old[function]}
        for at, line in enumerate(body[1:], 1):
            if line.origin and texts.get(line.origin, line.text) != line.text:
                for form in [*_without(body, at), *_at_the_source(body, at, texts[line.origin])]:
                    yield replaced(new, function, form)


def _without(body: Body, at: int) -> Iterator[Body]:
    """An edit may work only by making its line do nothing, or its condition always hold."""
    end = block_end(body, at)
    yield body[:at] + body[end:]
    if body[at].text.startswith("if "):
        yield body[:at] + shifted(body[at + 1 : end], -1) + body[block_end(body, at, whole=True) :]
        if body[end:] and body[end].text == "else:" and body[end].depth == body[at].depth:
            rest = block_end(body, end)
            yield body[:at] + shifted(body[end + 1 : rest], -1) + body[rest:]


def _at_the_source(body: Body, at: int, old_text: str) -> Iterator[Body]:
    """A sign for a name that is read once, put where that name is set."""
    goal = parsed_line(body[at].text)
    pairs = list(differing_parts(parsed_line(old_text).tree, goal.tree))
    match pairs:
        case [(ast.Name(id=name), ast.UnaryOp() as frame)]:
            if names_of(body).words.count(name) != 2 or name not in words(goal.of(frame)):
                return
            for above, line in enumerate(body[:at]):
                setter = parsed_line(line.text)
                if isinstance(setter.tree, ast.Assign) and setter.names_set == [name]:
                    value = renamed(goal.of(frame), {name: setter.operand(setter.tree.value)})
                    lines = list(body)
                    lines[above] = line._replace(text=f"{name} = {value}")
                    lines[at] = body[at]._replace(text=old_text)
                    yield tuple(lines)
