"""Sound and keys on Windows and macOS, with what those systems lack taken away."""

import os
import platform
import pty
import subprocess
import sys
from collections import deque
from types import SimpleNamespace
from unittest.mock import Mock

import miniaudio
import pytest

from piranha_firmware.devices.keyboard import Keyboard
from piranha_firmware.errors import DeviceAbsent, DeviceFault
from piranha_firmware.voice import espeak
from piranha_firmware.voice.outputs import find_outputs
from piranha_firmware.voice.piper import Piper, read_model
from tests.firmware.voice.fakes import put_espeak, put_model, wait_until


@pytest.mark.parametrize("device", ["auto", "default", "plughw:CARD=Device,DEV=0"])
@pytest.mark.parametrize(("system", "backend"), [("win32", "WASAPI"), ("darwin", "COREAUDIO")])
def test_each_system_is_offered_its_own_back_end(monkeypatch, system, backend, device):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        (output,) = find_outputs(device)
    assert (miniaudio.Backend[output.backend].name, output.card) == (backend, "")
    if sys.platform == "linux":  # where the real library has neither, as if no speaker worked
        with pytest.raises(DeviceFault, match="this computer's sound settings"):
            output.open(bytes)


@pytest.mark.parametrize(
    ("system", "release", "advice"),
    [
        ("win32", None, "winget install"),
        ("darwin", None, "brew install"),
        ("linux", {"ID": "raspbian", "ID_LIKE": "debian"}, "apt install"),
        ("linux", {"ID": "fedora"}, "dnf install"),
        ("linux", {"ID": "nixos"}, "package manager"),
    ],
)
def test_advice_on_installing_fits_the_system(monkeypatch, system, release, advice):
    monkeypatch.setattr(espeak.shutil, "which", lambda *_, **__: None)
    monkeypatch.setattr(sys, "platform", system)
    described = Mock(side_effect=[release or FileNotFoundError()])
    monkeypatch.setattr(platform, "freedesktop_os_release", described)
    with pytest.raises(DeviceAbsent, match=advice):
        espeak.find()


def test_espeak_is_found_where_its_windows_installer_puts_it(tmp_path, monkeypatch):
    put_espeak(tmp_path / "eSpeak NG")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path))
    assert espeak.find() == str(tmp_path / "eSpeak NG/espeak-ng")


def test_piper_gives_way_on_windows_by_its_priority_class(piper, tmp_path, monkeypatch):
    model = read_model(put_model(tmp_path) / "en_US-test-low.onnx")
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.delattr(os, "setpriority")
    monkeypatch.setattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0x40, raising=False)
    monkeypatch.setattr(subprocess, "Popen", started := Mock())
    Piper(model, in_background=True)._folder.cleanup()
    assert started.call_args.kwargs["creationflags"] == 0x40


def test_a_windows_console_needs_no_enter_and_its_arrows_are_not_letters(monkeypatch):
    # Space, the right arrow, Page Down, Enter, m and q, as the C library's getch gives them.
    typed = deque(bytes([key]) for key in b" \xe0M\x00Q\rmq")
    console = SimpleNamespace(kbhit=lambda: bool(typed), getch=typed.popleft)
    typing, terminal = pty.openpty()
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setitem(sys.modules, "msvcrt", console)
    monkeypatch.setitem(sys.modules, "termios", None)
    monkeypatch.delattr(os, "tcgetpgrp")
    heard = []
    keyboard = Keyboard(heard.append, lambda: heard.append("quit"), Mock(), terminal)
    wait_until(lambda: "quit" in heard)
    keyboard.close()
    os.close(typing)
    os.close(terminal)
    assert (heard, keyboard.is_terminal) == (["tap", "tap", "hold", "quit"], True)
