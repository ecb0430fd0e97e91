"""Every submission of a class, whether it counts or not, with those who handed it in."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from leafgrade.gradebook.whole_class import WholeClass
from leafgrade.intake.submissions import Submission


class Handed(NamedTuple):
    submission: Submission
    srn: str  # the first who handed it in
    people: frozenset[str]  # with their teammates
    is_helper: bool  # of another submission
    is_alone: bool  # they handed in no code


def handed_in(everyone: WholeClass, counted: set[tuple[str, str, str]]) -> Iterator[Handed]:
    """Each submission once, though a team shares it or a student handed it in twice.

    `counted` has the id, digest and path of each that counts. Those come first.
    """
    holders = defaultdict(set)
    for key, hand_in in everyone.hand_ins.items():
        for file in hand_in.files:
            holders[file.id].update([key, *map(str.upper, hand_in.owner.team)])
    every = [(h, s) for _, h in sorted(everyone.hand_ins.items()) for s in h.submissions]
    every.sort(
        key=lambda each: (each[0].owner.srn, each[1].digest, each[1].file.path) not in counted
    )
    helpers = {file.id for _, submission in every for _, file in submission.helpers}
    seen = set[tuple[str, str]]()
    for hand_in, submission in every:
        file, srn = submission.file, hand_in.owner.srn
        if (srn.upper(), content := submission.digest or file.path) not in seen:
            people = frozenset(holders[file.id] | {srn.upper()})
            seen.update((person, content) for person in people)
            is_alone = not any(other.digest for other in hand_in.files)
            yield Handed(submission, srn, people, file.id in helpers, is_alone)
