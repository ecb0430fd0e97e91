"""A TA's jobs in the review app, in Chromium."""

import re

import pytest
from made_up_downloads import FOUR, ONE, RIGHT, THREE, TWO, WRONG, moodle
from playwright.sync_api import expect
from running_app import FIVE, SIX, RunningApp
from submissions import marks, notebook


@pytest.fixture
def open_tab(browser, app):
    """No page may raise an error, break its policy or reach beyond the app."""
    faults, contexts = [], []

    def open_tab(address="", **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Failed to load" in said.text or faults.append(said.text))
        page.on("request", lambda asked: "//127.0.0.1:" in asked.url or faults.append(asked.url))
        page.goto(app.link + address)
        return page

    yield open_tab
    for context in contexts:
        context.close()
    assert faults == []


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def click(page, selector):
    with page.expect_navigation():
        page.click(selector)


def listed(page):
    return page.locator(".roll td.who a").all_inner_texts()


@pytest.mark.parametrize("scripts", [True, False])
def test_the_inbox_is_settled_a_click_a_row_and_each_can_be_undone(app, open_tab, scripts):
    page = open_tab(java_script_enabled=scripts)
    left, right = (page.locator(f"td:text('# {nth} try')") for nth in ("first", "second"))
    assert abs(left.bounding_box()["x"] - right.bounding_box()["x"]) > 300
    click(page, f"button[value='{FOUR} (1).py']")
    assert app.marks()[FOUR] == "100"
    assert page.locator("button[name=owner]").evaluate_all("all => all.map(b => b.value)") == [
        FIVE,
        SIX,
    ]
    click(page, f"button[value={SIX}]")
    assert app.marks()[SIX] == "100" and len(app.marks()) == 6
    expect(page.locator("main")).to_contain_text("Nothing needs a decision")
    click(page, "#saved button")
    assert app.marks()[SIX] == "0" and len(app.marks()) == 7
    assert "second try" not in (app.out / f"feedback/{SIX}.html").read_text()
    click(page, "button[name=ignore]")
    assert len(app.marks()) == 6 and len(list((app.out / "feedback").iterdir())) == 12
    page.goto(app.link + "log")
    click(page, "tr:has-text('counts') button")
    assert app.marks("status")[FOUR] == "needs-review"


def test_a_rubric_is_marked_by_keyboard_alone(app, open_tab, week):
    week.set("[rubric]\nviva = 10\nstyle = 5")
    page = open_tab("inbox?section=A")
    assert app.marks("status")[ONE] == "needs-review"
    click(page, "text=Start marking")
    page.keyboard.type("8\n4,5")
    press(page, "Enter")
    expect(page.locator("h1")).to_contain_text(THREE)
    page.keyboard.type("6\n5cWell argued.")
    page.keyboard.press("Escape")
    page.keyboard.type("a-2\t")
    press(page, "Control+Enter")
    assert (app.marks()[ONE], app.marks()[THREE], app.marks()[TWO]) == ("82.5", "79", "")
    for words in ("79 / 115", "viva: 6 of 10", "by -2", "Well argued."):
        assert words in week.feedback(THREE)
    press(page, "u")
    assert app.marks()[THREE] == "" and "Well argued" not in week.feedback(THREE)


def test_a_slip_in_the_queue_is_mended_on_the_right_student(app, open_tab, week):
    def mark(keys):
        page.keyboard.type(keys)
        press(page, "Enter")

    week.set("[rubric]\nviva = 10")
    page = open_tab(f"student?srn={ONE}&status=to-mark")
    mark("5")
    press(page, "u")
    mark("11")
    mark("6")
    press(page, "j")
    mark("3")
    assert [app.marks("viva")[srn] for srn in (ONE, TWO, THREE)] == ["6", "", "3"]
    expect(page.locator("header")).to_contain_text("2 of 2")
    press(page, "k")
    page.fill(".item", "")
    click(page, "#stay")
    assert app.marks("viva")[ONE] == ""


def test_a_group_mark_does_not_wipe_out_single_ones(app, open_tab, week):
    week.set("[rubric]\nviva = 10")
    week.enter(f"SRN,viva\n{TWO},7")
    page = open_tab(f"group?like={ONE}")
    page.fill(".item", "2")
    click(page, "aside .primary")
    expect(page.locator("#problem")).to_contain_text(f"another mark for viva: {TWO}")
    page.uncheck(f"[aria-label={TWO}]")
    click(page, "aside .primary")
    assert [app.marks("viva")[srn] for srn in (ONE, TWO, THREE)] == ["2", "7", "2"]


def test_a_file_given_to_one_who_has_their_own_stays_in_the_inbox(app, open_tab, week):
    week.take(f"class/{SIX}.py", RIGHT + b"# six")
    page = open_tab()
    page.fill("input[name=owner]", SIX)
    click(page, "button:text('Give')")
    expect(page.locator(f".question:has-text('{SIX}')")).to_contain_text("Staff gave it")


def test_a_team_is_named_by_ticks_and_shares_a_comment(app, open_tab, week):
    week.override(week.unknown.srn, ignore=True)
    week.take("m.zip", {moodle(7, "a.py", "Team 1"): WRONG + b"# ours"})
    page = open_tab()
    assert page.locator(".question").count() == 2
    for srn in (FIVE, SIX):
        page.check(f"[value={srn}]:not(option)")
    click(page, "text=These are the members")
    page.goto(f"{app.link}student?srn={FIVE}")
    page.check(f"[aria-label={SIX}]")
    page.fill("[name=comment]", "Both of you")
    click(page, "#stay")
    assert app.marks()[SIX] == "70" and "Both of you" in week.feedback(SIX)


def test_a_click_on_a_second_line_does_not_carry_the_first_comment_along(app, open_tab, week):
    page = open_tab(f"student?srn={ONE}")
    page.on("dialog", lambda question: question.accept())
    page.dispatch_event("#L51", "click")
    page.keyboard.type("First")
    with page.expect_navigation():
        page.dispatch_event("#L54", "click")
    expect(page.locator("[name=comment]").last).to_be_focused()
    page.keyboard.type("Second")
    press(page, "Control+s")
    found = re.findall(r"Line (\d+):\n.*\n?From course staff: (.*)", week.feedback(ONE))
    assert found == [("51", "First"), ("54", "Second")]


def test_a_line_is_chosen_again_if_its_file_was_replaced_meanwhile(open_tab, week):
    page = open_tab(f"student?srn={ONE}")
    page.fill("[name=comment]", "Kept")
    page.fill("#line", "60")
    week.take(f"class/{ONE}.py", RIGHT)
    click(page, "#stay")
    assert (page.input_value("#line"), page.input_value("[name=comment]")) == ("", "Kept")


def test_a_comment_on_a_line_can_be_reworded_and_removed(app, open_tab, week):
    page = open_tab(f"student?srn={ONE}")
    number = WRONG.splitlines().index(b"    def backward(self, gradients=None):") + 2
    line = page.locator(f"#L{number}")
    line.scroll_into_view_if_needed()
    page.mouse.click(line.bounding_box()["x"] - 20, line.bounding_box()["y"] + 8)
    page.keyboard.type("Look here.")
    page.fill("[name=reason]", "seen before")
    press(page, "Control+s")
    expect(line).to_contain_text("Look here.")
    quoted = WRONG.decode().splitlines()[number - 1].strip()
    assert f"Line {number}:\n    {quoted}\nFrom course staff: Look here." in week.feedback(ONE)
    assert "seen before" not in week.feedback(ONE) + (app.out / f"feedback/{ONE}.html").read_text()
    page.click("#comments summary")
    page.fill("#comments textarea", "Look again.")
    click(page, "#comments .primary")
    assert 'Comment: "Look again."' in app.marks("note")[ONE]
    page.click("#comments summary")
    click(page, "#comments button:text('Remove')")
    assert "From course staff" not in week.feedback(ONE)
    click(page, "#saved button")
    assert "Look again." in week.feedback(ONE)


def test_a_notebooks_line_is_counted_in_its_cell(app, open_tab, week):
    week.take(f"{SIX}.ipynb", notebook("#md Title", RIGHT.decode(), "x = 1\ny = 2"))
    page = open_tab(f"student?srn={SIX}", java_script_enabled=False)
    page.select_option("[name=piece]", label="cell 3")
    page.fill("[name=comment]", "Unused.")
    page.fill("#line", "3")
    click(page, "#stay")
    expect(page.locator("#problem")).to_contain_text("no line 3")
    page.fill("#line", "2")
    click(page, "#stay")
    assert "Line 2 of cell 3:\n    y = 2\nFrom course staff: Unused." in week.feedback(SIX)


def test_a_comment_on_a_replaced_file_is_flagged_and_not_moved(app, open_tab, week):
    page = open_tab(f"student?srn={ONE}")
    page.fill("[name=comment]", "Why?")
    page.fill("#line", "7")
    click(page, "#stay")
    week.take(f"class/{ONE}.py", RIGHT)
    assert week.rows[ONE].flagged and week.rows[ONE].score == 100
    assert "no longer counts:\nFrom course staff: Why?" in week.feedback(ONE)
    page.reload()
    assert page.locator("#source .from-staff").count() == 0
    click(page, "text=All is well")
    assert "no longer counts" not in app.marks("note")[ONE]


def test_a_group_is_marked_once_and_its_comment_is_offered_again(app, open_tab, week):
    page = open_tab("groups")
    click(page, "#groups a")
    assert page.locator(".members a").all_inner_texts() == [ONE, TWO, THREE]
    page.uncheck(f"[aria-label={THREE}]")
    page.fill("[name=comment]", "Use += on a leaf.")
    page.fill("[name=adjust]", "+5")
    click(page, "text=Save for 2 students")
    assert [app.marks()[srn] for srn in (ONE, TWO, THREE)] == ["75", "75", "70"]
    assert "Use += on a leaf." in week.feedback(TWO)
    other = open_tab(f"student?srn={THREE}")
    other.click(".earlier")
    click(other, "#stay")
    assert week.feedback(THREE).count("Use += on a leaf.") == 1
    click(page, "#saved button")
    assert [app.marks()[srn] for srn in (ONE, TWO, THREE)] == ["70"] * 3


def test_filters_and_sort_outlast_back_and_reload(open_tab):
    page = open_tab("students")
    with page.expect_navigation():
        page.select_option("[name=section]", "A")
    click(page, "th a:text('Name')")
    assert listed(page) == [FIVE, ONE, THREE]
    click(page, f"a:text('{ONE}')")
    press(page, "j")
    expect(page.locator("h1")).to_contain_text(THREE)
    page.go_back()
    page.go_back()
    page.reload()
    assert listed(page) == [FIVE, ONE, THREE]
    page.keyboard.type("/nunez")
    press(page, "Enter")
    assert listed(page) == [ONE]


@pytest.mark.parametrize(
    ("address", "srns"),
    [
        ("status=missing", [FIVE, SIX]),
        ("cause=leaf-overwritten&section=B", [TWO]),
        ("unmarked=1&section=B", [FOUR]),
        ("q=ASSIGNED+instead&sort=-id", [THREE, TWO, ONE]),
    ],
)
def test_each_filter(open_tab, address, srns):
    assert listed(open_tab(f"students?{address}")) == srns


def test_any_two_files_are_compared(open_tab):
    page = open_tab("students")
    for srn in (TWO, THREE):
        page.check(f"[aria-label={srn}]")
    click(page, "text=Compare two")
    assert page.locator(".differs td:nth-child(even)").all_inner_texts() == ["# two", "# three"]


def test_a_stale_form_is_refused_with_its_text_kept(app, open_tab, week):
    week.set("[rubric]\nviva = 10\nstyle = 5")
    first, second = (open_tab(f"student?srn={ONE}") for _ in range(2))
    first.fill("[name='item:viva']", "7")
    click(first, "#stay")
    second.fill("[name='item:style']", "3")
    second.fill("[name=comment]", "\nA long\n\nremark")
    click(second, "#stay")
    expect(second.locator("#problem")).to_contain_text("changed after you opened")
    assert app.marks("style")[ONE] == ""
    assert second.input_value("[name=comment]") == "\nA long\n\nremark"
    click(second, "#stay")
    assert app.marks()[ONE] == "80" and "A long\n\nremark" in week.feedback(ONE)


def test_text_stays_on_the_page_while_the_app_is_down(app, open_tab):
    page = open_tab(f"student?srn={ONE}")
    page.fill("[name=comment]", "An hour's work")
    app.stop()
    page.click("#stay")
    expect(page.locator("#unreachable")).to_be_visible()
    assert page.input_value("[name=comment]") == "An hour's work"


def test_after_a_restart_the_text_is_handed_back(app, open_tab):
    page = open_tab(f"student?srn={ONE}", java_script_enabled=False)
    page.fill("[name=comment]", "An hour's work")
    app.stop()
    again = RunningApp(app.out, "--port", str(app.address.port))
    try:
        click(page, "#stay")
        expect(page.locator("pre")).to_have_text("An hour's work")
        assert again.address.path not in page.content()
    finally:
        again.stop()


MARKUP = "</textarea></title>\"'><img src=x onerror=console.log(1)>{{7*7}}" + "w" * 150
PAGES = ["", "students", "groups", f"group?like={ONE}", "log", f"compare?a={ONE}&b={TWO}"]


def test_everyones_text_stays_text_and_fits_a_phone(app, open_tab, week):
    files = {f"{srn}.py": WRONG + f"# {MARKUP}\u202e".encode() for srn in (ONE, "<img src=x>")}
    quoted = MARKUP.replace('"', '""')
    week.grade(
        week.write("class", files), roster=f'SRN,Name,Section\n{ONE},"{quoted}",<img>\n{TWO},,'
    )
    week.override(ONE, comment=MARKUP)
    page = open_tab(viewport={"width": 360, "height": 700}, color_scheme="dark")
    for address in [*PAGES, f"students?q={MARKUP}", f"student?srn={ONE}"]:
        assert page.goto(app.link + address).status == 200
        assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, address
        assert "\u202e" not in page.content()
    assert page.text_content("#comments p") == MARKUP


def test_credit_for_one_slip_takes_a_click(week, open_tab, leafgrade):
    week.set("[points]\nreused_leaves = 60\n")
    leafgrade("hints", "--out", week.out)
    page = open_tab()
    expect(page.locator("#near-misses")).to_contain_text("One slip from a good mark: 3")
    click(page, "#near-misses a")
    slip = page.locator(f"#{TWO}")
    expect(slip).to_contain_text("The file earns 70, and would earn 150.")
    expect(slip.locator(".diff .got")).to_contain_text("self.grad = gradients")
    click(page, f"#{TWO} button.primary")
    expect(slip).to_contain_text("adjusted by 40")
    expect(slip.locator("button")).to_have_count(0)
    assert [marks(week.out)[srn.lower()]["score"] for srn in (ONE, TWO)] == ["70", "110"]

    mend = slip.locator(".diff .expected").inner_text().strip("+ ")
    click(page, f"#{TWO} h2 a")
    expect(page.locator("#mends")).to_contain_text(mend)
    feedback = (week.out / f"feedback/{TWO}.html").read_text()
    assert "throws away" in feedback and mend not in feedback
    hinted = page.locator("#source li:has(.line-hint)")
    expect(hinted.locator("pre")).to_contain_text("self.grad = gradients")
    expect(hinted).to_contain_text("This throws away what self.grad held before.")
