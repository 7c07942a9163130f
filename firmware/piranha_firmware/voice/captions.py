"""A silent voice that only keeps time, for the simulator, recordings and broken speakers."""

from collections.abc import Iterable, Mapping, Sequence

from piranha_firmware.ports import Clock
from piranha_firmware.table.inputs import Health
from piranha_firmware.voice.phrasebook import Phrase, Phrasebook, caption_of
from piranha_firmware.voice.sound_lengths import SOUND_LENGTH_S
from piranha_rules.cues import THEMES, Cue, Sound, Speech
from piranha_rules.text import Text

_CHARS_PER_S = 15.0
_SENTENCE_PAUSE_S = 0.35
_KEY_WORD_MARGIN_S = 0.2  # a word before a pause is drawn out


def length_s(parts: Iterable[Phrase | Sound]) -> float:
    """About how long this takes aloud."""
    return sum(
        SOUND_LENGTH_S[part]
        if isinstance(part, Sound)
        else sum(len(sentence) / _CHARS_PER_S + _SENTENCE_PAUSE_S for sentence in part.sentences)
        for part in parts
        if not (isinstance(part, Sound) and part in THEMES)
    )


def key_part(parts: list[Phrase | Sound]) -> Phrase | Sound | None:
    """From where a tap counts: a line with a key word, which only explanations may follow, or
    else the sound that ends a question."""
    asked = [p for p in parts if isinstance(p, Phrase) and not p.cue.line.explains_rule]
    if asked and asked[-1].key_words:
        return asked[-1]
    return Sound.TAP_NOW if parts and parts[-1] is Sound.TAP_NOW else None


def key_word_s(phrase: Phrase) -> float:
    """How far into the phrase its key word ends."""
    return len(phrase.key_words) / _CHARS_PER_S + _KEY_WORD_MARGIN_S


class CaptionVoice:
    """Counts as speaking for `seconds_per_say` a call, or else as long as the words would take."""

    volume = 100

    def __init__(
        self, phrasebook: Phrasebook, clock: Clock, seconds_per_say: float | None = None
    ) -> None:
        self._phrasebook = phrasebook
        self._clock = clock
        self._seconds_per_say = seconds_per_say
        self._quiet_at_s = self._key_word_at_s = float("-inf")

    @property
    def health(self) -> Health:
        return Health.WORKING

    @property
    def detail(self) -> str:
        return Text("Captions only.")

    @property
    def card_is_muted(self) -> bool:
        return False

    @property
    def speaking(self) -> bool:
        return self._clock.now_s() < self._quiet_at_s

    @property
    def key_word_spoken(self) -> bool:
        return self._clock.now_s() >= self._key_word_at_s

    def blip(self) -> None:
        """There is nothing to hear."""

    def say(self, speech: Speech) -> str:
        parts = self._phrasebook.worded(speech)
        self._perform(parts)
        return caption_of(parts)

    def hush(self) -> None:
        self._quiet_at_s = float("-inf")

    def label(self, cue: Cue) -> str:
        return self._phrasebook.label(cue)

    def seat(self, names: Mapping[str, str]) -> None:
        self._phrasebook.seat(names)

    def adjust(self, *, volume: int, brief: bool, language: str) -> None:
        self.volume = volume
        self._phrasebook.brief = brief
        self._phrasebook.language = language

    def choose_narrator(self, voice: str, speed: int) -> None:
        """Nobody narrates."""

    def expect(self, game: str, *, under_way: bool) -> None:
        """There is nothing to prepare."""

    def know(self, names: Sequence[str]) -> None:
        """There is nothing to prepare."""

    def reread_names(self) -> None:
        """Captions show a name as it was typed."""

    def forget_other_names(self) -> None:
        """No speech is stored."""

    def close(self) -> None:
        self.hush()

    def _perform(self, parts: list[Phrase | Sound]) -> None:
        seconds = whole_s = length_s(parts)
        if seconds and self._seconds_per_say is not None:
            seconds = self._seconds_per_say
        self._quiet_at_s = max(self._quiet_at_s, self._clock.now_s()) + seconds
        self._key_word_at_s = self._quiet_at_s
        if key := key_part(parts):
            rest_s = SOUND_LENGTH_S[Sound.TAP_NOW]
            if isinstance(key, Phrase):
                rest_s = length_s(parts[parts.index(key) :]) - key_word_s(key)
            self._key_word_at_s -= max(rest_s, 0.0) * seconds / whole_s
