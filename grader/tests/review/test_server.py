"""Who the review app lets in, and how it shares the folder with other commands."""

import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from made_up_downloads import BLANK, ONE, RIGHT, THREE, TWO, WRONG
from running_app import SIX, RunningApp
from submissions import in_method

from leafgrade.api.open_folder import OpenFolder
from leafgrade.gradebook.store import Gradebook


def form_for(app, srn, **fields):
    _, page = app.ask(f"student?srn={srn}")
    return {"row": re.search(r'name="row" value="(.*?)"', page)[1], "main": "", **fields}


def save(app, srn, **fields):
    return app.ask(f"student?srn={srn}", form_for(app, srn, **fields))


def test_it_listens_on_loopback_alone(app):
    sockets = psutil.Process(app.process.pid).net_connections()
    assert [s.laddr.ip for s in sockets if s.status == "LISTEN"] == ["127.0.0.1"]


def test_it_needs_the_secret_its_own_host_and_its_own_origin(app):
    form, secret = form_for(app, ONE, adjust="5"), app.address.path
    refused = [
        app.ask(path="/"),
        app.ask(path="/students"),
        app.ask(path=secret[:-2] + "/students"),
        app.ask(path="/%C3%A9/students"),
        app.ask(path="/student", form=form),
        app.ask("students", Host="example.org"),
        app.ask("students", Host="localhost.example.org:80"),
        app.ask("students", Origin="http://example.org"),
        *(app.ask("students", form, Origin=o) for o in (None, "null", "http://127.0.0.1:1")),
    ]
    for status, text in refused:
        assert status == 403 and ONE not in text and secret not in text
    assert app.marks()[ONE] == "70"
    forwarded = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
    assert app.ask("students", form, **forwarded)[0] == 303 and app.marks()[ONE] == "75"


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"adjust": "lots"}, "Make it a number"),
        ({"adjust": "nan"}, "Make it a number"),
        ({"score": "101"}, "from 0 to 100"),
        ({"score": "+5"}, "Use Adjust"),
        ({"due": "01/02/2030"}, "ambiguous"),
        ({"line": "0"}, "no line 0"),
        ({"line": "9999"}, "no line 9999"),
        ({"item:viva": "3"}, "no item viva"),
        ({"rewords": "1"}, "no longer has that comment"),
        ({"undo": "1-999999999"}, "undone already"),
        ({"comment": "Kept " * 2001}, "limit of 10,000"),
    ],
)
def test_bad_input_is_named_and_the_text_is_kept(app, fields, words):
    status, page = save(app, ONE, **{"comment": "Kept"} | fields)
    assert status == 409 and words in page and ">\nKept" in page
    assert not (app.out / "overrides.log").exists()


def test_odd_addresses_get_a_page(app):
    odd = [
        "students?page=x&sort=-&like=?",
        "students?page=99&done=5-1",
        "compare?a=x",
        "log?page=0",
    ]
    assert [app.ask(address)[0] for address in odd] == [200] * 4
    assert [app.ask(address)[0] for address in ("student", "group?like=x", "other")] == [404] * 3


def test_of_many_tabs_that_send_one_form_only_one_counts(app):
    form = form_for(app, ONE, adjust="1")
    with ThreadPoolExecutor(6) as tabs:
        statuses = list(tabs.map(lambda _: app.ask("students", form)[0], range(6)))
    assert sorted(statuses) == [303, *[409] * 5] and app.marks()[ONE] == "71"


def test_saves_and_commands_at_once_lose_nothing(app, leafgrade):
    command = ["override", TWO, "--adjust", "1", "--reason", "why", "--out", app.out]
    with ThreadPoolExecutor(3) as terminals:
        running = [terminals.submit(leafgrade, *command) for _ in range(6)]
        saves = 0
        while not all(done.done() for done in running):
            saves += save(app, ONE, adjust="0.01")[0] == 303
    assert all(done.result() for done in running) and saves
    assert (float(app.marks()[ONE]), app.marks()[TWO]) == (round(70 + saves / 100, 2), "76")
    assert len((app.out / "overrides.log").read_text().splitlines()) == saves + 6


def test_a_save_during_a_regrade_is_kept_and_reaches_the_marks(app, week):
    week.write(f"class/{SIX}.py", in_method("backward", "while True: pass"))
    week.set("seed = 7")
    command = [sys.executable, "-m", "leafgrade", "grade", "--out", week.out]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as grade:
        while not psutil.Process(grade.pid).children():
            time.sleep(0.01)
        assert save(app, ONE, adjust="5", comment="Meanwhile")[0] == 303
        assert "Another command is writing" in app.ask()[1] and grade.poll() is None
    assert app.marks()[ONE] == "75" and "Meanwhile" in week.feedback(ONE)
    assert "ran out of time" in app.ask(f"student?srn={SIX}")[1]


def test_a_decision_that_waits_for_the_lock_is_not_exported_stale(app, week, leafgrade):
    sheet = week.write("list.csv", f"SRN\n{ONE}\n{TWO}\n")
    with Gradebook.write(week.out):
        assert save(app, ONE, adjust="5")[0] == 303
        assert "has not reached" in leafgrade("export", sheet, "--out", week.out).stdout
    assert (week.out / "upload/list-filled.csv").read_text() == f"SRN,tensor\n{ONE},\n{TWO},70.00\n"
    leafgrade("export", sheet, "--out", week.out)
    assert f"{ONE},75.00" in (week.out / "upload/list-filled.csv").read_text()


def test_a_file_that_cannot_be_written_loses_no_decision(app, week):
    (app.out / ".marks.csv.partial").mkdir()
    assert save(app, ONE, adjust="5")[0] == 303
    assert "Cannot write" in app.ask()[1] and app.marks()[ONE] == "70"
    (app.out / ".marks.csv.partial").rmdir()
    assert "Cannot write" not in app.ask()[1]
    assert app.marks()[ONE] == "75" and "75 / 100" in week.feedback(ONE)


def test_bad_settings_are_named_and_a_save_hands_its_text_back(app, week):
    form = form_for(app, ONE, comment="Kept")
    week.set("[rubric]\nviva = ten")
    status, page = app.ask("students", form)
    assert status == 409 and "not valid TOML" in page and "<pre>Kept</pre>" in page


def test_it_follows_a_folder_that_is_graded_afresh(app, week):
    save(app, ONE, adjust="5")
    shutil.rmtree(week.out)
    assert "Nothing has been graded" in app.ask()[1] and not week.out.exists()
    week.take("other", {f"{ONE}.py": RIGHT, f"{THREE}.py": WRONG})
    save(app, THREE, adjust="1")
    assert app.marks() == {ONE: "100", THREE: "71"}


def test_its_files_are_those_that_a_regrade_would_write(app, week):
    def files():
        paths = (path for path in week.out.rglob("*.*") if "gradebook" not in path.name)
        return {path: path.read_bytes() for path in paths}

    unowned = next(srn for srn in app.marks() if "unknown" in srn)
    save(app, unowned, comment="Name your file.", line="3")
    save(app, unowned, owner=SIX)
    save(app, ONE, score="90", due="2030-01-31")
    save(app, TWO, ignore="")
    app.stop()
    written = files()
    week.grade()
    assert files() == written and "Line 3:" in week.feedback(SIX)


def test_a_busy_port_or_an_empty_folder_gets_a_message(app, leafgrade, tmp_path):
    busy = leafgrade("review", "--out", app.out, "--port", app.address.port, check=False)
    assert "Cannot listen" in busy.stderr
    assert "Nothing has been graded" in leafgrade("review", cwd=tmp_path, check=False).stderr


def test_a_hand_edit_of_marks_csv_is_kept_and_the_page_says_so(app, week):
    form = form_for(app, ONE, adjust="1")
    week.write("out/marks.csv", "mine")
    app.ask("students", form)
    assert "marks.edited-1.csv" in app.ask()[1]


def test_two_apps_on_one_folder_follow_each_other(app, week):
    other = RunningApp(week.out)
    try:
        save(other, ONE, adjust="5")
        app.ask("log", {"undo": "1-1"})
        assert app.marks()[ONE] == "70" and "70 / 100" in week.feedback(ONE)
        with Gradebook.write(week.out):
            save(app, TWO, adjust="1")
        save(other, TWO, adjust="2")
        with Gradebook.write(week.out):
            other.ask("log", {"undo": "3-4"})
        app.ask()
        assert app.marks()[TWO] == "70" and "70 / 100" in week.feedback(TWO)
    finally:
        other.stop()


@pytest.mark.parametrize("typed", ["3 OCT 2030", "2030-10-03T23:59"])
def test_a_deadline_is_read_as_it_was_typed(app, week, typed):
    save(app, ONE, due=typed)
    assert "Your own deadline is 2030-10-03 23:59." in week.feedback(ONE)


def test_credit_for_a_slip_is_less_when_the_file_is_late(week, leafgrade):
    week.take("class", {f"{ONE}.py": WRONG})
    week.set("late_penalty_percent = 80\n")
    week.override(ONE, days_late=1)
    leafgrade("hints", "--out", week.out)
    running = RunningApp(week.out)
    _, page = running.ask("slips")
    running.stop()
    # The penalty takes all 70 now, and would leave 20 of 100.
    assert "Give all: +20<" in page


def test_credit_for_a_slip_keeps_the_penalty_of_the_version_that_counts(week):
    week.take("class", {f"{ONE}.py": BLANK + b"# on time"})
    week.set("late_penalty_percent = 10\n")
    week.override(ONE, days_late=0)
    week.take("class", {f"{ONE}.py": WRONG})
    week.override(ONE, days_late=1)
    assert week.rows[ONE].score == 60
    with OpenFolder(week.out).marks() as (marks, _):
        assert marks.gain(marks.rows[ONE], 100) == 30
