"""The late penalty."""

import pytest
from made_up_downloads import FOUR, ONE, RIGHT, THREE, TWO, WRONG, Assignment, blackboard, moodle


@pytest.fixture
def week(tmp_path):
    week = Assignment(tmp_path)
    week.set(f'late_penalty_percent = 10\ndue = "2021-09-14 23:59"\nwaivers = ["{THREE.lower()}"]')
    return week


def figures(week):
    return {srn: (row.raw_score, row.penalty, row.score) for srn, row in week.rows.items()}


def test_canvas_marker_waiver_and_unknown(week):
    files = {f"a_1_71_{ONE}.py": RIGHT, f"b_LATE_2_72_{TWO}.py": RIGHT}
    week.take("class", files | {f"c_LATE_3_73_{THREE}.py": RIGHT, f"{FOUR}.py": RIGHT})
    full = (100, 0, 100)
    assert figures(week) == {ONE: full, TWO: (100, 10, 90), THREE: full, FOUR: full}
    assert "unknown" in week.rows[FOUR].note and "waived" in week.rows[THREE].note
    week.set("")
    assert set(week.grade().values()) == {"full"}


def test_a_late_attempt_can_only_raise_a_mark(week):
    files = {
        blackboard(ONE, "14-23-59", "a.py"): RIGHT,
        blackboard(ONE, "15-00-00", "a.py"): WRONG,
        blackboard(TWO, "14-23-59", "a.py"): "class Tensor(:",
        blackboard(TWO, "15-00-00", "a.py"): RIGHT,
        blackboard(FOUR, "15-00-00", "a.py"): "class Tensor(:",
    }
    week.take("b.zip", files)
    assert figures(week) == {ONE: (100, 0, 100), TWO: (100, 10, 90), FOUR: (0, 0, 0)}


@pytest.mark.parametrize("later", [WRONG, RIGHT])
def test_a_later_canvas_download_keeps_the_on_time_mark(week, later):
    week.take("submissions.zip", {f"a_1_71_{ONE}.py": RIGHT})
    assert week.take("submissions.zip", {f"a_LATE_1_99_{ONE}-1.py": later}) == {ONE: "full"}


def test_moodles_worksheet_speaks_of_the_newest_upload(week):
    def sheet(status):
        rows = [f"Participant 1{n},{srn},{status}" for n, srn in enumerate([ONE, TWO])]
        return "\n".join(["Identifier,ID number,Status", *rows])

    week.take("m.zip", {moodle(10, "a.py"): RIGHT}, sheet("Submitted for grading"))
    files = {moodle(10, "a.py"): WRONG, moodle(11, "a.py"): RIGHT}
    week.take("m.zip", files, sheet("Submitted for grading - 3 mins late"))
    assert figures(week) == {ONE: (100, 0, 100), TWO: (100, 10, 90)}


def test_gradescope_and_brightspace_times(week):
    metadata = f"submission_1:\n  :submitters:\n  - :sid: {ONE}\n"
    metadata += "  :created_at: 2021-09-16 15:35:33.861687000 Z"
    files = {"submission_metadata.yml": metadata, "submission_1/a.py": RIGHT}
    files |= {f"2-8 - B - Sep 15, 2021 1201 AM/{TWO}.py": RIGHT}
    week.take("class", files | {f"4-8 - D - Sep 14, 2021 1159 PM/{FOUR}.py": RIGHT})
    assert figures(week) == {ONE: (100, 10, 90), TWO: (100, 10, 90), FOUR: (100, 0, 100)}


def test_the_summary_says_when_lateness_is_unknown(week, capsys):
    week.take("m.zip", {moodle(11, f"{ONE}.py"): RIGHT})
    assert "Lateness is unknown for 1 student" in capsys.readouterr().out
    week.grade(roster=f"Identifier,ID number,Status\nParticipant 11,{ONE},Submitted - 1 min late")
    assert "unknown" not in capsys.readouterr().out
    assert week.rows[ONE].score == 90
