"""The report pages, in Chromium."""

import pytest
from made_up_standings import CLASS, EXAMPLE, LAB, POINTS, SOURCE, class_of, files_of, graded, noted
from msgspec.structs import replace

from leafgrade.model import (
    Cause,
    Crash,
    Difference,
    IgnoredFile,
    Node,
    Result,
    Rival,
    Row,
    Standings,
)
from leafgrade.similar_model import SimilarFile, SimilarGroup


@pytest.fixture
def visit(browser, tmp_path):
    """Opens one of a class's pages. It must log no error and fetch nothing but pages."""
    pages, faults = [], []

    def visit(path, standings=CLASS, source=SOURCE, **options):
        (tmp_path / "feedback").mkdir(exist_ok=True)
        for name, content in files_of(standings, source).items():
            (tmp_path / name).write_bytes(content)
        pages.append(page := browser.new_page(**options))
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda asked: asked.is_navigation_request() or faults.append(asked))
        page.goto((tmp_path / path).as_uri())
        return page

    yield visit
    for page in pages:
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


def test_back_keeps_the_search_and_the_sort(visit):
    page = visit("index.html")
    page.fill("input", "graded")
    page.click("th button:text('Mark')")
    before = listed(page)
    page.click("#students td a")
    page.go_back()
    assert listed(page) == before != sorted(before) and page.input_value("input") == "graded"


def test_the_table_is_searched_by_title_and_bare_letters_and_filtered_by_section(visit):
    rows = [replace(CLASS.rows[-1], name="Made-up Núñez", section="B"), *CLASS.rows[:-2]]
    page = visit("index.html", replace(CLASS, rows=rows))
    for words in ("nunez", "gradient is overwritten"):
        page.fill("input", words)
        assert listed(page) == ["WRONG"]
    page.fill("input", "")
    page.select_option("select", "B")
    assert listed(page) == ["WRONG"]


def test_a_mistake_is_counted_alike_in_the_list_and_the_table(visit):
    stale = graded("STALE", Result({"add": "wrong"}, causes=(Cause("stale"),)))
    page = visit("index.html", replace(CLASS, rows=[*CLASS.rows, stale]))
    summary = page.locator("#mistakes summary:has-text('Old values')")
    assert summary.locator("b").inner_text() == "1" and "in 1 more" in summary.inner_text()
    page.fill("input", "stale")
    assert listed(page) == ["STALE"]


def test_rival_files_can_be_compared(visit):
    rivals = tuple(Rival(name, name, "digest", 5) for name in ("a.py", "b.py"))
    row = Row("TWO", "needs-review", None, 10, rivals=rivals)
    page = visit("index.html", replace(CLASS, rows=[row], similar=[]))
    page.click("text=Compare a.py with b.py")
    assert page.locator(".compared td:visible:has-text('# mine')").count() == 2


@pytest.mark.parametrize("scripts", [True, False])
def test_a_lines_link_leads_to_that_numbered_line(visit, scripts):
    page = visit("feedback/BROKEN.html", source=SOURCE * 50, java_script_enabled=scripts)
    page.click("text=Line 4 of your file")
    assert page.text_content("ol > li:nth-child(4):target") == "    return 1 / 0  # mine"


@pytest.mark.parametrize("path", ["index.html", "feedback/WRONG.html"])
def test_print_holds_what_is_closed_and_nothing_scrolls_or_is_dark(visit, path):
    other = replace(EXAMPLE, script="its_own()" + " " * 300 + "end")
    result = Result({"add": "wrong"}, causes=(Cause("stale", example=other),), example=EXAMPLE)
    standings = replace(CLASS, rows=[*class_of(300).rows, graded("WRONG", result)])
    page = visit(
        path, standings, SOURCE + b"x" * 500, java_script_enabled=False, color_scheme="dark"
    )
    paper = "getComputedStyle(document.body).color"
    assert page.evaluate(paper) == "rgb(227, 234, 229)"
    page.emulate_media(media="print")
    assert page.evaluate(paper) == "rgb(27, 37, 32)"
    assert page.evaluate(
        """[...document.querySelectorAll("pre, li, tr, section, section > div")].every(
            (e) => e.closest("[hidden]") || (e.checkVisibility() && e.scrollWidth <= e.clientWidth)
        )"""
    )


def test_no_character_reorders_a_page(visit):
    row = graded("S1", Result({"add": "wrong"}, advisories=("a\u202eb",)), name="c\u202ed")
    for path in ("index.html", "feedback/S1.html"):
        content = visit(path, replace(CLASS, rows=[row]), "# e\u202ef".encode()).content()
        assert "\u202e" not in content and "c\\u202ed" in content


@pytest.mark.parametrize("lab", ["tensor", "engine", "modules", "conv"])
def test_a_handout_fits_a_phone(browser, handouts, lab):
    page = browser.new_page(viewport={"width": 360, "height": 700})
    page.goto((handouts(lab) / "handout.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.close()
