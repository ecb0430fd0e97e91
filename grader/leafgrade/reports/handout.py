"""A lab's handout as a page."""

from markdown_it import MarkdownIt
from markupsafe import escape

from leafgrade.reports.pages import TEMPLATES

_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>{style}</style>{body}</html>
"""


def handout_page(title: str, markdown: str) -> str:
    style = "".join((TEMPLATES / name).read_text("utf-8") for name in ("page.css", "handout.css"))
    body = MarkdownIt().enable("table").render(markdown)
    return _PAGE.format(title=escape(title), style=style, body=body)
