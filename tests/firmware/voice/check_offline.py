"""Play, with the real Piper, tries no outside connection. Needs the `piper` extra and its voice.

The game runs in an empty network namespace, and strace watches it and its own children.
"""

import os
import subprocess
import sys
import time
from importlib.util import find_spec

import pytest

from piranha_firmware.voice.install import DEFAULT_VOICES
from piranha_firmware.voice.shelf import Shelf
from tests.needs import lacking, need_namespace, need_program

SETTINGS = """
camera.source = "none"
pins.servo = "none"
page.home_network = true
"""
WATCHED_S = 15  # of Piper's work; left to itself, onnxruntime reports well within that


@pytest.fixture
def data(tmp_path, hub, monkeypatch):
    if not find_spec("piper"):
        lacking("the piper extra")
    monkeypatch.delenv("HF_HUB_OFFLINE")
    monkeypatch.delitem(sys.modules, "huggingface_hub")  # the real one, and not the stand-in
    Shelf(tmp_path).provide("auto", "en").join()
    assert Shelf(tmp_path).chosen("auto", "en") == DEFAULT_VOICES["en"]
    (tmp_path / "settings.toml").write_text(SETTINGS)
    return tmp_path


def test_play_with_the_natural_voice_tries_no_outside_connection(data):
    calls = data / "calls.txt"
    watch = [need_program("strace"), "--seccomp-bpf", "-fo", calls]
    watch += ["-e", "trace=connect,sendto,sendmsg,sendmmsg,execve"]
    play = [sys.executable, "-m", "piranha_firmware", "play", "--data", data]
    # onnxruntime keeps quiet by itself where it finds the marks of a build machine.
    plain = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    with subprocess.Popen(
        [*need_namespace("--net"), *watch, *play],
        stdin=subprocess.PIPE,
        env={**plain, "HOME": str(data)},
    ) as game:
        give_up_s = time.monotonic() + 120
        while not any(data.glob("voice/cache-*/*.ogg")) and time.monotonic() < give_up_s:
            time.sleep(0.2)
        for _ in range(WATCHED_S // 3):
            os.write(game.stdin.fileno(), b"\n")
            time.sleep(3)
    assert any(data.glob("voice/cache-*/*.ogg"))
    assert '"piper"' in calls.read_text()
    assert [call for call in calls.read_text().splitlines() if "AF_INET" in call] == []
