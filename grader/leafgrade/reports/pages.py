"""The HTML pages. Each carries its own style and script, and its policy allows nothing else."""

from base64 import b64encode
from collections.abc import Callable, Collection
from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from leafgrade.model import Standings
from leafgrade.reports import findings, hints
from leafgrade.reports.advice import advice
from leafgrade.reports.findings import Feedback
from leafgrade.reports.graph import draw
from leafgrade.reports.listing import excerpt, listing, side_by_side
from leafgrade.reports.notes import action, facts, file_reasons, sentence
from leafgrade.reports.overview import overview_of, standing_of
from leafgrade.reports.shell import command
from leafgrade.reports.similar import SimilarReport, name_of, why_not
from leafgrade.reports.text import counted, number, safe
from leafgrade.runtime.student_code import StudentCode

TEMPLATES = Path(__file__).with_name("templates")


class Assets(NamedTuple):
    head: Markup  # its start
    script: Markup
    policy: str


def feedback_page(feedback: Feedback, code: StudentCode) -> str:
    own = assets(("page.css", "feedback.css"), ("source.js",))
    page: str = _feedback_macros().page(feedback, code, own)
    return page


def class_page(
    standings: Standings, code_of: Callable[[str], StudentCode], similar: SimilarReport
) -> str:
    template = environment().get_template("class.html")
    return template.render(
        standings=standings,
        similar=similar,
        overview=overview_of(standings),
        titles=standings.lab.mistake_titles,
        links={row.srn: f"feedback/{quote(row.srn, safe='')}.html" for row in standings.rows},
        code_of=lambda digest: code_of(digest) if digest else findings.NO_CODE,
        assets=assets(("page.css", "staff.css", "class.css"), ("source.js", "class.js")),
    )


def _annotated(code: StudentCode, feedback: Feedback, folded: Collection[int] = ()) -> Markup:
    """The listing, with the lines that failed marked and each hint and comment under its line."""
    under_lines: dict[int, Markup] = {}
    for wrong in (wrong for hint in feedback.hints for wrong in hint.lines):
        shown = _feedback_macros().line_hint(wrong)
        under_lines[wrong.line] = under_lines.get(wrong.line, Markup()) + Markup(shown)
    for comment in feedback.comments:
        if comment.line:
            shown = _feedback_macros().line_comment(comment)
            under_lines[comment.line] = under_lines.get(comment.line, Markup()) + Markup(shown)
    return listing(code, feedback.findings.lines, under_lines, folded=folded)


@lru_cache(maxsize=1024)
def _fragment(macro: str, *records: object) -> Markup:
    """A part of a feedback page that many students share, rendered once."""
    return Markup(getattr(_feedback_macros(), macro)(*records))


@cache
def _feedback_macros() -> Any:
    return environment().get_template("feedback.html").module


@cache
def environment(*more_templates: Path) -> Environment:
    made = Environment(
        loader=FileSystemLoader([TEMPLATES, *more_templates]),
        autoescape=True,
        finalize=_visible,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,  # nothing here is constant, and looking for it slows the start
    )
    made.filters.update(number=number, counted=counted, file_reasons=file_reasons, action=action)
    made.globals.update(words=findings, draw=draw, fragment=_fragment, standing_of=standing_of)
    made.globals.update(facts=facts, sentence=sentence, advice=advice, command=command)
    made.globals.update(hint_words=hints, listing=listing, annotated=_annotated)
    made.globals.update(excerpt=excerpt, side_by_side=side_by_side, pairs=zip)
    made.globals.update(name_of=name_of, why_not=why_not)
    return made


def _visible(value: object) -> object:
    """Escaping leaves the characters that would reorder the text around them."""
    if type(value) is not str or value.isprintable():
        return value
    return safe(value.replace("\r\n", "\n"))  # a browser ends a form's lines so


@cache
def assets(
    styles: tuple[str | Path, ...], scripts: tuple[str | Path, ...], server: str = "none"
) -> Assets:
    style, script = (
        "".join((TEMPLATES / name).read_text("utf-8") for name in names)
        for names in (styles, scripts)
    )
    policy = (
        f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)};"
        f" img-src data:; base-uri 'none'; form-action '{server}'; connect-src '{server}'"
    )
    head = (
        '<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<style>{style}</style>"
    )
    return Assets(Markup(head), Markup(f"<script>{script}</script>"), policy)


def _allowed(inline: str) -> str:
    return f"'sha256-{b64encode(sha256(inline.encode()).digest()).decode()}'"
