"""A lab's packages work in the sandbox as they do at home."""

import zipfile

import pytest
from at_home import PYTHONS, sample_test
from ordinary_calls import PANDAS, SCIKIT_LEARN, WITH_SCIPY, assert_calls_work
from own_labs import function, handout_of, own_lab, scores
from submissions import graded

ONE_TOPIC = '''
@lab.topic(points=10)
def only(draw):
    """Only."""
    return Case("twice", draw.integer(1, 999))
'''


def test_pandas_alone(leafgrade, tmp_path):
    assert_calls_work(leafgrade, tmp_path, ["pandas"], "import pandas as pd", PANDAS)


def test_pandas_with_scipy(leafgrade, tmp_path):
    assert_calls_work(leafgrade, tmp_path, ["pandas", "scipy"], "import pandas as pd", WITH_SCIPY)


def test_scikit_learn(leafgrade, tmp_path):
    assert_calls_work(leafgrade, tmp_path, ["scikit-learn"], "", SCIKIT_LEARN)


@pytest.mark.parametrize("name", ["scikit-learn", "sklearn"])
def test_either_name_allows_the_same_and_pip_is_told_its_own(leafgrade, tmp_path, name):
    def using(module):
        return function("twice(x)", f"{module}.__name__\nreturn 2 * x", f"import {module}")

    course = own_lab(
        tmp_path, using("sklearn"), f'lab = Lab("Own", packages=[{name!r}]){ONE_TOPIC}'
    )
    files = {module: using(module) for module in ("scipy.stats", "pandas", "leafgrade")}
    files["is loaded"] = function(
        "twice(x)", "return 2 * x * ('sklearn.svm' in sys.modules)", "import sys"
    )
    rows = graded(leafgrade, tmp_path, files, "--course", course)
    assert list(scores(rows).values()) == ["10", "0", "0", "10"]
    handout = handout_of(leafgrade, course)
    assert "importing pandas is not allowed" in sample_test(
        handout, tmp_path / "a", files["pandas"]
    )
    leafgrade("export", tmp_path / "grader.zip", "--gradescope", "--course", course)
    assert "scikit-learn<=" in zipfile.Path(tmp_path / "grader.zip", "requirements.txt").read_text()
    if PYTHONS[1:]:  # those have only numpy
        said = sample_test(handout, tmp_path / "b", files["pandas"], PYTHONS[0])
        assert "pip install scikit-learn" in said
