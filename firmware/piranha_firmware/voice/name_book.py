"""How each child's name is said: a respelling for the voice alone, or a recording.

Both are in `voice/recordings/names`, and hold for every language. KEY is a hash of the name:

    KEY.json   {"version": 1, "respelling": "Shivawn"}
    KEY.wav    the name, spoken
"""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from piranha_firmware.errors import UserError
from piranha_firmware.files import sync_folder, write_atomically
from piranha_rules.who import child_called

if TYPE_CHECKING:
    from piranha_firmware.voice.audio import Samples

NAMES = "voice/recordings/names"
VERSION = 1
MAX_RESPELLING_BYTES = 1000
KEY_DIGITS = 32
_RESPELLING, _RECORDING = ".json", ".wav"


class _Stored(msgspec.Struct):
    version: int
    respelling: str


class NameBook:
    """Reads afresh each time, and takes a damaged file for none. Only writing raises OSError."""

    def __init__(self, data_folder: Path) -> None:
        self.folder = data_folder / NAMES

    def respelling(self, name: str) -> str:
        path = self._path(name, _RESPELLING)
        with suppress(OSError, ValueError, RecursionError, msgspec.DecodeError):
            if path.is_file() and path.stat().st_size <= MAX_RESPELLING_BYTES:
                # A BOM is forgiven, as Notepad adds one.
                stored = msgspec.json.decode(path.read_text("utf-8-sig"), type=_Stored)
                if stored.version == VERSION:
                    return stored.respelling
        return ""

    def is_recorded(self, name: str) -> bool:
        """True only if the recording can be played."""
        return self.recording(name) is not None

    def recording(self, name: str) -> "Samples | None":
        path = self._path(name, _RECORDING)
        with suppress(OSError, UserError):
            if path.is_file():
                from piranha_firmware.voice.recordings import read_recording

                return read_recording(path)
        return None

    def respell(self, name: str, respelling: str) -> None:
        """An empty respelling takes the old one away."""
        if respelling:
            stored = msgspec.json.encode(_Stored(VERSION, respelling))
            write_atomically(self._path(name, _RESPELLING), stored)
        else:
            self._delete(self._path(name, _RESPELLING))

    def keep_recording(self, name: str, wav: bytes) -> None:
        write_atomically(self._path(name, _RECORDING), wav)

    def delete_recording(self, name: str) -> None:
        self._delete(self._path(name, _RECORDING))

    def forget(self, name: str | None) -> None:
        """With None, every child."""
        for path in list(self.folder.glob("*" if name is None else f"{_key(name)}.*")):
            if not path.is_dir():
                self._delete(path)

    def rename(self, old: str, new: str) -> None:
        """What the new name already has is kept, and the old name is left with nothing."""
        if _key(old) != _key(new):
            for ending in (_RESPELLING, _RECORDING):
                source, target = self._path(old, ending), self._path(new, ending)
                if source.exists() and not target.exists():
                    source.rename(target)
            self.forget(old)
            sync_folder(self.folder)

    def _path(self, name: str, ending: str) -> Path:
        return self.folder / f"{_key(name)}{ending}"

    def _delete(self, path: Path) -> None:
        path.unlink(missing_ok=True)
        sync_folder(self.folder)


def _key(name: str) -> str:
    child = child_called(name).encode(errors="surrogatepass")
    return hashlib.sha256(child).hexdigest()[:KEY_DIGITS]
