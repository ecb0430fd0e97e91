"""Held-out edits: what a student does to the statements of a copied solution to hide the copy."""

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

SIMPLE = (ast.Assign, ast.AugAssign, ast.Return, ast.Expr)
CONDITIONAL = (ast.IfExp, ast.BoolOp, ast.GeneratorExp, ast.ListComp, ast.Lambda)


def _source(node: ast.expr) -> str:
    return f"({text(node)})"


def _is_pair(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Tuple | ast.List) and len(node.elts) == 2


def _parts(node: ast.AST) -> list[ast.AST]:
    """What is always evaluated inside a node, inner parts first."""
    if isinstance(node, CONDITIONAL):
        return []
    return [part for child in ast.iter_child_nodes(node) for part in [*_parts(child), child]]


def _transposed(node: ast.AST) -> ast.expr | None:
    if isinstance(node, ast.Attribute) and node.attr == "T":
        return node.value
    if called(node) == "transpose":
        return node.args[0] if node.args else node.func.value
    return None


def _replace(root: ast.AST, old: ast.AST, source: str) -> None:
    rewrite_expressions(root, lambda node: expression(source) if node is old else None)


def one_step_per_line(function: ast.FunctionDef, rng: random.Random) -> None:
    """Long expressions and tests are broken up, with a variable for each step."""
    fresh = fresh_names(function)

    def change(statement: ast.stmt) -> list[ast.stmt]:
        parts = []
        if isinstance(statement, ast.If) and rng.random() < 0.5:
            parts = [statement.test]
        elif isinstance(statement, SIMPLE) and statement.value:
            parts = [
                part
                for part in _parts(statement.value)
                if (isinstance(part, ast.Call | ast.BinOp) or _transposed(part))
                and pure(part)
                and rng.random() < 0.8
            ]
        steps = []
        for part in parts:
            name = fresh("temp")
            steps += statements(f"{name} = {text(part)}")
            _replace(statement, part, name)
        return [*steps, statement]

    rewrite_statements(function, change)


def turn_branches_round(function: ast.FunctionDef, rng: random.Random) -> None:
    """Tests are negated and their branches swapped; one-line choices become if and else."""

    def spell_out(statement: ast.stmt) -> list[ast.stmt] | None:
        if not isinstance(statement, SIMPLE) or not isinstance(statement.value, ast.IfExp):
            return None
        choice, branches = statement.value, []
        for value in (choice.body, choice.orelse):
            statement.value = value
            branches.append(statements(text(statement)))
        return [ast.If(choice.test, *branches)]

    rewrite_statements(function, spell_out)
    for block in blocks(function):
        for at, node in reversed(list(enumerate(block))):
            if not isinstance(node, ast.If) or rng.random() < 0.15:
                continue
            if not node.orelse and isinstance(node.body[-1], JUMPS):
                node.orelse, block[at + 1 :] = block[at + 1 :], []
            elif not node.orelse and node is function.body[-1]:
                block += node.body
                node.test, node.body = negated(node.test), statements("return")
                continue
            if node.orelse or rng.random() < 0.3:
                node.test = negated(node.test)
                node.body, node.orelse = node.orelse or [ast.Pass()], node.body
    ast.fix_missing_locations(function)


def other_numpy_calls(function: ast.FunctionDef, rng: random.Random) -> None:
    """Products, transposes, sums, copies and constant arrays are written with other calls."""
    products = ["{0} @ {1}", "np.matmul({0}, {1})", "np.dot({0}, {1})", "{0}.dot({1})"]
    transposes = ["{0}.T", "np.transpose({0})", "{0}.transpose()", "np.swapaxes({0}, 0, 1)"]
    for ways in (products, transposes):
        rng.shuffle(ways)

    def other(node: ast.expr, ways: list[str], *operands: ast.expr) -> ast.expr:
        options = (expression(way.format(*map(_source, operands))) for way in ways)
        return next(option for option in options if text(option) != text(node))

    def change(node: ast.expr) -> ast.expr | None:
        call = called(node)
        if factors(node):
            return other(node, products, *factors(node))
        if _transposed(node):
            return other(node, transposes, _transposed(node))
        if call in ("ones", "zeros", "ones_like", "zeros_like") and len(node.args) == 1:
            shape = _source(node.args[0]) + (".shape" if "like" in call else "")
            ways = [f"np.full({shape}, {float('ones' in call)})"]
            ways += [f"np.{call.removesuffix('_like')}({shape}, dtype=float)"]
            return None if node.keywords else expression(rng.choice(ways))
        if call in ("add", "multiply") and len(node.args) == 2:
            return ast.BinOp(node.args[0], ast.Add() if call == "add" else ast.Mult(), node.args[1])
        if call == "copy" and not node.args:
            return other(node, ["np.copy({0})"], node.func.value)
        if isinstance(node, ast.BinOp) and re.search(r"\.grad\b|np\.ones|np\.full", text(node)):
            way = {ast.Add: "np.add({1}, {0})", ast.Mult: "np.multiply({1}, {0})"}
            if type(node.op) in way:
                return other(node, [way[type(node.op)]], node.left, node.right)
        return None

    rewrite_expressions(function, change)


def fetch_operands_differently(function: ast.FunctionDef, rng: random.Random) -> None:
    """Short names for parts of the history are dropped, or are brought in if there were none."""
    slots = [f"self.history[{n}]" for n in range(3)]
    unpacked = {"self.history": slots, "self.history[1:]": slots[1:]}
    aliases = {}
    for node in ast.walk(function):
        if isinstance(node, ast.Assign):
            targets = getattr(node.targets[0], "elts", node.targets)
            values = [text(value) for value in getattr(node.value, "elts", [node.value])]
            values = unpacked.get(text(node.value), values)
            if len(targets) == len(values) and all(v.removesuffix(".arr") in slots for v in values):
                aliases[node] = dict(zip(map(text, targets), values, strict=True))
    meaning = {name: value for found in aliases.values() for name, value in found.items()}
    stores = names(function, ast.Store)
    if meaning and all(stores.count(n) == sum(n in a for a in aliases.values()) for n in meaning):
        for block in blocks(function):
            block[:] = [node for node in block if node not in aliases] or [ast.Pass()]
    else:
        fresh = fresh_names(function)
        meaning = {slot: fresh("part") for slot in slots}
        used = [slot for slot in slots if slot in text(function)]
        lines = [f"{meaning[slot]} = {slot}" for slot in used]
        if used and rng.random() < 0.5:
            lines = [f"{', '.join(meaning.values())} = self.history"]
        rewrite_expressions(function, lambda n: text(n) in used and expression(meaning[text(n)]))
        function.body[start(function) : start(function)] = statements("\n".join(lines))
        return
    rewrite_expressions(function, lambda n: text(n) in meaning and expression(meaning[text(n)]))


def pad_with_checks(function: ast.FunctionDef, rng: random.Random) -> None:
    """Checks that never fail and variables that nothing needs are sprinkled in."""
    if function.name not in ("grad_add", "grad_matmul", "backward"):
        return
    fresh, given = fresh_names(function), function.args.args[-1].arg
    padding = [
        "assert len(self.history) == 3",
        "if self.arr is None:\n    raise ValueError('empty tensor')",
        "if self.history[0] not in ['leaf', 'add', 'matmul']:\n    print('invalid')\n    return",
        f"{fresh('size')} = self.arr.shape",
        f"{fresh('dims')} = len(self.shape)",
        f"{fresh('flag')} = 0",
        "{0} = False\nif {0}:\n    print(self.history[0], self.shape)".format(fresh("debug")),
        f"if {given} is not None:\n    {given} = np.asarray({given})",
    ]
    places = list(blocks(function))
    for source in rng.sample(padding, rng.randint(1, 3)):
        block = rng.choice([function.body, *places])
        at = rng.randint(start(function) if block is function.body else 0, len(block))
        at -= at == len(block) and isinstance(block[-1], JUMPS)
        block[at:at] = statements(source)


def _independent(first: ast.stmt, second: ast.stmt, adds_up: bool) -> bool:
    """Whether two neighbours can run in either order. Descents can, if the leaves add up."""
    effects = []
    for statement in (first, second):
        nodes = list(ast.walk(statement))
        calls = {called(n) for n in nodes if isinstance(n, ast.Call) and not pure(n)}
        if calls - {"grad_add", "grad_matmul", "backward" if adds_up else ""}:
            return False
        if any(isinstance(n, (*JUMPS, ast.FunctionDef)) for n in nodes):
            return False
        stored = [n for n in nodes if isinstance(getattr(n, "ctx", None), ast.Store)]
        effects.append({name for n in stored for name in names(n)})
    return not (effects[0] & set(names(second)) or effects[1] & set(names(first)))


def work_in_another_order(function: ast.FunctionDef, rng: random.Random) -> None:
    """The right operand is dealt with first, and independent steps and cases change places."""
    fresh = fresh_names(function)

    def split(node: ast.stmt) -> list[ast.stmt] | None:
        if isinstance(node, ast.If) and len(node.orelse) == 1:
            case = node.orelse[0]
            tests = [text(n.test).partition(" == ") for n in (node, case) if isinstance(n, ast.If)]
            if len(tests) == 2 and tests[0][1] and tests[0][:2] == tests[1][:2]:
                node.test, node.body, case.test, case.body = (
                    case.test,
                    case.body,
                    node.test,
                    node.body,
                )
        if not isinstance(node, ast.Return | ast.Assign) or not _is_pair(node.value):
            return None
        values = node.value.elts
        if isinstance(node, ast.Return) and not all(isinstance(v, ast.Name) for v in values):
            targets = node.value.elts = [expression(fresh("out")) for _ in values]
            rest = [node]
        elif isinstance(node, ast.Assign) and _is_pair(node.targets[0]):
            targets, rest = node.targets[0].elts, []
            if set(names(node.targets[0])) & set(names(node.value)):
                return None
        else:
            return None
        lines = [f"{text(t)} = {text(v)}" for t, v in zip(targets, values, strict=True)]
        return statements("\n".join(lines)) + rest

    rewrite_statements(function, split)
    stores = re.findall(r"\.grad = (.*)", text(function))
    adds_up = bool(stores) and all(".grad" in value for value in stores)
    for block in blocks(function):
        at = len(block) - 1
        while at > (start(function) if block is function.body else 0):
            if _independent(block[at - 1], block[at], adds_up) and rng.random() < 0.9:
                block[at - 1], block[at] = block[at], block[at - 1]
                at -= 1
            at -= 1


def carry_pair_in_a_list(function: ast.FunctionDef, rng: random.Random) -> None:
    """The two gradients are gathered in a list, and are taken out again by position."""
    fresh = fresh_names(function)
    pair = fresh("grads")
    way = rng.choice(
        [
            "{0} = []\n{0}.append({1})\n{0}.append({2})\nreturn tuple({0})",
            "{0} = [None, None]\n{0}[0] = {1}\n{0}[1] = {2}\nreturn {0}[0], {0}[1]",
        ]
    )

    def change(node: ast.stmt) -> list[ast.stmt] | None:
        value = getattr(node, "value", None)
        if isinstance(node, ast.Return):
            value = value.args[0] if called(value) == "tuple" else value
            if _is_pair(value):
                return statements(way.format(pair, *map(_source, value.elts)))
        if assigned(node) and _is_pair(value) and isinstance(value, ast.Tuple):
            source = way.format(pair, *map(_source, value.elts))
            return statements(source.replace("return", f"{assigned(node)} ="))
        if isinstance(node, ast.Assign) and _is_pair(node.targets[0]) and called(value):
            first, second = map(text, node.targets[0].elts)
            return statements(f"{pair} = {text(value)}\n{first} = {pair}[0]\n{second} = {pair}[1]")
        if isinstance(node, ast.For) and called(node.iter) == "zip" and _is_pair(node.target):
            index = fresh("i")
            sides = zip(node.target.elts, node.iter.args, strict=True)
            if pure(node.iter):
                lines = [f"{text(name)} = {_source(side)}[{index}]" for name, side in sides]
                loop = statements(f"for {index} in range(2): pass")[0]
                loop.body = statements("\n".join(lines)) + node.body
                return [loop]
        return None

    rewrite_statements(function, change)


def move_into_helpers(function: ast.FunctionDef, rng: random.Random) -> None:
    """The default, the products or the descent go into small functions inside the method."""
    fresh, helpers = fresh_names(function), {}

    def call(stem: str, parameters: str, body: str, *arguments: ast.expr) -> ast.expr:
        if body not in helpers:
            helpers[body] = (fresh(stem), parameters)
        return expression(f"{helpers[body][0]}({', '.join(map(_source, arguments))})")

    def change(node: ast.expr) -> ast.expr | None:
        kind = called(node)
        if factors(node):
            body = "x @ y" if isinstance(node, ast.BinOp) else f"np.{kind}(x, y)"
            return call("product", "x, y", f"return {body}", *factors(node))
        if kind in ("ones", "ones_like") and len(node.args) == 1 and not node.keywords:
            return call("initial", "x", f"return np.{kind}(x)", *node.args) if wrap_ones else None
        if kind == "backward":
            share = [*node.args, *(keyword.value for keyword in node.keywords)]
            return call("send", "node, g", "node.backward(g)", node.func.value, *share)
        return None

    wrap_ones = rng.random() < 0.6
    rewrite_expressions(function, change)
    for body, (name, parameters) in helpers.items():
        function.body.insert(start(function), *statements(f"def {name}({parameters}): {body}"))


EDITS: dict[str, list] = {
    "one step per line": [one_step_per_line],
    "branches turned round": [turn_branches_round],
    "other numpy calls": [other_numpy_calls],
    "operands fetched differently": [fetch_operands_differently],
    "padded with checks": [pad_with_checks],
    "another order": [work_in_another_order],
    "pair in a list": [carry_pair_in_a_list],
    "local helpers": [move_into_helpers],
    "mix of calls, steps and branches": [other_numpy_calls, one_step_per_line, turn_branches_round],
    "mix of operands, order and checks": [
        fetch_operands_differently,
        work_in_another_order,
        pad_with_checks,
    ],
}
