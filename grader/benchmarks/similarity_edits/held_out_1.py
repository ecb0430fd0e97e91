"""Held-out disguises: what a student does to a friend's statements in a quarter of an hour."""

import ast
import random
import re

from similarity_edits.trees import (
    JUMPS,
    assigned,
    blocks,
    called,
    expression,
    factors,
    fresh_names,
    names,
    negated,
    pure,
    rewrite_expressions,
    rewrite_statements,
    start,
    statements,
    text,
)


def _parameters(function: ast.FunctionDef) -> list[str]:
    return [argument.arg for argument in function.args.args]


def _is_pair(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Tuple | ast.List) and len(node.elts) == 2


def _as_branches(statement: ast.stmt) -> list[ast.stmt] | None:
    """`x = a if test else b` as an if statement, without a branch that says `x = x`."""
    if not (isinstance(statement, ast.Assign) and isinstance(statement.value, ast.IfExp)):
        return None
    target, choice = text(statement.targets[0]), statement.value
    test, yes, no = choice.test, text(choice.body), text(choice.orelse)
    if yes == target:
        test, yes, no = negated(test), no, yes
    otherwise = "" if no == target else f"else: {target} = {no}"
    return statements(f"if {text(test)}: {target} = {yes}\n{otherwise}")


def work_in_steps(function: ast.FunctionDef, rng: random.Random) -> None:
    """Break long lines up, so that operands, arguments and tests get lines of their own."""
    fresh = fresh_names(function)

    def split(statement: ast.stmt) -> list[ast.stmt]:
        steps = []

        def named(node: ast.expr) -> ast.expr:
            if isinstance(node, ast.Name | ast.Constant | ast.Starred) or rng.random() < 0.3:
                return node
            name = fresh("step")
            steps.extend(statements(f"{name} = {text(node)}"))
            return expression(name)

        if isinstance(statement, ast.If) and not statement.orelse:
            statement.test = named(statement.test)
        value = getattr(statement, "value", None)
        for part in value.elts if _is_pair(value) else [value]:
            if isinstance(part, ast.BinOp):
                part.left, part.right = named(part.left), named(part.right)
            elif isinstance(part, ast.Call):
                part.args = [named(argument) for argument in part.args]
        if _is_pair(value):
            value.elts = [named(part) for part in value.elts]
        return [*steps, statement]

    rewrite_statements(function, split)


def refetch_operands(function: ast.FunctionDef, rng: random.Random) -> None:
    """Drop the friend's short names for parts of `history`, or bring some in if there are none."""
    history = f"{_parameters(function)[0]}.history"
    stores, meanings = names(function, ast.Store), {}

    def forget(statement: ast.stmt) -> bool:
        if not isinstance(statement, ast.Assign):
            return False
        target, value = statement.targets[0], statement.value
        targets = [text(part) for part in getattr(target, "elts", [target])]
        values = [text(part) for part in getattr(value, "elts", [value])]
        if len(targets) > 1 and values in ([history], [f"{history}[1:]"]):
            values = [f"{history}[{n}]" for n in range(3 - len(targets), 3)]
        plain = all(re.fullmatch(rf"{history}\[\d\](\.arr)?", part) for part in values)
        if plain and len(targets) == len(values) and all(stores.count(t) == 1 for t in targets):
            meanings.update(zip(targets, values, strict=True))
            return True
        return False

    for block in blocks(function):
        block[:] = [old for old in block if not forget(old)] or [ast.Pass()]
    if not meanings and f"{history}[" in text(function):
        parts = [*map(fresh_names(function), ("kind", "first", "second"))]
        meanings = {f"{history}[{n}]": part for n, part in enumerate(parts)}
        lines = [f"{part} = {at}" for at, part in meanings.items() if at in text(function)]
        opening = rng.choice(["\n".join(lines), f"{', '.join(parts)} = {history}"])
    else:
        opening = ""
    rewrite_expressions(function, lambda n: text(n) in meanings and expression(meanings[text(n)]))
    function.body[start(function) : start(function)] = statements(opening)


def turn_branches(function: ast.FunctionDef, rng: random.Random) -> None:
    """Turn the decisions around: other branch first, early returns for else and the reverse."""
    rewrite_statements(function, _as_branches)
    for block in list(blocks(function)):
        for position, node in reversed(list(enumerate(block))):
            if not isinstance(node, ast.If):
                continue
            rest = block[position + 1 :]
            closing = block is function.body and not rest
            if not node.orelse and isinstance(node.body[-1], JUMPS) and rest:
                node.orelse, block[position + 1 :] = rest, []
                if block is function.body and text(node.body[-1]) == "return":
                    node.body.pop()
                closing = False
            if closing and node.orelse and rng.random() < 0.5:
                leave = [] if isinstance(node.body[-1], JUMPS) else [ast.Return()]
                block.extend(node.orelse)
                node.body, node.orelse = node.body + leave, []
            elif node.orelse:
                node.test, node.body, node.orelse = negated(node.test), node.orelse, node.body
            elif isinstance(node.test, ast.BoolOp) and isinstance(node.test.op, ast.And):
                inner = ast.If(node.test.values.pop(), node.body, [])
                node.test, node.body = expression(text(node.test)), [inner]
    ast.fix_missing_locations(function)


def respell_arithmetic(function: ast.FunctionDef, rng: random.Random) -> None:
    """Write products, transposes, arrays of ones, copies and sums with other numpy words."""
    products = rng.sample(["({}) @ ({})", "np.matmul({}, {})", "np.dot({}, {})"], 2)
    flips = rng.sample(["({}).T", "np.transpose({})", "({}).transpose()"], 2)

    def other(node: ast.expr, forms: list[str], *parts: ast.expr) -> ast.expr:
        options = [expression(form.format(*map(text, parts))) for form in forms]
        return next(option for option in options if text(option) != text(node))

    def respell(node: ast.expr) -> ast.expr | None:
        word = called(node)
        if factors(node):
            return other(node, products, *factors(node))
        if isinstance(node, ast.Attribute) and node.attr == "T":
            return other(node, flips, node.value)
        if not word or node.keywords or len(node.args) > 1:
            return None
        if word == "transpose":
            return other(node, flips, *node.args or [node.func.value])
        if word == "copy":
            return other(node, ["np.array({})"], *node.args or [node.func.value])
        if word == "ones_like":
            return other(node, ["np.ones({0}.shape, dtype={0}.dtype)"], *node.args)
        if word == "ones":
            return other(node, ["np.full({}, 1.0)"], *node.args)
        return None

    def resum(node: ast.stmt) -> list[ast.stmt] | None:
        if isinstance(node, ast.AugAssign) and isinstance(node.op, ast.Add):
            return statements(f"{text(node.target)} = {text(node.target)} + ({text(node.value)})")
        if isinstance(node, ast.Assign) and text(node.targets[0]).endswith(".grad"):
            if called(node.value) == "add":
                node.value = other(node.value, ["({1}) + ({0})"], *node.value.args)
            elif isinstance(getattr(node.value, "op", None), ast.Add):
                node.value = other(node, ["np.add({}, {})"], node.value.left, node.value.right)
        return None

    rewrite_expressions(function, respell)
    rewrite_statements(function, resum)


def _touched(node: ast.stmt) -> tuple[set[str], set[str]]:
    """The variables that a statement reads, and those that it may change."""
    changed = set(names(node, ast.Store))
    for part in ast.walk(node):
        if isinstance(part, ast.Attribute | ast.Subscript) and isinstance(part.ctx, ast.Store):
            changed.update(names(part))
        elif isinstance(part, ast.Call) and not pure(part):
            changed.update([] if called(part) == "backward" else names(part))
    return set(names(node, ast.Load)), changed


def _independent(first: ast.stmt, second: ast.stmt) -> bool:
    if any(isinstance(n, JUMPS) for node in (first, second) for n in ast.walk(node)):
        return False
    if all(re.search(r"\.(backward|grad)\b", text(node)) for node in (first, second)):
        return False  # both operands may be one tensor, and some solutions overwrite its `grad`
    (reads, writes), (later_reads, later_writes) = _touched(first), _touched(second)
    return not (writes & (later_reads | later_writes) or later_writes & reads)


def reorder_lines(function: ast.FunctionDef, rng: random.Random) -> None:
    """Give each half of a pair its own line, and swap neighbours that do not need each other."""
    fresh = fresh_names(function)

    def unpair(node: ast.stmt) -> list[ast.stmt] | None:
        if not (_is_pair(getattr(node, "value", None)) and pure(node)):
            return None
        left, right = map(text, node.value.elts)
        if isinstance(node, ast.Return) and not left.isidentifier():
            a, b = fresh("first"), fresh("second")
            return statements(f"{a} = {left}\n{b} = {right}\nreturn {a}, {b}")
        if isinstance(node, ast.Assign) and _is_pair(node.targets[0]):
            a, b = map(text, node.targets[0].elts)
            return None if a in names(node.value) else statements(f"{a} = {left}\n{b} = {right}")
        return None

    rewrite_statements(function, unpair)
    for block in blocks(function):
        position = start(function) if block is function.body else 0
        while position + 1 < len(block):
            first, second = block[position : position + 2]
            if _independent(first, second) and rng.random() < 0.9:
                block[position : position + 2] = second, first
                position += 1
            position += 1


def add_checks(function: ast.FunctionDef, rng: random.Random) -> None:
    """Look careful: add checks that never fail and a note of the shape that nothing needs."""
    if len(_parameters(function)) != 2 or function.name.startswith("_"):
        return
    me, given = _parameters(function)
    fresh = fresh_names(function)
    checks = [
        f"assert len({me}.history) == 3",
        f"if {me}.arr is None: raise ValueError('the tensor is empty')",
        f"if {me}.history[0] not in ('leaf', 'add', 'matmul'): raise ValueError('bad operation')",
        f"if {given} is not None: {given} = np.asarray({given})",
        f"assert {given} is None or np.shape({given}) == {me}.shape, 'wrong shape'",
        f"{fresh('size')} = {me}.arr.shape",
    ]
    for check in rng.sample(checks, rng.randint(1, 2)):
        position = rng.randint(start(function), max(start(function), len(function.body) // 2))
        function.body[position:position] = statements(check)


def own_default(function: ast.FunctionDef, rng: random.Random) -> None:
    """Handle the missing argument another way, in a working variable that replaces it."""
    if len(_parameters(function)) != 2:
        return
    given, fresh = _parameters(function)[1], fresh_names(function)
    for block in blocks(function):
        for position, old in enumerate(block):
            (node,) = _as_branches(old) or [old]
            if not (isinstance(node, ast.If) and given in names(node.test)):
                continue
            if node.orelse or len(node.body) != 1 or assigned(node.body[0]) != given:
                continue
            if given in names(node.body[0].value):
                continue
            name = fresh("upstream") if block is function.body else given
            ones = text(node.body[0].value)
            for later in (n for statement in block[position + 1 :] for n in ast.walk(statement)):
                if isinstance(later, ast.Name) and later.id == given:
                    later.id = name
            forms = [f"if {given} is not None: {name} = {given}\nelse: {name} = {ones}"]
            if name == given:
                forms = [f"if not isinstance({given}, np.ndarray): {given} = {ones}"]
            else:
                forms.append(f"{name} = {ones}\nif {given} is not None: {name} = {given}")
                forms.append(f"{name} = {given}\nif {name} is None: {name} = {ones}")
            block[position : position + 1] = statements(rng.choice(forms))
            return
    rewrite_statements(function, lambda old: given in names(old) and _as_branches(old))


def repack_pairs(function: ast.FunctionDef, rng: random.Random) -> None:
    """Collect a returned pair in a list; make a loop of twin calls, and twin calls of a loop."""
    fresh = fresh_names(function)

    def repack(node: ast.stmt) -> list[ast.stmt] | None:
        if isinstance(node, ast.Return) and _is_pair(node.value):
            out, (a, b) = fresh("out"), map(text, node.value.elts)
            appended = f"{out} = []\n{out}.append({a})\n{out}.append({b})"
            filled = f"{out} = [None, None]\n{out}[0] = {a}\n{out}[1] = {b}"
            return statements(f"{rng.choice([appended, filled])}\nreturn tuple({out})")
        if isinstance(node, ast.For) and called(node.iter) == "zip" and "backward" in text(node):
            a, b = fresh("nodes"), fresh("shares")
            lines = [f"{a} = {text(node.iter.args[0])}", f"{b} = {text(node.iter.args[1])}"]
            return statements("\n".join(lines + [f"{a}[{n}].backward({b}[{n}])" for n in (0, 1)]))
        if isinstance(node, ast.For) and text(node.iter) == "range(2)":
            counter, body = text(node.target), "\n".join(map(text, node.body))
            twins = [body.replace(f"[{counter} + 1]", f"[{n + 1}]") for n in (0, 1)]
            return statements(
                "\n".join(re.sub(rf"\b{counter}\b", str(n), twins[n]) for n in (0, 1))
            )
        return None

    for block in blocks(function):
        calls = [old.value for old in block[-2:] if isinstance(old, ast.Expr)]
        if [called(call) for call in calls] == ["backward"] * 2:
            values = [(call.args or [call.keywords[0].value])[0] for call in calls]
            pairs = [
                f"({text(c.func.value)}, {text(v)})" for c, v in zip(calls, values, strict=True)
            ]
            node, share = fresh("node"), fresh("share")
            loop = f"for {node}, {share} in [{', '.join(pairs)}]: {node}.backward({share})"
            block[-2:] = statements(loop)
    rewrite_statements(function, repack)


EDITS: dict[str, list] = {
    "worked in steps": [work_in_steps],
    "operands refetched": [refetch_operands],
    "branches turned": [turn_branches],
    "arithmetic respelled": [respell_arithmetic],
    "lines reordered": [reorder_lines],
    "checks added": [add_checks],
    "own default": [own_default],
    "pairs repacked": [repack_pairs],
    "operands, arithmetic and branches": [refetch_operands, respell_arithmetic, turn_branches],
    "default, steps and order": [own_default, work_in_steps, reorder_lines],
}
