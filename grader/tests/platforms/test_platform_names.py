"""A download's platform is decided for the whole, and its names are then read strictly."""

import pytest
from made_up_downloads import FOUR, ONE, RIGHT, THREE, TWO, WRONG

SRNS = [ONE, TWO, THREE, FOUR]


@pytest.mark.parametrize("count", [1, 4])
@pytest.mark.parametrize(
    "name",
    [
        "week_5_2026_{srn}.py",
        "lab_3_{n}_{srn}.py",
        "autograd_{n}_20260114_{srn}.py",
        "{lower}_5_{n}_tensor.py",
        "cs101_5_1{n}_{srn}.py",
        "{srn}_2026-01-14-10-00-0{n}_final.py",
        "lab5_tensor_submitted_2026-09-14-21-05-3{n}_{srn}.py",
        "{srn}_lab5_final_2026-09-14-21-05-3{n}_tensor.py",
    ],
)
def test_plain_names_are_no_platforms(week, name, count):
    ids = SRNS[:count]
    files = {name.format(srn=srn, lower=srn.lower(), n=n): RIGHT for n, srn in enumerate(ids, 1)}
    assert week.take("class", files) == dict.fromkeys(ids, "full")
    assert not any(row.platform_ids for row in week.rows.values())


@pytest.mark.parametrize("name", ["{}_12_34_{}.py", "2026-27 - {1} - 14 Sep 2026 1203 - {0}.py"])
def test_names_that_share_their_numbers_are_no_accounts(week, name):
    files = {name.format(word, srn): RIGHT for word, srn in zip("aabb", SRNS)}
    assert week.take("class", files) == dict.fromkeys(SRNS, "full")


def test_a_canvas_quiz(week):
    roster = f"Student,ID,SIS User ID,Section\nStudent One,10451,{ONE},A\nStudent Two,10452,{TWO},A"
    files = {"one_student10451_question_555_7731901_tensor.py": RIGHT}
    files |= {"two_student10452_question_555_7731902_tensor.py": WRONG}
    assert week.take("submissions.zip", files, roster) == {ONE: "full", TWO: "part"}


@pytest.mark.parametrize(
    "name",
    [
        "Week 1_{srn}_poging_2021-09-{day}-12-03-00_tensor.py",
        "Semana 1_{srn}_intento_2021-09-{day}-12-03-00_tensor.py",
        "第1周_{srn}_尝试_2021-09-{day}-12-03-00_tensor.py",
        "{n}-88104 - {srn} - Student One- {day} September 2021 1203 - tensor.py",
        "{n}-88104 - Anne-Student One - {day} sept. 2021 1203/{srn}.py",
        "{n}-88104 - Student One - {day} de septiembre de 2021 1203/{srn}.py",
        "{n}-88104 - Student One - Sept {day}, 2021 1203 p.m./{srn}.py",
        "{n}-88104 - Student One - 2021年9月{day}日 下午1203/{srn}.py",
        "{n}-88104 - Student One - {day} sept. 2021 12 h 03/{srn}.py",
    ],
)
def test_owner_and_time_in_other_languages_and_layouts(week, name):
    week.set('late_penalty_percent = 10\ndue = "2021-09-20 12:00"')
    files = {name.format(srn=ONE, n=1, day=18): WRONG, name.format(srn=ONE, n=1, day=19): RIGHT}
    week.take("download.zip", files | {name.format(srn=TWO, n=2, day=20): RIGHT})
    assert {srn: row.score for srn, row in week.rows.items()} == {ONE: 100, TWO: 90}


@pytest.mark.parametrize(
    ("header", "marks"),
    [("Nombre de usuario", {ONE: "full"}), ("Kenni", {ONE: "missing", "uno": "needs-review"})],
)
def test_a_login_finds_its_student_or_waits(week, header, marks):
    files = {"P5_uno_intento_2026-09-14-21-05-33_tensor.py": RIGHT}
    assert week.take("b.zip", files, f"{header},SRN\nuno,{ONE}") == marks
