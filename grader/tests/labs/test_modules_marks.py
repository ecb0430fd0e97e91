"""Partial credit in `modules`: a part that is blank or wrong costs only the topics that need it."""

import csv

import pytest

from leafgrade.course.course import Course
from leafgrade.course.skeleton import END, skeleton_of, student_parts
from leafgrade.course.solutions import edited

LAB = Course(None).lab("modules")
LISTING = "members replacing nested shared counting whole_model training"
MODULE = f"{LISTING} to_dict modes printing"

# Words from one of the reference's parts, and the topics that are lost when that part is blank.
BLANK = {
    "def __setattr__": MODULE,
    "dict.fromkeys": LISTING,
    "arr.size": "counting whole_model",
    "arr.copy": "to_dict whole_model",
    "child.train": "modes whole_model",
    "self.train(False)": "modes whole_model",
    "child!r": "printing",
    "randn": "new_linear linear whole_model training",
    "x @ self.weight": "linear training",
    "centred": "layer_norm layer_norm_back",
    "kept": "dropping resting",
    "x.relu": "relu training",
    "x = layer(x)": "sequential training",
    "prediction - target": "mse training",
    "one_hot": "cross_entropy large_logits training",
    "parameter.zero_grad": "zero_grad training",
    "self.lr * parameter.grad": "sgd training",
    "m_hat": "adam adam_for_many training",
}
WRONG = {
    "attribute-hook-calls-itself": MODULE,
    "registry-not-ready": MODULE,
    "stale-after-del": "replacing",
    "shared-counted-twice": "shared whole_model",
    "wrong-spread": "new_linear",
    "statistics-constant": "layer_norm_back",
    "dropout-in-eval": "resting",
    "one-shift-for-all": "large_logits",
    "count-per-parameter": "adam_for_many training",
}
MIXTURE = ["stale-after-del", "mode-one-level", "dropout-unscaled", "log-with-eps", "mse-summed"]


def left_blank(words):
    lines = LAB.reference.splitlines(keepends=True)
    (part,) = [p for p in student_parts(LAB.reference) if any(words in lines[n - 1] for n in p)]
    unmarked = [
        line
        for number, line in enumerate(lines, 1)
        if number in part or not line.rstrip().endswith(("# BEGIN SOLUTION", END))
    ]
    return skeleton_of("".join(unmarked))


@pytest.fixture(scope="module")
def rows(leafgrade, tmp_path_factory):
    sources = {words: left_blank(words) for words in BLANK}
    sources |= {mistake: LAB.with_mistake(mistake) for mistake in WRONG}
    edits = {old: new for m in MIXTURE for old, new in LAB.declared.mistakes[m].edits.items()}
    sources["mixture"] = edited(LAB.reference, edits)
    names = {f"PES9UG99CS{number:03}": name for number, name in enumerate(sources)}
    folder, out = tmp_path_factory.mktemp("class"), tmp_path_factory.mktemp("out")
    for srn, name in names.items():
        (folder / f"{srn}.py").write_text(sources[name], "utf-8")
    leafgrade("grade", folder, "--lab", "modules", "--out", out)
    with open(out / "marks.csv", encoding="utf-8-sig", newline="") as file:
        return {names[row["srn"]]: row for row in csv.DictReader(file)}


@pytest.mark.parametrize(("name", "topics"), [*BLANK.items(), *WRONG.items()])
def test_one_part_costs_only_its_topics(rows, name, topics):
    lost = {topic for topic in LAB.declared.topics if float(rows[name][f"topic:{topic}"]) == 0}
    assert lost == set(topics.split())


def test_each_of_several_mistakes_is_named(rows):
    assert sorted(rows["mixture"]["mistakes"].split()) == sorted(MIXTURE)
