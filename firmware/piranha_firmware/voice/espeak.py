"""espeak-ng: robotic, but small, quick and always ready."""

import os
import platform
import shutil
import subprocess
import sys
from contextlib import suppress

from piranha_firmware.errors import DeviceAbsent, DeviceFault
from piranha_firmware.voice.audio import Samples, decode
from piranha_firmware.voice.loudness import tidied
from piranha_rules.text import Text

_VOICES = {"en": "en-us", "de": "de"}
_WORDS_PER_MINUTE = 150
_TIMEOUT_S = 3.0  # and a little more for a long text
_INSTALL = {  # by sys.platform, or by the ID or ID_LIKE of a Linux
    "darwin": "brew install espeak-ng",
    "win32": "winget install eSpeak-NG.eSpeak-NG",
    "debian": "sudo apt install espeak-ng",
    "ubuntu": "sudo apt install espeak-ng",
    "fedora": "sudo dnf install espeak-ng",
    "arch": "sudo pacman -S espeak-ng",
}


def find() -> str:
    program = shutil.which("espeak-ng")
    if not program and (programs := os.environ.get("PROGRAMFILES")):
        # Its installer for Windows may leave it off the PATH.
        program = shutil.which("espeak-ng", path=f"{programs}/eSpeak NG")
    if not program:
        cure = Text("For speech, install espeak-ng with this system's package manager.")
        if command := _install_command():
            cure = Text("For speech, run `{command}`.", command=command)
        raise DeviceAbsent(Text("espeak-ng is not installed."), cure)
    return program


def render(text: str, language: str, speed: int = 100) -> Samples:
    """Raises DeviceFault. The text goes in on standard input, so it is never an option."""
    options = ["-v", _VOICES[language], "-s", str(_WORDS_PER_MINUTE * speed // 100), "-b", "1"]
    try:
        finished = subprocess.run(
            [find(), *options, "--stdin", "--stdout"],
            input=f"{text}\n".encode(),
            capture_output=True,
            timeout=_TIMEOUT_S + len(text) / 100,
            check=True,
        )
        return tidied(decode(finished.stdout))
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        cure = Text("Remove espeak-ng, then install it again.")
        raise DeviceFault(Text("espeak-ng is installed but does not speak."), cure) from error


def _install_command() -> str:
    systems = [sys.platform]
    with suppress(OSError):
        release = platform.freedesktop_os_release()
        systems += [release["ID"], *release.get("ID_LIKE", "").split()]
    return next((_INSTALL[system] for system in systems if system in _INSTALL), "")
