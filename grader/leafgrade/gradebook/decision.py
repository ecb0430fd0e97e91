"""A line of the log of what staff decided. Lines are only ever added."""

from msgspec import Struct


class Decision(Struct, frozen=True, omit_defaults=True):
    srn: str  # the row that it is about
    reason: str
    by: str
    at: str
    run: int  # the last run of `grade` before it; it does not speak of files found later
    score: float | None = None
    max_score: float = 0  # what `score` was out of
    file: str = ""  # the location of the file that counts, or that moves to `owner`
    digest: str = ""  # which version of that file
    owner: str = ""  # whose the row's files really are
    ignore: bool = False  # the row is not a submission
    digests: tuple[str, ...] = ()  # the row's files at the time, to notice a change
    undoes: int | None = None  # the place in the log of the decision that this one withdraws

    @property
    def action(self) -> str:
        if self.undoes is not None:
            return f"decision {self.undoes + 1} undone"
        name = self.file.rpartition("/")[2]
        actions = [
            "ignored" if self.ignore else "",
            f"{name or 'the file'} is {self.owner}'s" if self.owner else "",
            f"{name} counts" if name and not self.owner else "",
            "" if self.score is None else f"mark set to {self.score:g}",
        ]
        return ", ".join(filter(None, actions))


def in_force(log: list[Decision]) -> dict[int, Decision]:
    """The decisions that have not been undone, oldest first, by their place in the log."""
    undone = {decision.undoes for decision in log}
    return {n: d for n, d in enumerate(log) if d.undoes is None and n not in undone}
