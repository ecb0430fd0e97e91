"""Finds a student's id in the names that they gave to a file and its folders."""

import re
from collections.abc import Collection

_GENERIC_WORDS = (
    "main|test|sample|solution|soln?|answer|submission|submit|upload|download|assignment|assign"
    "|homework|hw|week|wk|lab|task|exercise|ex|problem|question|part|project|code|script|program"
    "|file|folder|src|source|lib|util|helper|common|setup|conftest|init|run|app|demo|example"
    "|scratch|temp|tmp|untitled|new|old|final|latest|draft|backup|copy|of|my|the|fixed|version|ver"
    "|skeleton|template|starter|reference|python|py|work|archive|late|section|batch|class|course"
    "|report|note|document|doc|output|result|mark|grade|roster|handout|readme|classroom|response"
    "|moodle|canvas|blackboard|brightspace|gradescope|drive|export|autograd|backprop|backward"
    r"|ml|mi|[vwq](?=\d\d?(?!\d))"
)
_EXTENSION = re.compile(r"(?:\.(?:py[3w]?|txt|zip|pdf|ipynb|docx?|rar|7z|tar|gz))+$", re.IGNORECASE)
# What browsers, file managers and Google Forms add to a name.
_ADDED = re.compile(r" - .*| ?\((?:\d+|copy)\)| copy(?: \d+)?$", re.IGNORECASE)
_ID = re.compile(r"[^\W_](?:[A-Za-z0-9_.+@-]|[^\s\x00-\x9f])*")
_MAX_ID_BYTES = 100


def row_id(srn: str) -> str:
    """An id that is safe as a file's name."""
    safe = re.sub(r"[\x00-\x20\x7f-\x9f/\\:*?\"<>|]|^\.", "_", srn)
    return safe.encode()[:_MAX_ID_BYTES].decode(errors="ignore")


def stem(name: str) -> str:
    return _ADDED.sub("", _EXTENSION.sub("", name[:300].strip())).strip()


class Names:
    def __init__(self, pattern: re.Pattern[str], roster: Collection[str], lab_name: str) -> None:
        self._pattern, self._roster = pattern, roster
        words = f"(?:{_GENERIC_WORDS}|{re.escape(lab_name)})s?"
        self._generic = re.compile(rf"[\W\d_]*(?:{words}[\W\d_]*){{1,6}}", re.IGNORECASE)

    def is_srn(self, text: str) -> bool:
        return bool(self._pattern.fullmatch(text))

    def srn_in(self, name: str) -> str:
        """The one id in a name that fits the pattern or is on the roster."""
        found = {match[0].upper() for match in self._pattern.finditer(name)}
        if not found and (bare := stem(name).upper()):
            found = {bare} if bare in self._roster or self.is_srn(bare) else self._listed(bare)
        return row_id(found.pop()) if len(found) == 1 else ""

    def _listed(self, bare: str) -> set[str]:
        # The 5 of "lab_5" is not student 5.
        words = re.findall(r"[^\W_]{3,}", bare) if self._roster else []
        return {word for word in words if word in self._roster}

    def srn(self, names: tuple[str, ...]) -> str:
        """The outermost decides, so that a student's folder or zip holds only their files."""
        return next(filter(None, map(self.srn_in, names)), "")

    def free_id(self, name: str) -> str:
        """The name itself, if it could be an id at some university."""
        bare = stem(name)
        if not _ID.fullmatch(bare) or self._generic.fullmatch(bare) or self._pattern.search(bare):
            return ""
        return row_id(bare)
