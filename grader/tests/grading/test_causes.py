"""A cause is true of its file, and feedback accounts for every topic that lost marks."""

import re
import subprocess
import sys

import pytest
from at_home import topics_earned
from submissions import LAB, REFERENCE, changed, graded

from leafgrade.course.course import Course
from leafgrade.course.solutions import edited

SUM_DEFAULT = "np.ones(self.shape) if gradients is None else gradients\n        # Raising"
SUM, PRODUCT = "return upstream, upstream", "return upstream @ right.arr.T, left.arr.T @ upstream"
GO_ON = "left.backward(to_left)\n        right.backward(to_right)"
STORE, FLAG = "self.grad = self.grad + share", "if self.requires_grad:"
ADAM_SETUP = re.findall(
    r"(?s)self.steps = 0.*?(?=\s+# END)", Course(None).lab("modules").reference
)[0]
LATE_SETUP = """self.steps = getattr(self, "steps", 0) + 1
        if self.steps == 1:
            self.m, self.v = [0] * len(self.parameters), [0] * len(self.parameters)"""

# For each lab, slips with their edits and all the causes that they must get.
SLIPS = {
    "tensor": {
        "backward with no argument": (
            {GO_ON: "left.backward()\n        right.backward()"},
            "share-not-passed",
        ),
        "None added in place": (
            {SUM_DEFAULT: "gradients\n        #", STORE: "self.grad += gradients"},
            "none-not-handled",
        ),
        "rule() and no transpose": (
            {"rule(gradients)": "rule()", "right.arr.T": "right.arr"},
            "no-transpose upstream-not-passed",
        ),
        ".grad for .arr, flag ignored": (
            {PRODUCT: PRODUCT.replace(".arr", ".grad"), FLAG: "if True:"},
            "grad-for-arr frozen-ignored",
        ),
        "one .grad for .arr": ({"right.arr.T": "right.grad.T"}, "grad-for-arr"),
        "one side without upstream": (
            {"upstream @ right": "right"},
            "upstream-ignored product-rule-wrong",
        ),
        "subtracts at the leaf": ({STORE: "self.grad = self.grad - share"}, ""),
        "the result for an operand": ({"left.arr.T @": "self.arr.T @"}, "product-rule-wrong"),
    },
    "engine": {
        "tanh gives zeros": ({"(1 - node.arr**2)": "np.zeros(node.shape)"}, "only-zeros"),
        "exp's input": ({"slope = node.arr": "slope = node.history[1].arr"}, "exp-of-input"),
        # It gives what a dropped factor gives, but only for the example's factor.
        "right by chance": ({"upstream * factor": "upstream * (factor - 3)"}, ""),
        "half of a mistake": ({"gradient.sum(axis=0)": "gradient.mean(0)"}, "broadcast-averaged"),
    },
    "modules": {
        "Adam does not square": ({"parameter.grad**2": "parameter.grad"}, ""),
        "frozen weight": (
            {"randn(in_features, out_features))": "randn(in_features, out_features), False)"},
            "parameter-frozen",
        ),
        "Adam set up in its first step": (
            {ADAM_SETUP: "pass", "self.steps += 1": LATE_SETUP, "- self.lr * m_": "+ self.lr * m_"},
            "step-uphill",
        ),
        "train calls itself": ({"child.train(mode)": "self.train(mode)"}, ""),
        "nothing is registered": ({"self._members[name] = value": "pass"}, ""),
        "shifts by the smallest": ({"logits.arr.max(": "logits.arr.min("}, ""),
        "sums the columns": ({"exp().sum(axis=1": "exp().sum(axis=0"}, ""),
    },
    "conv": {
        "argmin": ({".argmax(axis=4)": ".argmin(axis=4)"}, ""),
        "min": ({".max(axis=(4, 5))": ".min(axis=(4, 5))"}, ""),
        "average gives zeros": ({"say = np.ones(": "say = np.zeros("}, "only-zeros"),
        "sides added": ({"/ (kernel[0] * kernel[1])": "/ (kernel[0] + kernel[1])"}, ""),
    },
}


def what_went_wrong(row):
    return row["feedback"].partition("What went wrong")[2]


def entries(row):
    """The title, the cost and the topics of each, in the feedback's order."""
    pattern = r"^\d+\. ((?s:.*?))\n   ([\d.]+) points? lost: (.*(?:\n   .*)*)"
    found = re.findall(pattern, what_went_wrong(row), re.MULTILINE)
    return [(" ".join(title.split()), float(cost), " ".join(t.split())) for title, cost, t in found]


@pytest.fixture(scope="module", params=SLIPS)
def slips(request, leafgrade, tmp_path_factory):
    lab = Course(None).lab(request.param)
    files = {
        name: edited(lab.reference, edits) for name, (edits, _) in SLIPS[request.param].items()
    }
    files["blank"] = lab.info.skeleton
    folder = tmp_path_factory.mktemp(request.param)
    return lab, graded(leafgrade, folder, files, "--lab", request.param)


def test_a_slip_gets_its_own_causes_and_no_other(slips):
    lab, rows = slips
    wanted = {name: set(causes.split()) for name, (_, causes) in SLIPS[lab.info.name].items()}
    assert {name: set(rows[name]["causes"].split()) for name in wanted} == wanted


def test_every_lost_topic_is_accounted_for_the_costliest_first(slips):
    lab, rows = slips
    for name, row in rows.items():
        costs, told = [cost for _, cost, _ in entries(row)], str(entries(row))
        lost = [topic.title for topic in lab.info.topics if topic.id not in topics_earned(row)]
        assert lost and [title for title in lost if title not in told.replace("\\'", "'")] == []
        assert costs == sorted(costs, reverse=True), name
        assert "found none" not in row["feedback"], name


def test_a_blank_skeleton_gets_one_entry_that_names_its_parts(slips):
    lab, rows = slips
    ((title, cost, _),) = entries(rows["blank"])
    names = ", ".join(lab.parts_by_lab[lab.info.name])
    assert "ot written yet" in title and names in " ".join(what_went_wrong(rows["blank"]).split())
    assert (cost, rows["blank"]["mistakes"]) == (100, "not-written")


def test_any_placeholder_is_called_unwritten_and_hides_no_other_cause(leafgrade, tmp_path):
    blank = re.sub(r"(?s)# BEGIN SOLUTION\n[^\n]*\n +_, left.*?# END", "BLANK # END", REFERENCE)
    blank = blank.replace(FLAG, "if True:")
    fillers = ["pass", "", "...", "raise NotImplementedError('to do')", "return None"]
    rows = graded(leafgrade, tmp_path, {text: blank.replace("BLANK", text) for text in fillers})
    for row in rows.values():
        assert row["mistakes"] == "not-written frozen-ignored"
        assert entries(row)[0][0] == "Not written yet: Tensor.grad_matmul"


def test_a_method_that_is_filled_in_later_counts_as_written(leafgrade, tmp_path):
    source = LAB.with_mistake("frozen-ignored").replace("class Tensor", "class Mine")
    source = f"{source}\n{LAB.info.skeleton}\n" + "".join(
        f"Tensor.{name} = Mine.{name}\n" for name in ("grad_add", "grad_matmul", "backward")
    )
    assert graded(leafgrade, tmp_path, {"one": source})["one"]["mistakes"] == "frozen-ignored"


def test_the_order_follows_the_tas_points(leafgrade, tmp_path):
    source = edited(REFERENCE, {FLAG: "if True:", STORE: "self.grad = share"})
    row = graded(leafgrade, tmp_path, {"one": source})["one"]
    assert entries(row)[0][0].startswith("A leaf's gradient is assigned")
    settings = tmp_path / "out/settings.toml"
    settings.write_text(re.sub(r"(?m)^(# )?frozen = .*", "frozen = 500", settings.read_text()))
    row = graded(leafgrade, tmp_path, {"one": source})["one"]
    assert entries(row)[0][0] == "A frozen leaf gets a gradient"


def test_every_error_shows_its_message_and_line(leafgrade, tmp_path):
    """The last of them arises in no example, as none has such a shape."""
    slips = {SUM: "return {}['sum']", FLAG: f"1 / (len(self.arr) - 4)\n            {FLAG}"}
    source = edited(REFERENCE, slips)
    row = graded(leafgrade, tmp_path, {"one": source})["one"]
    page = (tmp_path / "out/feedback" / f"{row['srn']}.html").read_text()
    lines = [line.strip() for line in source.splitlines()]
    for code, error in [(slips[SUM], "KeyError"), ("1 / (len(self.arr) - 4)", "ZeroDivisionError")]:
        line = lines.index(code) + 1
        assert re.search(rf"Line {line} of .*\n    {re.escape(code)}\n{error}: ", row["feedback"])
        assert f"{error} on line {line} of your file" in page and f'href="#L{line}"' in page


def test_a_result_of_the_wrong_shape_shows_both_shapes(leafgrade, tmp_path):
    source = changed("tensor", STORE, "self.grad = (self.grad + share)[:1]")
    said = what_went_wrong(graded(leafgrade, tmp_path, {"one": source})["one"])
    assert re.search(r"expected:\n    shape \(2, 2\)\n.*\n.*\n  got:\n    shape \(1, 2\)\n", said)


def test_feedback_does_not_depend_on_the_other_files(leafgrade, tmp_path):
    lab = Course(None).lab("engine")
    files = {name: edited(lab.reference, edits) for name, (edits, _) in SLIPS["engine"].items()}
    files["dropped"] = lab.with_mistake("factor-dropped")
    runs = [
        graded(leafgrade, tmp_path / str(step), dict([*files.items()][::step]), "--lab", "engine")
        for step in (1, -1)
    ]
    forth, back = ({name: what_went_wrong(row) for name, row in rows.items()} for rows in runs)
    assert forth == back and runs[0]["dropped"]["causes"] == "factor-dropped"


def test_a_mistake_lies_where_its_edits_do_and_in_the_callers_of_a_helper():
    def places(lab):
        return {mistake.id: mistake.places for mistake in lab.info.mistakes}

    tensor, engine = places(LAB), places(Course(None).lab("engine"))
    assert tensor["no-transpose"] == ("Tensor.grad_matmul",)
    assert tensor["pair-swapped"] == ("Tensor.grad_matmul", "Tensor.backward")
    assert engine["turn-too-early"] == ("Tensor.backward", "topological_order")
    assert engine["mean-not-divided"] == ("grad_mean",)


@pytest.fixture
def two_functions(leafgrade, tmp_path):
    """Audits a lab whose one mistake, in `double`, is declared with these options."""
    body = "    # BEGIN SOLUTION\n    return {}\n    # END SOLUTION\n"
    files = {
        "reference/twice.py": f"def double(x):\n{body.format('x * 2')}\n\n"
        f"def quadruple(x):\n{body.format('double(x) + double(x)')}",
        "sample_tests/twice/probes.py": "def quadruple(student, x):\n"
        "    return student.quadruple(x)\n",
        "docs/labs/twice.md": "Fours: 4 points",
    }
    topics = """\
from leafgrade.authoring import Case, Lab
from . import probes
lab = Lab("Twice")
@lab.topic(points=4)
def fours(draw):
    "Fours."
    return Case(probes.quadruple, x=draw.integer(5, 900))
lab.example("three", Case(probes.quadruple, x=3), topic="fours")
lab.mistake("same", "double does nothing", "It must double.", edits={"x * 2": "x"}, %s)
"""

    def audit(options):
        for path, text in (files | {"hidden_tests/twice/topics.py": topics % options}).items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_text(text)
        return leafgrade("audit", "--course", tmp_path, check=False)

    return audit


def test_the_audit_fails_on_a_cause_that_blames_another_function(two_functions):
    done = two_functions("examples=['three']")
    assert done.returncode == 1
    assert "-> double(x) is diagnosed as same, which lies in double" in " ".join(
        done.stdout.split()
    )
    assert two_functions("examples=['three'], also_in='quad*'").returncode == 0
    assert "students write no triple" in two_functions("examples='three', also_in='triple'").stderr


def test_an_example_runs_though_its_probe_has_the_functions_name(
    two_functions, leafgrade, tmp_path
):
    two_functions("examples=['three']")
    source = "def double(x):\n    return x\ndef quadruple(x):\n    return 2 * double(x)\n"
    said = graded(leafgrade, tmp_path, {"one": source}, "--course", tmp_path)["one"]["feedback"]
    script = said.partition("and run it.\n")[2].partition("\n\nresult\n")[0]
    done = subprocess.run([sys.executable, "-c", source + script], capture_output=True, text=True)
    assert done.stdout == "6\n"
