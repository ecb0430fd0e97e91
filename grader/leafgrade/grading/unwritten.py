"""Finds the parts that a student never wrote. By pattern, as parsing would slow grading down."""

import re

from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.course.skeleton import parts_to_write
from leafgrade.runtime.student_code import StudentCode

# An open string ends with its line or with the file, so that no text is searched twice.
COMMENT_OR_STRING = re.compile(
    r"""#.*|"{3}(?s:.*?)(?:"{3}|\Z)|'{3}(?s:.*?)(?:'{3}|\Z)|"(?:\\.|[^"\n])*"?|'(?:\\.|[^'\n])*'?"""
)
DEFINITION = re.compile(r"(def|class)\s+(\w+)")
PLACEHOLDER = re.compile(
    r'pass|\.\.\.|r?""|return(None)?|raiseNotImplemented(Error)?(\((f?"")?\))?'
)


class Unwritten:
    def __init__(self, lab: LoadedLab) -> None:
        given = _bodies(lab.info.skeleton)
        self._given = {name: _code(given.get(name, [])) for name in parts_to_write(lab.reference)}

    def parts(self, code: StudentCode, raised: bool) -> tuple[str, ...]:
        """The functions that hold nothing but their given lines, a docstring or a placeholder.

        The given lines can be enough, as in a constructor, unless the file `raised` an error.
        """
        source = b"\n".join(piece.text for piece in code.pieces if not piece.file)
        text = b"\n".join(source.splitlines()).decode("utf-8-sig", "replace")
        bodies = _bodies(text)
        blank = (
            name
            for name, given in self._given.items()
            if name in bodies and given.issuperset(_code(bodies[name])) and (raised or not given)
        )
        # In a notebook, a later cell often fills a class in: `Tensor.backward = backward`.
        return tuple(name for name in blank if not re.search(rf"(?m)^{name} *=", text))


def _code(body: list[str]) -> set[str]:
    return {line for line in body if not PLACEHOLDER.fullmatch(line)}


def _bodies(source: str) -> dict[str, list[str]]:
    """The lines of each function and method, without spaces, comments and the text of strings."""
    bare = COMMENT_OR_STRING.sub(lambda found: "" if found[0][0] == "#" else '""', source)
    bodies: dict[str, list[str]] = {}
    body: list[str] = []
    owner, function_indent, open_brackets = "", None, 0
    for line in bare.expandtabs().split("\n"):
        if not (text := line.lstrip()):
            continue
        indent = len(line) - len(text)
        if not open_brackets:
            if function_indent is not None and indent > function_indent:
                body.append("".join(text.split()))
                continue
            function_indent, owner = None, owner if indent else ""
            if not (heading := DEFINITION.match(text)):
                continue
            if heading[1] == "class":
                owner = f"{heading[2]}."
                continue
            body = bodies[owner + heading[2]] = []
            function_indent = indent
        # This line is a part of a function's heading.
        open_brackets = max(open_brackets + text.count("(") - text.count(")"), 0)
        if not open_brackets and not text.rstrip().endswith(":"):
            body.append("".join(text.rpartition(":")[2].split()))
    return bodies
