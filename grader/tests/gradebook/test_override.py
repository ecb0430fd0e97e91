"""`leafgrade override`."""

import re
import shutil
import subprocess

import pytest
from made_up_downloads import BLANK, LAB, ONE, RIGHT, THREE, TWO, WRONG, moodle

from leafgrade.errors import UserError


def test_the_command_in_each_note_settles_its_row(week):
    files = {f"{ONE}.py": WRONG, f"{ONE} (it's $new).py": RIGHT, "week5.py": RIGHT}
    week.take("class", files | {f"{THREE}.zip": b"broken"})
    shutil.rmtree(week.folder / "class")
    for row in week.rows.values():
        (command,) = re.findall("`(.*?)`", row.note)
        command = command.replace("REAL_ID", TWO.lower()).replace("MARK", "12.5")
        subprocess.run(command, shell=True, cwd="/", check=True, capture_output=True)
    assert week.grade() == {ONE: "full", TWO: "full", THREE: "part"}
    assert not any(row.flagged for row in week.rows.values())
    assert len((week.out / "overrides.log").read_text().splitlines()) == 3


def test_a_set_mark_survives_is_flagged_on_change_and_can_be_undone(week, capsys):
    week.take("class", {f"{ONE}.py": BLANK})
    week.override(ONE.lower(), score=80)
    assert f"{ONE}: 0 -> 80" in capsys.readouterr().out
    week.set("seed = 7")
    week.grade()
    assert (week.rows[ONE].score, week.rows[ONE].flagged) == (80, False)
    week.take("class", {f"{ONE}.py": RIGHT})
    assert (week.rows[ONE].score, week.rows[ONE].flagged) == (80, True)
    assert "earns 100" in week.rows[ONE].note and "as agreed" in week.rows[ONE].note
    week.override(ONE, score=85)
    assert not week.rows[ONE].flagged
    week.override(ONE, undo=True)
    assert week.rows[ONE].score == 80
    assert week.override(ONE, undo=True) == {ONE: "full"}
    assert len((week.out / "overrides.log").read_text().splitlines()) == 4


def test_a_chosen_file_stands_when_another_comes(week):
    week.take("class", {f"{ONE}.py": WRONG, f"{ONE} (1).py": RIGHT})
    assert week.override(ONE, file=f"{ONE}.py") == {ONE: "part"}
    assert week.take("class", {f"{ONE} (2).py": RIGHT + b"#"}) == {ONE: "part"}
    assert week.rows[ONE].flagged


def test_an_ownerless_row_keeps_its_id_and_its_owner_through_edits(week):
    week.take("class", {"main.py": WRONG})
    srn = week.unknown.srn
    week.take("class", {"main.py": RIGHT, "alice.py": RIGHT})
    assert week.unknown.srn == srn
    assert week.override(srn, owner=ONE) == {ONE: "full", "alice": "full"}
    assert not (week.out / f"feedback/{srn}.txt").exists()
    assert week.take("class", {"main.py": WRONG})[ONE] == "part"
    assert week.rows[ONE].flagged
    assert week.override(ONE, undo=True) == {"unknown": "needs-review", "alice": "full"}


def test_giving_a_file_away_does_not_give_away_later_ones(week):
    week.take("class", {f"{ONE}.py": WRONG})
    assert week.override(ONE, owner=TWO) == {TWO: "part"}
    assert week.take("late", {f"{ONE}.py": RIGHT}) == {ONE: "full", TWO: "part"}


def test_ignore_drops_only_what_staff_saw(week):
    week.take("class", {f"{ONE}.py": WRONG, f"{TWO}.py": RIGHT})
    assert week.override(ONE, ignore=True) == {TWO: "full"}
    assert "as agreed" in week.ignored[f"class/{ONE}.py"]
    assert week.take("class", {f"{ONE}.py": RIGHT}) == {ONE: "full", TWO: "full"}


def test_bad_overrides_are_refused_and_not_logged(week):
    week.take("class", {f"{ONE}.py": RIGHT}, f"SRN\n{ONE}\n{TWO}\n")
    for srn, options, message in [
        (ONE, {}, "Say what to do"),
        (ONE, {"score": 5, "undo": True}, "Say what to do"),
        (ONE, {"score": 101}, "from 0 to 100"),
        (ONE, {"score": float("nan")}, "from 0 to 100"),
        (ONE, {"file": "nope.py"}, f"one of: {ONE}.py"),
        (ONE, {"owner": THREE}, "not on the roster"),
        (ONE, {"undo": True}, "no override"),
        (TWO, {"owner": ONE}, "has no file"),
        (ONE + "1", {"score": 5}, f"Did you mean {ONE}"),
    ]:
        with pytest.raises(UserError, match=message):
            week.override(srn, **options)
    assert not (week.out / "overrides.log").exists()
    assert week.override(TWO, score=100) == {ONE: "full", TWO: "full"}


def test_a_set_mark_above_a_lowered_maximum_is_undecided(week):
    week.take("class", {f"{ONE}.py": RIGHT})
    week.override(ONE, score=50)
    week.set("[points]\n" + "".join(f'"{topic.id}" = 1\n' for topic in LAB.topics))
    assert week.grade() == {ONE: "needs-review"}
    assert week.override(ONE, score=1) == {ONE: "part"}


def test_no_id_is_suggested_when_several_are_as_close(week):
    week.take("class", {f"{ONE}.py": RIGHT}, f"SRN\n{ONE}\nPES1UG19CS002")
    with pytest.raises(UserError, match=r"PES1UG19CS00\. See marks.csv for the ids\. Nothing"):
        week.override("PES1UG19CS00", score=1)


FRESH_DOWNLOADS = {
    "plain": ({f"{ONE}.py": RIGHT}, {f"{ONE} (1).py": RIGHT}),
    "canvas": ({f"one_1_71_{ONE}.py": RIGHT}, {f"one_1_71_{ONE}.py": RIGHT}),
    "no id": ({"main.py": RIGHT}, {"main (1).py": RIGHT}),
    "a PDF": ({f"{ONE}.pdf": "%PDF"}, {f"{ONE}.pdf": "%PDF"}),
}


@pytest.mark.parametrize("kind", FRESH_DOWNLOADS)
@pytest.mark.parametrize("decision", [{"ignore": True}, {"owner": TWO}, {"owner": TWO, "score": 5}])
def test_a_decision_follows_the_bytes_into_a_fresh_download(week, kind, decision):
    first, again = FRESH_DOWNLOADS[kind]
    week.take("submissions.zip", first)
    marks = week.override(*week.rows, **decision)
    assert week.take("submissions (1).zip", again) == marks
    assert not any(row.flagged for row in week.rows.values())


@pytest.mark.parametrize(("decision", "mark"), [({"ignore": True}, 0), ({"score": 5}, 5)])
def test_a_decision_follows_the_student_to_a_new_id(week, decision, mark):
    files = {moodle(11, "a.py"): RIGHT}
    week.take("m.zip", files, "Identifier,Status\nParticipant 11,Submitted")
    week.override("moodle-11", **decision)
    week.grade(roster=f"Identifier,ID number\nParticipant 11,{ONE}")
    assert {srn: row.score for srn, row in week.rows.items()} == {ONE: mark}


def test_a_set_mark_follows_a_renamed_file(week):
    week.take("class", {"alice.py": RIGHT})
    week.override("alice", score=5)
    (week.folder / "class/alice.py").rename(week.folder / f"class/{ONE}.py")
    assert week.grade() == {ONE: "part"}


def test_an_ignored_file_under_another_students_name_is_flagged(week):
    week.take("class", {f"{ONE}.py": RIGHT})
    week.override(ONE, ignore=True)
    week.take("late", {f"{TWO}.py": RIGHT})
    assert week.rows[TWO].flagged and "ignored an identical file" in week.rows[TWO].note


@pytest.mark.parametrize("name", ["PES1UG19CS01.py", "main.py"])
def test_a_mark_for_a_file_of_no_sure_owner_waits_for_one(week, name):
    week.take("class", {name: RIGHT}, f"SRN\n{ONE}")
    (stray,) = week.rows.keys() - {ONE}
    assert sorted(week.override(stray, score=20).values()) == ["missing", "needs-review"]
    assert stray in week.rows[ONE].note
    assert week.override(stray, owner=ONE) == {ONE: "part"} and week.rows[ONE].score == 20


def test_a_signed_score_is_refused_and_adjust_adds(week, leafgrade):
    week.take("class", {f"{ONE}.py": WRONG})
    command = ["override", ONE, "--reason", "private", "--out", week.out]
    assert "use --adjust +10" in leafgrade(*command, "--score", "+10", check=False).stderr
    assert "70 -> 80" in leafgrade(*command, "--adjust", "+10").stdout
    assert "80 -> 77.5" in leafgrade(*command, "--adjust", "-2.5", "--comment", "<b>Tidy").stdout
    assert "77.5 -> 100" in leafgrade(*command, "--adjust", "50").stdout
    feedback = week.feedback(ONE)
    assert "adjusted the mark by +30" in feedback and "From course staff: <b>Tidy" in feedback
    assert "private" not in feedback
    assert "&lt;b&gt;Tidy" in (week.out / f"feedback/{ONE}.html").read_text()


def test_one_file_of_an_account_can_be_given_away(week):
    roster = f"Student,ID,SIS User ID,Section\nOne,1,{ONE},A\nTwo,2,{TWO},A"
    week.take("c.zip", {f"one_1_71_{ONE}.py": RIGHT, f"one_1_72_{TWO}.py": WRONG}, roster)
    marks = week.override(ONE, file=f"one_1_72_{TWO}.py", owner=TWO)
    assert marks == {ONE: "full", TWO: "part"} and week.rows[TWO].platform_ids == ("canvas:2",)


def test_set_marks_follow_their_students_when_the_roster_corrects_ids(week):
    roster = "Student,ID,SIS User ID,Section\nOne,1,{},A\nTwo,2,{},A\nThree,3,{},A"
    files = {"one_1_71_a.py": RIGHT, "two_2_72_a.py": WRONG}
    week.take("c.zip", files, roster.format(ONE, TWO, "TYPO3"))
    week.override(ONE, score=55)
    week.override("TYPO3", score=66)
    week.grade(roster=roster.format(TWO, ONE, THREE))
    assert {srn: row.score for srn, row in week.rows.items()} == {TWO: 55, ONE: 70, THREE: 66}


def test_an_ignored_download_stays_ignored_under_another_name(week):
    files = {f"{ONE}.py": RIGHT, f"{TWO}.py": WRONG}
    week.take("week5.zip", files)
    assert week.override(str(week.folder / "week5.zip"), ignore=True) == {}
    assert week.take("week5 (1).zip", files) == {}


def test_a_comment_or_adjustment_does_not_outlive_its_reason(week):
    week.take("class", {f"{ONE}.py": WRONG}, f"SRN\n{ONE}\n{TWO}")
    week.override(ONE, comment="For you alone")
    week.override(ONE, owner=TWO)
    assert "For you alone" not in week.feedback(TWO)
    week.override(TWO, adjustment=10)
    week.take("class", {f"{ONE}.py": WRONG + b"#"})
    assert f"--srn {TWO}" in week.rows[TWO].note and week.rows[TWO].flagged
    week.override(TWO, owner=TWO)
    assert (week.rows[TWO].score, week.rows[TWO].flagged) == (80, False)
    assert week.override(TWO, ignore=True)[TWO] == "missing"


def test_an_ignored_file_is_known_again_beside_its_helper(week):
    def folder(srn):
        return {f"{srn}/main.py": b"import extra\n" + RIGHT, f"{srn}/extra.py": b"x = 1"}

    week.take("class", folder(ONE))
    week.override(ONE, ignore=True)
    week.take("late", folder(TWO))
    assert week.rows[TWO].flagged and "ignored an identical file" in week.rows[TWO].note
