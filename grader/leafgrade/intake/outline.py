"""Tells a solution from a blank skeleton and from an unrelated file, whatever their wording.

It reads lines, not a syntax tree: the file may not parse, and a stranger's can crash the parser.
"""

import re
from collections.abc import Iterator

_STRING_OR_COMMENT = re.compile(
    r'""".*?(?:"""|\Z)' + r"|'''.*?(?:'''|\Z)" + r"""|"[^"\n]*"?|'[^'\n]*'?|#[^\n]*""", re.DOTALL
)
_TOP_LEVEL = re.compile(r"^(?:class|def)[ \t]+([A-Za-z]\w*)", re.MULTILINE)
_FUNCTION = re.compile(r"^([ \t]*)def[ \t]+(\w+)", re.MULTILINE)
_DEFINED = re.compile(r"^[ \t]*(?:class|def)[ \t]+(\w+)", re.MULTILINE)
_NOTHING = re.compile(r"(?:r?|pass|\.\.\.|return(?: None)?|raise NotImplemented.*)")


class Outline:
    """The names that a lab's skeleton defines, and the functions that it leaves to the student."""

    def __init__(self, skeleton: str) -> None:
        code = _code(skeleton.encode())
        given = "|".join(_TOP_LEVEL.findall(code))
        self._definition = re.compile(rf"(?:class|def)[ \t]+(?:{given})\b")
        self._names = set(_DEFINED.findall(code))
        self._to_write = {name for name, empty in _functions(code) if empty}

    def fits(self, source: bytes) -> bool:
        """Whether the file is based on the skeleton, filled in or not."""
        return bool(self._definition.search(source.decode(errors="replace")))

    def likeness(self, source: bytes) -> float:
        """From 0 to 1: of the names that the file or the skeleton defines, the share in both."""
        names = set(_DEFINED.findall(_code(source)))
        return len(names & self._names) / max(len(names | self._names), 1)

    def is_blank(self, source: bytes) -> bool:
        parts = [empty for name, empty in _functions(_code(source)) if name in self._to_write]
        return bool(parts) and all(parts)


def _code(source: bytes) -> str:
    return _STRING_OR_COMMENT.sub("", source.decode(errors="replace"))


def _functions(code: str) -> Iterator[tuple[str, bool]]:
    """Each function's name, and whether its body does nothing."""
    heads = list(_FUNCTION.finditer(code))
    for head, following in zip(heads, [*heads[1:], None], strict=False):
        text = code[head.end() : following.start() if following else None]
        signature = re.search(r"\)[^:()]*:", text)
        first, *lines = text[signature.end() if signature else 0 :].splitlines() or [""]
        body, indent = [first], len(head[1])
        for line in lines:
            if line[: indent + 1].strip():
                break
            body.append(line)
        holds_another = (
            following is not None and len(body) > len(lines) and len(following[1]) > indent
        )
        yield head[2], not holds_another and all(_NOTHING.fullmatch(line.strip()) for line in body)
