"""A penalty for each day, with its grace and its cap, and students' own deadlines."""

import pytest
from made_up_downloads import FOUR, ONE, RIGHT, THREE, TWO, WRONG, blackboard, moodle

from leafgrade.errors import UserError

SETTINGS = """
due = "2021-09-14 12:00"
grace_minutes = 15
late_penalty_percent = 5
late_penalty_percent_per_day = 10
late_penalty_cap_percent = 40
"""


@pytest.fixture
def week(week):
    week.set(SETTINGS)
    return week


def scores(week):
    return [row.score for row in week.rows.values()]


def test_each_day_that_has_begun_counts_up_to_the_cap(week):
    times = ["14-12-15", "14-12-16", "15-12-15", "15-12-16", "17-12-00", "29-12-00"]
    week.take("b.zip", {blackboard(f"s{n}", at, "a.py"): RIGHT for n, at in enumerate(times)})
    assert scores(week) == [100, 85, 85, 75, 65, 60]
    assert "A late penalty of 25 was taken off, for 2 days." in week.feedback(list(week.rows)[3])


def test_the_attempt_that_is_best_after_its_penalty_counts(week):
    attempts = {"14-11-00": WRONG, "15-11-00": RIGHT, "17-11-00": RIGHT + b"# tidied"}
    week.take("b.zip", {blackboard(ONE, at, "a.py"): code for at, code in attempts.items()})
    assert scores(week) == [85] and "the latest would give 65" in week.rows[ONE].note
    for words in (
        "counted is a.py (handed in 2021-09-15 11:00)",
        "(handed in 2021-09-14 11:00) did not count: a later attempt",
        "(handed in 2021-09-17 11:00) did not count: it was late",
    ):
        assert words in week.feedback(ONE)


def test_an_own_deadline_moves_the_days_and_expects_a_new_file(week):
    week.take("b.zip", {blackboard(srn, "14-11-00", "a.py"): WRONG for srn in (ONE, TWO)})
    week.override(ONE, due="16 Sep 2021")
    week.take("c.zip", {blackboard(srn, "16-23-00", "a.py"): RIGHT for srn in (ONE, TWO)})
    assert scores(week) == [100, 70] and not week.rows[ONE].flagged
    week.override(ONE, undo=True)
    assert scores(week) == [70, 70]


def test_moodles_worksheet_says_how_late(week):
    spans = [
        "14 mins 59 secs late",
        "1 day late",
        "2 Tage 3 Stunden zu spät",
        "2 zzz late",
    ]
    srns = ONE, TWO, THREE, FOUR
    rows = [f"Participant 1{n},{srns[n]},Submitted - {span}" for n, span in enumerate(spans)]
    rows[2] = rows[2].replace("Submitted", "Abgegeben")
    sheet = "\n".join(["Identifier,ID number,Status", *rows])
    week.take("m.zip", {moodle(10 + n, "a.py"): RIGHT for n in range(4)}, sheet)
    assert scores(week) == [100, 85, 65, None]
    week.override(THREE, due="2021-09-16 12:00")
    week.grade()
    assert scores(week) == [100, 85, 85, None]


def test_canvas_does_not_say_how_late_so_staff_must(week):
    week.take("submissions.zip", {f"a_1_71_{ONE}.py": WRONG, f"b_2_72_{TWO}.py": RIGHT})
    week.take("submissions.zip", {f"a_LATE_1_81_{ONE}.py": RIGHT, f"b_LATE_2_82_{TWO}.py": WRONG})
    assert scores(week) == [None, 100] and "--days-late DAYS" in week.rows[ONE].note
    for days, score in (2, 75), (3, 70), (0, 100):
        week.override(ONE, days_late=days)
        assert week.rows[ONE].score == score
    week.take("submissions.zip", {f"a_LATE_1_91_{ONE}.py": WRONG + b"# later still"})
    assert week.rows[ONE].score == 100


def test_an_own_deadline_is_not_guessed_to_be_met_on_canvas(week):
    week.set("late_penalty_percent = 10")
    assert week.take("submissions.zip", {f"a_LATE_1_71_{ONE}.py": RIGHT}) == {ONE: "part"}
    assert week.override(ONE, due="2030-01-31") == {ONE: "needs-review"}
    assert week.override(ONE, days_late=0) == {ONE: "full"}


def test_a_loose_file_is_late_if_staff_say_so_and_a_waiver_is_told(week):
    week.take("class", {f"{ONE}.py": RIGHT, f"{TWO}.py": RIGHT})
    week.set(f"{SETTINGS}waivers = ['{TWO}']")
    week.enter(f"SRN,Days late\n{ONE},2\n{TWO},2")
    assert scores(week) == [75, 100] and "waived the penalty" in week.feedback(TWO)


def test_an_extension_outlasts_days_late_and_never_shortens_the_classs_time(week):
    week.take("b.zip", {blackboard(ONE, "18-11-00", "a.py"): RIGHT})
    week.override(ONE, days_late=1)
    assert week.override(ONE, due="2021-09-18") == {ONE: "full"}
    with pytest.raises(UserError, match="before the class's"):
        week.override(ONE, due="2020-09-18")
    assert week.override(ONE, due="2021-09-15") == {ONE: "part"}
    week.set(SETTINGS.replace("09-14", "09-20"))
    assert week.grade() == {ONE: "full"}


def test_an_extension_on_canvas_is_asked_about_beside_an_on_time_attempt(week):
    week.set("late_penalty_percent = 40")
    week.take("submissions.zip", {f"a_1_71_{ONE}.py": WRONG})
    week.take("submissions.zip", {f"a_LATE_1_81_{ONE}.py": RIGHT})
    assert scores(week) == [70] and week.override(ONE, due="2030-01-31") == {ONE: "needs-review"}


def test_a_second_late_attempt_on_canvas_leaves_the_first_its_days(week):
    week.take("submissions.zip", {f"a_LATE_1_71_{ONE}.py": RIGHT})
    week.override(ONE, days_late=1)
    assert week.take("submissions.zip", {f"a_LATE_1_81_{ONE}.py": RIGHT + b"#"}) == {
        ONE: "needs-review"
    }
    week.override(ONE, days_late=3)
    assert scores(week) == [85] and not week.rows[ONE].flagged


def test_an_old_worksheet_does_not_vouch_for_a_new_upload(week):
    sheet = f"Identifier,ID number,Status\nParticipant 11,{ONE},Submitted"
    week.take("m.zip", {moodle(11, "a.py"): WRONG}, sheet)
    week.take("m.zip", {moodle(11, "a.py"): RIGHT})
    week.grade()
    assert "Lateness is unknown" in week.rows[ONE].note
    week.write("roster.csv", f"{sheet} - 3 hours late")
    week.grade()
    assert scores(week) == [85]
