"""Which of a student's files can count, and why the others do not."""

from collections import defaultdict
from collections.abc import Callable

from leafgrade.intake.entry import WORK, Entry
from leafgrade.intake.outline import Outline
from leafgrade.marks.hand_ins import HandIn
from leafgrade.marks.names import stem, without_canvas_number

NOT_NAMED = "another file of the same student is named with their id"

Rule = Callable[[Entry], object]


class Sifter:
    """Narrows a hand-in down to its finalists, and keeps a reason for each file that drops out."""

    def __init__(self, outline: Outline, source_of: Callable[[str], bytes]) -> None:
        self._outline, self._source_of = outline, source_of
        self.reasons: dict[Entry, str] = {}

    def finalists(self, hand_in: HandIn, is_late: Rule) -> list[Entry]:
        """One file if all is clear, or one on time and one late. More is for a person to settle."""
        owner = hand_in.owner
        files = [entry for entry in hand_in.entries if owner.firm or entry.kind in WORK]
        if owner.doubt and not owner.firm:
            blanks = {entry for entry in files if self._is_blank(entry)}
            self.reasons |= dict.fromkeys(blanks, "a blank skeleton")
            files = [entry for entry in files if entry not in blanks]
        if len(files) < 2:
            return files
        by_uploader = defaultdict(list)
        for entry in files:
            by_uploader[entry.uploader].append(entry)
        finalists = [e for own in by_uploader.values() for e in self._sift(own, hand_in, is_late)]
        # Between two accounts on a platform nothing is decided, or one could push the other out.
        platforms = {entry.upload.platform for entry in files if entry.upload}
        if len(by_uploader.keys() - {""}) > len(platforms):
            return finalists
        return self._distinct(self._readable(_most_like_code(finalists)), is_late)

    def _readable(self, files: list[Entry]) -> list[Entry]:
        """Without each refused file for which staff have since brought a readable one."""
        copies = [e for e in files if e.kind == "code" and not (e.upload or e.unrelated)]
        unread = [
            entry
            for entry in files
            if entry.kind == "refused"
            and any((c.seen, c.source != entry.source) > (entry.seen, False) for c in copies)
        ]
        self.reasons |= dict.fromkeys(unread, "a readable copy was given")
        return [entry for entry in files if entry not in unread]

    def _sift(self, files: list[Entry], hand_in: HandIn, is_late: Rule) -> list[Entry]:
        srn = hand_in.owner.srn.upper()

        def is_named(entry: Entry) -> bool:
            name = "".join(entry.names[-1:])
            ids = hand_in.names.srn_in(name), hand_in.names.free_id(name), stem(name)
            return srn in map(str.upper, ids)

        files = _most_like_code(files)
        if not files[0].upload:
            files = self._latest(files)
        files = self._prefer(files, lambda entry: is_named(entry) or not self._lack(entry))
        finalists = []
        for late in (False, True):
            attempt = self._latest([entry for entry in files if bool(is_late(entry)) == late])
            attempt = self._prefer(attempt, lambda entry: not self._lack(entry))
            finalists += self._prefer(attempt, is_named)
        return finalists

    def _prefer(self, files: list[Entry], rule: Rule) -> list[Entry]:
        """Those that meet the rule, if any does."""
        preferred = [entry for entry in files if rule(entry)] if len(files) > 1 else files
        if preferred:
            for entry in set(files).difference(preferred):
                self.reasons[entry] = self._lack(entry) or NOT_NAMED
        return preferred or files

    def _latest(self, files: list[Entry]) -> list[Entry]:
        if not any(entry.gone or entry.upload for entry in files):
            return files
        reasons = {e: next(filter(None, (_outdates(o, e) for o in files)), "") for e in files}
        if all(reasons.values()):  # the signs contradict each other
            return files
        self.reasons |= {entry: reason for entry, reason in reasons.items() if reason}
        return [entry for entry in files if not reasons[entry]]

    def _distinct(self, files: list[Entry], is_late: Rule) -> list[Entry]:
        first: dict[str, Entry] = {}
        for entry in sorted(
            files, key=lambda e: (bool(is_late(e)), not e.upload, e.gone, len(e.file))
        ):
            kept = first.setdefault(entry.digest or entry.location, entry)
            if kept is not entry:
                self.reasons[entry] = f"the same as {kept.file}"
        return list(first.values())

    def _is_blank(self, entry: Entry) -> bool:
        return bool(entry.digest) and self._outline.is_blank(self._source_of(entry.digest))

    def _lack(self, entry: Entry) -> str:
        """Why a file is no attempt at the lab."""
        if entry.unrelated:
            return "not based on the skeleton, and another file is"
        return "a blank skeleton" if self._is_blank(entry) else ""


def _most_like_code(files: list[Entry]) -> list[Entry]:
    """The code; or, if there is none, one file to say what was handed in instead."""
    code = [entry for entry in files if entry.kind in ("code", "refused")]
    return code or [max(files, key=lambda entry: (entry.kind == "document", not entry.gone))]


def _outdates(new: Entry, old: Entry) -> str:
    """Why `new` takes the place of `old`, if it does. They have the same uploader, or none."""
    if new.upload and old.upload:
        if new.upload.time and old.upload.time and new.upload.time != old.upload.time:
            return "superseded by a later attempt" if new.upload.time > old.upload.time else ""
        if new.upload.serial != old.upload.serial:
            # One Canvas attempt can hold several files, each with a serial of its own.
            together = new.source == old.source and new.gone == old.gone
            if together and _canvas_name(new) != _canvas_name(old):
                return ""
            return "superseded by a later attempt" if new.upload.serial > old.upload.serial else ""
    if not old.gone or 0 < new.gone <= old.gone:
        return ""
    if new.location == old.location or (new.upload and new.source == old.source):
        return "replaced by a newer version"
    # Of two files that lay side by side, the TA removed this one.
    return "removed from its folder" if new.seen < old.gone else ""


def _canvas_name(entry: Entry) -> str:
    return without_canvas_number(entry.names[0]).upper()
