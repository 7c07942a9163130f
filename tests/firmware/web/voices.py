"""A family with names to say, and the sounds that they make."""

from contextlib import contextmanager
from pathlib import Path

import httpx
import numpy as np

from piranha_firmware.table.inputs import NewGame, Seat
from piranha_firmware.voice.audio import RATE_HZ, encode, silence
from tests.firmware.devices.waiting import eventually
from tests.firmware.voice.fakes import tone

PARENT_HZ = 900
MEMOS = Path(__file__).with_name("memos")  # `said()` in stereo at 48 kHz, as FFmpeg encodes it
NAME = {"kind": "name", "key": "Mia"}


def said(hertz=PARENT_HZ, seconds=0.5):
    return encode(np.concatenate([silence(0.3), tone(hertz, seconds), silence(0.3)]))


def seat(table, *names):
    colours = ("green", "yellow", "purple", "orange")
    table.api.order(NewGame("piranha", tuple(map(Seat, colours, names))))
    eventually(
        lambda: set(table.state.game.names.values()) == set(names) and table.state.game.record
    )


@contextmanager
def browser_of(table):
    origin = {"Origin": table.url.rstrip("/")}
    with httpx.Client(
        base_url=f"{table.url}api/", headers=origin, trust_env=False, timeout=60
    ) as web:
        yield web


def stored(folder):
    files = (path for path in (folder / "voice/recordings").rglob("*") if path.is_file())
    return sorted(path.relative_to(folder / "voice/recordings").as_posix() for path in files)


def pitches(samples):
    """The tones in it, in their order, to the nearest hundred hertz."""
    frames = samples[: len(samples) // 441 * 441].reshape(-1, 441)
    loud = frames[np.abs(frames).max(axis=1) > 1000]
    found = np.round(np.abs(np.fft.rfft(loud)).argmax(axis=1) * RATE_HZ / 441, -2)
    held = found[2:][(found[2:] == found[1:-1]) & (found[2:] == found[:-2])]
    return [int(hertz) for at, hertz in enumerate(held) if not at or hertz != held[at - 1]]
