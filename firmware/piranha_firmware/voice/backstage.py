"""What goes on behind the voice: when the narrator may change, and what it prepares meanwhile."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from piranha_firmware.errors import UserError
from piranha_firmware.ports import Clock
from piranha_firmware.settings.schema import Sound as SoundSettings
from piranha_firmware.text import reason
from piranha_firmware.voice.cache import empty_cache, owed_purge
from piranha_firmware.voice.narrator import Narrator
from piranha_firmware.voice.repertoire import Audience, repertoire
from piranha_firmware.voice.shelf import shelf_of
from piranha_rules.cues import Script
from piranha_rules.text import Text

_LULL_S = 2.5  # longer than any pause in the telling of a game's end
_FIRST_REVIEW_S = 30.0  # a Pi's Wi-Fi may come up after the game does


class Backstage:
    """The narrator is used and changed only on `worker`, so no line is split between two."""

    def __init__(
        self,
        settings: SoundSettings,
        data_folder: Path,
        clock: Clock,
        scripts: Sequence[Script],
        pronounce: Callable[[str], str],
    ) -> None:
        self.audience = Audience(settings.language)
        self.narrator = Narrator(data_folder)
        self.worker = ThreadPoolExecutor(1, "voice")
        self._choice = settings.voice, settings.speed
        self._data_folder, self._clock = data_folder, clock
        self._scripts, self._pronounce = scripts, pronounce
        self._shelf = shelf_of(data_folder)
        self._arrivals = self._shelf.arrivals
        self._began_s, self._spoke_s = clock.now_s(), float("-inf")
        self._review_s = self._began_s + _FIRST_REVIEW_S  # when to look for a better narrator
        # Listing every sentence takes a Pi a while, and the next line must not wait for it.
        self._planner = ThreadPoolExecutor(1, "repertoire")
        self._plan_is_due = threading.Event()
        self.narrator.engage(settings.voice, settings.language, settings.speed)
        if os.path.lexists(owed_purge(data_folder)):  # a kill cut the last one short
            self._planner.submit(self._purge)
        self.plan_soon()

    def address(self, audience: Audience) -> None:
        before, self.audience = self.audience, audience
        if audience.language != before.language:
            self._engage_soon()
        elif audience != before:
            self.plan_soon()

    def choose(self, voice: str, speed: int) -> None:
        if (voice, speed) != self._choice:
            self._choice = voice, speed
            self._engage_soon()

    def tend(self, *, under_way: bool, speaking: bool) -> None:
        """Looks for a better narrator, but only in a lull between games."""
        now_s, has_arrived = self._clock.now_s(), self._arrivals != self._shelf.arrivals
        if under_way:
            self._review_s = now_s
        if speaking:
            self._spoke_s = now_s
        is_lull = not under_way and now_s >= self._spoke_s + _LULL_S
        is_silent = self.narrator.fault is not None  # so there is no narrator to keep
        if (is_lull and now_s >= self._review_s) or (has_arrived and (is_lull or is_silent)):
            self._engage_soon()

    def plan_soon(self) -> None:
        if self.narrator.rehearsal and not self._plan_is_due.is_set():
            self._plan_is_due.set()
            with suppress(RuntimeError):  # it has been closed
                self._planner.submit(self._plan)

    def forget_other_names(self) -> None:
        self.worker.submit(lambda: None).result()  # by now no old name is being rendered
        self._planner.submit(self._purge).result()
        self.plan_soon()

    def close(self) -> None:
        for threads in (self.worker, self._planner):
            threads.shutdown(wait=False, cancel_futures=True)
        self.narrator.close()

    def _engage_soon(self) -> None:
        (voice, speed), language = self._choice, self.audience.language

        def engage() -> None:
            self.narrator.engage(voice, language, speed)
            self.plan_soon()

        now_s, self._arrivals = self._clock.now_s(), self._shelf.arrivals
        self._review_s = now_s + max(now_s - self._began_s, _FIRST_REVIEW_S)  # ever more seldom
        with suppress(RuntimeError):
            self.worker.submit(engage)

    def _plan(self) -> None:
        self._plan_is_due.clear()
        rehearsal, audience = self.narrator.rehearsal, self.audience
        if rehearsal and rehearsal.cache.model.language == audience.language:
            rehearsal.plan(repertoire(self._scripts, audience, self._pronounce))

    def _purge(self) -> None:
        """A file's name does not tell what it says, so only those known to be harmless stay."""
        harmless: set[Path] = set()
        if rehearsal := self.narrator.rehearsal:
            rehearsal.drop_all()
            for audience in (replace(self.audience, known=()), Audience(self.audience.language)):
                sentences = repertoire(self._scripts, audience, self._pronounce)
                harmless.update(map(rehearsal.cache.path_of, sentences))
        try:
            empty_cache(self._data_folder, but=harmless)
        except OSError as error:
            raise UserError(
                Text("The old name's speech cannot be deleted: {reason}.", reason=reason(error))
            ) from None
