"""The catalogue of everything that a grown-up reads. Its keys are the English wordings."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from babel.messages.pofile import read_po
from babel.numbers import format_decimal

from piranha_firmware.games._registry import GAMES
from piranha_firmware.voice.catalogue import Word, catalogue
from piranha_rules._text import Term, Text

ENGLISH = "en"


def files(language: str) -> list[Path]:
    """The companion's own part of the catalogue, and each game's."""
    folders = [Path(__file__).parent, *(entry.folder / "words" for entry in GAMES.values())]
    return [path for folder in folders if (path := folder / f"{language}.po").exists()]


@cache
def lines(language: str) -> Mapping[str, Sequence[str]]:
    """Each line has one form, or one for each of the language's plurals."""
    found = {}
    for path in files(language):
        with path.open("rb") as file:
            for line in read_po(file):
                if line.id and line.string:
                    found[_forms(line.id)[0]] = _forms(line.string)
    return found


def translate(text: str, language: str) -> str:
    """Whatever is no Text, such as a child's name or a library's message, stays as it is."""
    words = text if language == ENGLISH else format(_translated(text, language))
    return str.__str__(words)  # a plain str, which is not translated again


def _translated(value: object, language: str) -> object:
    match value:
        case Term():
            unspoken = Word({"plain": lines(language).get(value, [value])[0]})
            return catalogue(language).words.get(value, unspoken)
        case Text(wording=wording, values=values):
            filling = {name: _translated(each, language) for name, each in values.items()}
            return value.fill(lines(language).get(wording, [wording])[0], filling)
        case float():
            return format_decimal(value, locale=language)
    return value


def _forms(words: str | Sequence[str]) -> Sequence[str]:
    return [words] if isinstance(words, str) else words
