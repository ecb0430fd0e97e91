"""Moodle's worksheet in the TA's language, and tables as Excel saves them. All are made up."""

import csv

import pytest
from made_up_downloads import ONE, RIGHT, THREE, TWO, moodle

# The header, a participant, then the status when on time, late and absent.
LANGUAGES = {
    "de": (
        "ID,Vollständiger Name,Matrikel,Status,Bewertung,Bestwertung,Änderbar,Zuletzt geändert",
        "Teilnehmer/in",
        "Zur Bewertung abgegeben",
        "Zur Bewertung abgegeben - 2 Tage später",
        "Keine Abgabe - Überfällig seit: 3 Tage",
    ),
    "fr": (
        "Identifiant,Nom complet,Numéro,Statut,Note,Note maximale,Modifiable,Dernière modification",
        "Participant ",
        "Remis pour évaluation - Évalué",
        "Remis pour évaluation \u2013 en retard de 2 jours - Évalué",
        "Pas de travail remis",
    ),
    "zh": (
        "标识符,全名,学号,状态,成绩,最高分,可更改,最后修改",
        "参与者",
        "已提交请评分",
        "已提交请评分 - 迟交 2 天",
        "没有作业",
    ),
    "ja": (
        "識別子,フルネーム,IDナンバ,ステータス,評点,最大評点,変更可能,最終更新日時",
        "参加者",
        "評定のため提出済み",
        "評定のため提出済み - 2 日 遅れ",
        "提出なし",
    ),
}
SAVED_AS = [
    ("de", "cp1252"),
    ("de", "utf-16"),
    ("fr", "cp1252"),
    ("zh", "gb18030"),
    ("ja", "cp932"),
]


def worksheet(language, maximum, date="-"):
    """One is on time, two is late, three is absent, and four's file was not downloaded."""
    header, participant, on_time, late, absent = LANGUAGES[language]
    students = zip([ONE, TWO, THREE, "PES1UG19CS444"], [on_time, late, absent, on_time])
    lines = [
        f"{participant}{n},Student {n},{srn},{status},,{maximum},x,{'-' if srn == THREE else date}"
        for n, (srn, status) in enumerate(students, 101)
    ]
    return "\r\n".join([header, *lines, ""])


@pytest.mark.parametrize(("maximum", "date"), [("10", "-"), ("10.000", "14.09.2021 21:05")])
@pytest.mark.parametrize(("language", "encoding"), SAVED_AS)
def test_lateness_names_and_absentees(week, leafgrade, language, encoding, maximum, date):
    week.set("late_penalty_percent = 10")
    sheet = worksheet(language, maximum, date).encode(encoding)
    week.take("m.zip", {moodle(n, "a.py", f"Student {n}"): RIGHT for n in (101, 102)}, sheet)
    assert (week.rows[TWO].score, week.rows[THREE].name) == (90, "Student 103")
    said = leafgrade(
        "export", week.folder / "roster.csv", "--zero-missing", "--out", week.out
    ).stdout
    filled = (week.out / "upload/roster-filled.csv").read_text("utf-8-sig").splitlines()
    assert filled[0] == LANGUAGES[language][0]
    assert [row[4] for row in csv.reader(filled[1:])] == ["10.00", "9.00", "0.00", ""]
    assert "Upload the worksheet first" in said and "Allow updating" in said


@pytest.mark.parametrize("status", ["Draft (not submitted)", "Reopened", "Submitted for grading"])
def test_whoever_may_have_handed_in_gets_no_zero(week, leafgrade, status):
    lines = [f"Participant 1,{ONE},Submitted,,10", f"Participant 2,{TWO},{status},,10"]
    sheet = "\n".join(["Identifier,ID number,Status,Grade,Maximum Grade", *lines])
    week.take("class", {f"{ONE}.py": RIGHT}, f"SRN\n{ONE}\n{TWO}")
    export = ["export", week.write("Grades.csv", sheet), "--zero-missing", "--out", week.out]
    assert "Filled 1 of 2" in leafgrade(*export).stdout


def test_nobody_gets_a_zero_while_a_file_has_no_owner(week, leafgrade):
    sheet = f"Student,ID,SIS User ID,Section,W (1)\nPoints Possible,,,,10\nA,1,{ONE},A,"
    week.take("class", {"main.py": RIGHT}, sheet)
    export = ["export", week.folder / "roster.csv", "--zero-missing", "--out", week.out]
    assert "Filled 0 of 1" in leafgrade(*export).stdout
    week.override(week.unknown.srn, ignore=True)
    assert "Filled 1 of 1" in leafgrade(*export).stdout


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_a_rosters_accents_survive(week, encoding):
    roster = f"SRN\tName\r\n{ONE}\tÉtudiant Núñez Sørensen\r\n".encode(encoding)
    week.take("class", {f"{ONE}.py": RIGHT}, roster)
    assert week.rows[ONE].name == "Étudiant Núñez Sørensen"
