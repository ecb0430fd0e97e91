"""Builds whole files from the short forms in which a course keeps its trial solutions."""

import ast
from collections.abc import Mapping

from leafgrade.runtime.statements import first_line_of

Definition = ast.FunctionDef | ast.ClassDef


def edited(reference: str, edits: Mapping[str, str]) -> str:
    for old, new in edits.items():
        if reference.count(old) != 1:
            raise ValueError(
                f"{old!r} must stand once in the reference, letter for letter, "
                f"and stands {reference.count(old)} times"
            )
        reference = reference.replace(old, new)
    return reference


def completed(skeleton: str, solution: str) -> str:
    """The skeleton with the solution's functions and methods in place of its own."""
    lines, own_lines = skeleton.splitlines(keepends=True), solution.splitlines(keepends=True)
    changes: list[tuple[slice, str]] = []

    def merge(given: list[ast.stmt], written: list[ast.stmt], place_for_new: int) -> None:
        by_name = {node.name: node for node in given if isinstance(node, Definition)}
        new = []
        for node in written:
            twin = by_name.get(getattr(node, "name", ""))
            text = "".join(own_lines[_span(node)])
            if isinstance(node, ast.ClassDef) and isinstance(twin, ast.ClassDef):
                merge(twin.body, node.body, _span(twin).stop)
            elif twin:
                changes.append((_span(twin), text))
            elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
                new.append(f"\n{text}")
        changes.append((slice(place_for_new, place_for_new), "".join(new)))

    body = ast.parse(skeleton).body
    imports = [node for node in body if isinstance(node, ast.Import | ast.ImportFrom)]
    written = [n for n in ast.parse(solution).body if getattr(n, "module", "") != "__future__"]
    merge(body, written, _span(imports[-1]).stop if imports else 0)
    for span, text in sorted(changes, key=lambda change: change[0].stop + change[0].start)[::-1]:
        lines[span] = [text]
    return "".join(lines)


def _span(node: ast.stmt) -> slice:
    return slice(first_line_of(node) - 1, node.end_lineno)
