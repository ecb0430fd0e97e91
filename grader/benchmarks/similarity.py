"""Measures `leafgrade similar` beside copydetect on made-up classes with planted copies.

    pip install copydetect
    python grader/benchmarks/similarity.py

Both are timed as whole commands, start-up and HTML report included. Grading is not timed.
"""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from copydetect import CopyDetector
from similarity_class import SKELETON, File, made_up_class
from similarity_disguises import DISGUISES, EDITS

from leafgrade.gradebook.store import Gradebook
from leafgrade.similarity.groups import REFERENCE

Pairs = set[tuple[int, int]]  # positions in the class, the lower first

COPYDETECT_DEFAULT = 0.33
COPYDETECT_MOST_FILES = 1000  # it compares every pair


def measure(size: int, seed: int, kinds: list[str], folder: Path) -> None:
    files = made_up_class(size, seed, kinds)
    for name in "class", "skeleton":
        (folder / name).mkdir()
    (folder / "skeleton/tensor.py").write_text(SKELETON, "utf-8")
    for position, file in enumerate(files):
        (folder / f"class/S{position:05}.py").write_text(file.source, "utf-8")

    run(folder, "leafgrade", "grade", "class", "--out", "out")
    seconds = run(folder, "leafgrade", "similar", "--out", "out")
    pairs, like_reference = our_pairs(folder / "out")
    print(f"\n{size} files, seed {seed}; {like_reference} taken for the reference")
    report("leafgrade similar", pairs, files, seconds)
    if size > COPYDETECT_MOST_FILES:
        return

    seconds = run(folder, "copydetect", "-t", "class", "-b", "skeleton", "--disable-autoopen")
    scores = copydetect_scores(folder)
    report("copydetect", pairs_from(scores > COPYDETECT_DEFAULT), files, seconds)

    # With hindsight, the strictest threshold at which it finds as many copies as we do.
    ranked = sorted((scores[pair] for pair in planted(files)), reverse=True)
    threshold = ranked[len(pairs & planted(files)) - 1]
    report(f"copydetect at {threshold:.2f}", pairs_from(scores >= threshold), files)


def run(folder: Path, *command: str) -> float:
    """The CPU time that a command takes. Both tools use one core."""
    start = os.times()
    subprocess.run([sys.executable, "-m", *command], cwd=folder, check=True, capture_output=True)
    end = os.times()
    return end.children_user + end.children_system - start.children_user - start.children_system


def our_pairs(out: Path) -> tuple[Pairs, int]:
    """Every pair within a group, and the number of files said to be the reference."""
    with Gradebook.read(out) as book:
        groups = [[file.srn for file in group.files] for group in book.similar()]
    pairs: Pairs = set()
    for group in groups:
        pairs.update(itertools.combinations((int(srn[1:]) for srn in group if srn != REFERENCE), 2))
    return pairs, sum(len(group) - 1 for group in groups if REFERENCE in group)


def copydetect_scores(folder: Path) -> np.ndarray:
    """For each pair, the larger of its two similarities, which is what copydetect reports on."""
    detector = CopyDetector(
        test_dirs=[str(folder / "class")], boilerplate_dirs=[str(folder / "skeleton")], silent=True
    )
    detector.run()
    order = np.argsort(detector.test_files)
    return detector.similarity_matrix.max(axis=2)[np.ix_(order, order)]


def pairs_from(flagged: np.ndarray) -> Pairs:
    return set(map(tuple, np.argwhere(np.triu(flagged, 1)).tolist()))


def planted(files: list[File]) -> Pairs:
    return {(file.origin, n) for n, file in enumerate(files) if file.kind in DISGUISES | EDITS}


def report(tool: str, pairs: Pairs, files: list[File], seconds: float | None = None) -> None:
    true = {(one, other) for one, other in pairs if files[one].origin == files[other].origin}
    circulating = {n for n, file in enumerate(files) if file.kind == "circulating"}
    print(
        f"  {tool:20}"
        f"  copies {len(pairs & planted(files))}/{len(planted(files))}"
        f"  circulating {len(circulating & set(itertools.chain(*true)))}/{len(circulating)}"
        f"  false pairs {len(pairs - true)}" + (f"  {seconds:.2f} s" if seconds else ""),
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[80, 300, 5000])
    # The method's constants were chosen on seeds 0 to 5.
    parser.add_argument("--seeds", type=int, nargs="+", default=[101, 102, 103])
    parser.add_argument("--edited", action="store_true", help="edit the copies, not disguise them")
    arguments = parser.parse_args()
    kinds = list(EDITS if arguments.edited else DISGUISES)
    for size, seed in itertools.product(arguments.sizes, arguments.seeds):
        with tempfile.TemporaryDirectory() as scratch:
            measure(size, seed, kinds, Path(scratch))
