"""The HTML pages. Each carries its own style and script, and its policy allows nothing else."""

from base64 import b64encode
from collections.abc import Callable
from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from leafgrade.model import SimilarFile, Standings
from leafgrade.reports import findings
from leafgrade.reports.findings import Feedback
from leafgrade.reports.graph import draw
from leafgrade.reports.notes import file_reasons, row_note
from leafgrade.reports.overview import overview_of
from leafgrade.reports.text import counted, number
from leafgrade.runtime.student_code import StudentCode, title

_TEMPLATES = Path(__file__).with_name("templates")
_CONTEXT_LINES = 2
_MOST_LINES = 5000  # of a listing; far more would stall the browser


def feedback_page(feedback: Feedback, code: StudentCode) -> str:
    page: str = _feedback_macros().page(
        feedback,
        _fragment("findings", feedback.findings),
        _listings(code),
        *_assets(("page.css", "feedback.css"), ("source.js",)),
    )
    return page


def class_page(standings: Standings, code_of: Callable[[str], StudentCode]) -> str:
    head, script = _assets(("page.css", "class.css"), ("source.js", "class.js"))
    template = _environment().get_template("class.html")
    return template.render(
        standings=standings,
        overview=overview_of(standings),
        links={row.srn: f"feedback/{quote(row.srn, safe='')}.html" for row in standings.rows},
        listings=lambda digest: _listings(code_of(digest)),
        excerpt=lambda file: _excerpt(file, code_of(file.digest)),
        head=head,
        script=script,
    )


def _listings(code: StudentCode) -> list[tuple[str, int, str]]:
    """The title, first line and text of each file or cell."""
    listings: list[tuple[str, int, str]] = []
    ends = [*code.first_lines[1:], len(code.lines) + 1]
    for piece, first, end in zip(code.pieces, code.first_lines, ends):
        text = b"\n".join(code.lines[first - 1 : min(end - 1, _MOST_LINES)]).decode(
            errors="replace"
        )
        if end - 1 > _MOST_LINES:
            text += f"\n# {counted(len(code.lines) - _MOST_LINES, 'more line')} not shown"
            return [*listings, (title(piece), first, text)]
        if text:
            listings.append((title(piece), first, text))
    return listings


def _excerpt(file: SimilarFile, code: StudentCode) -> list[tuple[int, str, bool]]:
    """The shared lines and those around them, as (number, text, shared)."""
    shared = set(file.lines)
    near = {line + step for line in shared for step in range(-_CONTEXT_LINES, _CONTEXT_LINES + 1)}
    return [
        (code.locate(line)[1], text.decode(errors="replace"), line in shared)
        for line, text in enumerate(code.lines, 1)
        if line in near
    ]


@lru_cache(maxsize=1024)
def _fragment(macro: str, record: object) -> Markup:
    """A part of a feedback page that many students share, rendered once."""
    return Markup(getattr(_feedback_macros(), macro)(record))


@cache
def _feedback_macros() -> Any:
    return _environment().get_template("feedback.html").module


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # nothing here is constant, and looking for it slows the start
    )
    environment.filters.update(number=number, counted=counted, file_reasons=file_reasons)
    environment.globals.update(words=findings, draw=draw, fragment=_fragment, row_note=row_note)
    return environment


@cache
def _assets(styles: tuple[str, ...], scripts: tuple[str, ...]) -> tuple[Markup, Markup]:
    """The start of a page's head, and its script element."""
    style, script = (
        "".join((_TEMPLATES / name).read_text("utf-8") for name in names)
        for names in (styles, scripts)
    )
    policy = (
        f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)};"
        " base-uri 'none'; form-action 'none'"
    )
    head = (
        '<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<style>{style}</style>"
    )
    return Markup(head), Markup(f"<script>{script}</script>")


def _allowed(inline: str) -> str:
    return f"'sha256-{b64encode(sha256(inline.encode()).digest()).decode()}'"
