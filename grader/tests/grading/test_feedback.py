"""Feedback names true causes, and its examples really fail."""

import itertools
import subprocess
import sys

from submissions import LAB, REFERENCE, graded, in_method, write_class

from leafgrade.course.solutions import edited

# Mistakes of different parts of the code, so that their edits can be combined.
MIXABLE = [
    ["upstream-elementwise", "upstream-ignored", "upstream-added", "no-transpose"],
    ["leaf-overwritten", "frozen-ignored"],
    ["stored-on-non-leaves", "rule-clears-operands"],
]
RARE = in_method("backward", "if self.shape == (4, 1): return")


def test_three_mistakes_at_once_are_told_apart(leafgrade, tmp_path):
    mistakes = LAB.declared.mistakes
    files = {
        mixture: edited(REFERENCE, {k: v for m in mixture for k, v in mistakes[m].edits.items()})
        for mixture in itertools.product(*MIXABLE)
    }
    for mixture, row in graded(leafgrade, tmp_path, files).items():
        assert set(row["mistakes"].split()) - {"square-only"} == set(mixture)


def test_the_example_runs_and_shows_what_the_feedback_says(leafgrade, tmp_path):
    source = LAB.with_mistake("leaf-overwritten")
    feedback = graded(leafgrade, tmp_path, {"one": source})["one"]["feedback"]
    script = feedback.split("and run it.\n")[-1].split("\n\na.grad\n")[0]
    done = subprocess.run([sys.executable, "-c", source + script], capture_output=True, text=True)
    assert done.stdout == "a.grad\n[[1. 1.]\n [1. 1.]]\n"
    assert "expected:\n    [[2, 2],\n     [2, 2]]\n  got:\n    [[1, 1],\n     [1, 1]]" in feedback


def test_an_unknown_fault_gets_a_searched_example_and_no_name(leafgrade, tmp_path):
    row = graded(leafgrade, tmp_path, {"rare": RARE})["rare"]
    assert row["mistakes"] == "" and row["score"] != "100"
    assert "1. Wrong result: " in row["feedback"] and ".backward()" in row["feedback"]


def test_explain_shrinks_an_example(leafgrade, tmp_path):
    folder = write_class(tmp_path, {"s1": RARE})
    said = leafgrade("explain", folder / "s1.py", cwd=tmp_path).stdout
    assert "a = Tensor(np.array([[1.0], [1.0], [1.0], [1.0]]))" in said
    assert [path.name for path in tmp_path.iterdir()] == ["s1.py"]


def test_staff_can_see_the_graded_case_behind_a_mark(leafgrade, tmp_path):
    row = graded(leafgrade, tmp_path, {"one": LAB.with_mistake("stored-on-non-leaves")})["one"]
    said = leafgrade("explain", row["srn"], "--out", tmp_path / "out").stdout
    hidden = str(
        LAB.hidden_cases(LAB.info.rules.seed)["non_leaves"][0].inputs["leaves"]["a"].tolist()
    )
    assert hidden in said.partition("FOR STAFF ONLY")[2]
    assert hidden not in row["feedback"]
    assert (
        "neither a file nor a row"
        in leafgrade("explain", "s9", "--out", tmp_path / "out", check=False).stderr
    )
