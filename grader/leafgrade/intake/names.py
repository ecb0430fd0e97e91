"""Finds a student's id in the names that they gave to a file and its folders."""

import re
from collections.abc import Collection, Iterator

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
# Fewer words may be cut from an id: "mark" or "mi" can be part of a person's name.
_TAG_WORDS = (
    "final|latest|new|old|fixed|updated|draft|copy of|copy|version|solution|soln|submission|code"
    r"|assignment|homework|hw|week|wk|lab|autograd|backprop|[vw](?=\d)"
)
_EXTENSION = re.compile(r"(?:\.(?:py[3w]?|txt|zip|pdf|ipynb|docx?|rar|7z|tar|gz))+$", re.IGNORECASE)
# What browsers, file managers and Google Forms add to a name.
_ADDED = re.compile(r" - .*| ?\((?:\d+|copy)\)| copy(?: \d+)?$", re.IGNORECASE)
_ID = re.compile(r"[^\W_](?:[A-Za-z0-9_.+@'-]|[^\s\x00-\x9f])*")
_MAX_ID_BYTES = 100


def row_id(srn: str) -> str:
    """An id that is safe as a file's name."""
    safe = re.sub(r"[\x00-\x20\x7f-\x9f/\\:*?\"<>|]|^\.", "_", srn)
    return safe.encode()[:_MAX_ID_BYTES].decode(errors="ignore")


def stem(name: str) -> str:
    return _ADDED.sub("", _EXTENSION.sub("", name[:300].strip())).strip()


def without_canvas_number(name: str) -> str:
    """Canvas turns a name that is used again into name-1, name-2 and so on."""
    base, _, number = stem(name).rpartition("-")
    return base if base and number.isdigit() and len(number) < 3 else stem(name)


def forms_account_name(name: str) -> str:
    """The uploader's name, which Google Forms puts after the file's own."""
    return stem(name.rpartition(" - ")[2]) if " - " in name else ""


class Names:
    def __init__(self, pattern: re.Pattern[str], roster: Collection[str], lab_name: str) -> None:
        self._pattern, self._roster = pattern, set(map(row_id, roster))
        words = f"(?:{_GENERIC_WORDS}|{re.escape(lab_name)})s?"
        self._generic = re.compile(rf"[\W\d_]*(?:{words}[\W\d_]*){{1,6}}", re.IGNORECASE)
        tag = rf"(?:(?:{_TAG_WORDS}|{re.escape(lab_name)})(?:[ _-]?\d\d?)?){{1,3}}"
        self._tags = [re.compile(end, re.IGNORECASE) for end in (f"[ _-]{tag}$", f"^{tag}[ _-]")]

    def is_srn(self, text: str) -> bool:
        return bool(self._pattern.fullmatch(text))

    def srns_in(self, name: str) -> set[str]:
        return {row_id(match[0].upper()) for match in self._pattern.finditer(name)}

    def srn_in(self, name: str) -> str:
        """The one id in a name that fits the pattern or, but for tags, is on the roster."""
        if found := self.srns_in(name):
            return found.pop() if len(found) == 1 else ""
        bare = stem(name).upper()
        if bare in self._roster or (bare and self.is_srn(bare)):
            return row_id(bare)
        cuts = self._untagged(without_canvas_number(name).upper()) if self._roster else ()
        # The 5 of "5_lab" is not student 5.
        return next((c for c in cuts if c in self._roster and (len(c) > 2 or not c.isdigit())), "")

    def _untagged(self, bare: str) -> Iterator[str]:
        """The name, then what is left as each tag such as _final or lab5_ is cut from an end."""
        yield bare
        for tag in self._tags:
            while tag.search(bare):
                yield (bare := tag.sub("", bare).strip(" _-"))

    def srn(self, names: tuple[str, ...]) -> str:
        """The outermost decides, so that a student's folder or zip holds only their files."""
        return next(filter(None, map(self.srn_in, names)), "")

    def free_id(self, name: str) -> str:
        """The name itself, if it could be an id at some university."""
        *_, bare = self._untagged(whole := stem(name))
        if not _ID.fullmatch(bare) or self._pattern.search(bare):
            return ""
        # Beside a generic word, only a long number is an id.
        is_number = bare.isdigit() and len(bare) > 4
        is_generic = any(map(self._generic.fullmatch, (whole, bare)))
        return "" if is_generic and not is_number else row_id(bare)
