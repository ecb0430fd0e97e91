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
    for rest in spellings(account_name):
        for word in sorted(_words(name), key=lambda word: (-len(word), word)):
            rest = rest.replace(word, "", 1)
        if not rest:
            return True
    return False


def share_a_word(account_name: str, name: str) -> bool:
    own, words = _words(account_name), _words(name)
    if is_same_name(account_name, name) or not own.isdisjoint(words):
        return True
    # Canvas drops the spaces and capitals, so there a longer word at either end must do.
    ends = tuple(word for word in words if len(word) > 2 and account_name.islower())
    return any(joined.startswith(ends) or joined.endswith(ends) for joined in own)


def _words(name: str) -> set[str]:
    return {word for part in re.split(r"[\s,_-]+", name) for word in spellings(part)}


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))
