"""A sound card that a test pulls by hand, and stand-ins for the two synthesisers."""

import json
import os
import threading
import time

import numpy as np

from piranha_firmware.clock import FakeClock
from piranha_firmware.errors import DeviceAbsent
from piranha_firmware.settings.schema import Sound as SoundSettings
from piranha_firmware.voice.aloud import AloudVoice
from piranha_firmware.voice.audio import RATE_HZ, encode
from piranha_firmware.voice.outputs import PERIOD_MS
from piranha_firmware.voice.piper import choose_model, models_folder
from piranha_firmware.voice.speaker import Speaker

PERIOD_FRAMES = RATE_HZ * PERIOD_MS // 1000
ESPEAK_HZ, PIPER_HZ = 500, 1500

# Behaves as Piper's command line does, but hums. A model that says "broken" will not load.
_PIPER_MAIN = f"""
import math, os, struct, sys, time, wave
model, folder = (sys.argv[sys.argv.index(name) + 1] for name in ("--model", "--output-dir"))
if os.environ.get("ORT_DISABLE_TELEMETRY") != "1":
    sys.exit("onnxruntime would report to Microsoft")
if open(model).read() == "broken":
    sys.exit("cannot load the model")
frames = round(1600 * float(sys.argv[sys.argv.index("--length-scale") + 1]))
hum = [int(9000 * math.sin(2 * math.pi * {PIPER_HZ} * n / 16000)) for n in range(frames)]
for line in sys.stdin:
    if "Unspeakable" in line:
        sys.exit("no audio")
    while os.path.exists(os.environ["PIPER_LOG"] + "-busy"):
        time.sleep(0.005)
    with open(os.environ["PIPER_LOG"], "a") as log:
        log.write(f"{{os.getpid()}} {{line}}")
    path = f"{{folder}}/{{time.monotonic_ns()}}.wav"
    with wave.open(path, "wb") as wav:
        wav.setparams((1, 2, 16000, 0, "NONE", ""))
        wav.writeframes(struct.pack(f"<{{frames}}h", *hum))
    print("INFO:__main__:Wrote", path, file=sys.stderr, flush=True)
"""


def wait_until(condition):
    """For other threads and processes. The limit only stops a broken test from hanging."""
    give_up = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.002)


def tone(hertz, seconds=0.1, rate_hz=RATE_HZ):
    return (9000 * np.sin(2 * np.pi * hertz * np.arange(seconds * rate_hz) / rate_hz)).astype("i2")


def pitch_hz(samples):
    """The strongest frequency, to the nearest hundred."""
    strongest = np.abs(np.fft.rfft(samples)).argmax()
    return round(strongest * RATE_HZ / len(samples), -2)


def put_program(folder, name, script):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)


def put_espeak(folder):
    folder.mkdir(exist_ok=True)
    (folder / "hum.wav").write_bytes(encode(tone(ESPEAK_HZ)))
    put_program(folder, "espeak-ng", f"/bin/cat >>'{folder}/said'; /bin/cat '{folder}/hum.wav'")


def put_model(folder, name="en_US-test-low", weights="weights"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.onnx").write_text(weights)
    (folder / f"{name}.onnx.json").write_text(json.dumps({"espeak": {"voice": name[:2]}}))
    return folder


def installed(data, name="en_US-test-low", **options):
    put_model(models_folder(data) / name, name, **options)
    return choose_model(name, name[:2], data)


class FakePiper:
    def __init__(self, folder, monkeypatch):
        (folder / "piper").mkdir(parents=True)
        (folder / "piper/__init__.py").touch()
        (folder / "piper/__main__.py").write_text(_PIPER_MAIN)
        self._log = folder / "log"
        self._log.touch()
        self.busy = folder / "log-busy"  # while this file exists, no sentence is finished
        monkeypatch.syspath_prepend(folder)
        monkeypatch.setenv("PYTHONPATH", str(folder))
        monkeypatch.setenv("PIPER_LOG", str(self._log))

    @property
    def sentences(self):
        return [line.partition(" ")[2] for line in self._log.read_text().splitlines()]

    @property
    def running(self):
        for pid in {line.partition(" ")[0] for line in self._log.read_text().splitlines()}:
            try:
                os.kill(int(pid), 0)
            except ProcessLookupError:
                continue
            return True
        return False


class FakeCard:
    card = ""  # it has no mixer

    def __init__(self, name="the test card"):
        self.name = name
        self.feed = None
        self.refusal = None
        self.unstuck = threading.Event()
        self.unstuck.set()

    def open(self, feed):
        self.unstuck.wait()
        if self.refusal:
            raise self.refusal
        self.feed = feed
        return self

    def close(self):
        self.feed = None


class Room:
    """A voice and its speaker, with the speaker's keeper thread replaced by `tend` calls."""

    def __init__(self, data_folder, scripts=(), cards=None, **settings):
        self.clock = FakeClock()
        self.card = FakeCard()
        self.cards = [self.card] if cards is None else cards
        sound = SoundSettings(**{"volume": 100, **settings})
        self.speaker = Speaker(self._find, self.clock, sound.leading_silence_s)
        self.voice = AloudVoice(sound, data_folder, self.clock, scripts, self.speaker)

    def _find(self):
        if not self.cards:
            raise DeviceAbsent("There is no sound card.", "Plug one in.")
        return list(self.cards)

    def pull(self):
        self.clock.sleep(PERIOD_MS / 1000)
        return np.frombuffer(self.card.feed(PERIOD_FRAMES), np.int16)

    def warm_up(self):
        self.speaker.tend()
        for _ in range(10):
            self.pull()
        return self

    def hear(self, *speech):
        """Everything that comes out until the voice has finished, from its first sound on."""
        self.voice.say(speech)
        blocks = []

        def finished():
            blocks.extend(self.pull() for _ in range(20))
            return not self.voice.speaking

        wait_until(finished)
        return np.trim_zeros(np.concatenate(blocks))
