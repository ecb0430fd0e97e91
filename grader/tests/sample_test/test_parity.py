"""SampleTest.py on students' Pythons against `grade`, on files in the styles that students write.

Each file in parity/ is a set of edits to a reference. Its `right_on` lists the machines on which
plain Python, with none of our code, gives right answers.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

import pytest
from at_home import PYTHONS, sample_test, topics_by_verdict, topics_earned
from submissions import graded

from leafgrade.course.course import Course
from leafgrade.course.solutions import edited

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

NUMPY = "import numpy as np\n"


def written(lab, entry, own_folder):
    source = edited(lab.reference, dict(entry.get("edits", ())))
    source = source.replace(NUMPY, f"{NUMPY}{entry.get('imports', '')}\n", 1)
    source = f"{entry.get('top', '')}\n{source}\n{entry.get('bottom', '')}\n"
    return source.replace("/home/student", str(own_folder))


def disagreements(lab, entry, row, said_at_home):
    """What is wrong between a file's label, its row and what SampleTest.py said of it."""
    passed, failed = zip(*(topics_by_verdict(lab, said) for said in said_at_home))
    earned, waits = topics_earned(row), row["status"] == "needs-review"
    if not waits and (lost := set.union(*passed) - earned):
        yield f"passes {sorted(lost)} at home, and loses them"
    if gifts := set.intersection(*failed) & earned:
        yield f"fails {sorted(gifts)} everywhere, and earns them"
    if entry["right_on"] and not waits and row["score"] != "100":
        yield f"is right, and gets {row['score']}"
    if not entry["right_on"] and row["score"] == "100":
        yield "is wrong, and gets 100"
    if waits and len(entry["right_on"]) == 3:
        yield f"is right everywhere, and waits: {row['note']}"
    if waits and not entry["right_on"]:
        yield f"is right nowhere, and waits: {row['note']}"


@pytest.mark.parametrize("name", Course(None).lab_names())
def test_what_passes_at_home_is_earned_or_waits_for_review(
    leafgrade, handouts, swept, tmp_path, name
):
    lab, handout = Course(None).lab(name), handouts(name)
    entries = tomllib.loads((Path(__file__).parent / f"parity/{name}.toml").read_text("utf-8"))
    assert len(entries) > 50
    entries = swept(entries, every=4)
    (tmp_path / "own").mkdir()
    files = {style: written(lab, entry, tmp_path / "own") for style, entry in entries.items()}
    rows = graded(leafgrade, tmp_path, files, "--lab", name)

    def problems(number, style):
        said = [
            sample_test(handout, tmp_path / f"home-{number}-{place}", files[style], python)
            for place, python in enumerate(PYTHONS)
        ]
        return [f"{style}: {p}" for p in disagreements(lab, entries[style], rows[style], said)]

    with ThreadPoolExecutor(2) as threads:
        found = list(chain.from_iterable(threads.map(problems, range(len(files)), files)))
    assert not found, "\n".join(found)
