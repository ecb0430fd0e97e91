"""Runs SampleTest.py as a student does, on each Python in STUDENT_PYTHONS or else on this one."""

import os
import re
import shutil
import subprocess
import sys

PYTHONS = os.environ.get("STUDENT_PYTHONS", sys.executable).split(os.pathsep)


def sample_test(handout, folder, source, python=sys.executable, **beside):
    """What it prints for `source`, in a copy of the handout with further files `beside` it."""
    shutil.copytree(handout, folder)
    for name, text in {"s1": source, **beside}.items():
        path = folder / (name if "." in name else f"{name}.py")
        path.parent.mkdir(exist_ok=True)
        if text is not None:
            path.write_bytes(text.encode() if isinstance(text, str) else text)
    done = subprocess.run(
        [python, "SampleTest.py", "--SRN", "s1"],
        cwd=folder,
        env={**os.environ, "TMPDIR": str(folder), "PYTHONIOENCODING": "utf-8"},
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    assert done.stderr == ""
    assert (done.returncode == 0) == ("PASSED" in done.stdout and "FAILED" not in done.stdout)
    return done.stdout


def topics_by_verdict(lab, said):
    """The ids of the topics that passed, and of those that failed. Some may not have run."""
    verdicts = dict(re.findall(r"(?m)^Test Case \d+ for the function (.*) (PASSED|FAILED)$", said))
    otherwise = "FAILED" if "does not load" in said else None
    by_id = {topic.id: verdicts.get(topic.title, otherwise) for topic in lab.info.topics}
    return [{id for id in by_id if by_id[id] == wanted} for wanted in ("PASSED", "FAILED")]


def topics_earned(row):
    scores = {column.removeprefix("topic:"): row[column] for column in row if "topic:" in column}
    return {topic for topic, score in scores.items() if float(score or 0)}
