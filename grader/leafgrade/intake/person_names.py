"""Compares names as platforms and rosters spell them."""

import re
import unicodedata


def letters(name: str) -> str:
    """Equal for "One, Student", "Student One" and Canvas's "onestudent"."""
    return "".join(sorted(_plain(name)))


def spellings(name: str) -> list[str]:
    """Without spaces, marks and accents; and without accented letters, as Canvas may write it."""
    ascii_only = re.sub("[^a-z0-9]", "", unicodedata.normalize("NFC", name).lower())
    return list(dict.fromkeys(filter(None, [_plain(name), ascii_only if is_latin(name) else ""])))


def is_latin(name: str) -> bool:
    return bool(re.search("[A-Za-z]", name))


def is_same_name(account_name: str, name: str) -> bool:
    """Whether it is made of the name's words, in any order, perhaps after a user name."""
    without_login = account_name.partition(" ")[2] if " " in name else ""
    if letters(name) and letters(name) in (letters(account_name), letters(without_login)):
        return True
    return "" in leftovers(account_name, name)


def leftovers(account_name: str, name: str) -> list[str]:
    """What is left of each of its spellings without the name's words."""
    rests = spellings(account_name)
    for word in sorted(words(name), key=lambda word: (-len(word), word)):
        rests = [rest.replace(word, "", 1) for rest in rests]
    return rests


def share_a_word(account_name: str, name: str) -> bool:
    theirs = words(name)
    if is_same_name(account_name, name) or not theirs.isdisjoint(words(account_name)):
        return True
    # Canvas drops the spaces and starts with the surname. Elsewhere, a name may be split.
    starts = tuple(word for word in theirs if len(word) > (1 if account_name.islower() else 4))
    return any(joined.startswith(starts) for joined in spellings(account_name))


def words(name: str) -> set[str]:
    return {word for part in re.split(r"[\s,_-]+", name) for word in spellings(part)}


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))
