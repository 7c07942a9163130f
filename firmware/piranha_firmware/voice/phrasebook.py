"""From cues to sentences: choosing a variant and filling its slots."""

import itertools
import random
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from piranha_firmware.voice.catalogue import Word, catalogue
from piranha_firmware.voice.names import pieces, sayable, without_marks
from piranha_rules.cues import ME, THEMES, Cue, Script, Sound, Speech, Value, together

MAX_TEXT_CHARS = 80  # of a name or an address; the rest is dropped
_SAMPLE_ADDRESS = "192.168.1.20:8080"
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+")
_AS_TYPED = ("{player}", "{players}", "{text}")
_TO_FIRST_PAUSE = re.compile(r"(.*\{player\})?[^,.!?]*")


@dataclass(frozen=True)
class Phrase:
    cue: Cue
    caption: str
    sentences: tuple[str, ...]  # for a synthesiser, or a `RecordedName`; none for a silent line
    player_name: str  # empty unless the line is about a player who has a name
    key_words: str = ""  # its spoken opening, if that is enough to answer it
    calling: tuple[str, ...] = ()  # the sentence that only calls its player, if it has one


class Phrasebook:
    def __init__(
        self,
        language: str = "en",
        brief: bool = False,
        seed: int | None = None,
        pronounce: Callable[[str], str] = sayable,
    ) -> None:
        self._pronounce = pronounce
        self.language = language
        self.brief = brief
        self._random = random.Random(seed)
        self._last_variant: dict[str, int] = {}
        self._names: dict[str, str] = {}

    def seat(self, names: Mapping[str, str]) -> None:
        self._names = {player: _printable(name) for player, name in names.items()}

    def phrase(self, cue: Cue) -> Phrase:
        """One wording of the cue, and where there are several, not the one that came last."""
        templates, key = self._templates(cue), cue.line.key
        last = self._last_variant.get(key)
        fresh = [index for index in range(len(templates)) if index != last] or [0]
        if cue.wording is not None:
            chosen = cue.wording % len(templates)
        else:
            # The first hearing gets the plainest wording, which is the one that says what to do.
            chosen = 0 if last is None or len(templates) == 1 else self._random.choice(fresh)
        self._last_variant[key] = chosen
        return self._fill(cue, templates[chosen])

    def worded(self, speech: Speech) -> list[Phrase | Sound]:
        parts = [part if isinstance(part, Sound) else self.phrase(part) for part in speech]
        left_out = THEMES if self.brief else frozenset()
        return [part for part in parts if isinstance(part, Phrase) or part not in left_out]

    def variants(self, cue: Cue) -> list[Phrase]:
        """Every wording that `phrase` could give, plainest first."""
        return [self._fill(cue, template) for template in self._templates(cue)]

    def label(self, cue: Cue) -> str:
        return self._fill(cue, catalogue(self.language).templates(cue)[0]).caption

    def _templates(self, cue: Cue) -> list[str]:
        if self.brief and cue.line.is_flourish:
            return [""]
        return catalogue(self.language).templates(cue, self.brief)

    def _fill(self, cue: Cue, template: str) -> Phrase:
        shown, spoken = {}, {}
        for slot, value in cue.values.items():
            shown[slot], spoken[slot] = self._words(slot, value, _printable(cue.name))
        # Split before filling, so that a full stop in a name never ends a sentence.
        sentences = _SENTENCE_BREAK.split(template) if template else []

        def filled(sentence: str, words: Mapping[str, Word]) -> str:
            text = sentence.format_map(words)
            return text if sentence.startswith(_AS_TYPED) else _capitalised(text)

        caption = " ".join(filled(sentence, shown) for sentence in sentences)
        if caption and cue.line.in_character:
            script = cue.line.key.partition(".")[0]
            caption = catalogue(self.language).quoting.get(script, "{}").format(caption)
        name = _printable(cue.name) or self._names.get(str(cue.values.get("player")), "")
        said = tuple(filled(sentence, spoken) for sentence in sentences)
        leads = said and cue.line.key in catalogue(self.language).key_word_first
        opening = _TO_FIRST_PAUSE.match(sentences[0]) if leads else None
        key_words = without_marks(filled(opening[0], spoken)) if opening else ""
        in_pieces = tuple(piece for sentence in said for piece in pieces(sentence))
        calling = pieces(f"{spoken['player']}!") if "player" in spoken else ()
        return Phrase(cue, caption, in_pieces, name, key_words, tuple(calling))

    def _words(self, slot: str, value: Value, name: str) -> tuple[Word, Word]:
        """How a slot's value is shown, and how it is spoken."""
        word = catalogue(self.language).word(value)
        if slot == "player":
            shown, spoken = self._called(str(value), name)
        elif slot == "players":
            everyone = [self._called(player) for player in str(value).split("-")]
            shown, spoken = map(catalogue(self.language).listed, zip(*everyone, strict=True))
        elif slot == "text":
            shown = _printable(str(value))
            spoken = self._dictated(shown)
        else:
            return word, word
        return Word({"plain": shown}), Word({"plain": spoken})

    def _called(self, player: str, name: str = "") -> tuple[str, str]:
        word = format(catalogue(self.language).word(player))
        seat = word if player == ME else _capitalised(word)
        name = name or self._names.get(player, "")
        return name or seat, (name and self._pronounce(name)) or seat

    def _dictated(self, address: str) -> str:
        """A web address digit by digit, with its signs named and pauses for typing."""
        book = catalogue(self.language)
        address = address.removeprefix("http://").removesuffix("/")
        pieces = (
            " ".join(book.numbers[int(digit)] for digit in piece)
            if piece.isdecimal()
            else book.signs.get(piece, sayable(piece))
            for piece in re.findall(r"\d+|[^\W\d]+|.", address)
        )
        return ", ".join(filter(None, pieces))


def caption_of(parts: Sequence[Phrase | Sound]) -> str:
    return " ".join(part.caption for part in parts if isinstance(part, Phrase) and part.caption)


def every_cue(scripts: Sequence[Script]) -> Iterator[Cue]:
    """Each line with each of its usual values. An open `player` slot takes any game's players."""
    lines = [line for script in scripts for line in script.lines]
    players = dict.fromkeys(player for line in lines for player in line.slots.get("player", ()))
    tables = dict.fromkeys(tuple(line.slots.get("player", ())) for line in lines)
    open_slots: dict[str, Sequence[Value]] = {
        "player": list(players),
        "players": list(dict.fromkeys(group for seats in tables for group in _groups(seats))),
        "text": [_SAMPLE_ADDRESS],
    }
    for line in lines:
        domains = [values or open_slots.get(slot, ()) for slot, values in line.slots.items()]
        for values in itertools.product(*domains):
            yield Cue(line, dict(zip(line.slots, values, strict=True)))


def _groups(seats: Sequence[Value]) -> Iterator[str]:
    """Any two or more of one game's players, one of whom may be the computer."""
    for size in range(2, len(seats) + 1):
        yield from map(together, itertools.combinations([*map(str, seats), ME], size))


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _printable(text: str) -> str:
    kept = (char if char.isprintable() else " " for char in text[:MAX_TEXT_CHARS])
    return " ".join("".join(kept).split())
