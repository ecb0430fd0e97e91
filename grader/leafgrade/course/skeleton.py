"""The student's parts of a reference, and the skeleton that is left without them."""

import ast

from leafgrade.runtime.loading import Skeleton
from leafgrade.runtime.statements import DEFINITIONS, IMPORTS, bound_name, names_in

BEGIN, END = "# BEGIN SOLUTION", "# END SOLUTION"


def student_parts(reference: str) -> list[range]:
    """The line numbers of each marked part, markers included."""
    parts: list[range] = []
    start = None
    for number, line in enumerate(reference.splitlines(), 1):
        if line.strip() == BEGIN and start is None:
            start = number
        elif line.strip() == END and start is not None:
            parts.append(range(start, number + 1))
            start = None
        elif line.strip() in (BEGIN, END):
            raise ValueError(f"the marker on line {number} has no partner")
    if start is not None:
        raise ValueError(f"the marker on line {start} has no partner")
    if not parts:
        raise ValueError(f"put the student's parts between `{BEGIN}` and `{END}` lines")
    return parts


def marked_lines(reference: str) -> set[int]:
    return {line for part in student_parts(reference) for line in part}


def skeleton_of(reference: str) -> str:
    """A part inside a function becomes a `raise`. Any other is a helper, and simply goes."""
    lines = reference.splitlines(keepends=True)
    functions = [n for n in ast.walk(ast.parse(reference)) if isinstance(n, ast.FunctionDef)]
    for part in reversed(student_parts(reference)):
        first, last = part.start - 1, part.stop - 1
        if any(_holds(function, part) for function in functions):
            indent = lines[first][: lines[first].index("#")]
            lines[first:last] = [f"{indent}raise NotImplementedError  # Your code goes here.\n"]
        else:
            while first and not lines[first - 1].strip():
                first -= 1
            del lines[first:last]
    return "".join(lines)


def without_markers(reference: str) -> str:
    lines = reference.splitlines(keepends=True)
    return "".join(line for line in lines if line.strip() not in (BEGIN, END))


def functions_of(reference: str) -> dict[str, ast.FunctionDef]:
    """Its functions and methods, by names such as `Tensor.backward`."""
    functions: dict[str, ast.FunctionDef] = {}
    for node in ast.parse(reference).body:
        if isinstance(node, ast.ClassDef):
            methods = [inner for inner in node.body if isinstance(inner, ast.FunctionDef)]
            functions |= {f"{node.name}.{method.name}": method for method in methods}
        elif isinstance(node, ast.FunctionDef):
            functions[node.name] = node
    return functions


def parts_to_write(reference: str) -> list[str]:
    """The functions and methods that have a part for the student."""
    parts, functions = student_parts(reference), functions_of(reference)
    return [name for name, node in functions.items() if any(_holds(node, p) for p in parts)]


def skeleton_for_loader(reference: str) -> Skeleton:
    parts, text = student_parts(reference), skeleton_of(reference)
    definitions = [node for node in ast.parse(reference).body if isinstance(node, DEFINITIONS)]
    to_write = [node.name for node in definitions if any(_holds(node, part) for part in parts)]
    names, given_lines = set(), []
    for node in ast.parse(text).body:
        if isinstance(node, DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, IMPORTS):
            names.update(map(bound_name, node.names))
        elif names_in(node):
            names |= names_in(node)
            given_lines.append(text.splitlines()[node.lineno - 1].strip())
    return Skeleton(to_write, sorted(names), given_lines)


def _holds(node: ast.stmt, part: range) -> bool:
    return node.lineno < part.start <= (node.end_lineno or 0)
