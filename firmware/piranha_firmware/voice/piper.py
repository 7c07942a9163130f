"""Piper's voices on disk, and Piper itself, which is under the GPL and so runs as a program."""

import contextlib
import importlib.util
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path

from piranha_firmware.errors import DeviceAbsent, DeviceFault, UserError
from piranha_firmware.text import read_text, reason
from piranha_firmware.voice.audio import Samples, decode
from piranha_firmware.voice.loudness import tidied
from piranha_rules.text import Text

MAX_CONFIG_BYTES = 1_000_000
# Half the usual chance in the voice. A sentence is rendered once, so a slurred one would stay.
_NOISE_SCALE = 0.3
_INSTALLERS_PREFIX = "/opt/piranha"
_PIP_INSTALL = (sys.executable, "-m", "pip", "install", "piper-tts", "huggingface-hub")
_TIMEOUT_S = 120.0  # loading the model and one sentence, on a busy Zero


@dataclass(frozen=True)
class Model:
    path: Path  # NAME.onnx, with NAME.onnx.json beside it
    language: str
    edition: str  # changes when the file does

    @property
    def name(self) -> str:
        return self.path.stem


def models_folder(data_folder: Path) -> Path:
    return data_folder / "voice" / "models"


def read_config(model_path: Path) -> str:
    return read_text(Path(f"{model_path}.json"), "voice description", MAX_CONFIG_BYTES)


def read_model(path: Path) -> Model:
    try:
        language = re.split("[-_]", json.loads(read_config(path))["espeak"]["voice"])[0].lower()
        status = path.stat()
    except OSError as error:
        raise UserError(f"{path} cannot be read: {reason(error)}.") from None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise UserError(f"{path}.json is not the description of a Piper voice.") from None
    return Model(path, language, f"{path.stem} {status.st_size} {int(status.st_mtime)}")


def require_piper() -> None:
    if importlib.util.find_spec("piper") is not None:
        return
    if Path(sys.prefix).is_relative_to(_INSTALLERS_PREFIX):  # which the next upgrade replaces
        cure = Text(
            "Prepare the card again with `piranha card --natural-voice`, or run "
            "`sudo hardware/install.sh --natural-voice` on the Pi."
        )
    else:
        cure = Text("Run `{command}`.", command=subprocess.list2cmdline(_PIP_INSTALL))
    raise DeviceAbsent(Text("Piper, which makes the natural voice, is not installed."), cure)


def installed_models(data_folder: Path) -> list[Model]:
    """The latest first. One that cannot be read is left out."""
    installed = []
    with contextlib.suppress(OSError):
        paths = models_folder(data_folder).glob("[!.]*/*.onnx")
        for path in sorted(paths, key=lambda path: -path.parent.stat().st_mtime):
            with contextlib.suppress(UserError):
                installed.append(read_model(path))
    return installed


def choose_model(setting: str, language: str, data_folder: Path) -> Model | None:
    """The voice that `sound.voice` asks for, or None for espeak-ng. Raises DeviceAbsent.

    A named voice is kept to its own language; otherwise the latest one installed speaks.
    """
    if setting.casefold() == "espeak":
        return None
    installed = installed_models(data_folder)
    named = [model for model in installed if model.name.casefold() == setting.casefold()]
    if not named and setting.casefold() != "auto":
        cure = Text(
            "Run `piranha voice install {setting}`, or set sound.voice to auto.", setting=setting
        )
        raise DeviceAbsent(Text("The voice {setting} is not installed.", setting=setting), cure)
    return next((model for model in named + installed if model.language == language), None)


class Piper:
    """A running Piper. It takes a line of text, writes a WAV file, and logs that it has."""

    def __init__(self, model: Model, speed: int = 100, *, in_background: bool = False) -> None:
        require_piper()
        self.model = model
        self._folder = tempfile.TemporaryDirectory(prefix="piranha-", ignore_cleanup_errors=True)
        options = ["--model", str(model.path.absolute()), "--output-dir", self._folder.name]
        options += ["--noise-scale", str(_NOISE_SCALE), "--length-scale", f"{100 / speed:.3f}"]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-X", "utf8", "-m", "piper", *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            env={**os.environ, "ORT_DISABLE_TELEMETRY": "1"},  # or onnxruntime reports to Microsoft
            errors="replace",
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0) * in_background,
        )
        if in_background and sys.platform != "win32":  # which has the flag above instead
            with contextlib.suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self._process.pid, 10)  # the camera comes first

    def render(self, sentence: str) -> Samples:
        """Raises DeviceFault, after which this Piper is of no more use."""
        assert self._process.stderr
        watchdog = threading.Timer(_TIMEOUT_S, self._process.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            print(sentence, file=self._process.stdin, flush=True)
            for logged in self._process.stderr:
                if "Wrote " in logged:
                    [written] = Path(self._folder.name).iterdir()
                    wav = written.read_bytes()
                    written.unlink()
                    return tidied(decode(wav))
        except (OSError, ValueError):
            pass
        finally:
            watchdog.cancel()
        raise DeviceFault(
            Text("Piper could not speak with the voice {name}.", name=self.model.name),
            Text("Its files may be damaged, or memory may be short."),
        )

    def interrupt(self) -> None:
        """Ends a `render` that another thread is waiting for."""
        self._process.kill()

    def close(self) -> None:
        with contextlib.suppress(OSError), self._process:
            self._process.kill()
        self._folder.cleanup()
