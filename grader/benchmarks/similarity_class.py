"""A made-up class for the `tensor` lab in which it is known who copied from whom.

Independent solutions are put together from the ways in which each step is commonly written. The
first way is the likeliest, so many of them look alike, as right answers to a short lab do.
"""

import ast
import random
import re
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent

from similarity_disguises import disguised

# Worded unlike the kit's skeleton, as another course's is.
SKELETON = '''\
import numpy as np


class Tensor:
    """A matrix that remembers how it was made.

    arr: the values
    history: the operation and its two operands
    grad: the gradient, filled in by backward
    """

    def __init__(self, arr, requires_grad=True):
        self.arr = arr
        self.requires_grad = requires_grad
        self.history = ['leaf', None, None]
        self.zero_grad()
        self.shape = self.arr.shape

    def zero_grad(self):
        """Set the gradient back to zero."""
        self.grad = np.zeros_like(self.arr)

    def set_history(self, op, operand1, operand2):
        """Record the operation that made this tensor."""
        self.history = []
        self.history.append(op)
        self.requires_grad = False
        self.history.append(operand1)
        self.history.append(operand2)
        if operand1.requires_grad or operand2.requires_grad:
            self.requires_grad = True

    def check_operand(self, other, sign):
        if not isinstance(other, self.__class__):
            kinds = "'{}' and '{}'".format(self.__class__, type(other))
            raise TypeError("cannot apply " + sign + " to " + kinds)

    def __add__(self, other):
        """The sum of two tensors of one shape."""
        self.check_operand(other, "+")
        if self.shape != other.shape:
            raise ArithmeticError(f"cannot add {self.shape} and {other.shape}")
        out = self.arr + other.arr
        out_tensor = Tensor(out)
        out_tensor.set_history('add', self, other)
        return out_tensor

    def __matmul__(self, other):
        """The matrix product of two tensors."""
        self.check_operand(other, "@")
        if self.shape[-1] != other.shape[-2]:
            raise ArithmeticError(f"cannot multiply {self.shape} and {other.shape}")
        out = self.arr @ other.arr
        out_tensor = Tensor(out)
        out_tensor.set_history('matmul', self, other)
        return out_tensor

'''

# <step> stands for one way to write that step, chosen once for a file. "|" separates lines.
WAYS = {
    "solution": [
        "def grad_add(self, gradients=None):|    <add>||"
        "def grad_matmul(self, gradients=None):|    <matmul>||"
        "def backward(self, gradients=None):|    <backward>"
    ],
    "add": [
        "<default>|return gradients, gradients",
        "<operands>|ga = <ones a>|gb = <ones b>|if <given>:|    <scale>|return <pair>",
        "<operands>|<default>|<zeros>|if <a>.requires_grad:|    ga <gets> gradients|"
        "if <b>.requires_grad:|    gb <gets> gradients|return <pair>",
        "<operands>|if <absent>:|    return <ones a>, <ones b>|return <copies>",
        "<operands>|<default>|ga = <ones a> * gradients|gb = <ones b> * gradients|return <pair>",
        "<default>|out = []|for t in <both>:|    out.append(<masked>)|return tuple(out)",
        "<default>|return <copies>",
    ],
    "matmul": [
        "<operands>|<default>|ga = <left>|gb = <right>|return <pair>",
        "<default>|<operands>|return <left>, <right>",
        "<operands>|<default>|<zeros>|if <a>.requires_grad:|    ga <gets> <left>|"
        "if <b>.requires_grad:|    gb <gets> <right>|return <pair>",
        "<default>|<operands>|ga = <left> if <a>.requires_grad else np.zeros(<a>.shape)|"
        "gb = <right> if <b>.requires_grad else np.zeros(<b>.shape)|return <pair>",
        "<default>|<operands>|gb = <right>|ga = <left>|res = (ga, gb)|return res",
    ],
    "backward": [
        "if <is leaf>:|    <store>|    return|<descend>",
        "if <is leaf>:|    <store>|else:|    <descend>",
        "if self.history[0] == 'add':|    <call add>|    <recurse>|"
        "elif self.history[0] == 'matmul':|    <call matmul>|    <recurse>|else:|    <store>",
        "if not self.requires_grad:|    return|if <is leaf>:|    <accumulate>|else:|    <descend>",
        "<default>|if self.history[0] != 'leaf':|    <descend>|"
        "elif self.requires_grad:|    <accumulate>",
    ],
    "descend": [
        "if self.history[0] == 'add':|    <call add>|else:|    <call matmul>|<recurse>",
        "op = self.history[0]|if op == 'add':|    <call add>|elif op == 'matmul':|"
        "    <call matmul>|<recurse>",
        "if self.history[0] == 'matmul':|    <call matmul>|if self.history[0] == 'add':|"
        "    <call add>|<recurse>",
        "rule = self.grad_add if self.history[0] == 'add' else self.grad_matmul|"
        "<result> = rule(gradients)|<recurse>",
        "<result> = getattr(self, 'grad_' + self.history[0])(gradients)|<recurse>",
        "rules = {'add': self.grad_add, 'matmul': self.grad_matmul}|"
        "<result> = rules[self.history[0]](gradients)|<recurse>",
    ],
    "call add": ["<result> = self.grad_add(gradients)"],
    "call matmul": ["<result> = self.grad_matmul(gradients)"],
    "recurse": [
        "<operands>|<a>.backward(<first>)|<b>.backward(<second>)",
        "<operands>|if <a>.requires_grad:|    <a>.backward(<first>)|"
        "if <b>.requires_grad:|    <b>.backward(<second>)",
        "for t, g in zip(<both>, (<result>)):|    t.backward(g)",
        "for i in range(2):|    self.history[i + 1].backward((<result>)[i])",
        "<operands>|<b>.backward(gradients=<second>)|<a>.backward(gradients=<first>)",
    ],
    "store": [
        "if self.requires_grad:|    <accumulate>",
        "if self.requires_grad == True:|    <accumulate>",
        "<default>|if self.requires_grad:|    <accumulate>",
        "if self.requires_grad and <given>:|    <accumulate>",
    ],
    "accumulate": [
        "self.grad = self.grad + gradients",
        "self.grad = gradients",  # wrong, and in the same way for all who choose it
        "self.grad = np.add(self.grad, gradients)",
        "self.grad = self.grad.astype(float)|self.grad += gradients",
    ],
    "default": [
        "if <absent>:|    gradients = <ones>",
        "gradients = <ones> if <absent> else gradients",
        "gradients = gradients if <given> else <ones>",
    ],
    "absent": ["gradients is None", "type(gradients) == type(None)", "not np.ndim(gradients)"],
    "given": ["gradients is not None", "isinstance(gradients, np.ndarray)"],
    "ones": ["np.ones_like(self.arr)", "np.ones(self.shape)", "np.ones(self.arr.shape)"],
    "ones a": ["np.ones_like(<a>.arr)", "np.ones(<a>.shape)", "np.ones(<a>.arr.shape)"],
    "ones b": ["np.ones_like(<b>.arr)", "np.ones(<b>.shape)", "np.ones(<b>.arr.shape)"],
    "zeros": [
        "ga = np.zeros(<a>.shape)|gb = np.zeros(<b>.shape)",
        "ga, gb = np.zeros(<a>.arr.shape), np.zeros(<b>.arr.shape)",
        "ga = np.zeros_like(<a>.arr, dtype=float)|gb = np.zeros_like(<b>.arr, dtype=float)",
    ],
    "scale": [
        "ga = ga * gradients|gb = gb * gradients",
        "ga = np.multiply(ga, gradients)|gb = np.multiply(gb, gradients)",
    ],
    "copies": ["gradients.copy(), gradients.copy()", "np.array(gradients), np.array(gradients)"],
    "masked": ["gradients if t.requires_grad else np.zeros(t.shape)", "gradients * 1.0"],
    "both": ["self.history[1:]", "(self.history[1], self.history[2])", "self.history[1:3]"],
    "is leaf": ["self.history[0] == 'leaf'", "self.history[1] is None", "'leaf' in self.history"],
    "gets": ["=", "+="],
    "pair": ["(ga, gb)", "ga, gb", "tuple([ga, gb])"],
}

# Steps that must agree with each other are chosen together.
HABITS = {
    ("operands", "a", "b"): [
        ("a = self.history[1]|b = self.history[2]", "a", "b"),
        ("", "self.history[1]", "self.history[2]"),
        ("a, b = self.history[1], self.history[2]", "a", "b"),
        ("_, a, b = self.history", "a", "b"),
        ("a, b = self.history[1:]", "a", "b"),
    ],
    ("result", "first", "second"): [("ga, gb", "ga", "gb"), ("res", "res[0]", "res[1]")],
    ("left", "right"): [
        ("gradients @ <b>.arr.T", "<a>.arr.T @ gradients"),
        ("np.matmul(gradients, <b>.arr.T)", "np.matmul(<a>.arr.T, gradients)"),
        ("np.dot(gradients, <b>.arr.transpose())", "np.dot(<a>.arr.transpose(), gradients)"),
        ("gradients @ np.transpose(<b>.arr)", "np.transpose(<a>.arr) @ gradients"),
        ("gradients.dot(<b>.arr.T)", "<a>.arr.T.dot(gradients)"),
        ("np.matmul(<b>.arr, gradients.T).T", "np.matmul(gradients.T, <a>.arr).T"),
    ],
}

COURSE = Path(__file__).parents[2]
WRITTEN = sorted((COURSE / "hidden_tests/tensor/right").glob("*.py"))
CIRCULATING = COURSE / "hidden_tests/tensor/wrong/stores_clears_and_multiplies.py"


@dataclass(frozen=True)
class File:
    source: str
    origin: int  # the position in the class of the file that it comes from, or its own
    kind: str  # "independent", "circulating", or the disguise of a planted copy


def made_up_class(size: int, seed: int, kinds: dict[str, list]) -> list[File]:
    """A tenth are planted copies, and a tenth share one wrong solution."""
    rng = random.Random(seed)
    solutions = _independent(size - 2 * (size // 10), rng)
    files = [File(source, n, "independent") for n, source in enumerate(solutions)]

    for n, origin in enumerate(rng.sample(range(len(files)), size // 10)):
        kind = list(kinds)[n % len(kinds)]
        files.append(File(disguised(solutions[origin], kinds[kind], rng), origin, kind))
    circulating, origin = on_skeleton(CIRCULATING.read_text("utf-8")), len(files)
    while len(files) < size:
        changes = rng.choice(list(kinds.values()))
        files.append(File(disguised(circulating, changes, rng), origin, "circulating"))
    return files


def class_with_borrowed_functions(size: int, seed: int) -> list[File]:
    """Each model-written solution lends its longest function to an otherwise independent file."""
    rng = random.Random(seed)
    files = [File(source, n, "independent") for n, source in enumerate(_independent(size, rng))]
    for origin in range(len(WRITTEN)):
        lender, borrower = (ast.parse(files[n].source) for n in (origin, -1 - origin))
        longest = max(_asked_for(lender).values(), key=lambda f: len(list(ast.walk(f))))
        _asked_for(borrower)[longest.name].body = longest.body
        _lend_helpers(lender, borrower)
        files[-1 - origin] = File(ast.unparse(borrower), origin, f"from {WRITTEN[origin].stem}")
    return files


def _lend_helpers(lender: ast.Module, borrower: ast.Module) -> None:
    """Those that the borrowed function needs to run."""
    homes = [(lender, borrower), (lender.body[1], borrower.body[1])]  # the module, and its class
    for _ in range(2):  # a helper may have helpers
        for theirs, ours in homes:
            has = {getattr(node, "name", "") for node in ours.body}
            for node in theirs.body:
                name = getattr(node, "name", "")
                is_used = name not in has and re.search(rf"\b{name}\b", ast.unparse(borrower))
                if is_used or (not name and theirs is lender):
                    ours.body.append(node)


def _asked_for(module: ast.Module) -> dict[str, ast.FunctionDef]:
    functions = (node for node in ast.walk(module) if isinstance(node, ast.FunctionDef))
    return {f.name: f for f in functions if f.name in ("grad_add", "grad_matmul", "backward")}


def _independent(count: int, rng: random.Random) -> list[str]:
    solutions = [on_skeleton(path.read_text("utf-8")) for path in WRITTEN]
    while len(solutions) < count:
        solutions.append(SKELETON + indent(_solution(rng), "    ") + "\n")
    return solutions


def on_skeleton(solution: str) -> str:
    """A whole file, from one that holds only the student's parts."""
    module = ast.parse(solution)
    tensor = next(node for node in module.body if getattr(node, "name", "") == "Tensor")
    module.body.remove(tensor)
    methods = "\n\n".join(map(ast.unparse, tensor.body))
    return f"{SKELETON}{indent(methods, '    ')}\n\n\n{ast.unparse(module)}\n"


def _solution(rng: random.Random) -> str:
    def pick(ways: list) -> str:
        return rng.choices(ways, [1 / rank for rank in range(1, len(ways) + 1)])[0]

    chosen = {step: pick(ways) for step, ways in WAYS.items()}
    for steps, ways in HABITS.items():
        chosen.update(zip(steps, pick(ways), strict=True))

    def expand(text: str) -> str:
        lines = []
        for line in text.split("|"):
            code = re.sub(r"<([a-z ]+)>", lambda step: expand(chosen[step[1]]), line.lstrip())
            lines.append(indent(code, line[: len(line) - len(line.lstrip())]))
        return "\n".join(lines)

    return expand("<solution>")
