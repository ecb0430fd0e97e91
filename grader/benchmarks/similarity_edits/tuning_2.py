"""Edits that a copier makes to the statements of a method, keeping what it does."""

import ast
import copy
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


def substitute(root: ast.AST, values: dict[str, ast.expr]) -> None:
    rewrite_expressions(
        root, lambda n: copy.deepcopy(values.get(n.id)) if isinstance(n, ast.Name) else None
    )


def inline_variables(function: ast.FunctionDef, rng: random.Random) -> None:
    """Drop variables that are set once, and write their values where they were used."""

    def unpack(old: ast.stmt) -> list[ast.stmt] | None:
        if not isinstance(old, ast.Assign) or not isinstance(old.targets[0], ast.Tuple):
            return None
        first = {"self.history": 0, "self.history[1:]": 1}.get(text(old.value))
        if text(old.value) == "(self.history[1], self.history[2])":
            first = 1
        if first is None:
            return None
        targets = enumerate(old.targets[0].elts, first)
        return statements("\n".join(f"{text(t)} = self.history[{n}]" for n, t in targets))

    rewrite_statements(function, unpack)
    for block in blocks(function):
        for old in list(block):
            name = assigned(old)
            if not name or len(block) == 1 or not pure(old.value):
                continue
            rest = ast.Module(block[block.index(old) + 1 :], [])
            uses = names(rest, ast.Load).count(name)
            if names(function).count(name) != uses + 1:
                continue
            if name in [argument.arg for argument in function.args.args]:
                continue
            if set(names(old.value)) & set(names(rest, ast.Store)):
                continue
            if not re.fullmatch(r"self\.history\[\d\](\.arr)?", text(old.value)):
                plain = all(isinstance(s, (ast.Assign, ast.Return)) for s in rest.body)
                stores = any(isinstance(s, ast.Assign) and not assigned(s) for s in rest.body)
                if uses != 1 or not plain or stores or not pure(rest):
                    continue
            substitute(rest, {name: old.value})
            block.remove(old)


def early_returns(function: ast.FunctionDef, rng: random.Random) -> None:
    """Turn closing branches into early returns, and early returns into `else` branches."""

    def reshape(block: list[ast.stmt]) -> None:
        for position, old in enumerate(block[:-1]):
            if isinstance(old, ast.If) and not old.orelse and isinstance(old.body[-1], ast.Return):
                old.orelse = block[position + 1 :]
                del block[position + 1 :]
                if old.body[-1].value is None:
                    old.body.pop()
                if not old.body:
                    old.test, old.body, old.orelse = negated(old.test), old.orelse, []
                reshape(old.body)
                return
        last = block[-1]
        if not isinstance(last, ast.If):
            return
        if last.orelse:
            rest, last.orelse = last.orelse, []
            if not isinstance(last.body[-1], JUMPS):
                last.body.append(ast.Return(None))
        else:
            rest, last.test, last.body = last.body, negated(last.test), [ast.Return(None)]
        reshape(rest)
        block.extend(rest)

    reshape(function.body)
    ast.fix_missing_locations(function)


def conditional_forms(function: ast.FunctionDef, rng: random.Random) -> None:
    """Spell one-line conditionals out as `if` statements, and fold short `if`s into one line."""
    parameters = [argument.arg for argument in function.args.args]

    def change(old: ast.stmt) -> list[ast.stmt] | None:
        if isinstance(old, (ast.Assign, ast.Return)) and isinstance(old.value, ast.IfExp):
            yes, no = copy.deepcopy(old), copy.deepcopy(old)
            yes.value, no.value = old.value.body, old.value.orelse
            if assigned(old) == text(yes.value):
                return [ast.If(negated(old.value.test), [no], [])]
            return [ast.If(old.value.test, [yes], [] if assigned(old) == text(no.value) else [no])]
        if not isinstance(old, ast.If) or len(old.body) != 1 or len(old.orelse) > 1:
            return None
        yes = old.body[0]
        if not isinstance(yes, ast.Assign):
            return None
        target = text(yes.targets[0])
        if not old.orelse and target in (*parameters, "self.grad"):
            other = expression(target)
        elif old.orelse and isinstance(old.orelse[0], ast.Assign):
            if text(old.orelse[0].targets[0]) != target:
                return None
            other = old.orelse[0].value
        else:
            return None
        yes.value = ast.IfExp(old.test, yes.value, other)
        return [yes]

    rewrite_statements(function, change)


def reorder_statements(function: ast.FunctionDef, rng: random.Random) -> None:
    """Swap neighbouring statements that do not depend on each other."""

    def local(node: ast.stmt) -> bool:
        for part in ast.walk(node):
            if isinstance(part, (*JUMPS, ast.Expr, ast.Assert, ast.FunctionDef)):
                return False
            if isinstance(part, (ast.Attribute, ast.Subscript)) and isinstance(part.ctx, ast.Store):
                return False
        return pure(node)

    def independent(one: ast.stmt, two: ast.stmt) -> bool:
        if set(names(one, ast.Store)) & set(names(two)):
            return False
        if set(names(two, ast.Store)) & set(names(one)):
            return False
        return local(one) and local(two)

    for block in blocks(function):
        position = 0
        while position < len(block) - 1:
            one, two = block[position : position + 2]
            if independent(one, two):
                block[position : position + 2] = two, one
                position += rng.choice([0, 1])
            position += 1


def loops(function: ast.FunctionDef, rng: random.Random) -> None:
    """Unroll loops over the two operands, and roll a pair of recursive calls into a loop."""
    fresh = fresh_names(function)

    def items(node: ast.expr) -> list[str]:
        if text(node) == "range(2)":
            return ["0", "1"]
        if text(node) in ("self.history[1:]", "self.history[1:3]"):
            return ["self.history[1]", "self.history[2]"]
        return [text(item) for item in node.elts] if isinstance(node, ast.Tuple) else []

    def unroll(old: ast.stmt) -> list[ast.stmt] | None:
        if not isinstance(old, ast.For) or any(isinstance(n, JUMPS) for n in ast.walk(old)):
            return None
        zipped = called(old.iter) == "zip" and isinstance(old.target, ast.Tuple)
        sources = old.iter.args if zipped else [old.iter]
        targets = old.target.elts if zipped else [old.target]
        if len(items(sources[0])) != 2 or not all(isinstance(t, ast.Name) for t in targets):
            return None
        new = []
        for n in range(2):
            body = ast.Module(copy.deepcopy(old.body), [])
            for target, source in zip(targets, sources, strict=True):
                value = items(source)[n] if items(source) else f"({text(source)})[{n}]"
                substitute(body, {target.id: expression(value)})
            for before, after in (("[0 + 1]", "[1]"), ("[1 + 1]", "[2]")):
                body = ast.parse(text(body).replace(before, after))
            new += body.body
        return new

    def recursion(old: ast.stmt) -> tuple[str, str, bool] | None:
        guarded = isinstance(old, ast.If) and len(old.body) == 1 and not old.orelse
        line = old.body[0] if guarded else old
        if not isinstance(line, ast.Expr) or called(line.value) != "backward":
            return None
        call = line.value
        arguments = call.args or [keyword.value for keyword in call.keywords]
        operand = text(call.func.value)
        if len(arguments) != 1 or not pure(arguments[0]):
            return None
        if guarded and text(old.test) != f"{operand}.requires_grad":
            return None
        return operand, text(arguments[0]), guarded

    for block in blocks(function):
        for position in reversed(range(len(block) - 1)):
            pair = [recursion(old) for old in block[position : position + 2]]
            if len(pair) == 2 and all(pair) and pair[0][2] == pair[1][2]:
                child, share = fresh("child"), fresh("share")
                listed = ", ".join(f"({operand}, {value})" for operand, value, _ in pair)
                guard = f"if {child}.requires_grad: " if pair[0][2] else ""
                block[position : position + 2] = statements(
                    f"for {child}, {share} in [{listed}]:\n {guard}{child}.backward({share})"
                )
    rewrite_statements(function, unroll)


def reword_conditions(function: ast.FunctionDef, rng: random.Random) -> None:
    """Ask the same questions in other words, and keep some of the answers in flags."""
    fresh = fresh_names(function)

    def reworded(test: ast.expr) -> ast.expr:
        if isinstance(test, ast.BoolOp):
            return ast.BoolOp(test.op, [reworded(value) for value in test.values])
        forms = {
            r"type\((\w+)\) == type\(None\)": [r"\1 is None"],
            r"([\w.\[\]]+) is None": [r"isinstance(\1, type(None))", r"None is \1"],
            r"([\w.\[\]]+) is not None": [r"not \1 is None", r"type(\1) != type(None)"],
            r"([\w.\[\]]+) == ('\w+')": [r"\2 == \1", r"\1 in [\2]"],
            r"([\w.\[\]]+) != ('\w+')": [r"not \1 == \2", r"\1 not in [\2]"],
            r"'leaf' in self\.history": ["self.history[0] == 'leaf'"],
            r"([\w.\[\]]+\.requires_grad) == True": [r"\1"],
            r"([\w.\[\]]+\.requires_grad)": [r"\1 == True", r"\1 != False"],
            r"not ([\w.\[\]]+\.requires_grad)": [r"\1 == False"],
        }
        for pattern, options in forms.items():
            if match := re.fullmatch(pattern, text(test)):
                return expression(match.expand(rng.choice(options)))
        return test

    def flag(old: ast.stmt) -> list[ast.stmt] | None:
        if not isinstance(old, ast.If) or rng.random() > 0.4:
            return None
        name = fresh("flag")
        before, old.test = statements(f"{name} = {text(old.test)}"), expression(name)
        return [*before, old]

    for node in list(ast.walk(function)):
        if isinstance(node, (ast.If, ast.IfExp)):
            node.test = reworded(node.test)
    rewrite_statements(function, flag)


def inner_helpers(function: ast.FunctionDef, rng: random.Random) -> None:
    """Move products, filled arrays and recursive calls into small inner functions."""
    fresh = fresh_names(function)
    helpers: dict[str, str] = {}
    definitions = []

    def through(stem: str, parameters: str, body: str, arguments: list[ast.expr]) -> ast.expr:
        if body not in helpers:
            helpers[body] = fresh(stem)
            definitions.extend(statements(f"def {helpers[body]}({parameters}):\n {body}"))
        return ast.Call(expression(helpers[body]), arguments, [])

    def change(node: ast.expr) -> ast.expr | None:
        name = called(node)
        if factors(node):
            return through("product", "x, y", "return x @ y", factors(node))
        if name in ("ones", "ones_like", "zeros", "zeros_like"):
            if len(node.args) == 1 and not node.keywords:
                return through(f"make_{name}", "x", f"return np.{name}(x)", node.args)
        elif name == "backward":
            arguments = node.args or [keyword.value for keyword in node.keywords]
            if len(arguments) == 1:
                return through("send", "t, g", "t.backward(g)", [node.func.value, *arguments])
        return None

    rewrite_expressions(function, change)
    function.body[start(function) : start(function)] = definitions


def build_results(function: ast.FunctionDef, rng: random.Random) -> None:
    """Collect a returned pair in a list, one element at a time, and return that."""
    name = fresh_names(function)("answer")
    template = rng.choice(
        [
            "{0} = []\n{0}.append({1})\n{0}.append({2})\nreturn tuple({0})",
            "{0} = [None, None]\n{0}[0] = {1}\n{0}[1] = {2}\nreturn tuple({0})",
            "{0} = [{1}]\n{0} += [{2}]\nreturn {0}[0], {0}[1]",
        ]
    )

    def change(old: ast.stmt) -> list[ast.stmt] | None:
        if not isinstance(old, ast.Return) or old.value is None:
            return None
        value = old.value.args[0] if called(old.value) == "tuple" else old.value
        if isinstance(value, (ast.Tuple, ast.List)) and len(value.elts) == 2:
            return statements(template.format(name, *map(text, value.elts)))
        return None

    rewrite_statements(function, change)


EDITS: dict[str, list] = {
    "reword conditions": [reword_conditions],
    "conditional forms": [conditional_forms],
    "build results": [build_results],
    "inner helpers": [inner_helpers],
    "reorder statements": [reorder_statements],
    "inline variables": [inline_variables],
    "early returns": [early_returns],
    "loops": [loops],
    "mix one": [reword_conditions, build_results, inline_variables],
    "mix two": [conditional_forms, inner_helpers, reorder_statements],
}
