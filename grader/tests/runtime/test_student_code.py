"""What is read from a student's text without running it."""

from leafgrade.grading.ruff_findings import undefined_name
from leafgrade.runtime.student_code import StudentCode, modules_imported


def test_a_very_long_word_after_from_hides_no_import():
    assert modules_imported(b"# x: from " + b"a" * 200_000 + b"\nfrom b.c import d") == {"b"}


def test_an_undefined_name_is_found_beside_a_byte_that_is_not_utf_8():
    crash = undefined_name(StudentCode.of(b"# caf\xe9\ndef f(): return zz\n"))
    assert (crash.line, crash.message) == (2, "NameError: name 'zz' is not defined")
