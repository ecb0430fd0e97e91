"""A made-up class, in the proportions and with the habits of a real one."""

import random
from collections.abc import Callable, Iterator

from leafgrade.course.loaded_lab import LoadedLab

# Each habit with the share of files that have it. None of them may cost a mark.
HABITS: list[tuple[float, Callable[[str], str]]] = [
    (0.14, lambda source: _with_import(source, "from numpy.core.shape_base import block")),
    (0.04, lambda source: _with_import(source, "from numpy.lib.function_base import gradient")),
    (0.09, lambda source: source + '\nprint("checking", np.eye(2) @ np.ones((2, 2)))\n'),
    (0.03, lambda source: source + '\nsize = int(input("size? "))\n'),
    (0.27, lambda source: source.replace("    ", "\t")),
    (0.47, lambda source: source.replace("\n", "\r\n")),
]
BREAKAGES: list[Callable[[str], str]] = [
    lambda source: ")\n".join(source.rsplit(":\n", 1)),
    lambda source: "\n\t".join(source.rsplit("\n        ", 1)),
    lambda source: "# I will upload my solution later.\n",
]


def made_up_class(lab: LoadedLab, size: int, seed: int = 0) -> Iterator[tuple[str, bytes]]:
    """File names and contents, all different: a fifth right, most wrong, a few blank or broken."""
    chance = random.Random(seed)
    right = [lab.reference, *dict(lab.solutions(lab.files.right_solutions)).values()]
    wrong = list(dict(lab.solutions(lab.files.wrong_solutions)).values())
    wrong = wrong or [lab.with_mistake(name) for name in lab.declared.mistakes] or right
    for number in range(1, size + 1):
        srn, kind = f"PES9UG{99 - number // 1000}CS{number % 1000:03}", number % 30
        source = chance.choice(right if kind % 5 == 1 else wrong)
        if kind == 17:
            source = lab.info.skeleton
        elif kind in (9, 24):
            source = BREAKAGES[number // 15 % len(BREAKAGES)](source)
        for share, habit in HABITS:
            if chance.random() < share:
                source = habit(source)
        yield f"{srn}.py", f"# Made-up submission of {srn}\n{source}".encode()


def _with_import(source: str, line: str) -> str:
    return source.replace("import numpy as np\n", f"import numpy as np\n{line}\n", 1)
