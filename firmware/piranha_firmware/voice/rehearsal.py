"""Rendering sentences with Piper: at once if somebody is waiting, else before anyone asks."""

import threading
from collections.abc import Iterable
from concurrent.futures import Future

from piranha_firmware.errors import DeviceFault
from piranha_firmware.text import reason
from piranha_firmware.voice.audio import Samples
from piranha_firmware.voice.cache import SentenceCache
from piranha_firmware.voice.piper import Piper
from piranha_rules.text import Text

LINGER_S = 30.0  # Piper holds 200 MB, but takes a Pi several seconds to start again
_MAX_FAILURES_RUNNING = 3


class Rehearsal:
    """Fills a cache in the background. Piper runs only while something is missing from it."""

    def __init__(self, cache: SentenceCache) -> None:
        self.cache = cache
        self.fault: DeviceFault | None = None  # why it has stopped preparing
        self._changed = threading.Condition()
        self._planned: dict[str, None] = {}  # in order
        self._awaited: dict[str, Future[Samples]] = {}
        self._not_to_store: set[str] = set()
        self._failures_running = 0
        self._running = False
        self._stopped = False
        self._piper: Piper | None = None

    @property
    def sentences_left(self) -> int:
        return len(self._planned)

    @property
    def is_broken(self) -> bool:
        return self._failures_running >= _MAX_FAILURES_RUNNING

    def plan(self, sentences: Iterable[str]) -> None:
        """Prepare these, in this order. Nothing of an earlier plan is stored after this."""
        lacking = self.cache.lacking(sentences)
        with self._changed:
            if not self._stopped and not self.fault:
                self._planned = dict.fromkeys(lacking)
                self._wake()

    def at_once(self, sentence: str) -> Future[Samples]:
        """It fails with a DeviceFault, and is cancelled by `stop`."""
        with self._changed:
            clip = self._awaited.setdefault(sentence, Future())
            if self._stopped:
                clip.cancel()
            self._wake()
            return clip

    def drop_all(self) -> None:
        """Nothing that has been asked for so far is stored after this."""
        with self._changed:
            self._planned, self._not_to_store = {}, set(self._awaited)

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._planned = {}
            while self._awaited:
                self._awaited.popitem()[1].cancel()
            self._changed.notify()
            if self._piper:
                self._piper.interrupt()

    def _has_work(self) -> bool:
        return not self._stopped and bool(self._awaited or self._planned)

    def _wake(self) -> None:
        self._changed.notify()
        if self._has_work() and not self._running:
            self._running = True
            threading.Thread(target=self._run, name="rehearsal", daemon=True).start()

    def _run(self) -> None:
        while (sentence := self._next()) is not None:
            try:
                self._deliver(sentence, self._render(sentence))
            except DeviceFault as fault:
                self._dismiss_piper()
                self._deliver(sentence, fault)

    def _next(self) -> str | None:
        with self._changed:
            self._changed.wait_for(lambda: self._stopped or self._has_work(), LINGER_S)
            if self._has_work():
                return next(iter(self._awaited or self._planned))
            self._dismiss_piper()
            self._running = False
            return None

    def _render(self, sentence: str) -> Samples:
        try:
            self._piper = self._piper or Piper(
                self.cache.model, self.cache.speed, in_background=True
            )
        except OSError as error:
            cause = Text("Piper could not be started: {reason}.", reason=reason(error))
            raise DeviceFault(cause) from error
        return self._piper.render(sentence)

    def _deliver(self, sentence: str, outcome: Samples | DeviceFault) -> None:
        with self._changed:
            clip = self._awaited.pop(sentence, None)
            if clip is None and sentence not in self._planned:
                return
            self._planned.pop(sentence, None)
            self._not_to_store &= {sentence, *self._awaited}
            if isinstance(outcome, DeviceFault):
                self._failures_running += 1  # one odd name must not cost everyone the voice
                if self.is_broken:
                    self.fault, self._planned = outcome, {}
                if clip:
                    clip.set_exception(outcome)
                return
            self._failures_running = 0
            if clip:
                clip.set_result(outcome)
            try:
                if sentence not in self._not_to_store:
                    self.cache.put(sentence, outcome)
            except DeviceFault as fault:  # it can still speak, though each sentence must wait
                self.fault, self._planned = fault, {}

    def _dismiss_piper(self) -> None:
        piper, self._piper = self._piper, None
        if piper:
            piper.close()
