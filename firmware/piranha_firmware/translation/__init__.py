"""The catalogue of everything that a grown-up reads. Its keys are the English wordings."""

from collections.abc import Mapping, Sequence
from functools import cache
from gettext import c2py
from pathlib import Path
from typing import Literal, cast

from babel.lists import format_list
from babel.messages.plurals import get_plural
from babel.messages.pofile import read_po
from babel.numbers import format_decimal

from piranha_firmware.games.registry import GAMES
from piranha_firmware.voice.catalogue import Word, catalogue
from piranha_rules.text import Listed, Plural, Term, Text

ENGLISH = "en"


def files(language: str) -> list[Path]:
    """The companion's own part of the catalogue, the card's, the voice's and each game's."""
    own = Path(__file__).parent
    folders = [
        own,
        own.parent / "card/words",
        own.parent / "voice/words",
        *(entry.folder / "words" for entry in GAMES.values()),
    ]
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


def translate(text: str, language: str, instead: Mapping[str, Text] | None = None) -> str:
    """Whatever is no Text, such as a child's name or a library's message, stays as it is.

    `instead` has other wordings for some keys.
    """
    said = format(_translated(text, language, instead or {}))
    return str.__str__(said)  # a plain str, which is not translated again


def _translated(value: object, language: str, instead: Mapping[str, Text]) -> object:
    match value:
        case Term() if language != ENGLISH:
            unspoken = Word({"plain": lines(language).get(value, [value])[0]})
            return catalogue(language).words.get(value, unspoken)
        case Listed(wording=style, values=values):
            parts = [format(_translated(each, language, instead)) for each in values.values()]
            return format_list(parts, cast(Literal["standard", "or"], style), language)
        case Text(values=values):
            filling = {name: _translated(each, language, instead) for name, each in values.items()}
            return value.fill(_wording(instead.get(value.key, value), language), filling)
        case float() if language != ENGLISH:
            return format_decimal(value, locale=language)
    return value


def _wording(text: Text, language: str) -> str:
    if not (forms := lines(language).get(text.key)):
        return text.wording
    if not isinstance(text, Plural):
        return forms[0]
    return forms[c2py(get_plural(language).plural_expr)(cast(int, text.values["count"]))]


def _forms(words: str | Sequence[str]) -> Sequence[str]:
    return [words] if isinstance(words, str) else words
