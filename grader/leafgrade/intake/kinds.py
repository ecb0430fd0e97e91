"""Sorts files by name into code, documents and the rest."""

import re

from leafgrade.intake.file import Kind

NOT_PYTHON = "not a Python file"
BY_A_TOOL = "made by the operating system or a tool"

_COPY_MARK = r"(?:[ _\d()-]|copy)*(?: - [^.]*)?"
_SAMPLE_TEST = re.compile(rf"sample[ _-]?tests?{_COPY_MARK}\.py(?:\.txt)?")
_HANDOUT = rf"(?:handout|readme|instructions|%s){_COPY_MARK}\.(?:pdf|md|html|docx?)"
_SYSTEM_FILE = re.compile(r"\._.*|\.ds_store|thumbs\.db|desktop\.ini|\.git.*|.*\.swp|.*~")
_PYTHON = re.compile(r".*\.(?:py[3w]?|ipynb)(?:\.txt|\.json)?", re.DOTALL)
_UNOPENED = ("rar", "7z", "tar", "gz", "tgz", "bz2", "xz")
_DOCUMENTS = {
    "pdf": "a PDF",
    **dict.fromkeys(("doc", "docx", "odt", "rtf", "pages"), "a word-processor document"),
}


def kind_of(name: str, lab_name: str) -> tuple[Kind, str]:
    """A file's kind, and the reason if it is not code."""
    name = name.lower().strip()
    if _SYSTEM_FILE.fullmatch(name):
        return "system", BY_A_TOOL
    if _SAMPLE_TEST.fullmatch(name):
        return "other", "the sample test, not a solution"
    if _PYTHON.fullmatch(name):
        return "code", ""
    if re.fullmatch(_HANDOUT % re.escape(lab_name.lower()), name):
        return "other", "named like the handout, not a Python file"
    extension = name.rpartition(".")[2]
    if extension in _DOCUMENTS:
        return "document", f"{_DOCUMENTS[extension]}, not a Python file"
    if extension in _UNOPENED:
        return "refused", f"only zips are opened, not .{extension}; unpack it and grade the folder"
    return "other", NOT_PYTHON


def may_be_code(name: str) -> bool:
    """Whether only the content can tell, as with `<SRN>`, `<SRN>.txt` and `<SRN>.py (1)`."""
    return "." not in name or bool(re.search(r"\.txt$|\.(?:py|ipynb)[ (]", name, re.IGNORECASE))
