"""One stream that stays open and plays a queue of clips, with silence in between.

An open stream starts a sound at once, spares an amplifier its pop, and shows by asking for
more that it is alive. Opening and closing can hang, so they happen on threads of their own.
"""

import atexit
import math
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future

import numpy as np

from piranha_firmware.errors import DeviceAbsent, DeviceFault
from piranha_firmware.ports import Clock
from piranha_firmware.table.inputs import Health
from piranha_firmware.voice import mixer
from piranha_firmware.voice.audio import RATE_HZ, Samples
from piranha_firmware.voice.loudness import Wave
from piranha_firmware.voice.outputs import Feed, Output, Stream
from piranha_rules.text import Text

OPEN_TIMEOUT_S = 5.0
STALL_S = 1.5
RETRY_S = 5.0
LEVEL_EVERY_S = 2.0  # shorter than a countdown, so that a wholly silent one cannot end in a pull
_TEND_EVERY_S = 0.5
_CLOSE_TIMEOUT_S = 0.5
_DUCKED = 0.35  # a theme's share of its level while there is speech
_DUCKING_S = 0.15  # from one level to the other
_FADE_FRAMES = RATE_HZ // 100
_KNEE = 0.9 * 32767  # only a sum of sounds gets above this
_LIVE = (Health.STARTING, Health.WORKING)


class Speaker:
    def __init__(
        self, find: Callable[[], Sequence[Output]], clock: Clock, leading_silence_s: float
    ) -> None:
        self.volume = 100
        self.card_is_muted = False  # or turned far down, when its mixer was last read
        self._card = ""
        self._level_due_s = 0.0
        self._find = find
        self._clock = clock
        self._leading_frames = round(leading_silence_s * RATE_HZ)
        self._lock = threading.RLock()
        self._clips: deque[Future[Samples]] = deque()
        self._played_frames = 0  # of the first clip
        self._over: Samples = np.zeros(0, np.int16)  # still to be mixed in
        self._themes: set[Future[Samples]] = set()  # those of the clips that take no time
        self._theme: Samples = np.zeros(0, np.int16)  # the rest of the one that is playing
        self._theme_gain = 1.0
        self._health = Health.STARTING
        self._has_worked = False
        self._output_name: str = Text("the sound output")
        self._fault: DeviceFault | None = None
        self._deadline_s = clock.now_s() + OPEN_TIMEOUT_S
        self._retry_s = float("-inf")
        self._stream: Stream | None = None
        self._feeding: object = None  # identifies the one stream that may take from the queue
        self._outputs: Sequence[Output] = ()
        self._closed = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._keep, name="speaker", daemon=True).start()
        atexit.register(self.close)  # a stream that outlives Python would call into nothing

    @property
    def health(self) -> Health:
        with self._lock:
            if self._health in _LIVE and self._clock.now_s() > self._deadline_s:
                cause = Text("Sound has stopped on {output}.", output=self._output_name)
                self._fail(DeviceFault(cause, Text("Check the speaker's cable and power.")))
            return self._health

    @property
    def fault(self) -> DeviceFault | None:
        return None if self.health is Health.WORKING else self._fault

    @property
    def output_name(self) -> str:
        return self._output_name

    @property
    def available(self) -> bool:
        """Whether a clip queued now is likely to be heard."""
        return self.health in _LIVE

    @property
    def busy(self) -> bool:
        return self.available and bool(self._clips)

    @property
    def queued(self) -> list[Future[Samples]]:
        with self._lock:
            return list(self._clips)

    def play(self, clip: Future[Samples], *, beneath: bool = False) -> None:
        """Queue a clip, which may still be in the making. One may play `beneath` the next ones."""
        with self._lock:
            if self.available:
                self._clips.append(clip)
                if beneath:
                    self._themes.add(clip)

    def play_over(self, samples: Samples) -> None:
        """Mix a short sound into whatever is playing."""
        with self._lock:
            if self.available:
                self._over = samples

    def played_s(self, clip: Future[Samples]) -> float:
        """How far this clip has got, which is for ever once it is over."""
        with self._lock:
            if clip not in self._clips:
                return math.inf
            return self._played_frames / RATE_HZ if self._clips[0] is clip else 0.0

    def hush(self) -> None:
        with self._lock:
            while self._clips:
                self._clips.pop().cancel()
            self._themes.clear()
            last = self._theme[:_FADE_FRAMES]  # or it would end with a click
            self._theme = np.asarray(last * np.linspace(1, 0, len(last)), np.int16)
            self._played_frames = 0

    def close(self) -> None:
        atexit.unregister(self.close)
        self._closed.set()
        with self._lock:
            self._fail(DeviceAbsent(Text("The sound output is closed.")))
        self._drop_stream()

    def tend(self) -> None:
        """Open the best output if none works, or if a better one has turned up. May hang."""
        if self._stream and self._clock.now_s() >= self._level_due_s:
            self._read_level()
        try:
            outputs = self._find()
        except DeviceFault as fault:
            self._outputs = ()
            self._fail(fault)
            self._drop_stream()
            return
        changed = outputs != self._outputs
        if self._stream and self.available:
            if not changed or self.busy:
                return
        elif not changed and self._clock.now_s() < self._retry_s:
            return
        self._outputs = outputs
        self._drop_stream()
        self._open_first(outputs)
        self._retry_s = self._clock.now_s() + RETRY_S

    def _keep(self) -> None:
        while not self._closed.is_set():
            self.tend()
            self._closed.wait(_TEND_EVERY_S)
        self._drop_stream()

    def _read_level(self) -> None:
        self._level_due_s = self._clock.now_s() + LEVEL_EVERY_S
        levels = mixer.levels(self._card) if self._card else []
        self.card_is_muted = any(level.too_low for level in levels)

    def _open_first(self, outputs: Sequence[Output]) -> None:
        faults = []
        for output in outputs:
            self._deadline_s = self._clock.now_s() + OPEN_TIMEOUT_S
            self._output_name, self._card = output.name, output.card
            if self._card and mixer.raise_if_new(self._card):
                self._output_name = Text(
                    "{output}, raised from ALSA's quiet starting level", output=output.name
                )
            self._read_level()
            self._deadline_s = self._clock.now_s() + OPEN_TIMEOUT_S
            try:
                self._stream = output.open(self._new_feed())
                return
            except DeviceFault as fault:
                faults.append(fault)
        self._fail(faults[0])

    def _drop_stream(self) -> None:
        with self._lock:
            stream, self._stream, self._feeding = self._stream, None, None
        if stream:
            closing = threading.Thread(target=stream.close, name="speaker-close", daemon=True)
            try:
                closing.start()
            except RuntimeError:  # Python 3.12 starts no threads while it exits
                stream.close()
            else:
                closing.join(_CLOSE_TIMEOUT_S)

    def _fail(self, fault: DeviceFault) -> None:
        with self._lock:
            never_there = isinstance(fault, DeviceAbsent) and not self._has_worked
            self._health = Health.ABSENT if never_there else Health.FAULTY
            self._fault = fault
            self.hush()

    def _new_feed(self) -> Feed:
        fed_frames = 0

        def feed(frames: int) -> bytes:
            nonlocal fed_frames
            block = np.zeros(frames)
            with self._lock:
                if self._feeding is feed and not self._closed.is_set():
                    self._deadline_s = self._clock.now_s() + STALL_S
                    # Even a dead stream fills its buffer once, so wait for more than that.
                    if fed_frames >= 0.1 * RATE_HZ:
                        self._health, self._has_worked = Health.WORKING, True
                    if fed_frames >= self._leading_frames:
                        self._fill(block)
                        self._mix_in(block)
            fed_frames += frames
            # Squared, so that equal steps of the setting sound about equal.
            return _unclipped(block * (self.volume / 100) ** 2).tobytes()

        self._feeding = feed
        return feed

    def _mix_in(self, block: Wave) -> None:
        piece, self._over = self._over[: len(block)], self._over[len(block) :]
        block[: len(piece)] += piece
        piece, self._theme = self._theme[: len(block)], self._theme[len(block) :]
        step = len(block) / RATE_HZ / _DUCKING_S * (-1 if self._clips else 1)
        was, self._theme_gain = self._theme_gain, min(max(self._theme_gain + step, _DUCKED), 1.0)
        block[: len(piece)] += piece * np.linspace(was, self._theme_gain, len(piece))

    def _fill(self, block: Wave) -> None:
        while len(block) and self._clips and self._clips[0].done():
            clip = self._clips[0]
            samples = self._over[:0] if clip.cancelled() or clip.exception() else clip.result()
            if clip in self._themes:
                self._themes.remove(clip)
                self._theme, samples = samples, samples[:0]
                self._theme_gain = _DUCKED if len(self._clips) > 1 else 1.0
            piece = samples[self._played_frames :][: len(block)]
            block[: len(piece)] = piece
            block = block[len(piece) :]
            self._played_frames += len(piece)
            if self._played_frames == len(samples):
                self._clips.popleft()
                self._played_frames = 0


def _unclipped(block: Wave) -> Samples:
    """Bends what is above the knee, so that it never reaches full scale."""
    room = 32000 - _KNEE
    over = np.maximum(np.abs(block) - _KNEE, 0)
    return np.asarray(block - np.sign(block) * (over - room * np.tanh(over / room)), np.int16)
