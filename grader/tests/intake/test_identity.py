"""Whose a file is, and that no student can touch another's row."""

import pytest
from made_up_downloads import (
    BLANK,
    ONE,
    RIGHT,
    THREE,
    TWO,
    WRONG,
    blackboard,
    moodle,
    zipped,
)

WORKSHEET = (
    "Identifier,Full name,ID number,Status,Grade\n"
    f"Participant 11,Student One,{ONE},Submitted for grading,\n"
    f"Participant 12,Student Two,{TWO},Submitted for grading,\n"
)
NAMES = f"SRN,Name\n{ONE},Student One\n{TWO},Student Two\n"
SMUGGLED = {
    "a name": {f"{ONE}.py": WRONG},
    "a Moodle folder": {moodle(11, f"{ONE}.py"): WRONG},
    "a later attempt": {blackboard(ONE, "30-23-59", f"{ONE}.py"): WRONG},
    "a bad path": {f"../{ONE}.py": WRONG},
    "metadata": {
        "submission_metadata.yml": f"submission_1:\n  :submitters:\n  - :sid: {ONE}\n",
        "submission_1/tensor.py": WRONG,
    },
}


@pytest.mark.parametrize("smuggled", SMUGGLED)
@pytest.mark.parametrize(
    ("victim", "carrier"),
    [
        (f"{ONE}.py", f"{TWO}.zip"),
        (f"{ONE}.py", f"{TWO}_lab"),
        (f"{ONE}.py", "my work.zip"),
        (moodle(11, f"{ONE}.py"), moodle(12, "files")),
        (moodle(11, f"{ONE}.py"), moodle(12, "files.zip")),
        (blackboard(ONE, "14-10-00", "a.py"), blackboard(TWO, "14-10-00", "a.zip")),
    ],
)
def test_nothing_smuggled_reaches_another_student(week, victim, carrier, smuggled):
    load = {f"{TWO}.py": RIGHT} | SMUGGLED[smuggled]
    if carrier.endswith(".zip"):
        files = {carrier: zipped(load)}
    else:
        files = {f"{carrier}/{name}": data for name, data in load.items()}
    marks = week.take("class.zip", {victim: RIGHT} | files)
    assert marks[ONE] == "full"
    assert week.rows[ONE].note == ""
    others = [row for srn, row in week.rows.items() if srn != ONE]
    assert not any({"moodle:11", f"login:{ONE.lower()}"} & {*row.platform_ids} for row in others)


def test_nothing_smuggled_among_free_ids(week):
    files = {"alice.py": RIGHT, "bob.zip": {"tensor.py": WRONG, "alice.py": WRONG}}
    files |= {"carol/tensor.py": WRONG, "carol/alice.py": BLANK}
    marks = week.take("class", files)
    assert marks == {"alice": "full", "unknown": "needs-review"}
    assert week.rows["alice"].note == ""


def test_a_canvas_file_name_cannot_pass_for_another_platform(week):
    files = {
        f"one_101_7001_{ONE}.py": RIGHT,
        f"two_102_7002_x_{ONE.lower()}_attempt_2030-01-01-00-00-00_{TWO}.py": WRONG,
    }
    assert week.take("submissions.zip", files)[ONE] == "full"


def test_the_platform_decides_and_only_the_uploader_is_flagged(week):
    files = {moodle(11, "main.py"): RIGHT, moodle(12, f"{ONE}.py"): WRONG}
    assert week.take("m.zip", files, WORKSHEET) == {ONE: "full", TWO: "part"}
    assert (week.rows[ONE].flagged, week.rows[TWO].flagged) == (False, True)
    assert ONE in week.rows[TWO].note
    assert week.rows[TWO].platform_ids == ("moodle:12",)


def test_names_on_the_roster_protect_an_absent_student(week):
    marks = week.take("m.zip", {moodle(12, f"{ONE}.py", "Student Two"): RIGHT}, NAMES)
    assert marks == {ONE: "missing", TWO: "missing", "moodle-12": "needs-review"}
    assert f"--srn {TWO}" in week.rows["moodle-12"].note


@pytest.mark.parametrize("second", [RIGHT, WRONG, BLANK])
def test_two_uploaders_under_one_srn_wait_for_a_person(week, second):
    files = {f"one_101_7001_{ONE}.py": RIGHT, f"two_102_7999_{ONE}.py": second}
    assert week.take("submissions.zip", files) == {ONE: "needs-review"}
    assert week.rows[ONE].platform_ids == ()
    assert week.override(ONE, file=f"two_102_7999_{ONE}.py", owner=TWO)[ONE] == "full"
    assert week.rows[TWO].platform_ids == ("canvas:102",)


def test_anothers_code_does_not_fill_in_for_a_pdf(week):
    files = {moodle(11, f"{ONE}.pdf"): "%PDF", moodle(12, f"{ONE}.py"): RIGHT}
    assert week.take("m.zip", files) == {ONE: "needs-review"}
    assert week.override(ONE, file=f"{ONE}.pdf") == {ONE: "did-not-load"}
    assert week.override(ONE, score=100) == {ONE: "full"}


def test_two_files_that_nothing_tells_apart(week):
    assert week.take("class", {f"{ONE}.py": WRONG, f"{ONE}(1).py": RIGHT}) == {ONE: "needs-review"}
    assert f"{ONE}(1).py would get 100" in week.rows[ONE].note


def test_two_files_in_one_canvas_attempt_are_not_two_attempts(week):
    files = {f"one_101_7001_{ONE}.py": RIGHT, "one_101_7002_draft.py": WRONG}
    assert week.take("submissions.zip", files) == {ONE: "full"}


def test_blackboard_logins_that_end_alike_are_two_people(week):
    files = {blackboard("a_x", "10-10-00", f"{ONE}.py"): RIGHT}
    files |= {blackboard("b_x", "11-10-00", f"{TWO}.py"): WRONG}
    assert week.take("b.zip", files) == {ONE: "full", TWO: "part"}


def test_a_worksheet_without_srns_takes_them_from_the_files(week):
    sheet = "Identifier,Full name,Email address\nParticipant 11,Student One,one@example.edu\n"
    assert week.take("m.zip", {moodle(11, f"{ONE}.py"): RIGHT}, sheet) == {ONE: "full"}
    assert not week.rows[ONE].flagged


def test_the_roster_finds_absentees_and_mistyped_ids(week):
    marks = week.take("class", {"PES1UG19CS01.py": RIGHT, f"{THREE}.py": RIGHT}, NAMES)
    assert marks == {ONE: "missing", TWO: "missing", "PES1UG19CS01": "needs-review", THREE: "full"}
    assert f"--srn {ONE}" in week.rows["PES1UG19CS01"].note
    assert "not on the roster" in week.rows[THREE].note
    (week.folder / "roster.csv").unlink()
    assert week.grade() == marks


def test_a_roster_id_is_found_in_a_longer_name(week):
    roster = "Student ID,Name\nab123,Student One\n2021/7,Student Two\n"
    assert week.take("class", {"lab5_ab123.py": RIGHT}, roster) == {
        "AB123": "full",
        "2021_7": "missing",
    }


def test_a_zip_of_sections_is_a_class(week):
    sections = {
        "a.zip": zipped({moodle(11, f"{ONE}.py"): RIGHT}),
        "b.zip": zipped({f"{TWO}.py": WRONG}),
    }
    assert week.take("all.zip", sections) == {ONE: "full", TWO: "part"}


@pytest.mark.parametrize(
    ("name", "row"), [("one.two", "one.two"), ("one-mark", "one-mark"), ("one and me", "unknown")]
)
def test_a_roster_id_among_other_words_is_only_suggested(week, name, row):
    marks = week.take("class", {f"{name}.py": RIGHT, "c.d_v2.py": RIGHT}, "Username\none\nc.d")
    assert marks == {"ONE": "missing", row: "needs-review", "C.D": "full"}
    (undecided,) = (row for row in week.rows.values() if row.score is None)
    assert "--srn ONE " in undecided.note and week.rows["ONE"].flagged
    assert week.override(undecided.srn, ignore=True) == {"ONE": "missing", "C.D": "full"}
    assert not week.rows["ONE"].flagged


def test_an_id_that_lost_its_zeros_is_suggested(week):
    week.take("class", {"00123.py": RIGHT}, "Student ID\n123")
    assert "--srn 123 " in week.rows["00123"].note


@pytest.mark.parametrize("name", [ONE, "main"])
def test_the_account_name_from_google_forms_suggests_the_owner(week, name):
    files = {f"{ONE} - Student One.py": RIGHT, f"{name} - Student Two(1).py": WRONG}
    marks = week.take("class", files, NAMES)
    assert marks == {ONE: "full", TWO: "missing", "unknown": "needs-review"}
    assert f"--srn {TWO}" in week.unknown.note
    assert week.override(week.unknown.srn, owner=TWO) == {ONE: "full", TWO: "part"}


def test_a_file_named_for_two_is_pointed_out_to_both(week):
    week.take("class", {f"{ONE}_{TWO}.py": RIGHT}, NAMES)
    assert "more than one student id" in week.unknown.note
    assert all(week.unknown.srn in week.rows[srn].note for srn in (ONE, TWO))


def test_a_tagged_name_is_the_same_student(week):
    assert week.take("class", {"c.d.py": WRONG, "c.d_final.py": RIGHT}) == {"c.d": "needs-review"}


def test_a_readable_copy_takes_the_place_of_a_refused_file(week):
    files = {moodle(11, f"{ONE}.rar"): "Rar!", f"{TWO}.rar": "Rar!", f"{TWO}.py": RIGHT}
    assert week.take("m.zip", files) == {ONE: "needs-review", TWO: "needs-review"}
    assert week.take("unpacked", {f"{ONE}.py": RIGHT}) == {ONE: "full", TWO: "needs-review"}


def test_another_weeks_worksheet_is_pointed_out(week, capsys):
    week.take("m.zip", {moodle(91, f"{ONE}.py"): RIGHT}, WORKSHEET)
    assert "No participant id" in capsys.readouterr().out
    week.grade(roster=WORKSHEET.replace("Participant 1", "Participant 9"))
    assert "No participant id" not in capsys.readouterr().out


def test_a_flag_can_be_dismissed(week):
    week.take("m.zip", {moodle(12, f"{ONE}.py"): RIGHT}, WORKSHEET)
    assert f"override {TWO} --srn {TWO}" in week.rows[TWO].note
    assert week.override(TWO, owner=TWO)[TWO] == "full"
    assert not week.rows[TWO].flagged
