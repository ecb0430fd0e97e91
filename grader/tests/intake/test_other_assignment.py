"""Another week's download is refused and, if it got in, can be taken out again."""

import pytest
from made_up_downloads import ONE, RIGHT, ROOT, THREE, TWO, WRONG, moodle

from leafgrade.errors import UserError

ENGINE, MODULES = ((ROOT / f"reference/{lab}.py").read_bytes() for lab in ("engine", "modules"))
MARKS = {ONE: "full", TWO: "part"}
NAMES = {
    "moodle": lambda n, srn, week: moodle(10 * week + n, f"{srn}.py", f"Student {n}"),
    "blackboard": lambda n, srn, week: f"Week {week}_{srn}_attempt_2021-09-1{week}-10-00-00_a.py",
    "d2l": lambda n, srn, week: f"{n}-8{week} - Student {n} - Sep 1{week}, 2021 905 PM/{srn}.py",
    "canvas": lambda n, srn, week: f"student_{n}_{week}0{n}_{srn}.py",
}


def download(platform, week, first, second):
    return {NAMES[platform](1, ONE, week): first, NAMES[platform](2, TWO, week): second}


@pytest.mark.parametrize("name", ["5/submissions.zip", "6/submissions.zip"])
@pytest.mark.parametrize("platform", NAMES)
def test_another_assignment_is_refused(week, platform, name):
    assert week.take("5/submissions.zip", download(platform, 5, RIGHT, WRONG)) == MARKS
    files = download(platform, 6, WRONG, RIGHT)
    if platform == "canvas":  # its ids hold for every week, so only the code can tell
        files = {NAMES[platform](n, f"s{n}", 6): ENGINE + b"#" * n for n in range(1, 6)}
    with pytest.raises(UserError, match="another assignment's"):
        week.take(name, files)
    (week.folder / name).unlink()
    assert week.grade() == MARKS


def test_stray_files_and_helpers_are_no_other_assignment(week):
    week.take("class", {f"{ONE}.py": RIGHT})
    helpers = {f"{TWO}/helper{n}.py": f"x = {n}" for n in range(9)}
    assert week.take("late", helpers | {f"{TWO}/tensor.py": WRONG}) == MARKS
    assert THREE in week.take(f"{THREE}.py", MODULES)


@pytest.mark.parametrize("name", ["5/submissions.zip", "6/submissions.zip"])
def test_a_wrong_source_can_be_taken_out(week, name):
    week.take("5/submissions.zip", download("canvas", 5, RIGHT, WRONG))
    swapped = week.take(name, download("canvas", 6, WRONG + b"#", RIGHT + b"#"))
    assert swapped == {ONE: "part", TWO: "full"}
    assert week.override(str(week.folder / name), ignore=True) == week.grade() == MARKS
    assert sum("as agreed" in reason for reason in week.ignored.values()) == 2
    assert week.override(str(week.folder / name), undo=True) == swapped


def test_a_first_run_with_the_wrong_lab_binds_nothing(week):
    folder = week.write("class", {f"s{n}.py": MODULES for n in range(5)})
    with pytest.raises(UserError, match=r"--lab.*--course"):
        week.grade(folder, lab="tensor")
    assert list(week.grade(folder, lab="modules").values()) == ["full"] * 5


def test_a_few_unrelated_files_get_their_rows(week):
    assert week.take("class", {f"{ONE}.py": "x = 1"}) == {ONE: "did-not-load"}
    week.take("more", {f"s{n}.py": RIGHT for n in range(5)})
    assert week.take("late", {f"{TWO}.py": "x = 2", f"{THREE}.py": ""})[TWO] == "did-not-load"
