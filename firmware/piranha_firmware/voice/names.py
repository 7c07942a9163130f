"""A child's name as the voice should get it: recorded, respelled, as typed, or not at all."""

import re
import unicodedata

from piranha_firmware.voice.name_book import NameBook

_MARK = "\0"  # on either side of a recorded name; no printable text has one
_LATIN_LETTER = re.compile(r"LATIN \w+ LETTER (?:DOTLESS )?([A-Z])(?: WITH .*)?")
_LAST_WESTERN, _LAST_EUROPEAN = "ÿ", "ž"


class RecordedName(str):
    """Stands among a phrase's sentences where the family's recording of this name is played."""


def sayable(name: str) -> str:
    """Empty if a synthesiser would spell it out. It would take brackets and tags for commands."""
    letters = [_said_as(char) for char in unicodedata.normalize("NFKC", name)]
    if None in letters:
        return ""
    words = "".join(filter(None, letters)).split()
    return " ".join(word for word in words if any(map(str.isalnum, word)))


def can_say(name: str) -> bool:
    return bool(sayable(name))


def pronounced(book: NameBook, name: str) -> str:
    """What fills a `player` slot, for `pieces` to take apart. Empty asks for the colour."""
    if book.is_recorded(name):
        return f"{_MARK}{name}{_MARK}"
    return sayable(book.respelling(name)) or sayable(name)


def pieces(sentence: str) -> list[str]:
    """The sentence, cut around each recorded name in it."""
    found: list[str] = []
    for index, piece in enumerate(sentence.split(_MARK)):
        if index % 2:
            found.append(RecordedName(piece))
        elif any(map(str.isalnum, piece)):
            found.append(piece.lstrip(",.!? ").rstrip())
    return found


def without_marks(sentence: str) -> str:
    return sentence.replace(_MARK, "")


def _said_as(char: str) -> str | None:
    """None for a letter that the English and German voices can only describe."""
    kind = unicodedata.category(char)
    if char in "'\u2019":
        return "'"
    if kind[0] == "M":
        return ""
    if kind[0] not in "LN" or kind == "Lm":
        return " "
    if char <= _LAST_WESTERN or (char <= _LAST_EUROPEAN and unicodedata.decomposition(char)):
        return char
    if base := _LATIN_LETTER.fullmatch(unicodedata.name(char, "")):
        return base[1] if char.isupper() else base[1].lower()
    return {"œ": "oe", "Œ": "Oe", "ə": "e", "Ə": "E"}.get(char)
