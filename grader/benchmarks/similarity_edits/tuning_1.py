"""Edits that change the statements of a method, in place, and keep what it does."""

import ast
import copy
import random
import re
from collections.abc import Callable

from similarity_edits.trees import fresh_names, start


def _statements(source: str) -> list[ast.stmt]:
    return ast.parse(source).body


def _expression(source: str) -> ast.expr:
    return ast.parse(source, mode="eval").body


def _text(node: ast.AST) -> str:
    """The source of an expression, safe to put inside another."""
    return f"({ast.unparse(node)})"


def _blocks(function: ast.FunctionDef) -> list[list[ast.stmt]]:
    """Every list of statements in the function, inner ones first."""
    found = [getattr(n, field, None) for n in ast.walk(function) for field in ("body", "orelse")]
    return [block for block in reversed(found) if isinstance(block, list) and block]


def _rewrite(node: ast.AST, change: Callable[[ast.expr], ast.expr]) -> None:
    """Pass every expression below the node through `change`, inner ones first."""

    def visit(child: object) -> object:
        if isinstance(child, ast.AST):
            _rewrite(child, change)
        return change(child) if isinstance(child, ast.expr) else child

    for field, value in ast.iter_fields(node):
        if isinstance(value, list):
            value[:] = map(visit, value)
        else:
            setattr(node, field, visit(value))


def _names(*nodes: ast.AST) -> set[str]:
    return {n.id for node in nodes for n in ast.walk(node) if isinstance(n, ast.Name)}


def _assigned(*nodes: ast.AST) -> list[str]:
    """Each name that is bound, once for every place that binds it."""
    names = [n for node in nodes for n in ast.walk(node) if isinstance(n, ast.Name)]
    return [n.id for n in names if isinstance(n.ctx, ast.Store)]


def _opposite(test: ast.expr) -> ast.expr:
    pairs = {ast.Eq: ast.NotEq, ast.Is: ast.IsNot, ast.In: ast.NotIn}
    opposites = {**pairs, **{second: first for first, second in pairs.items()}}
    match test:
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return operand
        case ast.Compare(ops=[op]) if type(op) in opposites:
            return ast.Compare(test.left, [opposites[type(op)]()], test.comparators)
    return ast.UnaryOp(ast.Not(), test)


def _leaves(block: list[ast.stmt]) -> bool:
    """Whether control never runs off the end of the block."""
    match block:
        case [*_, ast.If(body=body, orelse=orelse)]:
            return _leaves(body) and _leaves(orelse)
        case [*_, ast.Return() | ast.Raise() | ast.Continue()]:
            return True
    return False


def _substituted(node: ast.AST, values: dict[str, ast.expr]) -> str:
    """The source of the node, with values in place of the names that it reads."""

    def change(part: ast.expr) -> ast.expr:
        if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load):
            return values.get(part.id, part)
        return part

    tree = ast.parse(ast.unparse(node))
    _rewrite(tree, change)
    return ast.unparse(tree)


def flip_branches(function: ast.FunctionDef, rng: random.Random) -> None:
    """Negate conditions and swap the branches, with `pass` where one was missing."""
    for node in list(ast.walk(function)):
        if isinstance(node, ast.IfExp) or (isinstance(node, ast.If) and node.orelse):
            node.test, node.body, node.orelse = _opposite(node.test), node.orelse, node.body
        elif isinstance(node, ast.If) and rng.random() < 0.7:
            node.test, node.body, node.orelse = _opposite(node.test), [ast.Pass()], node.body


def return_early(function: ast.FunctionDef, rng: random.Random) -> None:
    """Flatten closing branches into guard clauses, and return values as soon as known."""

    def flatten(block: list[ast.stmt], nested: bool = False) -> list[ast.stmt]:
        match block:
            case [*before, ast.If() as branch, ast.Return(value=value) as end] if value:
                body = branch.body if _leaves(branch.body) else [*branch.body, copy.deepcopy(end)]
                return [*before, ast.If(branch.test, body, []), *branch.orelse, end]
            case [*before, ast.If(orelse=[]) as branch]:
                guard = ast.If(_opposite(branch.test), _statements("return"), [])
                return [*before, guard, *flatten(branch.body, nested)]
            case [*before, ast.If() as branch]:
                body = flatten(branch.body, nested=True)
                return [*before, ast.If(branch.test, body, []), *flatten(branch.orelse, nested)]
        return [*block, *_statements("return")] if nested and not _leaves(block) else block

    for branch in function.body:
        match branch:
            case ast.If(body=[*_, ast.If(orelse=[]), ast.Return(value=None)]):
                branch.body = flatten(branch.body[:-1], nested=True)
    function.body = flatten(function.body)


def swap_conditional_forms(function: ast.FunctionDef, rng: random.Random) -> None:
    """Turn conditional expressions into `if` statements, and short `if`s into expressions."""
    parameters = {arg.arg for arg in function.args.args}

    def swapped(statement: ast.stmt, bound: set[str]) -> ast.stmt:
        match statement:
            case ast.Assign(value=ast.IfExp() as choice) | ast.Return(value=ast.IfExp() as choice):
                yes, no = copy.deepcopy(statement), copy.deepcopy(statement)
                yes.value, no.value = choice.body, choice.orelse
                arms = [
                    [] if re.fullmatch(r"(\w+) = \1", ast.unparse(s)) else [s] for s in (yes, no)
                ]
                if not arms[0]:
                    return ast.If(_opposite(choice.test), [no], [])
                return ast.If(choice.test, *arms)
            case ast.If(body=[ast.Assign(targets=[target]) as yes], orelse=orelse):
                name = ast.unparse(target)
                match orelse:
                    case [ast.Assign(targets=[same], value=value)] if ast.unparse(same) == name:
                        other = _text(value)
                    case [] if name in bound or name == "self.grad":
                        other = name
                    case _:
                        return statement
                choice = f"{_text(yes.value)} if {_text(statement.test)} else {other}"
                return _statements(f"{name} = {choice}")[0]
        return statement

    for block in _blocks(function):
        bound = set(parameters)
        for at, statement in enumerate(block):
            block[at] = swapped(statement, bound)
            if isinstance(statement, ast.Assign):
                bound.update(_assigned(*statement.targets))


def respell_numpy(function: ast.FunctionDef, rng: random.Random) -> None:
    """Write products, transposes, sums, copies and filled arrays with other numpy calls."""
    families = [
        ["X @ Y", "np.matmul(X, Y)", "np.dot(X, Y)", "X.dot(Y)"],
        ["X.T", "np.transpose(X)", "X.transpose()", "np.swapaxes(X, 0, 1)"],
        ["X.copy()", "np.copy(X)", "np.array(X)"],
        ["np.ones(X)", "np.full(X, 1.0)", "np.zeros(X) + 1"],
        ["np.zeros(X)", "np.full(X, 0.0)"],
        ["np.ones_like(X)", "np.full_like(X, 1)", "np.ones(X.shape, dtype=X.dtype)"],
        ["X.arr.shape", "np.shape(X.arr)", "X.shape"],
        ["X.grad + Y", "np.add(X.grad, Y)", "Y + X.grad"],
        ["np.multiply(X, Y)", "Y * X"],
        ["X * gradients", "np.multiply(gradients, X)"],
    ]
    one_way = {"X.shape", "Y * X", "np.ones(X.shape, dtype=X.dtype)"}
    habits = [rng.sample(family, len(family)) for family in families]
    patterns = {form: _expression(form) for family in families for form in family}

    def fits(pattern: object, node: object, found: dict[str, ast.expr]) -> bool:
        if isinstance(pattern, ast.Name) and pattern.id in ("X", "Y"):
            found[pattern.id] = node
            return ast.unparse(node) != "np"
        if type(pattern) is not type(node):
            return False
        if isinstance(pattern, list):
            pairs = zip(pattern, node, strict=False)
            return len(pattern) == len(node) and all(fits(*pair, found) for pair in pairs)
        if isinstance(pattern, ast.AST):
            return all(fits(v, getattr(node, f, None), found) for f, v in ast.iter_fields(pattern))
        return pattern == node

    def change(node: ast.expr) -> ast.expr:
        for forms in habits:
            for form in forms:
                found: dict[str, ast.expr] = {}
                if form not in one_way and fits(patterns[form], node, found):
                    other = next(other for other in forms if other != form)
                    return _expression(_substituted(patterns[other], found))
        return node

    _rewrite(function, change)


def add_padding(function: ast.FunctionDef, rng: random.Random) -> None:
    """Scatter checks that never fail and variables that are never used."""
    if [arg.arg for arg in function.args.args[:1]] != ["self"]:
        return
    fresh = fresh_names(function)
    fillers = [
        "assert len(self.history) == 3",
        "assert self.arr is not None, 'empty tensor'",
        "if self.arr.shape != self.shape:\n    raise ValueError('shape mismatch')",
        "if self.history[0] not in ('leaf', 'add', 'matmul'):\n    raise ValueError('bad op')",
        f"{fresh('rows')} = self.shape[0]",
        f"{fresh('size')} = self.arr.size",
        f"{fresh('count')} = 0",
        f"{fresh('debug')} = False\nif len(self.shape) == 0:\n    print(self.arr)",
        f"{fresh('previous')} = np.copy(self.grad)",
    ]
    blocks = _blocks(function)
    for filler in rng.sample(fillers, rng.randint(2, 4)):
        block = rng.choice(blocks)
        first = start(function) if block is function.body else 0
        at = rng.randint(first, max(first, len(block) - 1))
        block[at:at] = _statements(filler)


def rework_loops(function: ast.FunctionDef, rng: random.Random) -> None:
    """Unroll loops over the two operands, and roll twin statements into a loop."""
    fresh = fresh_names(function)
    both = ("self.history[1:]", "self.history[1:3]")

    def items(node: ast.expr) -> list[ast.expr]:
        source = ast.unparse(node)
        if source in both:
            return [_expression("self.history[1]"), _expression("self.history[2]")]
        if source == "range(2)":
            return [ast.Constant(0), ast.Constant(1)]
        if isinstance(node, ast.Tuple):
            return node.elts
        return [_expression(f"{source}[{i}]") for i in (0, 1)] if source.isidentifier() else []

    def unrolled(loop: ast.For) -> list[ast.stmt]:
        match loop.target, loop.iter:
            case ast.Tuple(elts=names), ast.Call(func=ast.Name(id="zip"), args=args):
                columns = [items(arg) for arg in args]
            case ast.Name(), ast.Call() | ast.Tuple() | ast.Subscript():
                names, columns = [loop.target], [items(loop.iter)]
            case _:
                return [loop]
        if any(len(column) != 2 for column in columns):
            return [loop]
        lines = []
        for row in zip(*columns, strict=True):
            values = dict(zip(map(ast.unparse, names), row, strict=True))
            lines += [_substituted(statement, values) for statement in loop.body]
        return _statements("\n".join(lines).replace("[0 + 1]", "[1]").replace("[1 + 1]", "[2]"))

    def descent(statement: ast.stmt) -> tuple[str, str, bool] | None:
        match statement:
            case ast.If(test=test, body=[ast.Expr() as only], orelse=[]):
                call = descent(only)
                if call and ast.unparse(test) == f"{call[0]}.requires_grad":
                    return call[0], call[1], True
            case ast.Expr(value=ast.Call(func=ast.Attribute(attr="backward") as method) as call):
                (argument,) = [*call.args, *(keyword.value for keyword in call.keywords)]
                return ast.unparse(method.value), _text(argument), False
        return None

    def rolled(one: ast.stmt, two: ast.stmt) -> list[ast.stmt]:
        first, second = descent(one), descent(two)
        if first and second and first[2] == second[2]:
            node, share = fresh("node"), fresh("share")
            head = f"for {node}, {share} in [({first[0]}, {first[1]}), ({second[0]}, {second[1]})]:"
            guard = f"if {node}.requires_grad: " if first[2] else ""
            return _statements(f"{head}\n    {guard}{node}.backward({share})")
        shape = r"(\w+) = (np\.\w+\()(\w+|self\.history\[\d\])(\.(?:arr|shape).*)"
        a, b = (re.fullmatch(shape, ast.unparse(statement)) for statement in (one, two))
        if a and b and a.group(2, 4) == b.group(2, 4) and a[1] not in _names(two):
            node = fresh("node")
            return _statements(
                f"{a[1]}, {b[1]} = [{a[2]}{node}{a[4]} for {node} in ({a[3]}, {b[3]})]"
            )
        return []

    for block in _blocks(function):
        waiting, block[:] = list(block), []
        while waiting:
            statement = waiting.pop(0)
            if isinstance(statement, ast.For):
                block.extend(unrolled(statement))
            elif waiting and (loop := rolled(statement, waiting[0])):
                block.extend(loop)
                del waiting[0]
            else:
                block.append(statement)


def keep_in_container(function: ast.FunctionDef, rng: random.Random) -> None:
    """Keep the working variables as entries of one dictionary or list."""
    loops = [n.target for n in ast.walk(function) if isinstance(n, ast.For | ast.comprehension)]
    fixed = {"_", *_names(*loops), *(n.arg for n in ast.walk(function) if isinstance(n, ast.arg))}
    names = [name for name in dict.fromkeys(_assigned(function)) if name not in fixed][-4:]
    if not names:
        return
    store = fresh_names(function)("values")
    keyed = rng.random() < 0.5
    labels = ["first", "second", "third", "fourth"] if keyed else range(4)
    keys = dict(zip(names, labels, strict=False))

    def change(node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Name) and node.id in keys:
            return ast.Subscript(_expression(store), ast.Constant(keys[node.id]), node.ctx)
        return node

    _rewrite(function, change)
    empty = "{}" if keyed else f"[None] * {len(names)}"
    function.body.insert(start(function), *_statements(f"{store} = {empty}"))


def name_conditions(function: ast.FunctionDef, rng: random.Random) -> None:
    """Work out each condition into a flag first, and then branch on the flag."""
    fresh = fresh_names(function)
    for block in _blocks(function):
        edited: list[ast.stmt] = []
        for statement in block:
            choice = statement.value if isinstance(statement, ast.Assign) else statement
            if isinstance(choice, ast.If | ast.IfExp):
                flag, test = fresh("flag"), _text(choice.test)
                ways = [f"{flag} = {test}", f"{flag} = False\nif {test}:\n    {flag} = True"]
                edited.extend(_statements(rng.choices(ways, [2, 1])[0]))
                choice.test = _expression(flag)
            edited.append(statement)
        block[:] = edited


EDITS: dict[str, list] = {
    "flip branches": [flip_branches],
    "return early": [return_early],
    "swap conditional forms": [swap_conditional_forms],
    "respell numpy": [respell_numpy],
    "add padding": [add_padding],
    "rework loops": [rework_loops],
    "keep in container": [keep_in_container],
    "name conditions": [name_conditions],
    "mix one": [respell_numpy, add_padding, keep_in_container],
    "mix two": [rework_loops, flip_branches, return_early],
}
