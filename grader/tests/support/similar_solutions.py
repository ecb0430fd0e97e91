"""Made-up solutions to the `tensor` lab, for the tests of `similar`."""

import csv
import re
from pathlib import Path

from leafgrade.course.solutions import completed

COURSE = Path(__file__).parents[3]
SKELETON = (COURSE / "skeleton/tensor.py").read_text("utf-8")
REFERENCE = (COURSE / "reference/tensor.py").read_text("utf-8")
INDEPENDENT = {
    path.stem: completed(SKELETON, path.read_text("utf-8"))
    for path in sorted((COURSE / "hidden_tests/tensor/right").glob("*.py"))
}

ORIGINAL = """\
import numpy as np

class Tensor:
    def grad_add(self, gradients=None):
        seed = self.seed_for(gradients)
        return tuple(seed[:, :] + 0.0 for _ in range(len(self.history) - 1))

    def grad_matmul(self, gradients=None):
        seed = self.seed_for(gradients)
        first = np.einsum("ij,kj->ik", seed, self.history[-1].arr)
        return first, np.einsum("ji,jk->ik", self.history[-2].arr, seed)

    def seed_for(self, gradients):
        return np.zeros(self.shape) + (1 if gradients is None else gradients)

    def backward(self, gradients=None):
        if self.history.count(None) == 2:
            self.grad = self.grad + self.seed_for(gradients) * int(self.requires_grad)
        else:
            parts = list(getattr(self, "grad_%s" % self.history[0])(gradients))
            while parts:
                self.history[len(parts)].backward(parts.pop())
"""


def renamed(source):
    return re.sub(r"\b(seed|seed_for|first|parts|np)\b", r"my_\1", source)


WHOLE = completed(SKELETON, ORIGINAL)
EDITED = WHOLE.replace("count(None) == 2", "count(None) > 1")


def srn(number):
    return f"PES1UG19CS{number:03}"


def class_with(*sources):
    """These as students 1, 2 and so on, and five independent solutions from 901."""
    others = [
        "default_in_backward",
        "explicit_loops",
        "explicit_stack",
        "float32",
        "rounds_at_leaf",
    ]
    numbered = [*enumerate(sources, 1), *enumerate(map(INDEPENDENT.get, others), 901)]
    return {f"{srn(number)}.py": source for number, source in numbered}


def similar_rows(out, *columns):
    with open(out / "similar.csv", encoding="utf-8", newline="") as table:
        return [tuple(row[column] for column in columns) for row in csv.DictReader(table)]
