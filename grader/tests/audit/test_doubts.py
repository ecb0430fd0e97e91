"""The audit looks for what an author cannot see: ties, and marks that hang on the seed."""

import pytest
from own_labs import change, function, own_lab
from submissions import write_class

TOPIC = '''
lab = Lab("Own")
@lab.topic(points=10)
def only(draw):
    """Only."""
    return Case("best", [draw.integer(1, 9) for _ in range(5)])
'''
IMPORTS = "import heapq\nfrom collections import Counter\nimport numpy as np"
KEEPS_THE_BEST = """
best = 0
for place in range(len(gains)):
    if gains[place] > gains[best]:
        best = place
return best
"""


def audited(leafgrade, course, *more):
    return leafgrade("audit", "--course", course, *more, check=False)


@pytest.mark.parametrize(
    "body",
    [
        "return max(range(5), key=gains.__getitem__)",
        "return gains.index(min(gains))",
        "return np.argmax(gains)",
        "return np.array([gains]).argmin(axis=1)",
        "return np.argsort(gains, kind='stable')[:2]",
        "return sorted(zip(gains, 'abcde'))[0][1]",
        "return Counter(gains).most_common(1)[0][0]",
        "heap = list(zip(gains, 'abcde'))\nheapq.heapify(heap)\nreturn heapq.heappop(heap)[1]",
        KEEPS_THE_BEST,
    ],
)
def test_a_tie_fails_the_audit_with_an_input(leafgrade, tmp_path, body):
    done = audited(leafgrade, own_lab(tmp_path, function("best(gains)", body, IMPORTS), TOPIC))
    assert done.returncode == 1
    assert "a tie decides at line" in done.stdout and "other choice, best([" in done.stdout


def test_a_rule_or_a_judge_or_distinct_inputs_settle_a_tie(leafgrade, tmp_path):
    reference = function("best(gains)", "return np.argmax(gains)", IMPORTS)
    judge = "def judge_best(got, gains):\n    return None if gains[got] == max(gains) else 'a best'"
    assert (
        audited(leafgrade, own_lab(tmp_path / "a", reference, TOPIC, probes=judge)).returncode == 0
    )
    distinct = TOPIC.replace("[draw.integer(1, 9) for _ in range(5)]", "draw.shuffled(range(5))")
    assert (
        "can be trusted" in audited(leafgrade, own_lab(tmp_path / "b", reference, distinct)).stdout
    )
    ruled = own_lab(tmp_path / "c", reference, TOPIC.replace("=10", "=10, ties='The first wins.'"))
    assert "must state the rule for ties" in audited(leafgrade, ruled).stdout
    change(ruled / "docs/labs/own.md", "10", "10. The **first**\nwins.")
    assert audited(leafgrade, ruled).returncode == 0


def test_no_rule_settles_a_tie_that_rounding_breaks(leafgrade, tmp_path):
    body = "return np.argmax([g / 10 + n / 10 - n / 10 for n, g in enumerate(gains)])"
    topic = TOPIC.replace("=10", "=10, ties='The first wins.'")
    course = own_lab(tmp_path, function("best(gains)", body, IMPORTS), topic)
    assert "a rounding error decides at line" in audited(leafgrade, course).stdout


def test_a_tie_inside_a_library_shows_when_the_inputs_are_reversed(leafgrade, tmp_path):
    reference = function("best(gains)", "return statistics.mode(gains)", "import statistics")
    done = audited(leafgrade, own_lab(tmp_path, reference, TOPIC.replace("1, 9", "1, 3")))
    assert done.returncode == 0 and "can be trusted" not in done.stdout
    assert "with gains reversed" in done.stdout and "look at 1 doubt" in done.stdout


def test_a_sample_test_that_the_skeleton_passes_is_refused(leafgrade, tmp_path):
    reference = "def best(gains):\n    if not gains:\n        return 0\n" + "".join(
        function("best(gains)", "return max(gains)").splitlines(keepends=True)[2:]
    )
    course = own_lab(tmp_path, reference, TOPIC + 'lab.sample("Empty", Case("best", []), "")')
    words = "skeleton passes the sample test 'Empty', as in best([])"
    assert words in audited(leafgrade, course).stdout
    refused = leafgrade("handout", "--course", course, "--out", tmp_path / "h", check=False)
    assert words in refused.stderr


def test_real_files_whose_marks_change_with_the_seed_are_listed(leafgrade, tmp_path):
    course = own_lab(tmp_path, function("best(gains)", "return max(gains)"), TOPIC)
    secret = tmp_path / "written"
    files = {
        "right": "def best(gains): return sorted(gains)[-1]",
        "wrong": "def best(gains): return gains[0]",
        "lucky": "def best(gains): return max(gains) if sum(gains) < 34 else 0",
        "broken": "def best(gains) return",
        "writes": f"def best(gains): open({str(secret)!r}, 'w'); return max(gains)",
    }
    done = audited(leafgrade, course, write_class(tmp_path / "last year", files))
    assert done.returncode == 1 and not secret.exists()
    (listed,) = [line for line in done.stdout.splitlines() if ".py gets " in line]
    assert "lucky.py gets" in listed and " 0," in listed and "10" in listed
    assert "]) gives 0, and not " in listed
    assert "real files (5)" in done.stdout and "passed by" in done.stdout
    (tmp_path / "empty").mkdir()
    assert "holds no solution" in audited(leafgrade, course, tmp_path / "empty").stderr
    assert "does not exist" in audited(leafgrade, course, tmp_path / "nowhere").stderr
