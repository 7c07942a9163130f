"""The wording of one language, read from the TOML files under `lines/`, here and in each game."""

import functools
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from piranha_firmware.games.registry import GAMES
from piranha_rules.cues import Cue

LANGUAGES = ("en", "de")
_ANSWER = ".answer"  # after the key of its question
_BY_LINE = ("lines", "brief", "answers")

Variants = str | list[str]
Wording = Variants | dict[str, Variants]  # a table is keyed by plural form: one, other


@dataclass(frozen=True)
class Word:
    """Fills a slot. In a template, `{colour}` is its plain form and `{colour:en}` another."""

    forms: Mapping[str, str]

    def __format__(self, form: str) -> str:
        return self.forms.get(form, self.forms["plain"])


@dataclass(frozen=True)
class Catalogue:
    language: str
    lines: Mapping[str, Wording]
    brief: Mapping[str, Wording]
    words: Mapping[str, Word]
    numbers: list[str]
    signs: Mapping[str, str]
    key_word_first: frozenset[str]  # lines that may be answered at their first pause
    answers: Mapping[str, Wording]  # shown, and never spoken
    quoting: Mapping[str, str]  # by script: how a caption shows that its creatures speak

    def templates(self, cue: Cue, brief: bool = False) -> list[str]:
        """The ways to word a cue, plainest first."""
        key = cue.line.key
        # A line that nobody has worded yet must not stop a game, so it says its own name.
        wording = self.lines.get(key, key.partition(".")[2].replace("_", " "))
        if key.endswith(_ANSWER):
            wording = self.answers.get(key.removesuffix(_ANSWER), wording)
        # Knowing a line shortens it, but only the setting silences a flourish.
        if brief or (cue.familiar and self.brief.get(key)):
            wording = self.brief.get(key, wording)
        if isinstance(wording, dict):
            wording = wording.get(self._plural_form(int(cue.values["count"])), wording["other"])
        return [wording] if isinstance(wording, str) else wording

    def answer_to(self, question: Cue) -> Cue | None:
        """What a yes to this question does, as a label for a button, if that has been worded."""
        if question.line.key not in self.answers:
            return None
        return replace(question, line=replace(question.line, key=question.line.key + _ANSWER))

    def word(self, value: str | int) -> Word:
        if isinstance(value, int) and 0 <= value < len(self.numbers):
            return Word({"plain": self.numbers[value]})
        return self.words.get(str(value), Word({"plain": str(value)}))

    def listed(self, names: Sequence[str]) -> str:
        from babel.lists import format_list  # slow to import, and most commands never speak

        return format_list(names, locale=self.language)

    def _plural_form(self, count: int) -> str:
        from babel import Locale  # slow to import, and most commands never speak

        return str(Locale(self.language).plural_form(count))


def catalogue(language: str) -> Catalogue:
    return _read(language, Path(__file__).parent, *(entry.folder for entry in GAMES.values()))


@functools.cache
def _read(language: str, *folders: Path) -> Catalogue:
    """A file holds lines of the script of its name. Any file may add words for the slots."""
    tables: dict[str, dict[str, Any]] = {name: {} for name in (*_BY_LINE, "words", "signs")}
    numbers: list[str] = []
    leading: frozenset[str] = frozenset()
    quoting: dict[str, str] = {}
    for folder in folders:
        for file in (folder / "lines" / language).glob("*.toml"):
            document = tomllib.loads(file.read_text(encoding="utf-8"))
            numbers += document.get("numbers", ())
            leading |= {f"{file.stem}.{key}" for key in document.get("key_word_first", ())}
            quoting[file.stem] = document.get("in_character", "{}")
            for name, table in tables.items():
                script = f"{file.stem}." if name in _BY_LINE else ""
                table.update({script + key: text for key, text in document.get(name, {}).items()})
    words = {
        key: Word({"plain": forms} if isinstance(forms, str) else forms)
        for key, forms in tables["words"].items()
    }
    lines, brief, signs = tables["lines"], tables["brief"], tables["signs"]
    return Catalogue(
        language, lines, brief, words, numbers, signs, leading, tables["answers"], quoting
    )
