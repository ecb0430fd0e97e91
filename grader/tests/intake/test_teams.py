"""A team's mark reaches every member, and nobody else."""

import csv

import pytest
from made_up_downloads import FOUR, ONE, RIGHT, THREE, TWO, WRONG, moodle

CLASS = [(ONE, "Red", 101), (TWO, "Red", 102), (THREE, "Blue", 103), (FOUR, "Blue", 104)]
NAMES = {ONE: "Student One", TWO: "Student Two", THREE: "Student Three", FOUR: "Student Four"}
BY_TEAM = {ONE: "full", TWO: "full", THREE: "part", FOUR: "part"}


def worksheet(team="Team {}", header="Group", late=""):
    lines = [
        f"Participant {number},{NAMES[srn]},{srn},Submitted for grading"
        f"{' - 2 days late' if colour == late else ''},{team.format(colour)},,100.00"
        for srn, colour, number in CLASS
    ]
    return "\n".join(
        [f"Identifier,Full name,ID number,Status,{header},Grade,Maximum Grade", *lines]
    )


def gradebook():
    lines = [f"{NAMES[srn]},{number},{srn},A," for srn, _, number in CLASS]
    return "\n".join(["Student,ID,SIS User ID,Section,Lab (1)", "Points Possible,,,,100", *lines])


def exported(leafgrade, week, sheet):
    command = ["export", week.write("Grades.csv", sheet), "--out", week.out, "--zero-missing"]
    if "none of its students" in leafgrade(*command, check=False).stderr:
        return {}
    rows = csv.DictReader((week.out / "upload/Grades-filled.csv").read_text().splitlines())
    marks = {
        r.get("ID number") or r.get("SIS User ID"): r.get("Grade") or r.get("Lab (1)") for r in rows
    }
    return {srn: float(mark) for srn, mark in marks.items() if srn and mark}


def on_moodle(team="Team {}"):
    """Each team's number is also the participant number of someone in the other."""
    red, blue = team.format("Red"), team.format("Blue")
    return {moodle(103, f"{ONE}.py", red): RIGHT, moodle(101, "tensor.py", blue): WRONG}


@pytest.mark.parametrize("team", ["Team {}", "{} Rockets", "队{}"])
def test_a_moodle_teams_mark_and_lateness_reach_its_members(leafgrade, week, team):
    week.set("late_penalty_percent = 10")
    sheet = worksheet(team, late="Blue")
    assert week.take("m.zip", on_moodle(team), sheet) == BY_TEAM
    assert not any(row.flagged for row in week.rows.values())
    assert exported(leafgrade, week, sheet) == {ONE: 100, TWO: 100, THREE: 60, FOUR: 60}
    assert "No files share" in leafgrade("similar", "--out", week.out).stdout


def test_an_older_moodle_names_the_team_and_one_member(week):
    files = {moodle(101, "a.py", "Team Red-Student One"): RIGHT}
    files |= {moodle(104, "a.py", "Team Blue-Student Four"): WRONG}
    assert week.take("m.zip", files, worksheet()) == BY_TEAM


@pytest.mark.parametrize("team", ["Team {}", "{} Rockets", "Someone{}", "One and {}"])
@pytest.mark.parametrize("roster", [None, "names", "worksheet"])
def test_with_no_list_of_members_no_mark_reaches_a_stranger(leafgrade, week, team, roster):
    sheet = worksheet(team, header="Marker")
    names = "\n".join(["SRN,Name", *map(",".join, NAMES.items())])
    marks = week.take("m.zip", on_moodle(team), {"names": names, "worksheet": sheet}.get(roster))
    assert roster is None or set(marks.values()) == {"needs-review"}
    assert exported(leafgrade, week, sheet) == {}


def test_staff_name_the_members(leafgrade, week):
    files = {f"redrockets_101_7001_{ONE}.py": RIGHT, "teamblue_104_7002_tensor.py": WRONG}
    assert set(week.take("submissions.zip", files, gradebook()).values()) == {"needs-review"}
    assert exported(leafgrade, week, gradebook()) == {}
    options = ["--reason", "the sign-up sheet", "--out", week.out]
    leafgrade("override", "canvas-101", "--srn", ONE, "--srn", TWO, *options)
    leafgrade("override", "canvas-104", "--srn", f"{THREE},{FOUR}", *options)
    assert week.take("submissions (1).zip", files) == BY_TEAM
    assert not any(row.flagged for row in week.rows.values())
    assert exported(leafgrade, week, gradebook()) == {ONE: 100, TWO: 100, THREE: 70, FOUR: 70}


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("SRN,Name,Team", "{0},{1},Team {2}"),
        ("name,canvas_user_id,user_id,login_id,sections,group_name", "{1},{3},{0},u{3},A,Team {2}"),
    ],
    ids=["a spreadsheet", "a group set"],
)
def test_a_canvas_teams_mark_reaches_the_members_on_the_roster(leafgrade, week, header, line):
    roster = "\n".join([header, *(line.format(s, NAMES[s], team, n) for s, team, n in CLASS)])
    files = {"teamred_101_7001_tensor.py": RIGHT, "teamblue_LATE_104_7002_tensor.py": WRONG}
    assert week.take("submissions.zip", files, roster) == BY_TEAM
    assert exported(leafgrade, week, gradebook()) == {ONE: 100, TWO: 100, THREE: 70, FOUR: 70}


def test_groups_on_the_roster_do_not_share_what_students_hand_in_alone(week):
    files = {moodle(101, "a.py", "Student One"): RIGHT}
    assert week.take("m.zip", files, worksheet())[TWO] == "missing"
    assert week.rows[TWO].flagged and "worksheet shows a submission" in week.rows[TWO].note


@pytest.mark.parametrize("teams", [("Lab 1", "Lab 2"), ("Group 1.1", "Group 11"), ("C++", "C#")])
def test_teams_with_names_that_look_typed_or_alike(week, teams):
    names = dict(zip(["Red", "Blue"], teams))
    lines = [f"{NAMES[srn]},{n},{srn},A,{names[colour]}" for srn, colour, n in CLASS]
    roster = "\n".join(["Student,ID,SIS User ID,Section,Group", *lines])
    red, blue = ("".join(filter(str.isalnum, name.lower())) for name in teams)
    files = {f"{red}_101_7001_{ONE}.py": RIGHT, f"{blue}_104_7002_{FOUR}.py": WRONG}
    assert week.take("submissions.zip", files, roster) == BY_TEAM


def test_members_who_each_hand_in_the_teams_file_are_no_rivals(week):
    files = {moodle(101, "a.py", "Team Red-Student One"): RIGHT}
    files |= {moodle(102, "a.py", "Team Red-Student Two"): RIGHT}
    assert week.take("m.zip", files, worksheet())[TWO] == "full"


def test_a_team_that_shares_a_word_with_a_stranger_gives_them_nothing(leafgrade, week):
    week.take("m.zip", {moodle(103, f"{ONE}.py", "Three Red"): RIGHT})
    sheet = worksheet("Three {}").replace(THREE, "")
    exported(leafgrade, week, sheet)
    assert (week.out / "upload/Grades-filled.csv").read_text() == sheet


@pytest.mark.parametrize(("decision", "mark"), [({"ignore": True}, 0), ({"score": 55}, 55)])
def test_a_decision_on_a_team_reaches_its_members_once_they_are_known(week, decision, mark):
    week.take("m.zip", on_moodle())
    week.override("moodle-103", **decision)
    week.grade(roster=worksheet())
    scores = {srn: row.score for srn, row in week.rows.items()}
    assert scores == {ONE: mark, TWO: mark, THREE: 70, FOUR: 70}


def test_a_decision_on_a_member_stays_with_that_member(week):
    week.take("m.zip", on_moodle(), worksheet())
    week.override(TWO, ignore=True)
    week.override(THREE, adjustment=5)
    moved = worksheet().replace(
        "grading,Team Red,,100.00\nParticipant 103", "grading,,,100.00\nParticipant 103"
    )
    assert week.grade(roster=moved)[ONE] == "full"
    assert week.grade(roster=worksheet(header="Marker"))[THREE] == "needs-review"


REGISTRAR = f"SRN,Name\n{ONE},Madeupone LI\n{TWO},Madeuptwo SAMPLE"


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("lisample_101_7001_{}.py", "needs-review"),
        ("madeuponemadeuptwo_101_7001_{}.py", "needs-review"),
        (moodle(7, "{}.py", "Li-Sample"), "needs-review"),
        ("linickname_101_7001_{}.py", "missing"),
        (moodle(7, "{}.py", "Madeup One L"), "missing"),
    ],
)
def test_a_team_named_after_its_members_is_told_from_a_nickname(week, name, status):
    assert week.take("download.zip", {name.format(ONE): RIGHT}, REGISTRAR)[TWO] == status


def test_any_member_can_hand_in_the_next_attempt(week):
    roster = f"SRN,Team\n{ONE},1\n{TWO},1"
    week.take("first.zip", {"team1_101_7001_tensor.py": WRONG}, roster)
    assert week.take("second.zip", {"team1_102_7009_tensor-1.py": RIGHT}) == {
        ONE: "full",
        TWO: "full",
    }
