"""A notebook is a submission, at home and in the sandbox."""

import json

import nbformat
import pytest
from at_home import PYTHONS, sample_test
from made_up_downloads import BLANK, ONE, RIGHT, THREE, TWO, WRONG, moodle
from submissions import REFERENCE, in_method, notebook

CRASHING = "def backward(self, gradients=None):\n    return 1 / 0\nTensor.backward = backward"
RIGHT_NOTEBOOKS = {
    "magics": notebook(
        "#md # Week 5\n```python\nclass Tensor: pass\n```",
        "!pip install numpy \\\n  --quiet\n%matplotlib inline\nfiles = !ls\nnp.eye?",
        "pip install numpy",
        "%%bash\necho it's (",
        f"%%time\n{REFERENCE}",
        "if True:\n    !ls\n    %time a = 1",
    ),
    "later definitions win": notebook(BLANK.decode(), "Tensor(np.eye(2)).backward()", REFERENCE),
    "a line that starts with %": notebook(
        "n = 2\nSEVEN = (15\n%n\n!= 0)", in_method("backward", "assert SEVEN is True")
    ),
    "a broken cell": notebook("def unfinished(:", REFERENCE, "for x in"),
    "colab": notebook("from google.colab import drive\ndrive.mount('/x')", REFERENCE, "input()"),
    "no metadata": json.dumps({"cells": [{"cell_type": "code", "source": REFERENCE}]}),
    "display": notebook(in_method("backward", "display(self.shape)")),
    "writefile": notebook(f"%%writefile s1.py\n{REFERENCE}", "!python SampleTest.py --SRN s1"),
    "writefile and import": notebook(
        f"%%writefile mine.py\n{REFERENCE}", "from mine import Tensor"
    ),
}


@pytest.mark.parametrize("style", RIGHT_NOTEBOOKS)
def test_a_right_notebook_passes_at_home_and_gets_full_marks(week, handouts, style):
    files = {"s1.ipynb": RIGHT_NOTEBOOKS[style]}
    for number, python in enumerate(PYTHONS):
        said = sample_test(handouts("tensor"), week.folder / str(number), None, python, **files)
        assert "FAILED" not in said and "PASSED" in said
    assert week.take("class", files) == {"s1": "full"}


def test_lines_are_reported_by_cell(week, handouts):
    files = {"s1.ipynb": notebook("#md Title", "%load_ext x", REFERENCE, f"!ls\n{CRASHING}")}
    said = sample_test(handouts("tensor"), week.folder / "home", None, **files)
    assert "s1.ipynb, line 3 of cell 4: return 1 / 0" in said
    week.take("class", files | {"s2.ipynb": notebook("x = 1", "class Tensor:\n  def f(:")})
    assert "Line 3 of cell 4, in backward:\n    return 1 / 0" in week.feedback("s1")
    assert "(line 2 of cell 2)" in week.rows["s2"].note


def test_a_notebook_goes_by_its_content(week):
    old = nbformat.writes(nbformat.reads(notebook(REFERENCE).decode(), 4), version=3)
    files = {f"{ONE}.py": notebook(REFERENCE), f"{TWO}.ipynb": RIGHT, f"{THREE}.ipynb": old}
    assert set(week.take("class", files).values()) == {"full"}


def test_outputs_are_not_code(week):
    drawn = json.loads(notebook(REFERENCE))
    drawn["cells"][0]["outputs"] = [
        {"output_type": "stream", "name": "stdout", "text": "x" * 10**7}
    ]
    assert week.take("class", {f"{ONE}.ipynb": notebook(REFERENCE)}) == {ONE: "full"}
    week.override(ONE, score=90)
    week.take("class", {f"{ONE}.ipynb": json.dumps(drawn)})
    assert (week.rows[ONE].score, week.rows[ONE].flagged) == (90, False)


@pytest.mark.parametrize(
    "damaged",
    [notebook(REFERENCE)[:-99], b"", b"{}", b"<html>", b'{"cells": 3}', b'{"cells":' + b"[" * 9999],
    ids=["cut short", "empty", "no cells", "a web page", "wrong types", "nested"],
)
def test_a_damaged_notebook_says_so(week, handouts, damaged):
    assert week.take("s1.ipynb", damaged) == {"s1": "needs-review"}
    assert "damaged notebook" in week.rows["s1"].note
    said = sample_test(handouts("tensor"), week.folder / "home", None, **{"s1.ipynb": damaged})
    assert "damaged notebook" in said


def test_a_script_counts_before_a_notebook_unless_it_is_blank(week):
    files = {f"{ONE}.py": WRONG, f"{TWO}.py": BLANK, f"{THREE}.py": RIGHT}
    files |= {f"{ONE}.ipynb": notebook(REFERENCE), f"{TWO}.ipynb": notebook(REFERENCE)}
    marks = week.take("class", files | {f"{THREE}.ipynb": "{"})
    assert marks == {ONE: "part", TWO: "full", THREE: "full"}
    assert f"{ONE}.ipynb would get 100" in week.rows[ONE].note and week.rows[ONE].flagged


def test_a_notebook_imports_its_helpers(week):
    files = {moodle(11, f"{ONE}.ipynb"): notebook("%autoreload", "from mine import Tensor")}
    assert week.take("m.zip", files | {moodle(11, "mine.py"): RIGHT}) == {ONE: "full"}


def test_a_cell_for_another_python_waits_for_review(week):
    cell = "def backward(self, gradients=None):\n    dict((a)=1)\nTensor.backward = backward"
    assert week.take("s1.ipynb", notebook(BLANK.decode(), cell)) == {"s1": "needs-review"}
    assert "Line 2 of cell 2 (dict((a)=1)) needs Python 3.7" in week.rows["s1"].note
