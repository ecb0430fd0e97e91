"""How late a student's file is, by the word of the platform or of staff alone."""

import math
from datetime import timedelta
from typing import NamedTuple

from leafgrade import dates
from leafgrade.intake.file import File
from leafgrade.intake.hand_ins import HandIn
from leafgrade.notes import Note
from leafgrade.settings import Settings

DAY = timedelta(days=1)


class Lateness(NamedTuple):
    days: int  # that have begun; 0 is on time
    is_known: bool = True  # if not, `days` is 1 where the platform says late, and else 0


class Deadline:
    """One student's."""

    def __init__(self, hand_in: HandIn, settings: Settings) -> None:
        self._settings, self._files = settings, hand_in.files
        newest_first = hand_in.decisions[::-1]
        self.own = next((d.due for d in newest_first if d.due), None)
        if self.own and settings.due and self.own <= settings.due:
            self.own = None  # the whole class has since been given as long
        self._said = []
        for decision in newest_first:
            if decision.days_late is not None:
                self._said.append(decision)
            if decision.due:  # what was said before it counted from another deadline
                break
        self._is_waived = hand_in.owner.srn.upper() in settings.waivers
        self._has_penalty = bool(settings.late_percent(days=1))
        # Whether the penalty depends on how late a file is, and not only on its being late.
        self._span_matters = self._has_penalty and bool(
            settings.late_penalty_percent_per_day or settings.grace or self.own
        )

    def lateness(self, file: File) -> Lateness:
        found = self._by_the_platform(file)
        said = [d for d in self._said if file.first_run <= d.run or file.digest in d.digests]
        # Staff who speak of a late attempt do not mean the on-time one beside it.
        if not said or (found == Lateness(0) and self._has_a_late_file()):
            return found
        # Prefer what staff said while this file was the student's newest attempt.
        own = (
            d for d in said if not any(file.first_run < f.first_run <= d.run for f in self._files)
        )
        return Lateness(next(own, said[0]).days_late or 0)

    def step(self, file: File) -> float:
        """A rank that is equal for attempts whose lateness costs the same. On time is 0."""
        if self.is_in_question(file):
            return math.inf
        days = self.lateness(file).days
        return days if self._settings.late_penalty_percent_per_day else min(days, 1)

    def penalty(self, file: File, raw: float) -> float:
        """While it is in question, the least that it could be."""
        may_be_on_time = self.is_in_question(file) and (self.own or self._settings.grace)
        if self._is_waived or may_be_on_time:
            return 0
        return self._settings.late_penalty(raw, self.lateness(file).days)

    def is_in_question(self, file: File) -> bool:
        """It is late, and the penalty turns on how late, which nobody has said."""
        days, is_known = self.lateness(file)
        return bool(days and not is_known and self._span_matters and not self._is_waived)

    def notes(self, file: File, raw: float) -> list[Note]:
        days, is_known = self.lateness(file)
        if not self._has_penalty:
            return [Note("late")] if days else []
        if self._is_waived:
            return [Note("late-waived")] if days else []
        if not days:
            return [] if is_known else [Note("lateness-unknown")]
        if self.is_in_question(file):
            return [Note("say-how-late", figures=(raw,))]
        penalty = Note("late-penalty", figures=(raw, self.penalty(file, raw)))
        if self._settings.late_penalty_percent_per_day:
            return [penalty, Note("days-late", figures=(days,))]
        return [penalty]

    def _has_a_late_file(self) -> bool:
        return any(self._by_the_platform(file).days for file in self._files)

    def _by_the_platform(self, file: File) -> Lateness:
        general = self._settings.due
        if file.time and (due := self.own or general):
            return self._after(file.time - due)
        if not file.late:
            return Lateness(0, is_known=file.late is not None)
        late_by = dates.span(file.late_by) if file.late_by and self._span_matters else None
        if late_by and not late_by % DAY:  # "2 days" leaves out the minutes of the third
            late_by += timedelta(seconds=1)
        if late_by and not self.own:
            return self._after(late_by)
        if late_by and self.own and general:
            return self._after(late_by - (self.own - general))
        return Lateness(1, is_known=False)

    def _after(self, span: timedelta) -> Lateness:
        return Lateness(days_late(span, self._settings))


def days_late(after_deadline: timedelta, settings: Settings) -> int:
    return max(0, math.ceil((after_deadline - settings.grace) / DAY))
