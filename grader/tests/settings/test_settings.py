from datetime import datetime

import pytest

from leafgrade import settings
from leafgrade.errors import UserError
from leafgrade.model import LabInfo, Rules, TopicInfo

TOPICS = (TopicInfo("addition", "Adding", "", 2.5), TopicInfo("a.b", "Two\nlines", "", 7.5))
LAB = LabInfo("made-up", "Made up", TOPICS, (), Rules(7, 1e-6, 1.5, 256), "")


@pytest.fixture
def read(tmp_path):
    def read(text):
        path = tmp_path / settings.FILE_NAME
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return settings.read(path, LAB)

    return read


def test_the_first_text_an_empty_file_and_no_file_all_give_the_defaults(read, tmp_path):
    first = read(settings.default_text(LAB))
    assert first == read("") == settings.read(tmp_path / "absent.toml", LAB)
    assert first == read("\ufeff" + settings.default_text(LAB).replace("\n", "\r\n"))
    assert first.rules == LAB.rules
    assert first.points == {"addition": 2.5, "a.b": 7.5}
    assert (first.late_penalty_percent, first.due, first.waivers) == (0, None, frozenset())


def test_edits_apply_and_the_rest_stays(read):
    got = read(
        "seed = 9\nwaivers = [' ab1 ', 42]\nlate_penalty_percent = 10\n[points]\naddition = 0"
    )
    assert got.rules == Rules(9, 1e-6, 1.5, 256)
    assert got.points == {"addition": 0, "a.b": 7.5}
    assert (got.waivers, got.late_penalty_percent) == ({"AB1", "42"}, 10)


@pytest.mark.parametrize(
    ("name", "srn"),
    [
        ("pes1ug19cs001 (5).py", "pes1ug19cs001"),
        ("x_PES1201800001y.py", "PES1201800001"),
        ("PES1UG19CS0012.py", None),
    ],
)
def test_default_pattern(read, name, srn):
    match = read("").srn_pattern.search(name)
    assert (match and match[0]) == srn


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ('"2030-01-31 17:00"', (17, 0, 59)),
        ('"2030-1-31 9:05:07"', (9, 5, 7)),
        ("2030-01-31T17:00:00", (17, 0, 0)),
        ('"31.01.2030 17:00"', (17, 0, 59)),
        ('"Jan 31, 2030 5:00 PM"', (17, 0, 59)),
        ("2030-01-31", (23, 59, 59)),
    ],
)
def test_due(read, text, moment):
    assert read(f"due = {text}").due == datetime(2030, 1, 31, *moment)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tolerence = 0.1", "'tolerence'. Did you mean tolerance?"),
        ("zzz = 1", "The settings are: tolerance, "),
        ("[points]\nadition = 1", "Did you mean addition?"),
        ("[points]\nseed = 1", "seed stands among the topics. Move it above"),
        ("points = 10", "points must be a [points] line"),
        ("[points]\naddition = -1", "points.addition is -1. Make it a number from 0 to 1000"),
        ("[points]\naddition = 0\n'a.b' = 0", "add up to 0"),
        ("tolerance = nan", "tolerance is nan"),
        ("tolerance = 2", "tolerance is 2"),
        ("tolerance = 0", "tolerance is 0"),
        ("tolerance = '0.1'", "with no quotes"),
        ("cpu_seconds = inf", "cpu_seconds is inf"),
        ("memory_mb = 1", "memory_mb is 1. Make it a whole number from 64"),
        ("seed = 1.5", "whole number"),
        ("seed = true", "seed is True"),
        ("late_penalty_percent = 101", "from 0 to 100"),
        ("srn_pattern = '('", "srn_pattern does not compile"),
        ("srn_pattern = '\\d*'", "matches an empty id"),
        ('srn_pattern = "\\bs1"', "in single quotes"),
        ('srn_pattern = "\\d+"', "srn_pattern in single quotes"),
        ("due = '01/02/2030'", "ambiguous"),
        ("due = '2030-02-30'", "not a plain date"),
        ("due = '3 OC 2030'", "not a plain date"),
        ("due = 'Se 3, 2030 5 pm'", "not a plain date"),
        ("due = 2030-01-31T17:00:00Z", "no time zone"),
        ("waivers = 'ID1'", "waivers must be a list"),
        ("waivers = ['ID1, ID2']", "each id in its own quotes"),
        ("\ntolerance = 0,01", "line 2"),
        pytest.param("seed = " + "[" * 5000, "not valid TOML", id="nested"),
        pytest.param("#" * 1_000_001, "limit of 1 MB", id="huge"),
        ("seed = 1".encode("utf-16"), "not UTF-8"),
    ],
)
def test_bad_settings_name_the_file_the_cause_and_the_mend(read, text, message):
    with pytest.raises(UserError, match=r"settings\.toml: ") as caught:
        read(text)
    assert message in str(caught.value)
