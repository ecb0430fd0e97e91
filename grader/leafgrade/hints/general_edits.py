"""Edits inside one line that suit any Python program. The likelier a slip, the lower its cost."""

import ast
from collections.abc import Iterator, Sequence
from itertools import combinations

from numpy import ndarray
from rapidfuzz.distance import Levenshtein

from leafgrade.hints.lines import renamed, words
from leafgrade.hints.parsed_line import ParsedLine
from leafgrade.hints.vocabulary import Vocabulary

Variants = Iterator[tuple[float, str]]

# Any two in a group are easily taken for each other.
OPERATORS = ["+ -", "* /", "* @", "/ //", "* **", "+ *", "// %", "& |"]
COMPARISONS = ["< <= > >=", "== !=", "is is_not", "in not_in", "== is", "!= is_not"]
COMPARISONS += ["== <= >= < >", "!= < >", "== in"]
LOOKALIKES = [
    "sum mean prod max min size len",
    "max argmax maximum",
    "min argmin minimum",
    "argmin argmax",
    "minimum maximum",
    "zeros ones empty",
    "zeros_like ones_like",
    "zeros zeros_like",
    "ones ones_like eye",
    "shape size ndim",
    "dot matmul multiply outer",
    "reshape transpose",
    "var std",
    "exp log sqrt log2 log10",
    "rand randn",
    "random standard_normal",
    "normal uniform",
    "floor ceil round int",
    "any all",
    "append extend add insert",
    "pop remove discard",
    "keys values items",
    "list tuple set sorted reversed",
    "sort argsort",
]
ARGUMENTS = ["keepdims=True", "axis=0", "axis=1", "axis=-1", "ddof=1", "reverse=True", "None", "0"]
_SIGNS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.MatMult: "@",
    ast.Pow: "**",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Is: "is",
    ast.IsNot: "is_not",
    ast.In: "in",
    ast.NotIn: "not_in",
}


def general_variants(line: ParsedLine, names: Sequence[str], known: Vocabulary) -> Variants:
    """`names` are the local names that are set by the time that the line runs."""
    yield from _of_statement(line, names)
    for node in line.expressions:
        for cost, text in _of_expression(line, node, names, known):
            yield cost, line.with_part(node, text)
    for node in line.values:
        for cost, text in _around(line, node):
            yield cost, line.with_part(node, text)
    for node in line.values:
        if isinstance(node, ast.Name) and node.id in names:
            indexes = [name for name in known.counters if name in names and name != node.id]
            yield from ((4, line.with_part(node, f"{node.id}[{index}]")) for index in indexes)
    used = [name for name in dict.fromkeys(words(line.text)) if name in names]
    for one, other in combinations(used, 2):
        yield 3 + _disorder(other, one), renamed(line.text, {one: other, other: one})
    leaves = [node for node in line.values if isinstance(node, ast.Name | ast.Constant)]
    for left, right in combinations(sorted(leaves, key=lambda node: node.col_offset)[:24], 2):
        if type(left) is type(right) and line.of(left) != line.of(right):
            yield 4.2, line.with_swapped(left, right)
    for one in used:
        if line.text.count(one) > 1:
            yield from ((4, renamed(line.text, {one: other})) for other in names)


def _disorder(first: str, second: str) -> float:
    """Names that come in pairs mostly stand as in the alphabet: left and right, i and j."""
    return -0.6 if first < second else 0.3


def _others(word: str, groups: Sequence[str]) -> list[str]:
    found = (other for group in groups if word in group.split() for other in group.split())
    return [other for other in dict.fromkeys(found) if other != word]


def _operators(operator: ast.AST) -> Variants:
    sign = _SIGNS[type(operator)]
    near = _others(sign, OPERATORS)
    return ((2 if other in near else 4, other) for other in dict.fromkeys([*near, *"+-*/"]))


def _of_statement(line: ParsedLine, names: Sequence[str]) -> Variants:
    cost: float
    of, (first, _, rest) = line.of, line.text.partition(" ")
    match line.tree:
        case ast.Assign(targets=[target], value=value):
            for cost, sign in [(2, "+"), (4, "-"), (4, "*")]:
                yield cost, f"{of(target)} = {of(target)} {sign} {line.operand(value)}"
                yield cost - 0.1, f"{of(target)} {sign}= {of(value)}"
            yield 3.5, of(value)
            yield 4.5, f"{of(value)} = {of(target)}"
        case ast.AugAssign(target=target, op=operator, value=value):
            yield 2, f"{of(target)} = {of(value)}"
            yield 2, f"{of(target)} = {of(target)} {_SIGNS[type(operator)]} {line.operand(value)}"
            for cost, sign in _operators(operator):
                yield cost, f"{of(target)} {sign}= {of(value)}"
            yield 3, f"{of(target)} += [{of(value)}]"
            yield 3.5, f"{of(target)} += ({of(value)},)"
        case ast.Expr(value=ast.Compare(left=left, ops=[ast.Eq()], comparators=[right])):
            yield 1, f"{of(left)} = {of(right)}"
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=[value])):
            yield 3, f"return {of(value)}"
        case ast.Expr(value=value):
            yield 3, f"return {line.text}"
            for name in names:
                yield 2 if name in line.names_read else 5, f"{name} = {line.text}"
            if isinstance(value, ast.BinOp):
                yield 2, f"{of(value.left)} = {line.text}"
        case ast.Return(value=ast.expr() as value):
            yield 4, of(value)
            yield from ((5, f"return {of(value)}, {name}") for name in names)
            yield from ((5, f"return {name}, {of(value)}") for name in names)
    for other in _others(first, ["if while", "if elif", "break continue return pass"]):
        if other in ("if", "elif", "while") or not rest:
            yield 2.5, f"{other} {rest}".strip()
    if first == "elif":
        yield 3.5, "else:"
    if first == "return" and not rest:
        yield from ((3, f"return {name}") for name in names)


def _of_expression(
    line: ParsedLine, node: ast.expr, names: Sequence[str], known: Vocabulary
) -> Variants:
    of, operand = line.of, line.operand
    match node:
        case ast.BinOp():
            yield from _of_arithmetic(line, node)
        case ast.Compare():
            yield from _of_comparison(line, node)
        case ast.BoolOp(op=operator, values=values):
            own, other = (" and ", " or ") if isinstance(operator, ast.And) else (" or ", " and ")
            yield 2, other.join(map(operand, values))
            yield 3.5, own.join(map(operand, reversed(values)))
            if isinstance(first := values[0], ast.Compare) and not isinstance(
                values[-1], ast.Compare
            ):
                options = map(of, [first.comparators[0], *values[1:]])  # as in `x == 1 or 2`
                yield 1, f"{operand(first.left)} in ({', '.join(options)})"
            for left_out in values:
                yield 3, own.join(operand(value) for value in values if value is not left_out)
        case ast.UnaryOp(op=operator, operand=inner):
            yield 2, of(inner)
            if isinstance(operator, ast.Not):
                yield 2, f"{operand(inner)} is None"
        case ast.IfExp(test=test, body=body, orelse=orelse):
            yield 2.5, f"{operand(orelse)} if {operand(test)} else {operand(body)}"
            yield from ((3.5, of(part)) for part in (body, orelse))
        case ast.Constant(value=value):
            yield from _of_constant(value, names, known)
        case ast.Name(id=name):
            yield from _of_name(name, line.parents[node], node, names, known)
        case ast.JoinedStr():
            yield from _of_text(of(node))
            for name in names:
                yield from ((4, renamed(of(node), {old: name})) for old in line.names_read)
        case ast.Attribute(value=owner, attr=name):
            yield 2.5, of(owner)
            if isinstance(owner, ast.Name) and owner.id in names:
                yield from ((4, other) for other in names)
            yield from ((2, f"{operand(owner)}.{other}") for other in _others(name, LOOKALIKES))
            for rank, other in enumerate(known.attributes):
                yield _by_spelling(name, other[1:], 3 + rank / 8), operand(owner) + other
        case ast.Call():
            yield from _of_call(line, node, known)
        case ast.Subscript(value=owner, slice=index):
            yield 3, of(owner)
            yield 4, of(index)
            yield 4, f"{operand(owner)}({of(index)})"
        case ast.Slice(lower=lower, upper=upper, step=step):
            bounds = [of(part) if part else "" for part in (lower, upper, step)]
            for place in range(3):
                for new in [""] if bounds[place] else ["1", "-1"]:
                    yield 3.5, ":".join([*bounds[:place], new, *bounds[place + 1 :]])
            yield 4, f"{bounds[1]}:{bounds[0]}"
        case ast.Tuple(elts=items) | ast.List(elts=items):
            yield from _of_sequence(line, node, [of(item) for item in items])


def _of_arithmetic(line: ParsedLine, node: ast.BinOp) -> Variants:
    operand, sign = line.operand, _SIGNS[type(node.op)]
    left, right = operand(node.left), operand(node.right)
    yield from ((cost, f"{left} {other} {right}") for cost, other in _operators(node.op))
    yield 4 if sign in "+*" else 2.5, f"{right} {sign} {left}"
    yield from ((3, line.of(part)) for part in (node.left, node.right))
    if isinstance(inner := node.left, ast.BinOp):  # brackets in the wrong place
        a, first, b = operand(inner.left), _SIGNS[type(inner.op)], operand(inner.right)
        yield 3, f"{a} {first} ({b} {sign} {right})"
        yield 3.5, f"({a} {sign} {right}) {first} {b}"
    if isinstance(inner := node.right, ast.BinOp):
        b, second, c = operand(inner.left), _SIGNS[type(inner.op)], operand(inner.right)
        yield 3, f"({left} {sign} {b}) {second} {c}"
    call = node.left.right if isinstance(node.left, ast.BinOp) else node.left
    if isinstance(call, ast.Call) and call.args:
        before, after = line.around(call.args[-1], node.left)
        yield 3, f"{before}{operand(call.args[-1])} {sign} {right}{after}"


def _of_comparison(line: ParsedLine, node: ast.Compare) -> Variants:
    parts = [line.operand(node.left)]
    for operator, right in zip(node.ops, node.comparators):
        parts += [_SIGNS[type(operator)], line.operand(right)]
    for place in range(1, len(parts), 2):
        for rank, other in enumerate(_others(parts[place], COMPARISONS)):
            changed = [*parts[:place], other, *parts[place + 1 :]]
            changed[1::2] = [sign.replace("_", " ") for sign in changed[1::2]]
            yield 1.8 + rank / 5, " ".join(changed)
    yield 3, parts[0]
    yield 3, f"not {parts[0]}"


def _of_constant(value: object, names: Sequence[str], known: Vocabulary) -> Variants:
    if isinstance(value, bool):
        yield 2, str(not value)
    elif isinstance(value, int | float):
        yield from ((2, repr(other)) for other in (value + 1, value - 1, -value))
        yield from ((3, other) for other in ["0", "1", "2", "-1", "0.5", *known.numbers])
    elif isinstance(value, str):
        for rank, other in enumerate(known.strings):
            yield _by_spelling(value, other[1:-1], 2.5 + rank / 8), other
        yield 2.5, repr(value.lower())
        yield from _of_text(repr(value))
    else:
        yield from ((3, other) for other in ("0", "False", "True", "[]"))
    yield from ((4, name) for name in names)


def _of_text(literal: str) -> Variants:
    """Letters swapped, dropped or doubled, as in the subscripts of `einsum`."""
    for at in range(1, len(literal) - 1) if len(literal) < 40 else ():
        yield 4, literal[:at] + literal[at + 1] + literal[at] + literal[at + 2 :]
        yield 5, literal[:at] + literal[at + 1 :]
        yield 5.5, literal[: at + 1] + literal[at:]


def _of_name(
    name: str, parent: ast.AST, node: ast.expr, names: Sequence[str], known: Vocabulary
) -> Variants:
    is_local, is_unknown = name in names, name not in names and not known.is_defined(name)
    if getattr(parent, "func", None) is not node or is_local:
        usual = 2.8 if is_local else 2 if is_unknown else 5
        usual += 1.5 * (name == "self" or isinstance(getattr(node, "ctx", None), ast.Store))
        yield from ((_by_spelling(name, other, usual), other) for other in names)
    if not is_local:
        yield from ((2.5, other) for other in _others(name, LOOKALIKES) if known.is_defined(other))
        yield from ((_by_spelling(name, other, 4), other) for other in known.outer_names)
    if names and (is_unknown or f".{name}" in known.attributes):
        yield 2, f"{names[0]}.{name}"  # a forgotten `self.`


def _of_call(line: ParsedLine, node: ast.Call, known: Vocabulary) -> Variants:
    function = line.operand(node.func)
    given = line.arguments(node)

    def call(arguments: Sequence[str]) -> str:
        return f"{function}({', '.join(arguments)})"

    for place in range(len(given)):
        yield 3, call([*given[:place], *given[place + 1 :]])
    yield from ((2.5, call(swapped)) for swapped in _swapped(given))
    yield from ((3, line.of(argument)) for argument in node.args)
    for wrapped in node.args[:1]:  # unwrapped only to be wrapped again
        for inner in line.values:
            if isinstance(inner, ast.Attribute) and inner in ast.walk(wrapped):
                yield 4, line.of(inner.value).join(line.around(inner, wrapped))
    yield 3.5, function
    if isinstance(node.func, ast.Attribute):
        yield 3, line.of(node.func.value)
    if len(given) == 1:
        yield 4, f"{function}[{given[0]}]"
        yield 4, call([f"*{given[0]}"])
    elif given:
        yield 4, call([f"({', '.join(given)})"])
    if node.args and isinstance(last := node.args[-1], ast.BinOp):
        before, after = line.around(last, node)
        outside = f"{_SIGNS[type(last.op)]} {line.operand(last.right)}"
        yield 3.5, f"{before}{line.of(last.left)}{after} {outside}"
    for rank, argument in enumerate([*known.arguments, *ARGUMENTS]):
        at = len(given) if "=" in argument else len(node.args)
        yield 3.2 + rank / 8, call([*given[:at], argument, *given[at:]])


def _of_sequence(line: ParsedLine, node: ast.expr, items: list[str]) -> Variants:
    def written(parts: Sequence[str], as_list: bool) -> str:
        text = ", ".join(parts)
        if as_list:
            return f"[{text}]"
        text += "," * (len(parts) == 1)
        return text if parts and isinstance(line.parents[node], ast.Subscript) else f"({text})"

    is_list = isinstance(node, ast.List)
    yield from ((2.5, written(swapped, is_list)) for swapped in _swapped(items))
    yield 3, written(items, not is_list)
    for place, item in enumerate(items):
        yield 3.5, written([*items[:place], *items[place + 1 :]], is_list)
        yield 4, item


def _swapped(items: list[str]) -> Iterator[list[str]]:
    for one, other in combinations(range(min(len(items), 6)), 2):
        swapped = list(items)
        swapped[one], swapped[other] = items[other], items[one]
        yield swapped


def _around(line: ParsedLine, node: ast.expr) -> Variants:
    """What is most often left off a value."""
    parent, text = line.parents[node], line.operand(node)
    if getattr(parent, "test", None) is node or isinstance(parent, ast.BoolOp):
        yield 2.5, f"not {text}"
        yield 3, f"{text} is not None"
        yield 4, f"not {text}.empty()"
    elif not isinstance(parent, ast.Attribute):
        is_bound = isinstance(parent, ast.Slice | ast.Subscript) or "range(" in line.text
        yield from ((3 if is_bound else 5, f"{text} {step}") for step in ("+ 1", "- 1"))
        yield 3 if isinstance(parent, ast.BinOp | ast.stmt | ast.Tuple) else 5, f"-{text}"
        yield 4, f"{text}.T"
        for frame in ("{}.copy()", "[{}]", "({},)", "list({})", "len({})", "str({})"):
            yield 5, frame.format(text)
        if isinstance(parent, ast.BinOp | ast.stmt):
            yield from ((5, f"{text} {step}") for step in ("* 2", "/ 2", "** 2", "** 0.5"))
    if isinstance(node, ast.Attribute):
        is_method = hasattr(ndarray, node.attr) and callable(getattr(ndarray, node.attr))
        yield 2 if is_method or isinstance(parent, ast.Expr) else 4, f"{text}()"
    if getattr(parent, "iter", None) is node:
        for frame in ("reversed({})", "range(len({}))", "range({})", "enumerate({})", "{}.items()"):
            yield 3.5, frame.format(text)
        yield 3.5, f"list({text})"


def _by_spelling(word: str, other: str, usual: float) -> float:
    """A name that is nearly the same is the likeliest to be the one that was meant."""
    is_near = len(word) > 3 and Levenshtein.distance(word.lower(), other.lower()) <= 2
    return min(usual, 2) if is_near else usual
