"""Says what kind of thing is wrong on each line of a mend, in the student's own text alone."""

import ast
from collections.abc import Iterator

from leafgrade.hint_model import Fault, WrongLine
from leafgrade.hints.changes import hunks, made_idle
from leafgrade.hints.lines import Body, Line, without_annotations, words
from leafgrade.hints.parsed_line import differing_parts, label_of, parsed_line, parts_of
from leafgrade.hints.program import Program, is_placeholder
from leafgrade.runtime.statements import IMPORTS, bound_name

LONGEST_PART = 80  # characters
_KINDS: dict[type, Fault] = {ast.Name: "name", ast.Constant: "constant", ast.JoinedStr: "constant"}


def wrong_lines(program: Program, old: Body, new: Body) -> Iterator[tuple[int, WrongLine]]:
    """Each with the origin of its statement."""
    after, before = ({line.origin: line for line in body if line.origin} for body in (new, old))
    for hunk in hunks(old, new):
        gone, added = old[hunk.old_start : hunk.old_end], new[hunk.new_start : hunk.new_end]
        is_replaced = any(line.origin not in before for line in added)
        removed = [line for line in gone if line.origin and line.origin not in after]
        moved = False
        for line in filter(lambda line: line.origin, gone):
            mended = after.get(line.origin)
            if mended and mended.text != line.text:
                yield line.origin, _changed(program, line, mended)
            elif not mended:
                fault: Fault = "statement" if is_replaced else "extra"
                yield line.origin, WrongLine(program.line_of(line), fault)
            elif not (
                moved or any(line.is_heading for line in removed)
            ):  # the rest of a block goes with its first line
                moved = True
                yield line.origin, WrongLine(program.line_of(line), _why_moved(added, is_replaced))
        if is_replaced and not any(line.origin for line in gone):
            yield _beside_a_gap(program, old, hunk.old_start, added[0])
    for line in made_idle(old, new):
        yield line.origin, WrongLine(program.line_of(line), "extra")


def _why_moved(added: Body, is_replaced: bool) -> Fault:
    return "unguarded" if is_replaced and added[0].text.startswith("if ") else "placement"


def _beside_a_gap(program: Program, body: Body, gap: int, added: Line) -> tuple[int, WrongLine]:
    if isinstance(tree := parsed_line(added.text).tree, IMPORTS):
        for line in body:
            for name in map(bound_name, tree.names):
                if line.origin and name in words(line.text):
                    return line.origin, WrongLine(program.line_of(line), "unimported", name)
    if body[gap:] and is_placeholder(line := body[gap]) and line.origin:
        return line.origin, WrongLine(program.line_of(line), "statement")
    line = next(line for line in reversed(body[:gap]) if line.origin)
    return line.origin, WrongLine(program.line_of(line), "missing")


def _changed(program: Program, line: Line, mended: Line) -> WrongLine:
    own, new = without_annotations(program.nodes[line.origin]), parsed_line(mended.text).tree
    pairs = [] if line.text == "else:" else list(differing_parts(own, new))
    if not pairs:
        return WrongLine(program.line_of(line), "statement")
    if len(pairs) > 1 or not hasattr(pairs[0][0], "lineno"):
        pairs = [_holding_all(own, new, [old for old, _ in pairs])]
    ((old, right),) = pairs
    if (fault := _of_assignment(own, new)) and isinstance(own, ast.Assign | ast.AugAssign):
        old = own.targets[0] if isinstance(own, ast.Assign) else own.target
    return WrongLine(
        getattr(old, "lineno", 0), fault or _of_part(old, right), _as_written(program, old)
    )


def _holding_all(old: ast.AST, new: ast.AST, parts: list[ast.AST]) -> tuple[ast.AST, ast.AST]:
    for pair in zip(parts_of(old), parts_of(new)):
        if isinstance(pair[0], ast.expr) and set(ast.walk(pair[0])).issuperset(parts):
            return _holding_all(*pair, parts)
    return old, new


def _of_assignment(old: ast.AST, new: ast.AST) -> Fault | None:
    match old, new:
        case ast.Assign(value=value), ast.AugAssign() if _same(value, new.value):
            return "overwrites"
        case ast.Assign(targets=[target], value=value), ast.Assign(value=ast.BinOp(left, _, right)):
            return "overwrites" if _same(target, left) and _same(value, right) else None
        case ast.AugAssign(target, _, value), ast.Assign(value=ast.BinOp(left, _, right)):
            return "in-place" if _same(target, left) and _same(value, right) else None
    return None


def _of_part(old: ast.AST, new: ast.AST) -> Fault:
    old_parts, new_parts = ([ast.unparse(part) for part in parts_of(node)] for node in (old, new))
    if label_of(old) == label_of(new) and sorted(old_parts) == sorted(new_parts):
        return "order"
    if type(old) is type(new) and old_parts == new_parts and old_parts:
        if isinstance(old, ast.BinOp | ast.BoolOp | ast.Compare | ast.UnaryOp | ast.AugAssign):
            return "operator"
        return "attribute" if isinstance(old, ast.Attribute) else "value"
    if isinstance(old, ast.stmt):
        return "statement"
    if isinstance(old, ast.Call) and isinstance(new, ast.Call) and old_parts[0] == new_parts[0]:
        return "arguments"
    if any(_same(old, part) for part in ast.walk(new) if isinstance(part, ast.expr)):
        return "incomplete"
    if any(_same(new, part) for part in ast.walk(old) if isinstance(part, ast.expr)):
        return "surplus"
    return _KINDS.get(type(old), "value")


def _same(one: ast.AST, other: ast.AST) -> bool:
    return ast.unparse(one) == ast.unparse(other)


def _as_written(program: Program, node: ast.AST) -> str:
    """Empty for a whole statement, and for a part that is long."""
    if not isinstance(node, ast.expr | ast.keyword) or node.lineno != node.end_lineno:
        return ""
    line = program.code.lines[node.lineno - 1]
    text = line[node.col_offset : node.end_col_offset].decode(errors="replace")
    is_utf8 = "\ufffd" not in line.decode(errors="replace")  # as the columns assume
    return text if is_utf8 and len(text) <= LONGEST_PART else ""
