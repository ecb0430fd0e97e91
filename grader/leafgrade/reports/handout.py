"""A lab's handout as a page."""

from markdown_it import MarkdownIt
from markupsafe import escape

_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><style>
body {{ font: 16px/1.55 system-ui, sans-serif; max-width: 50rem; margin: auto; padding: 1rem }}
pre {{ background: #f3f4f6; padding: .8rem; overflow-x: auto }} img {{ max-width: 100% }}
table {{ border-collapse: collapse }} th, td {{ border: 1px solid #ccd; padding: .3rem .6rem }}
</style>{body}</html>
"""


def handout_page(title: str, markdown: str) -> str:
    return _PAGE.format(title=escape(title), body=MarkdownIt().enable("table").render(markdown))
