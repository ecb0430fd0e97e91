"""Tells when a new source is evidently another assignment's download."""

from collections import defaultdict
from collections.abc import Callable
from statistics import median

from leafgrade.intake.entry import Entry

FEWEST_FILES = 5  # fewer could all be their authors' slips, and each of those must get its row
_SAMPLE = 40  # hand-ins: enough to judge a download by


def evidence(found: list[Entry], known: list[Entry], likeness: Callable[[str], float]) -> str:
    """Why `found` does not belong with `known`, if it does not."""
    new = {entry.digest for entry in found} - {entry.digest for entry in known} - {""}
    before, now = _accounts(known), _accounts(found)
    both = before.keys() & now.keys()
    if len(both) > 1 and all(before[person].isdisjoint(now[person]) for person in both):
        return "the platform lists the same students under another assignment's ids"
    if len(new) >= FEWEST_FILES and (usual := _best_of_each(known, likeness)):
        least, fits = median(usual) / 2, _best_of_each(found, likeness)
        if sum(fit >= least for fit in fits) < len(fits) / 4:
            return "its code fits the lab's skeleton far worse than the class's does"
    return ""


def _accounts(entries: list[Entry]) -> dict[tuple[str, str], set[tuple[str, str]]]:
    """Each person's ids. Those of Moodle, Blackboard and Brightspace hold for one assignment."""
    accounts = defaultdict(set)
    for upload in (entry.upload for entry in entries):
        if upload and upload.platform != "gradescope" and (who := upload.account or upload.name):
            accounts[upload.platform, who].add((upload.uploader, upload.dropbox))
    return accounts


def _best_of_each(entries: list[Entry], likeness: Callable[[str], float]) -> list[float]:
    """The likeness of each hand-in's best file, since helper scripts say nothing."""
    digests = defaultdict(list)
    for entry in entries:
        if entry.digest:
            digests[entry.uploader or entry.names[:1]].append(entry.digest)
    return [max(map(likeness, own[:_SAMPLE])) for own in list(digests.values())[:_SAMPLE]]
