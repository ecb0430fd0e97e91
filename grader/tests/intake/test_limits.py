"""A bad entry is refused, its owner waits for a person, and the rest of the class is graded."""

import os
import re
import stat
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up_downloads import ONE, RIGHT, TWO, moodle, zipped
from submissions import LAB

from leafgrade.gradebook.store import holds_gradebook
from leafgrade.intake.file import digest_of
from leafgrade.intake.scan import Scan


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth else {"a.py": RIGHT})


def encrypted():
    data = bytearray(zipped({"a.py": RIGHT}))
    data[data.rindex(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


def link():
    info = zipfile.ZipInfo("a.py")
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped({info: "elsewhere.py"})


SOUND = zipped({"a.py": "x = 1", "in.zip": zipped({"b.py": "y = 2"})}, zipfile.ZIP_STORED)
BAD = {
    "larger than 1 MB": lambda: zipped({"a.py": b"#" * 1_000_001}),
    "unpacks to too much": lambda: zipped({f"{n}.py": b"#" * 999_999 for n in range(51)}),
    "too many files": lambda: zipped({f"{n}.py": b"" for n in range(201)}),
    "nested": lambda: nested(3),
    "encrypted": encrypted,
    "link": link,
    "leads out": lambda: zipped({"../../a.py": RIGHT}),
    "folders deep": lambda: zipped({"d/" * 50 + "a.py": RIGHT}),
    "path is longer": lambda: zipped({"sampletest" + " -" * 30_000: RIGHT}),
    "unusual method": lambda: zipped({"a.py": RIGHT}, zipfile.ZIP_BZIP2),
    "not a zip file": lambda: b"PK, and then nothing",
    "Bad CRC": lambda: zipped({"a.py": RIGHT}, zipfile.ZIP_STORED).replace(b"class", b"klass"),
    "empty zip": lambda: zipped({}),
    "only zips": lambda: zipped({"a.rar": b"Rar!"}),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_refused_entry_is_never_a_silent_missing(week, cause):
    files = {moodle(11, f"{ONE}.zip"): BAD[cause](), moodle(12, f"{TWO}.py"): RIGHT}
    assert week.take("m.zip", files, f"SRN\n{ONE}\n{TWO}\n") == {ONE: "needs-review", TWO: "full"}
    assert cause in week.rows[ONE].note
    assert {path.name for path in week.folder.iterdir()} == {"m.zip", "roster.csv", "out"}


def test_one_students_bombs_do_not_sink_the_download(week):
    files = {moodle(11, f"{ONE} ({n}).zip"): bytes(40_000_000) for n in range(2)}
    marks = week.take("m.zip", files | {moodle(12, f"{TWO}.py"): RIGHT})
    assert marks == {ONE: "needs-review", TWO: "full"}
    assert "100 times" in week.rows[ONE].note


@given(st.lists(st.tuples(st.integers(0, len(SOUND) - 1), st.integers(0, 255)), max_size=6))
@settings(derandomize=True, deadline=None, database=None, max_examples=300)
def test_no_damage_to_a_zip_loses_its_owner(tmp_path_factory, damage):
    data = bytearray(SOUND)
    for place, byte in damage:
        data[place] = byte
    path = tmp_path_factory.getbasetemp() / f"{ONE}.zip"
    path.write_bytes(data)
    entries = list(Scan(path, LAB, re.compile(ONE), digest_of).files(holds_gradebook))
    assert entries and all(entry.names[0] == path.name for entry in entries)


def test_links_and_pipes_in_a_folder_are_not_opened(week):
    folder = week.write("class", {"keep.md": ""})
    (folder / f"{ONE}.py").symlink_to(week.write("answer.py", RIGHT))
    os.mkfifo(folder / f"{TWO}.py")
    assert week.grade(folder) == {ONE: "needs-review", TWO: "needs-review"}


def test_a_mended_zip_clears_its_refusal(week):
    assert week.take("class", {f"{ONE}.zip": b"broken"}) == {ONE: "needs-review"}
    assert week.take("class", {f"{ONE}.zip": {"a.py": RIGHT}}) == {ONE: "full"}


def test_a_virtual_environment_does_not_count_against_a_student(week):
    files = {f".venv/lib/{n}.py": b"" for n in range(300)} | {"tensor.py": RIGHT}
    assert week.take(f"{ONE}.zip", files) == {ONE: "full"}


@pytest.mark.parametrize("metadata", ["[" * 5000, "a: [", "submission_1: 3", "\0"])
def test_bad_gradescope_metadata_falls_back_on_names(week, metadata):
    files = {"submission_metadata.yml": metadata, f"submission_1/{ONE}.py": RIGHT}
    assert week.take("export", files) == {ONE: "full"}
