"""The rubric, and sheets for `leafgrade enter`."""

import io
import os
import re
from datetime import datetime

import openpyxl
import pytest
from made_up_downloads import FOUR, ONE, RIGHT, THREE, TWO, WRONG, blackboard

from leafgrade.api.decisions import Checker
from leafgrade.api.enter import undo_sheet
from leafgrade.api.open_folder import OpenFolder
from leafgrade.errors import UserError
from leafgrade.notes import Decision

RUBRIC = "[rubric]\nviva = 10\nstyle = 5\n"


@pytest.fixture
def week(week):
    """ONE earns 100, TWO earns 70, and THREE has no file."""
    week.set(RUBRIC)
    roster = f"SRN,Section\n{ONE},A\n{TWO},B\n{THREE},B"
    week.take("class", {f"{ONE}.py": RIGHT, f"{TWO}.py": WRONG}, roster)
    return week


def scores(week):
    return [row.score for row in week.rows.values()]


def workbook(**sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def test_a_row_is_never_exported_half_marked(week, leafgrade):
    assert week.enter(f"SRN,viva,style\n{ONE},8,4\n{TWO},6,") == {
        ONE: "part",
        TWO: "needs-review",
        THREE: "missing",
    }
    assert "Not marked yet: style. So far it has 76." in week.rows[TWO].note
    assert "Mark:" not in week.feedback(TWO) and "What went wrong" in week.feedback(TWO)
    leafgrade("export", week.folder / "roster.csv", "--out", week.out)
    filled = (week.out / "upload/roster-filled.csv").read_text()
    assert filled == f"SRN,Section,tensor\n{ONE},A,112.00\n{TWO},B,\n{THREE},B,"
    header, first, *_ = (week.out / "marks.csv").read_text().splitlines()
    assert header.endswith(
        ",section,viva,style,hint_lines,mended_score,sandbox"
    ) and first.endswith(",A,8,4,,,native")
    assert first.startswith(f"{ONE},112,115,graded")


@pytest.mark.parametrize(
    "sheet",
    [
        f"Viva\n\nRoll No;Name;VIVA (10);Style /5\n;;;\n{ONE.lower()} ;A;7,5;4\n{TWO};B;6/10;0\n",
        f"style\tviva marks\tstudent\n4E+00\t7.5\t{ONE}\n0\t6\t{TWO}\n-\t-\t{FOUR}\n".encode(
            "utf-16"
        ),
        f"id,viva,style\n{ONE},7.5,4\n{TWO},6,0\n{ONE},7.5,4\nAverage,6.75,2\n",
        workbook(
            A=[["SRN", "viva", "style"], [ONE, 7.5, 4]], B=[["style", "viva", "SRN"], [0, 6, TWO]]
        ),
    ],
    ids=["European", "Unicode text", "a repeat and a total", "a sheet a section"],
)
def test_sheets_as_people_save_them(week, sheet):
    week.enter(sheet)
    assert scores(week) == [111.5, 76, 0]


def test_a_copy_of_marks_csv_serves(week):
    week.enter((week.out / "marks.csv").read_text().replace(",A,,", ",A,10,5"))
    assert scores(week) == [115, None, 0]


def test_a_bad_sheet_names_every_bad_row_and_enters_none(week):
    rows = [f"{ONE},8,", f"{TWO},11,", f"{THREE},absent,", f"{FOUR},1,", ",5,", f"{ONE},9,"]
    with pytest.raises(UserError) as refusal:
        week.enter("\n".join(["SRN,viva,due", *rows]))
    assert [line.split(": ")[0][-5:] for line in str(refusal.value).splitlines()[1:]] == [
        f"row {number}" for number in range(3, 8)
    ]
    assert not (week.out / "overrides.log").exists()


@pytest.mark.parametrize(
    ("header", "words"),
    [
        ("SRN,viva (20)", "out of 20, but viva is out of 10"),
        ("SRN,viva,Viva", "are both viva"),
        ("SRN,style,vivaa", "may mean viva"),
        ("SRN,oral", "column is headed viva, style"),
    ],
)
def test_doubtful_headers_are_refused(week, header, words):
    with pytest.raises(UserError, match=words):
        week.enter(f"{header}\n{ONE},5,5")


def test_a_long_comment_comes_whole_and_the_reason_stays_private(week):
    comment = "x² is fine, “so” is ½.\nAsk " + TWO + " " + "word " * 200 + "end"
    week.enter(f'SRN,comment,reason\n{ONE},"{comment}",copied perhaps')
    assert comment in week.feedback(ONE) and "copied" not in week.feedback(ONE)
    assert "copied perhaps" in (week.out / "overrides.log").read_text()


def test_entering_a_sheet_again_adds_nothing_twice(week):
    sheet = "SRN,viva,style,adjust,comment\n" + TWO + ",{},5,{},{}"
    for name in ("viva.csv", "viva.csv", "viva (1).csv"):
        week.enter(sheet.format(6, "+4", "Good"), name)
    assert week.rows[TWO].score == 85 and week.feedback(TWO).count("Good") == 1
    assert len((week.out / "overrides.log").read_text().splitlines()) == 1
    week.override(TWO, adjustment=1)
    week.enter(sheet.format(7, "\u22122", "Fair"), "viva.csv")
    assert week.rows[TWO].score == 81 and "Good" not in week.feedback(TWO)
    with pytest.raises(UserError, match=r"an adjustment from the sheet .*/viva"):
        week.enter(sheet.format(7, -2, ""), "bonus.csv")
    for separate in (True, False):
        week.enter(sheet.format(7, -2, ""), "bonus.csv", separate)
        assert week.rows[TWO].score == 79


def test_two_tas_sheets_of_one_name_are_two_sheets(week):
    week.enter(f"SRN,adjust,comment\n{TWO},5,Bonus", "a/adjust.csv")
    with pytest.raises(UserError, match="--separate"):
        week.enter(f"SRN,adjust,comment\n{TWO},-2,Header", "b/adjust.csv")
    week.enter(f"SRN,adjust,comment\n{TWO},-2,Header", "b/adjust.csv", separate=True)
    assert week.rows[TWO].subtotal == 73 and len(week.rows[TWO].comments) == 2


def test_a_corrected_id_does_not_leave_the_bonus_with_both(week, leafgrade):
    week.enter(f"SRN,adjust,viva\n{ONE},4,5")
    with pytest.raises(UserError, match=f"gives {TWO} what it once gave {ONE}"):
        week.enter(f"SRN,adjust,viva\n{TWO},4,5")
    leafgrade("enter", week.folder / "sheet.csv", "--undo", "--out", week.out)
    week.enter(f"SRN,adjust,viva\n{TWO},4,5")
    assert (week.rows[ONE].subtotal, week.rows[TWO].subtotal) == (100, 79)


def test_two_tabs_of_one_online_workbook_are_two_sheets(week):
    for tab, amount in ("bonus", 5), ("penalties", -2):
        week.enter(f"SRN,adjust\n{TWO},{amount}", f"Week 5 - {tab}.csv", separate=True)
    assert week.rows[TWO].subtotal == 73


def test_an_adjustment_that_a_set_mark_replaced_is_not_taken_back_from_it(week):
    week.enter(f"SRN,adjust\n{TWO},5")
    week.override(TWO, score=60)
    week.enter(f"SRN,adjust\n{TWO},0")
    assert week.rows[TWO].subtotal == 60 and week.remarks.outdated == [TWO]


def test_a_sheets_comment_returns_though_its_first_wording_was_undone(week):
    for words in ("First", "Second"):
        week.enter(f"SRN,comment\n{TWO},{words}")
    OpenFolder(week.out).decide(lambda marks: Checker(marks).all_of([Decision(srn="", undoes=1)]))
    week.enter(f"SRN,comment\n{TWO},Second")
    assert [comment.text for comment in week.rows[TWO].comments] == ["Second"]


def test_a_stray_files_marks_go_with_it_and_yield_to_newer_ones(week):
    week.take("my lab - Another Name.py", RIGHT + b"# mine")
    stray = week.unknown.srn
    week.enter(f"SRN,viva\n{stray},3\n{TWO},9")
    assert "unknown" not in week.override(stray, ignore=True)
    week.override(stray, undo=True)
    week.override(stray, owner=TWO)
    assert week.rows[TWO].rubric_scores == {"viva": 9} and "Another" not in week.feedback(TWO)


def test_an_id_with_a_separate_accent_is_found(week):
    week.take("jose\u030112.py", RIGHT + b"# mine")
    (srn,) = week.rows.keys() - {ONE, TWO, THREE}
    week.enter(f"SRN,viva\n{srn},3")
    assert week.rows[srn].rubric_scores == {"viva": 3}


def test_an_old_cell_does_not_undo_a_later_correction(week):
    week.enter(f"SRN,viva,style\n{ONE},5,5", "viva.csv")
    week.enter(f"SRN,viva\n{ONE},9", "appeals.csv")
    week.enter(f"SRN,viva,style\n{ONE},5,5\n{TWO},1,1", "viva.csv")
    assert scores(week) == [114, 72, 0] and week.remarks.outdated == [ONE]
    week.enter(f"SRN,viva,style\n{ONE},5,5\n{TWO},2,1", "an old copy of marks.csv")
    assert scores(week) == [114, 73, 0] and week.remarks.replaced == [TWO]
    week.enter(f"SRN,viva,style\n{TWO},,", "viva.csv")
    assert scores(week) == [114, 73, 0] and TWO in week.remarks.gone


@pytest.mark.parametrize("heading", ["SRN", "Roll No", "Who"])
def test_each_table_of_a_sheet_is_read_by_its_own_header(week, heading):
    first = f"Section A\n{heading},viva,style,comment\nMax marks,10,5,\n{ONE},8,4,Clear\n\n"
    second = f"Section B\n{heading},style,viva,reason\n{TWO},2,5,copied\n\n"
    week.enter(f"{first}{second}{heading},oral\n{THREE},3")
    assert week.rows[TWO].rubric_scores == {"viva": 5, "style": 2} and scores(week)[::2] == [112, 0]
    assert "copied" not in week.feedback(TWO) and week.remarks.unread == ["'oral'"]


def test_a_workbook_can_have_a_sheet_for_each_item_and_none_is_dropped_unsaid(week):
    sheets = {"A": [["SRN", "viva"], [ONE, 8]], "B": [["SRN", "style"], [ONE, 4]]}
    week.enter(workbook(**sheets, C=[["SRN", "Oral"], [TWO, 4]]))
    assert scores(week) == [112, None, 0] and week.remarks.unread == ["'Oral' of 'C'"]


@pytest.mark.parametrize(
    ("sheet", "words"),
    [
        (f"SRN,viva,style\n{ONE},7,5,4", "more cells"),
        (f"SRN,reason,comment\n{ONE},copied, admitted it,", "more cells"),
        (f"SRN,viva,adjust,due\n{ONE},7,5,,", "more cells"),
        (f"SRN,comment\n{ONE},#N/A", "Clear the cell"),
        (workbook(A=[["SRN", "viva"], [ONE, "=1+1"]]), "viva is '=1+1'"),
        (workbook(A=[["SRN", "adjust"], [ONE, 1]], B=[["SRN", "adjst"], [TWO, 1]]), "may mean"),
    ],
    ids=[
        "a decimal comma",
        "a comma in a reason",
        "an empty extra cell",
        "an error",
        "a bare formula",
        "a misspelt tab",
    ],
)
def test_a_cell_that_could_be_misread_is_refused(week, sheet, words):
    with pytest.raises(UserError, match=re.escape(words)):
        week.enter(sheet)


def test_a_workbooks_date_lasts_to_the_end_of_its_day_or_minute(week):
    week.set('due = "2021-09-14"\nlate_penalty_percent = 10')
    files = {blackboard(ONE, "16-23-59", "a.py"): RIGHT, blackboard(TWO, "16-12-01", "a.py"): WRONG}
    week.take("b.zip", files)
    rows = [["SRN", "due"], [ONE, datetime(2021, 9, 16)], [TWO, datetime(2021, 9, 16, 12)]]
    week.enter(workbook(A=rows))
    assert "deadline is 2021-09-16 23:59" in week.feedback(ONE)
    assert "deadline is 2021-09-16 12:00" in week.feedback(TWO)


def test_hand_marks_with_no_file_wait_while_a_file_may_be_theirs(week):
    assert week.enter(f"SRN,viva,style\n{THREE},8,0")[THREE] == "part"
    assert week.rows[THREE].score == 8 and "No file was received" in week.feedback(THREE)
    assert week.take("main.py", RIGHT + b"# mine")[THREE] == "needs-review"
    week.override(week.unknown.srn, owner=THREE)
    assert week.rows[THREE].score == 108 and not week.rows[THREE].flagged


def test_a_viva_stays_with_the_student_when_their_file_goes(week):
    week.enter(f"SRN,viva,style,adjust,comment\n{TWO},8,0,1,Unclear\n{THREE},9,,,")
    week.override(TWO, owner=THREE)
    assert (week.rows[TWO].score, week.rows[THREE].subtotal) == (8, 80)
    assert "Unclear" in week.feedback(TWO) and "Unclear" not in week.feedback(THREE)
    week.override(TWO, owner=TWO)
    assert not week.rows[TWO].flagged


def test_a_set_mark_is_final_and_later_hand_marks_make_staff_say_so_again(week):
    week.enter(f"SRN,viva,style\n{ONE},8,4")
    week.override(ONE, score=95)
    week.override(TWO, score=80)
    assert scores(week)[:2] == [95, None]
    week.enter(f"SRN,viva,style\n{ONE},9,4\n{TWO},5,5")
    assert scores(week)[:2] == [None, None] and "it would be 90" in week.rows[TWO].note
    week.override(TWO, score=80)
    assert week.rows[TWO].score == 80 and not week.rows[TWO].flagged


def test_hand_marks_survive_regrades_and_notice_changes(week):
    week.enter(f"SRN,viva,style\n{ONE},8,4\n{TWO},3,4")
    week.take(f"class/{TWO}.py", RIGHT + b"# new")
    assert scores(week)[:2] == [112, 107] and "since it was marked by hand" in week.rows[TWO].note
    week.set(RUBRIC.replace("10", "5"))
    assert week.grade()[ONE] == "needs-review" and "above the rubric's" in week.rows[ONE].note


def test_an_adjustment_does_not_hide_a_change_since_a_set_mark(week):
    week.enter(f"SRN,viva,style\n{TWO},3,4")
    week.override(TWO, score=50)
    week.take(f"class/{TWO}.py", RIGHT + b"# new")
    week.enter(f"SRN,adjust\n{TWO},1")
    assert "changed since the override" in week.rows[TWO].note


@pytest.mark.parametrize(
    "line", ["comment = 5", "score = 5", "'=a' = 5", "seed = 5", "viva = 0", "due_date = 5"]
)
def test_a_bad_rubric_is_named(week, line):
    week.set(f"[rubric]\n{line}")
    with pytest.raises(UserError, match=line.split(" = ")[0]):
        week.grade()


def test_several_ids_are_changed_together_or_not_at_all(week, leafgrade):
    week.set("")
    options = ["--adjust", "-5", "--comment", "See me", "--reason", "secret", "--out", week.out]
    assert "no mark to adjust" in leafgrade("override", ONE, THREE, *options, check=False).stderr
    leafgrade("override", ONE, TWO, TWO.lower(), *options)
    week.grade()
    assert scores(week) == [95, 65, 0]
    assert "See me" in week.feedback(TWO) and "secret" not in week.feedback(TWO)


def test_explain_leaves_the_rubric_out_of_a_files_mark(week, leafgrade):
    said = leafgrade("explain", week.folder / f"class/{TWO}.py", "--out", week.out).stdout
    assert "Mark: 70 / 100" in said and "viva" not in said


def test_accents_come_whole_under_an_ascii_locale(week, leafgrade):
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    week.out = week.out.rename(week.folder / "été")
    sheet = week.write("révisé.csv", f"SRN,viva,style,comment,reason\n{ONE},1,1,Très bien,déjà vu")
    for command in (
        ["enter", sheet],
        ["override", ONE, "--comment", "Voilà"],
        ["export", week.folder / "roster.csv", "--column", "Noté"],
    ):
        leafgrade(*command, "--out", week.out, env=os.environ | plain)
    assert "Très bien" in week.feedback(ONE) and "Voilà" in week.feedback(ONE)
    assert "Noté" in (week.out / "upload/roster-filled.csv").read_text("utf-8")
    taken_out = ["override", week.write("tôt", {f"{THREE}.py": RIGHT}), "--ignore", "--reason", "x"]
    week.grade(taken_out[1])
    assert (
        "100 so far -> 0" in leafgrade(*taken_out, "--out", week.out, env=os.environ | plain).stdout
    )


def test_a_sheet_that_is_undone_and_entered_again_adds_nothing_to_a_set_mark(week):
    sheet = f"SRN,viva,style\n{ONE},8,4"
    week.enter(sheet)
    week.override(ONE, score=80)
    undo_sheet(week.folder / "sheet.csv", week.out)
    week.enter(sheet)
    assert week.rows[ONE].score == 80


def test_explain_inside_an_output_folder_uses_its_points(week, leafgrade):
    week.set("[points]\naddition = 30")
    said = leafgrade("explain", f"../class/{TWO}.py", cwd=week.out).stdout
    assert "Mark: 90 / 120" in said
