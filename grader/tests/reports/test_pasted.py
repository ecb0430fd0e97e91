"""Commands and examples, pasted into a shell or a file just as they are printed."""

import html
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from made_up_downloads import ONE, RIGHT, ROOT, THREE, TWO, WRONG, Assignment, blackboard
from submissions import LAB, graded, importing, marks

from leafgrade.course.solutions import edited


def paste(command, folder, **options):
    done = subprocess.run(
        command, shell=True, cwd=folder, capture_output=True, text=True, **options
    )
    assert done.returncode == 0, command + done.stderr
    return done.stdout


def test_the_reports_commands_change_their_own_folder_from_anywhere(tmp_path):
    files = {f"{ONE}.py": WRONG, f"{ONE} (it's $5).py": RIGHT, f"{TWO} and {THREE}.py": RIGHT}
    other, week = Assignment(tmp_path), Assignment(tmp_path)
    other.out, week.out = tmp_path / "results", tmp_path / "week 5 & co"
    before = other.take("class", files)
    week.grade(tmp_path / "class")
    page = (week.out / "index.html").read_text()
    _, *commands = map(html.unescape, re.findall('"command">(.*?)</pre>', page))
    for command in commands:
        paste(command.replace("REAL_ID", TWO), tmp_path)
    assert week.grade() == {ONE: "full", TWO: "full"} and other.grade() == before


def test_the_log_tells_two_files_of_one_name_apart(week):
    week.grade(week.write("a", {f"{ONE}.py": WRONG}), week.write("b", {f"{ONE}.py": RIGHT}))
    week.override(ONE, file=f"b/{ONE}.py")
    assert f" b/{ONE}.py [" in (week.out / "overrides.log").read_text()
    assert "chose this one" in week.feedback(ONE) and "set this mark" not in week.feedback(ONE)


def test_every_example_in_the_text_runs(leafgrade, tmp_path):
    names = ["upstream-ignored", "frozen-ignored", "stored-on-non-leaves"]
    edits = {old: new for name in names for old, new in LAB.declared.mistakes[name].edits.items()}
    source = edited(LAB.reference, edits).replace("    ", "\t")
    feedback = graded(leafgrade, tmp_path, {"one": source})["one"]["feedback"]
    scripts = re.findall(r"and run it\.\n\n(.*?)\n\n\S+\n  expected:", feedback, re.DOTALL)
    assert len(scripts) == feedback.count("and run it.") > 1
    for script in scripts:
        (tmp_path / "mine.py").write_text(f"{source}\n{script}\n")
        assert ".grad\n[[" in paste(f"{sys.executable} mine.py", tmp_path)


def test_a_failed_import_shows_no_path_of_the_tas(leafgrade, tmp_path):
    lines = ["from numpy import nothing", "from numpy.linalg import nothing", "from math import x"]
    lines += ["import numpy.nothing", "from . import nothing", "import torch", "np.nothing"]
    files = {line: importing(f"{line}\nclass Tensor(nothing): pass") for line in lines}
    graded(leafgrade, tmp_path, files)
    for path in (tmp_path / "out/feedback").iterdir():
        for place in (sys.prefix, sys.base_prefix, ROOT, tmp_path):
            assert str(place) not in path.read_text()


def test_the_manuals_commands_for_a_week(tmp_path):
    """With the made-up files that its pages speak of."""
    pages = ["week", "hand-marks", "semester", "downloads"]
    texts = {name: (ROOT / f"docs/{name}.md").read_text() for name in pages}
    first, second = "PES9UG99CS001", "PES9UG99CS002"
    week = Assignment(tmp_path)
    week.write(
        "submissions.zip", {blackboard(s, "14-12-00", "a.py"): WRONG for s in (first, second)}
    )
    week.write(f"{first}.py", WRONG)
    for name in ("class.csv", "Grades.csv"):
        week.write(name, f"SRN\n{first}\n{second}")
    week.write("viva.csv", re.search("```csv\n(.*?)```", texts["hand-marks"], re.DOTALL)[1])
    settings = (re.search("```toml\n(.*?)```", texts[n], re.DOTALL)[1] for n in pages[3:0:-2])
    week.write("week5/settings.toml", "".join(settings))
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    commands = re.findall(
        r"^leafgrade (?!review|.* late/|.* canvas-).*", "".join(texts.values()), re.MULTILINE
    )
    for command in commands:
        if "week6" in command and not (tmp_path / "week6").exists():
            shutil.copytree(tmp_path / "week5", tmp_path / "week6")
        paste(command, tmp_path, env=environment)
    assert [row["score"] for row in marks(tmp_path / "week5").values()] == ["87.5", "83"]
    assert f"{first},,,87.5,87.5,15.22,20,76.09," in (tmp_path / "semester.csv").read_text()
