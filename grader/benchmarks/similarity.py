"""Measures `leafgrade similar` on made-up classes with planted copies. See docs/similar.md.

    python grader/benchmarks/similarity.py --copies held_out_1 --commit c347bb4 --copydetect

Times are the CPU time of a whole command, start-up and report included.
"""

import argparse
import io
import itertools
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

import numpy as np
from similarity_class import COURSE, SKELETON, File, class_with_borrowed_functions, made_up_class
from similarity_disguises import kinds_of

Pairs = set[tuple[int, int]]  # positions in the class, the lower first

COPIES = [
    "disguised",
    "edited",
    "tuning_1",
    "tuning_2",
    "tuning_3",
    "held_out_1",
    "held_out_2",
    "functions",
]
COPYDETECT_DEFAULT = 0.33


class Tally:
    """One tool's results over several classes."""

    def __init__(self) -> None:
        self.counts, self.missed = Counter(), Counter()

    def add(self, pairs: Pairs, files: list[File], **more: float) -> None:
        true = {(one, other) for one, other in pairs if files[one].origin == files[other].origin}
        circulating = {n for n, file in enumerate(files) if file.kind == "circulating"}
        self.missed.update(files[copy].kind for _, copy in planted(files) - pairs)
        self.counts.update(
            copies=len(planted(files)),
            found=len(pairs & planted(files)),
            false_pairs=len(pairs - true),
            circulating_missed=len(circulating - set(itertools.chain(*true))),
            **more,
        )

    def __str__(self) -> str:
        counts = ", ".join(f"{name} {count:g}" for name, count in self.counts.items())
        return f"{counts}; missed {dict(self.missed)}"


def measure(files: list[File], kits: dict[str, Path], with_copydetect: bool, tallies: dict) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in "class", "skeleton":
            (folder / name).mkdir()
        (folder / "skeleton/tensor.py").write_text(SKELETON, "utf-8")
        for position, file in enumerate(files):
            (folder / f"class/S{position:05}.py").write_text(file.source, "utf-8")

        for name, kit in kits.items():
            grading = run(folder, "leafgrade", "grade", "class", "--out", name, kit=kit)
            seconds = run(folder, "leafgrade", "similar", "--out", name, kit=kit)
            pairs, references = our_pairs(folder / name)
            tallies[name].add(pairs, files, references=references, seconds=seconds, grading=grading)
        if with_copydetect:
            found = len(our_pairs(folder / "leafgrade")[0] & planted(files))
            measure_copydetect(folder, files, found, tallies)


def measure_copydetect(folder: Path, files: list[File], found: int, tallies: dict) -> None:
    seconds = run(folder, "copydetect", "-t", "class", "-b", "skeleton", "--disable-autoopen")
    scores = copydetect_scores(folder)
    tallies["copydetect"].add(pairs_from(scores > COPYDETECT_DEFAULT), files, seconds=seconds)
    # With hindsight, the strictest threshold at which it finds as many copies as we do.
    threshold = sorted((scores[pair] for pair in planted(files)), reverse=True)[found - 1]
    tallies["copydetect, tuned"].add(pairs_from(scores >= threshold), files)


def run(folder: Path, *command: str, kit: Path = COURSE) -> float:
    start, environment = os.times(), os.environ | {"PYTHONPATH": str(kit / "grader")}
    whole = [sys.executable, "-m", *command]
    subprocess.run(whole, cwd=folder, env=environment, check=True, capture_output=True)
    end = os.times()
    return end.children_user + end.children_system - start.children_user - start.children_system


def our_pairs(out: Path) -> tuple[Pairs, int]:
    """Every pair within a group, and the number of files said to be the reference."""
    with closing(sqlite3.connect(out / "gradebook.sqlite")) as database:
        stored = database.execute("SELECT files FROM similar_groups").fetchall()
    groups = [[file["srn"] for file in json.loads(files)] for (files,) in stored]
    pairs: Pairs = set()
    for group in groups:
        pairs.update(
            itertools.combinations((int(srn[1:]) for srn in group if srn != "reference"), 2)
        )
    return pairs, sum(len(group) - 1 for group in groups if "reference" in group)


def copydetect_scores(folder: Path) -> np.ndarray:
    """For each pair, the larger of its two similarities, which is what copydetect reports on."""
    from copydetect import CopyDetector

    detector = CopyDetector(
        test_dirs=[str(folder / "class")], boilerplate_dirs=[str(folder / "skeleton")], silent=True
    )
    detector.run()
    order = np.argsort(detector.test_files)
    return detector.similarity_matrix.max(axis=2)[np.ix_(order, order)]


def pairs_from(flagged: np.ndarray) -> Pairs:
    return set(map(tuple, np.argwhere(np.triu(flagged, 1)).tolist()))


def planted(files: list[File]) -> Pairs:
    copies = (n for n, file in enumerate(files) if file.kind not in ("independent", "circulating"))
    return {(files[n].origin, n) for n in copies}


def unpacked(commit: str, folder: Path) -> Path:
    command = ["git", "archive", "--format=zip", commit]
    archive = subprocess.run(command, cwd=COURSE, check=True, capture_output=True).stdout
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    return folder


def main(earlier: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--copies", nargs="+", choices=COPIES, default=COPIES)
    parser.add_argument("--sizes", type=int, nargs="+", default=[300])
    # The method's constants were chosen on seeds 0 to 6.
    parser.add_argument("--seeds", type=int, nargs="+", default=[101, 102, 103])
    parser.add_argument("--commit", help="measure this commit of leafgrade too")
    parser.add_argument("--copydetect", action="store_true", help="measure copydetect too")
    given = parser.parse_args()
    kits = {"leafgrade": COURSE}
    if given.commit:
        kits["that commit"] = unpacked(given.commit, earlier)
    for copies, size in itertools.product(given.copies, given.sizes):
        tallies: dict[str, Tally] = defaultdict(Tally)
        for seed in given.seeds:
            if copies == "functions":
                files = class_with_borrowed_functions(size, seed)
            else:
                files = made_up_class(size, seed, kinds_of(copies))
            measure(files, kits, given.copydetect, tallies)
        for tool, tally in tallies.items():
            print(f"{size} files, {copies}, {tool}: {tally}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
