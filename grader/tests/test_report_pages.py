"""The report pages, in Chromium."""

import shutil

import pytest
from made_up_standings import CLASS, EXAMPLE, LAB, POINTS, SOURCE, class_of, files_of, graded, noted
from msgspec.structs import replace
from playwright.sync_api import sync_playwright

from leafgrade.model import (
    Cause,
    Crash,
    Difference,
    IgnoredFile,
    Node,
    Result,
    SimilarFile,
    SimilarGroup,
    Standings,
)

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens one of a class's pages. It must log no error and fetch nothing but pages."""
    page = browser.new_page()
    faults = []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request))

    def visit(path, standings=CLASS, source=SOURCE):
        (tmp_path / "feedback").mkdir(exist_ok=True)
        for name, content in files_of(standings, source).items():
            (tmp_path / name).write_bytes(content)
        page.goto((tmp_path / path).as_uri())
        return page

    yield visit
    page.close()
    assert faults == []


def listed(page):
    return page.locator("#students tbody tr:visible td:first-child a").all_inner_texts()


def test_the_table_sorts_marks_as_numbers_and_searches(visit):
    page = visit("index.html")
    page.click("th button:text('Mark')")
    assert listed(page)[0] == "UNDECIDED"
    page.click("th button:text('Mark')")
    assert listed(page)[:3] == ["RIGHT", "LATE", "OVERRIDDEN"]
    page.fill("input", "student ONE")
    assert listed(page) == ["RIGHT"]
    page.fill("input", "overwrites graded")
    assert listed(page) == ["WRONG"]


def test_a_large_table_is_cut_short_but_searched_whole(visit):
    page = visit("index.html", class_of(300))
    assert len(listed(page)) == 200
    page.fill("input", "S00299")
    assert listed(page) == ["S00299"]
    page.fill("input", "")
    page.click("#show-all")
    assert len(listed(page)) == 300


def test_the_table_leads_to_coloured_source_with_the_crash_marked(visit):
    page = visit("index.html")
    page.click("#students tr:has-text('CRASHES') a:text('source')")
    page.wait_for_url("**/feedback/CRASHES.html#source")
    assert page.locator("#source .keyword").all_inner_texts() == ["import", "as", "def", "return"]
    assert page.text_content("#source li:nth-child(4).stop") == "    return 1 / 0  # mine"


def test_decisions_come_first_with_the_undecided_file(visit):
    page = visit("index.html")
    assert page.locator("section").first.get_attribute("id") == "decisions"
    page.click("#decisions summary")
    assert page.inner_text("#decisions .comment") == "# mine"


def test_a_mistake_opens_to_who_made_it(visit):
    page = visit("index.html")
    page.click("#mistakes summary:has-text('overwritten')")
    assert page.locator("#mistakes a:visible").all_inner_texts() == ["WRONG"]


def test_similar_files_stand_side_by_side_with_shared_lines_marked(visit):
    left, right = visit("index.html").locator(".side-by-side > div").all()
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    assert left.locator(".shared").all_text_contents() == ["    return 1 / 0  # mine"]
    assert right.locator(".shared").count() == 2


def test_the_graph_marks_only_the_wrong_gradient(visit):
    page = visit("feedback/WRONG.html")
    assert page.locator("svg g").count() == 4
    assert page.locator("svg .wrong text:not(.caption)").all_text_contents() == ["a"]


MARKUP = "</title></script></pre>\"'><img src=x onerror=console.log(1)>{{7*7}}&amp;" + "w" * 200
HOSTILE_SRN = "a#b%41&'c"


def hostile_class():
    example = replace(
        EXAMPLE,
        title=MARKUP,
        script=MARKUP,
        differences=(Difference(MARKUP, MARKUP, MARKUP),),
        crash=Crash("error", MARKUP, 1, MARKUP),
        graph=(Node(MARKUP, caption=MARKUP),),
    )
    result = Result({"add": "error"}, None, "", (Cause(MARKUP),), example, (MARKUP,))
    row = graded(HOSTILE_SRN, result, name=MARKUP, notes=noted(MARKUP), file=MARKUP, flagged=True)
    undecided = replace(row, srn="S2", status="needs-review", score=None)
    group = SimilarGroup((SimilarFile(HOSTILE_SRN, "digest", (1,)),), (MARKUP,))
    return Standings(LAB, POINTS, [row, undecided], [IgnoredFile(MARKUP, noted(MARKUP))], [group])


def test_markup_stays_text(visit):
    page = visit("index.html", hostile_class(), MARKUP.encode())
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    assert page.text_content("#ignored code") == page.text_content(".shared") == MARKUP
    page.click("#students td a")
    page.wait_for_selector("#source .coloured")
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    assert page.text_content("#source pre") == page.text_content(".message") == MARKUP
    assert page.title().startswith(f"{HOSTILE_SRN} ({MARKUP})")


@pytest.mark.parametrize("path", ["index.html", f"feedback/{HOSTILE_SRN}.html"])
def test_long_words_do_not_widen_a_phones_page(visit, path):
    page = visit(path, hostile_class(), MARKUP.encode())
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
