"""Writes a case as a title and a few lines that a student can paste and run."""

from __future__ import annotations

import ast
import re
from types import ModuleType
from typing import Any

import numpy as np

from leafgrade.runtime.calls import Call, arguments_of
from leafgrade.runtime.statements import IMPORTS, bound_name, first_line_of, names_in

LONGEST_TITLE = 70
LONGEST_SCRIPT = 6000  # a whole data set is nothing to paste


class Probes:
    """A lab's probes.py, run from its text."""

    def __init__(self, source: str, path: str = "probes.py") -> None:
        self.source = source
        self.module = ModuleType("probes")
        exec(compile(source, path, "exec", dont_inherit=True), vars(self.module))

    def display(self, call: Call, inputs: dict[str, Any]) -> dict[str, Any]:
        """The `title`, `script` and perhaps `graph` of a case. `show_<probe>` can supply any."""
        custom = getattr(self.module, f"show_{call.name}", None)
        parts: dict[str, Any] = custom(**inputs) if custom else {}
        is_probe = call.positional is None
        if "title" not in parts:
            parts["title"] = self._summary(call.name) if is_probe else brief_call(call, inputs)
        if "script" not in parts:
            script = self._script(call.name, inputs) if is_probe else _printed_call(call, inputs)
            parts["script"] = script if len(script) <= LONGEST_SCRIPT else ""
        return parts

    def _summary(self, probe: str) -> str:
        summary: str = getattr(self.module, probe).__doc__ or probe
        return summary.strip().splitlines()[0].rstrip(".")

    def _script(self, probe: str, inputs: dict[str, Any]) -> str:
        arguments = "".join(f"    {name}={literal(value)},\n" for name, value in inputs.items())
        script = (
            f"import __main__ as student\nimport numpy as np\n{self._source_of(probe)}\n\n"
            f"print({probe}(\n    student,\n{arguments}))"
        )
        if re.search(rf"student\.{probe}\b", script):
            # Pasted under its own name, the probe would take the place of what it calls.
            script = re.sub(rf"(?<![\w.]){probe}\(", f"try_{probe}(", script)
        return script

    def _source_of(self, probe: str) -> str:
        """The probe's text, with that of each import and definition that it leans on."""
        lines = self.source.splitlines()
        body = ast.parse(self.source).body
        starts = [first_line_of(statement) - 1 for statement in body]
        wanted = {probe}
        kept: set[int] = set()
        while True:
            found = {i for i, node in enumerate(body) if _binds(node) & wanted - {"np"}}
            if found == kept:
                break
            kept = found
            wanted.update(*(names_in(body[i]) for i in kept))
        ends = [*starts[1:], len(lines)]
        return "".join("\n" + "\n".join(lines[starts[i] : ends[i]]).strip() for i in sorted(kept))


def call_text(call: Call, inputs: dict[str, Any]) -> str:
    by_place, by_name = arguments_of(call._replace(positional=call.positional or 0), inputs)
    texts = [*map(literal, by_place), *(f"{name}={literal(v)}" for name, v in by_name.items())]
    return f"{call.name}({', '.join(texts)})"


def brief_call(call: Call, inputs: dict[str, Any]) -> str:
    text = call_text(call, inputs)
    return text if len(text) <= LONGEST_TITLE else f"{call.name}({', '.join(inputs)})"


def _printed_call(call: Call, inputs: dict[str, Any]) -> str:
    line = f"print({call_text(call, inputs)})"
    return f"import numpy as np; {line}" if "np.array(" in line else line


def _binds(statement: ast.stmt) -> set[str]:
    if isinstance(statement, IMPORTS):
        return set(map(bound_name, statement.names))
    if isinstance(statement, ast.Assign):
        return names_in(statement.targets[0])
    return {getattr(statement, "name", "")}


def literal(value: Any) -> str:
    """Python text that rebuilds a case's input, given numpy as `np`."""
    if isinstance(value, np.ndarray):
        usual = value.dtype.kind in "ibU" or value.dtype == float
        dtype = "" if usual else f", dtype='{value.dtype}'"
        shape = "" if value.size else f".reshape({value.shape})"
        return f"np.array({literal(value.tolist())}{dtype}){shape}"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(literal, value)) + "]"
    if isinstance(value, tuple):
        return "(" + ", ".join(map(literal, value)) + (",)" if len(value) == 1 else ")")
    if isinstance(value, np.generic):
        return literal(value.item())
    if isinstance(value, float) and value - value != 0:
        return f"float('{value}')"
    if value is None or isinstance(value, (int, float, str)):
        return repr(value)
    raise TypeError(f"a case's inputs are plain data, and a {type(value).__name__} is not")
