"""The student's parts of a reference, and the skeleton that is left without them."""

import ast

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


def names_to_write(reference: str) -> tuple[str, ...]:
    """The top-level functions and classes that have a part for the student."""
    parts = student_parts(reference)
    return tuple(
        node.name
        for node in ast.parse(reference).body
        if isinstance(node, (ast.FunctionDef, ast.ClassDef))
        and any(_holds(node, part) for part in parts)
    )


def _holds(node: ast.stmt, part: range) -> bool:
    return node.lineno < part.start <= (node.end_lineno or 0)
