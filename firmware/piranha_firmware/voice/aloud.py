"""The voice of a real game: the family's recording if there is one, else the narrator."""

import functools
from collections.abc import Mapping, Sequence
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, replace
from pathlib import Path

from piranha_firmware.errors import DeviceAbsent, DeviceFault
from piranha_firmware.ports import Clock
from piranha_firmware.settings.schema import Sound as SoundSettings
from piranha_firmware.table.inputs import Health
from piranha_firmware.voice.audio import Samples, silence
from piranha_firmware.voice.backstage import Backstage
from piranha_firmware.voice.captions import CaptionVoice, key_part, length_s
from piranha_firmware.voice.effects import effect
from piranha_firmware.voice.name_book import NameBook
from piranha_firmware.voice.names import pronounced
from piranha_firmware.voice.phrasebook import Phrase, Phrasebook
from piranha_firmware.voice.recordings import Recordings
from piranha_firmware.voice.speaker import Speaker
from piranha_firmware.voice.splicing import spliced
from piranha_rules.cues import THEMES, Script, Sound
from piranha_rules.text import Text, joined


@dataclass
class _Key:
    """The clip that a tap would answer, and how far into it."""

    clip: Future[Samples]
    after_s: float


class AloudVoice(CaptionVoice):
    """Keeps the captions' time whenever it cannot be heard."""

    def __init__(
        self,
        settings: SoundSettings,
        data_folder: Path,
        clock: Clock,
        scripts: Sequence[Script],
        speaker: Speaker,
        seed: int | None = None,
    ) -> None:
        self._name_book = NameBook(data_folder)
        self._pronounce = functools.cache(functools.partial(pronounced, self._name_book))
        phrasebook = Phrasebook(settings.language, settings.brief, seed, self._pronounce)
        super().__init__(phrasebook, clock)
        self._data_folder = data_folder
        self._speaker = speaker
        self.volume = self._speaker.volume = settings.volume
        self._effect = functools.cache(effect)
        self._backstage = Backstage(settings, data_folder, clock, scripts, self._pronounce)
        self._narrator = self._backstage.narrator
        self._aloud = False  # whether the speaker has all that is being said
        self._key: _Key | None = None  # of the last thing said
        self._hushes = 0
        self._closed = False
        for sound in Sound:
            if sound not in THEMES:
                self._effect(sound)

    @property
    def health(self) -> Health:
        if isinstance(self._narrator.fault, DeviceAbsent):
            return Health.ABSENT
        health = self._speaker.health
        return Health.FAULTY if self._narrator.fault and health is Health.WORKING else health

    @property
    def detail(self) -> str:
        narrator = self._narrator
        if fault := self._speaker.fault:
            return joined([str(narrator.fault or ""), str(fault)])
        where = Text("{voice} on {where}.", voice=narrator.name, where=self._speaker.output_name)
        return joined(dict.fromkeys([str(narrator.fault or where), narrator.note]))

    @property
    def card_is_muted(self) -> bool:
        return self._speaker.card_is_muted

    @property
    def speaking(self) -> bool:
        if self._aloud and self._speaker.available:
            if self._speaker.busy:
                return True
            if self._speaker.available:  # it finished, and did not fail just now
                super().hush()
        else:
            self._aloud = False
        return super().speaking

    @property
    def key_word_spoken(self) -> bool:
        if not self._aloud:
            return super().key_word_spoken
        return self._key is not None and self._speaker.played_s(self._key.clip) > self._key.after_s

    def blip(self) -> None:
        self._speaker.play_over(self._effect(Sound.BLIP))

    def hush(self) -> None:
        super().hush()
        self._hushes += 1
        self._speaker.hush()

    def seat(self, names: Mapping[str, str]) -> None:
        super().seat(names)
        self._backstage.address(replace(self._backstage.audience, seated=dict(names)))

    def know(self, names: Sequence[str]) -> None:
        self._backstage.address(replace(self._backstage.audience, known=tuple(names)))

    def expect(self, game: str, *, under_way: bool) -> None:
        self._backstage.address(replace(self._backstage.audience, game=game))
        self._backstage.tend(under_way=under_way, speaking=self.speaking)

    def choose_narrator(self, voice: str, speed: int) -> None:
        self._backstage.choose(voice, speed)

    def adjust(self, *, volume: int, brief: bool, language: str) -> None:
        super().adjust(volume=volume, brief=brief, language=language)
        self._speaker.volume = min(max(volume, 0), 100)
        self._backstage.address(replace(self._backstage.audience, language=language))

    def reread_names(self) -> None:
        self._pronounce.cache_clear()
        self._backstage.plan_soon()

    def forget_other_names(self) -> None:
        self._pronounce.cache_clear()
        self._backstage.forget_other_names()

    def close(self) -> None:
        self._closed = True
        self.hush()
        self._backstage.close()
        self._speaker.close()

    def _perform(self, parts: list[Phrase | Sound]) -> None:
        # The captions' time runs alongside, ready to take over if the speaker fails half-way.
        if length_s(parts):
            if not self.speaking:
                super().hush()
            super()._perform(parts)
            self._aloud = self._speaker.available and self.health is not Health.ABSENT
            self._key = None
        if self._closed or self.health is Health.ABSENT or not self._speaker.available:
            return
        answered, worker = key_part(parts), self._backstage.worker
        for part in parts:
            key = _Key(Future(), 0.0)
            if isinstance(part, Phrase):
                if not part.sentences:
                    continue
                language, hushes = self._phrasebook.language, self._hushes
                key.clip = worker.submit(self._render, part, language, hushes, key)
            elif part in THEMES:
                self._speaker.play(worker.submit(self._effect, part), beneath=True)
                continue
            else:
                key.clip.set_result(self._effect(part))
            self._speaker.play(key.clip)
            if part is answered:
                self._key = key

    def _render(self, phrase: Phrase, language: str, hushes: int, key: _Key) -> Samples:
        def speak(sentence: str) -> Samples:
            return self._narrator.speak(sentence, is_wanted=lambda: hushes == self._hushes)

        recordings, speed = Recordings(self._data_folder, language), self._narrator.speed
        try:
            samples, key.after_s = spliced(phrase, speak, speed, self._name_book, recordings)
        except CancelledError:  # it was hushed
            raise
        except Exception as error:  # a warning that is not heard must never pass for one that was
            if not isinstance(error, DeviceFault):
                self._narrator.fault = DeviceFault(Text("A line could not be spoken."), repr(error))
            key.after_s = length_s([phrase])
            return silence(key.after_s)
        return samples
