"""A TA goes through the similar files in the review app, in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect
from running_app import RunningApp
from similar_solutions import EDITED, WHOLE, class_with, renamed, similar_rows, srn

from leafgrade.api.similar import similar
from leafgrade.gradebook.store import Gradebook

MARKUP = "<img src=x>.py"


@pytest.fixture
def app(week):
    week.take("class", class_with(WHOLE, WHOLE.encode("utf-16"), renamed(EDITED)))
    old = week.write("old", {MARKUP: EDITED.replace("+ 0.0", "* 1  # <img src=x>")})
    similar(week.out, [old])
    shutil.rmtree(old)
    running = RunningApp(week.out)
    yield running
    running.stop()


def looked_at(week):
    return [(a, b) for a, b, when in similar_rows(week.out, "a", "b", "looked_at") if when]


@pytest.mark.parametrize("scripts", [True, False])
def test_pairs_are_read_side_by_side_and_marked_in_turn(week, app, browser, scripts):
    page = browser.new_page(java_script_enabled=scripts)
    marks = (week.out / "marks.csv").read_bytes()
    page.goto(app.link)
    page.click("#top >> text=Similar")
    page.click("#similar td a")
    expect(page.locator(".same-set")).to_contain_text("2 files, identical")
    expect(page.locator("#nearest tbody tr")).to_have_count(4)
    page.click("#pairs >> text=identical")
    left, right = page.locator(".shared:has-text('ij,kj->ik')").all()
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    assert page.locator("text=def set_history").count() == 0

    page.click("text=Looked at, and next")
    expect(page.locator("h1")).not_to_contain_text("identical")
    assert looked_at(week) == [(srn(1), srn(2))]
    page.click("text=Group 1")
    page.click("text=Mark these 2 as looked at")
    expect(page.locator("#pairs >> text=looked at")).to_have_count(3)
    page.click(f"#pairs tr:has-text('{MARKUP}') .why a")
    expect(page.locator("#pair pre span:has-text('# <img src=x>')")).to_be_visible()
    assert page.locator("img").count() == 0
    page.click("header >> text=Undo")
    expect(page.locator("button:text-is('Looked at')")).to_be_visible()
    assert len(looked_at(week)) == 2 and (week.out / "marks.csv").read_bytes() == marks
    page.close()


def test_any_pair_can_be_opened_and_its_mark_lasts_until_a_file_changes(week, app, browser):
    page = browser.new_page()
    page.goto(f"{app.link}compare?a={srn(2)}&b={srn(3)}")
    page.click("text=Shared lines")
    expect(page.locator(".shared:has-text('einsum')")).to_have_count(4)
    expect(page.locator(".shared:has-text('count(None)')")).to_have_count(0)
    with Gradebook.write(week.out), page.expect_navigation():  # as while `grade` runs
        page.click("button:text-is('Looked at')")
    page.reload()
    expect(page.locator("header")).to_contain_text("looked at")
    assert looked_at(week) == [(srn(2), srn(3))]

    similar(week.out)
    assert looked_at(week) == [(srn(2), srn(3))]
    week.take("class", {f"{srn(3)}.py": renamed(EDITED) + "# again"})
    assert looked_at(week) == []
    similar(week.out)
    assert looked_at(week) == [] and (srn(1), srn(3)) in similar_rows(week.out, "a", "b")

    page.goto(f"{app.link}pair?a={srn(901)}&b={srn(902)}")
    expect(page.locator("h1")).to_contain_text("Shared lines")
    assert app.ask("pair?a=nobody")[0] == app.ask("similar_group?group=9")[0] == 404
    assert app.ask("similar", {"one": "x:1", "other": "y:2", "looked": "yes"})[0] == 409
    page.close()
