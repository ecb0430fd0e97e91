"""Finds a class list's header, and what its columns hold."""

import re
from collections import Counter

from msgspec import Struct

from leafgrade.tables.table import Line

# Headers, as `label` spells them. Earlier ones win.
_NUMBER = "(?:number|num|no|nr|id|code)"
_IDS = (
    "srn.*|studentsrn",
    f"(?:student|learner){_NUMBER}|studentidnumber|idnumber|idno|sisuserid|sisid|orgdefinedid|sid",
    f"(?:roll|reg|registration|register|enroll?ment|matric|matriculation|candidate){_NUMBER}",
    "usn|prn|uid|uin|matrikelnummer|idnummer",
)
_LOGINS = (
    "sisloginid|username|login(?:id|name)?|netid|benutzername|gebruikersnaam|用户名"
    "|nom(?:bre|e)?(?:de|d)?(?:usu[aá]rio|utilisateur|utente)",
    "(?:student)?email.*|.*(?:mail|courriel|correo).*",
)
_LAST_RESORT_IDS = ("id|identifier|userid",)
_FULL_NAMES = ("(?:full|student|students|candidate)name|nameof(?:the)?student", "name|student")
_FIRST_NAMES = ("firstnames?|givennames?|forename",)
_LAST_NAMES = ("lastname|surname|familyname",)
_KNOWN = re.compile(
    "|".join(_IDS + _LOGINS + _LAST_RESORT_IDS + _FULL_NAMES + _FIRST_NAMES + _LAST_NAMES)
)
_TEAMS = (
    "(?:project|lab)?(?:team|group)(?:name|s)?|gr[ou]{1,2}pp?[aeo]?|groep|ryhmä|skupina|группа"
    "|小组|分组|群組|グループ|그룹"
)
_SECTIONS = (
    "(?:course|class|lab)?(?:sections?|sec)(?:name|no|number|code)?|secci[oó]n|sektion",
    "division|div|batch|tutorial(?:group)?|class",
)
_OUT_OF = re.compile(
    r"(?i)(?:[(\[]|(?<!\d)/|out of|max(?:imum|points)?:?|total pts:) ?(\d{1,4}(?:[.,]\d+)?)"
    r"(?: ?(?:marks?|points|pts))?(?:[)\]]|$|(?= score| weight|>))"
)
HEADER_WITHIN = 50  # rows that are not empty


class Columns(Struct, frozen=True):
    header: Line  # with no cells, if the list has none
    body: list[Line]  # the rows below it that are not empty
    ids: list[int]  # where a student's id may be, the best first
    logins: list[int]
    names: list[int]  # to be joined
    role: int | None
    team: int | None
    section: int | None
    platform: str = ""  # whose export it is
    platform_id: int | None = None
    status: int | None = None  # of Moodle's submission


def label(text: str) -> str:
    """A header without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", text.lower())


def out_of(header: str) -> float | None:
    """The maximum in a header such as "Viva (10)", "Mark /10" or "Lab [Total Pts: 10 Score]"."""
    found = _OUT_OF.search(header)
    return float(found[1].replace(",", ".")) if found else None


def without_out_of(header: str) -> str:
    return _OUT_OF.sub("", header)


def headed(header: Line, *patterns: str) -> list[int]:
    """The first few columns whose labels match, in the order of the patterns."""
    labels = list(enumerate(map(label, header.cells)))
    return [at for pattern in patterns for at, text in labels if re.fullmatch(pattern, text)][:8]


def first_headed(header: Line, *patterns: str) -> int | None:
    return next(iter(headed(header, *patterns)), None)


def header_of(lines: list[Line], srn_pattern: re.Pattern[str]) -> Line:
    """The row above the students with the most known labels. It has no cells if there is none."""
    best, most = Line(0, [], ""), 0
    for line in lines[:HEADER_WITHIN]:
        known = sum(bool(_KNOWN.fullmatch(label(cell))) for cell in line.cells if "@" not in cell)
        if any(map(srn_pattern.fullmatch, line.cells)) and not known:
            break
        if known > most:
            best, most = line, known
    return best


def columns_under(
    header: Line, lines: list[Line], srn_pattern: re.Pattern[str], on_platform: bool = False
) -> Columns:
    """On a platform, a column headed just "ID" is the platform's own number."""
    body = [line for line in lines if line.number > header.number]
    named = headed(header, *_IDS) + ([] if on_platform else headed(header, *_LAST_RESORT_IDS))
    logins = headed(header, *_LOGINS)
    ids = _matching(body, srn_pattern, named + logins) + named
    halves = headed(header, *_FIRST_NAMES)[:1] + headed(header, *_LAST_NAMES)[:1]
    whole = [at for at in headed(header, *_FULL_NAMES) if at not in ids][:1]
    return Columns(
        header=header,
        body=body,
        ids=ids if ids or logins or on_platform else _unlabelled_ids(body),
        logins=logins,
        names=halves if len(halves) == 2 else whole or halves,
        role=first_headed(header, "roles?"),
        team=first_headed(header, _TEAMS),
        section=first_headed(header, *_SECTIONS),
    )


def _matching(body: list[Line], srn_pattern: re.Pattern[str], named: list[int]) -> list[int]:
    """The column with most SRNs, if any has one. A header settles a tie."""
    counts = Counter(
        at for line in body for at, cell in enumerate(line.cells) if srn_pattern.fullmatch(cell)
    )
    labelled = [at for at in named if at in counts]
    return sorted(labelled or counts, key=lambda at: -counts[at])[:1]


def _unlabelled_ids(body: list[Line]) -> list[int]:
    """With no header to go by: the only column, or the only one that looks like ids."""
    filled = Counter(at for line in body for at, cell in enumerate(line.cells) if cell)
    used = [at for at, count in filled.items() if count > len(body) / 2]
    if len(used) == 1:
        return used
    id_like = re.compile(r"(?=.*\d)[\w/-]{4,}")
    found = [
        at
        for at in used
        if len({line[at] for line in body if id_like.fullmatch(line[at])}) > len(body) / 2
    ]
    return found if len(found) == 1 else []
