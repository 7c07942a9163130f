"""The voice of a real game: the family's recording if there is one, else the narrator."""

import functools
import os
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from piranha_firmware.errors import DeviceAbsent, DeviceFault, UserError
from piranha_firmware.ports import Clock
from piranha_firmware.settings.schema import Sound as SoundSettings
from piranha_firmware.table.inputs import Health
from piranha_firmware.text import reason
from piranha_firmware.voice.audio import Samples, silence
from piranha_firmware.voice.cache import empty_cache, owed_purge
from piranha_firmware.voice.captions import CaptionVoice, key_part, length_s
from piranha_firmware.voice.effects import effect
from piranha_firmware.voice.name_book import NameBook
from piranha_firmware.voice.names import pronounced
from piranha_firmware.voice.narrator import Narrator
from piranha_firmware.voice.phrasebook import Phrase, Phrasebook
from piranha_firmware.voice.recordings import Recordings
from piranha_firmware.voice.repertoire import Audience, repertoire
from piranha_firmware.voice.shelf import shelf_of
from piranha_firmware.voice.speaker import Speaker
from piranha_firmware.voice.splicing import spliced
from piranha_rules.cues import THEMES, Script, Sound
from piranha_rules.text import Text, joined

_LULL_S = 2.0  # longer than any pause in the telling of a game's end
_FIRST_REVIEW_S = 30.0  # a Pi's Wi-Fi may come up after the game does


@dataclass
class _Key:
    """The clip that a tap would answer, and how far into it."""

    clip: Future[Samples]
    after_s: float


class AloudVoice(CaptionVoice):
    """Keeps the captions' time whenever it cannot be heard.

    Lines are rendered in order on one worker thread, which also changes the narrator.
    """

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
        self._scripts = scripts
        self._speaker = speaker
        self.volume = self._speaker.volume = settings.volume
        self._effect = functools.cache(effect)
        self._audience = Audience(settings.language)
        self._choice = settings.voice, settings.speed
        self._shelf = shelf_of(data_folder)
        self._arrivals = self._shelf.arrivals
        self._began_s, self._spoke_s = clock.now_s(), float("-inf")
        self._review_s = self._began_s + _FIRST_REVIEW_S  # when to look for a better narrator
        self._aloud = False  # whether the speaker has all that is being said
        self._key: _Key | None = None  # of the last thing said
        self._hushes = 0
        self._closed = False
        self._narrator = Narrator(data_folder)
        self._narrator.engage(settings.voice, settings.language, settings.speed)
        self._worker = ThreadPoolExecutor(1, "voice")
        # Listing every sentence takes a Pi a while, and the next line must not wait for it.
        self._planner = ThreadPoolExecutor(1, "repertoire")
        self._plan_is_due = threading.Event()
        if os.path.lexists(owed_purge(data_folder)):  # a kill cut the last one short
            self._soon(self._planner, self._purge)
        self._plan_soon()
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
        self._address(replace(self._audience, seated=dict(names)))

    def know(self, names: Sequence[str]) -> None:
        self._address(replace(self._audience, known=tuple(names)))

    def expect(self, game: str, *, under_way: bool) -> None:
        self._address(replace(self._audience, game=game))
        now_s, has_arrived = self._clock.now_s(), self._arrivals != self._shelf.arrivals
        is_between_games = not under_way and now_s >= self._spoke_s + _LULL_S
        if under_way:
            self._review_s = now_s
        if self.speaking:
            self._spoke_s = now_s
        elif (is_between_games and (has_arrived or now_s >= self._review_s)) or (has_arrived and self._narrator.fault):
            self._engage_soon()

    def choose_narrator(self, voice: str, speed: int) -> None:
        if (voice, speed) != self._choice:
            self._choice = voice, speed
            self._engage_soon()

    def adjust(self, *, volume: int, brief: bool, language: str) -> None:
        super().adjust(volume=volume, brief=brief, language=language)
        self._speaker.volume = min(max(volume, 0), 100)
        if language != self._audience.language:
            self._audience = replace(self._audience, language=language)
            self._engage_soon()

    def reread_names(self) -> None:
        self._pronounce.cache_clear()
        self._plan_soon()

    def forget_other_names(self) -> None:
        self._pronounce.cache_clear()
        self._worker.submit(lambda: None).result()  # by now no old name is being rendered
        self._planner.submit(self._purge).result()
        self._plan_soon()

    def close(self) -> None:
        self._closed = True
        self.hush()
        for threads in (self._worker, self._planner):
            threads.shutdown(wait=False, cancel_futures=True)
        self._narrator.close()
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
        answered = key_part(parts)
        for part in parts:
            key = _Key(Future(), 0.0)
            if isinstance(part, Phrase):
                if not part.sentences:
                    continue
                language, hushes = self._phrasebook.language, self._hushes
                key.clip = self._worker.submit(self._render, part, language, hushes, key)
            elif part in THEMES:
                self._speaker.play(self._worker.submit(self._effect, part), beneath=True)
                continue
            else:
                key.clip.set_result(self._effect(part))
            self._speaker.play(key.clip)
            if part is answered:
                self._key = key

    def _render(self, phrase: Phrase, language: str, hushes: int, key: _Key) -> Samples:
        def speak(sentence: str) -> Samples:
            return self._narrator.speak(sentence, is_wanted=lambda: hushes == self._hushes)

        recordings, speed = Recordings(self._data_folder, language), self._choice[1]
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

    def _address(self, audience: Audience) -> None:
        if audience != self._audience:
            self._audience = audience
            self._plan_soon()

    def _engage_soon(self) -> None:
        def engage(voice: str, speed: int, language: str) -> None:
            self._narrator.engage(voice, language, speed)
            self._plan_soon()

        now_s, self._arrivals = self._clock.now_s(), self._shelf.arrivals
        self._review_s = now_s + max(now_s - self._began_s, _FIRST_REVIEW_S)  # ever more seldom
        self._soon(self._worker, functools.partial(engage, *self._choice, self._audience.language))

    def _plan_soon(self) -> None:
        if self._narrator.rehearsal and not self._plan_is_due.is_set():
            self._plan_is_due.set()
            self._soon(self._planner, self._plan)

    def _plan(self) -> None:
        self._plan_is_due.clear()
        if rehearsal := self._narrator.rehearsal:
            rehearsal.plan(repertoire(self._scripts, self._audience, self._pronounce))

    def _purge(self) -> None:
        """A file's name does not tell what it says, so only those known to be harmless stay."""
        harmless: set[Path] = set()
        if rehearsal := self._narrator.rehearsal:
            rehearsal.drop_all()
            audience = self._audience
            for each in (replace(audience, known=()), Audience(audience.language)):
                sentences = repertoire(self._scripts, each, self._pronounce)
                harmless.update(map(rehearsal.cache.path_of, sentences))
        try:
            empty_cache(self._data_folder, but=harmless)
        except OSError as error:
            raise UserError(
                Text("The old name's speech cannot be deleted: {reason}.", reason=reason(error))
            ) from None

    @staticmethod
    def _soon(threads: ThreadPoolExecutor, job: Callable[[], None]) -> None:
        with suppress(RuntimeError):  # the voice has been closed
            threads.submit(job)
