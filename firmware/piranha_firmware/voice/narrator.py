"""Who reads the sentences out: one of Piper's voices, or else espeak-ng."""

from collections.abc import Callable
from concurrent.futures import CancelledError, wait
from pathlib import Path

from piranha_firmware.errors import DeviceFault
from piranha_firmware.voice import espeak
from piranha_firmware.voice.audio import Samples
from piranha_firmware.voice.cache import SentenceCache
from piranha_firmware.voice.rehearsal import Rehearsal
from piranha_firmware.voice.shelf import ESPEAK, lack, shelf_of
from piranha_rules.text import Term, Text

PATIENCE_S = 30.0  # for starting Piper and one sentence, on a busy Pi
_GLANCE_S = 0.05


class Narrator:
    """A sentence that is not ready is waited for. Only if Piper fails does espeak-ng take over,
    and then it stays until the next `engage`, so that two voices never take turns.

    Any thread may read it, but only one may use it.
    """

    def __init__(self, data_folder: Path) -> None:
        self.rehearsal: Rehearsal | None = None
        self.fault: DeviceFault | None = None  # why nothing can be spoken
        self._data_folder = data_folder
        self._setting, self._language, self.speed = ESPEAK, "en", 100
        self._piper_fault: DeviceFault | None = None
        self._engagements = 0
        self._why_robotic: tuple[object, str] = None, ""

    @property
    def name(self) -> str:
        rehearsal = self.rehearsal
        return rehearsal.cache.model.name if rehearsal and self.is_natural else Term("espeak-ng")

    @property
    def note(self) -> str:
        """What a parent should know about it, if anything."""
        rehearsal, shelf = self.rehearsal, shelf_of(self._data_folder)
        if rehearsal is None:
            # The loop asks at every turn, and finding out means reading the disk.
            occasion = self._engagements, shelf.changes
            if self._why_robotic[0] != occasion:
                self._why_robotic = occasion, shelf.why_robotic(self._setting, self._language)
            return self._why_robotic[1]
        left = rehearsal.sentences_left
        to_do = Text("Sentences still to prepare: {left}.", left=left) if left else ""
        return str(self._piper_fault or rehearsal.fault or to_do)

    @property
    def is_natural(self) -> bool:
        return self.rehearsal is not None and self._piper_fault is None

    def engage(self, setting: str, language: str, speed: int) -> None:
        """Takes the best that is to be had now, and sends for a voice that is lacking."""
        shelf = shelf_of(self._data_folder)
        shelf.provide(setting, language)
        model = shelf.model(setting, language)
        old = self.rehearsal
        if old is None or old.fault or (old.cache.model, old.cache.speed) != (model, speed):
            cache = model and SentenceCache(self._data_folder, model, speed)
            self.rehearsal = Rehearsal(cache) if cache else None
            if old:
                old.stop()
        self._setting, self._language, self.speed = setting, language, speed
        self._engagements += 1
        self._piper_fault = None
        self.fault = None if model else lack(espeak.find)

    def speak(self, sentence: str, is_wanted: Callable[[], bool]) -> Samples:
        """Raises DeviceFault, or CancelledError if it stops being wanted while it is awaited."""
        try:
            samples = self._by_piper(sentence, is_wanted)
            if samples is None:
                samples = espeak.render(sentence, self._language, self.speed)
        except DeviceFault as fault:
            fault = self._piper_fault or fault
            self.fault = DeviceFault(fault.cause, fault.cure)  # gone, not absent
            self._piper_fault = None  # as espeak-ng is no better
            raise
        self.fault = None
        return samples

    def close(self) -> None:
        if self.rehearsal:
            self.rehearsal.stop()

    def _by_piper(self, sentence: str, is_wanted: Callable[[], bool]) -> Samples | None:
        if self.rehearsal is None or not self.is_natural:
            return None
        if (prepared := self.rehearsal.cache.get(sentence)) is not None:
            return prepared
        clip = self.rehearsal.at_once(sentence)
        try:
            for _ in range(round(PATIENCE_S / _GLANCE_S)):
                if clip.cancelled() or wait([clip], _GLANCE_S).done:
                    return clip.result()
                if not is_wanted():
                    raise CancelledError
            raise DeviceFault(Text("Piper is too slow on this computer just now."))
        except DeviceFault as fault:
            self._piper_fault = fault
            return None
