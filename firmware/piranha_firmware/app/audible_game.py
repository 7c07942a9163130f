"""A whole simulated game as the speaker would play it, on a clock that never waits."""

from collections.abc import Callable
from concurrent.futures import wait
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from piranha_firmware.app.assemble import Plan
from piranha_firmware.app.simulated import play_one_game
from piranha_firmware.clock import FakeClock
from piranha_firmware.errors import DeviceFault
from piranha_firmware.runtime.reporter import Reporter
from piranha_firmware.store.writer import Store
from piranha_firmware.table.inputs import Health
from piranha_firmware.voice.aloud import AloudVoice
from piranha_firmware.voice.audio import RATE_HZ, Samples
from piranha_firmware.voice.outputs import Feed, Output, Stream
from piranha_firmware.voice.speaker import Speaker


class _Tape(FakeClock):
    """As its time passes, it takes from the speaker what a sound card would."""

    def __init__(self) -> None:
        super().__init__()
        self.speaker = Speaker(lambda: [_Socket("a file", "NULL", tape=self)], self, 0)
        self.feed: Feed | None = None
        self.sound = bytearray()

    def sleep(self, seconds: float) -> None:
        wait(self.speaker.queued)  # a slow synthesiser must leave no gap
        super().sleep(seconds)
        if self.feed and (frames := round(self.now_s() * RATE_HZ) - len(self.sound) // 2):
            self.sound += self.feed(frames)

    def close(self) -> None:
        self.feed = None


@dataclass(frozen=True, kw_only=True)
class _Socket(Output):
    tape: _Tape

    def open(self, feed: Feed) -> Stream:
        self.tape.feed = feed
        return self.tape


def audible_game(
    plan: Plan, data_folder: Path, players: int, caption: Callable[[float, str], None]
) -> Samples:
    """With the family's voice, volume and recordings. Raises DeviceFault if nothing can speak."""
    tape = _Tape()
    tape.speaker.tend()
    voice = AloudVoice(plan.settings.sound, data_folder, tape, (), tape.speaker, plan.seed)

    def said(text: str) -> None:
        if voice.health in (Health.ABSENT, Health.FAULTY):
            raise DeviceFault(voice.detail)
        caption(tape.now_s(), text)

    plan = replace(plan, reporter=Reporter(caption=said), settings_path=None)
    with Store.in_memory() as store:
        play_one_game(plan, store, players, None, tape, voice)
    return np.frombuffer(tape.sound, np.int16)
