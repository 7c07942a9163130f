"""Piper's sentences on disk, one Ogg file each. Anything here can be deleted and made again."""

import contextlib
import hashlib
import io
import shutil
from collections.abc import Collection, Iterable
from pathlib import Path

from piranha_firmware.errors import DeviceFault
from piranha_firmware.files import sync_folder, write_atomically
from piranha_firmware.text import reason
from piranha_firmware.voice.audio import RATE_HZ, Samples, decode
from piranha_firmware.voice.piper import Model
from piranha_rules.text import Text

VERSION = 2
MAX_BYTES = 250_000_000
SPARE_DISK_BYTES = 100_000_000  # saved games matter more than a nice voice
_COMPRESSION = 0.3  # about a fifth of a WAV file's size


def owed_purge(data_folder: Path) -> Path:
    """A marker that stands while cached speech may still say a name that has been changed."""
    return data_folder / "voice" / "purge-owed"


def owe_purge(data_folder: Path) -> None:
    """Raises OSError."""
    marker = owed_purge(data_folder)
    if marker.parent.is_dir():
        marker.touch()
        sync_folder(marker.parent)


def empty_cache(data_folder: Path, but: Collection[Path]) -> None:
    """Raises OSError."""
    for path in list(data_folder.glob("voice/cache-*/*")):
        if path not in but:
            path.unlink(missing_ok=True)
    for folder in data_folder.glob("voice/cache-*"):
        sync_folder(folder)
    owed_purge(data_folder).unlink(missing_ok=True)


def compressed(samples: Samples) -> bytes:
    import soundfile  # only a machine with Piper needs it in memory

    ogg = io.BytesIO()
    soundfile.write(ogg, samples, RATE_HZ, format="OGG", compression_level=_COMPRESSION)
    return ogg.getvalue()


class SentenceCache:
    """Of one voice at one speed. The others share its folder, and are the first to make room."""

    def __init__(
        self, data_folder: Path, model: Model, speed: int = 100, max_bytes: int = MAX_BYTES
    ) -> None:
        self.model, self.speed = model, speed
        self._folder = data_folder / "voice" / f"cache-{VERSION}"
        self._max_bytes = max_bytes
        self._needed: frozenset[Path] = frozenset()
        self._used_bytes: int | None = None

    def get(self, sentence: str) -> Samples | None:
        path = self.path_of(sentence)
        try:
            return decode(path.read_bytes())
        except OSError:
            return None
        except ValueError:
            with contextlib.suppress(OSError):
                path.unlink()
            return None

    def lacking(self, sentences: Iterable[str]) -> list[str]:
        """Those still to be rendered. All of them are needed, so none is thrown out for room."""
        paths = {sentence: self.path_of(sentence) for sentence in sentences}
        self._needed |= frozenset(paths.values())
        present = set(self._folder.glob("*.ogg"))
        return [sentence for sentence, path in paths.items() if path not in present]

    def put(self, sentence: str, samples: Samples) -> None:
        """Raises DeviceFault."""
        ogg = compressed(samples)
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._make_room(len(ogg))
            write_atomically(self.path_of(sentence), ogg)
        except OSError as error:
            raise DeviceFault(
                Text(
                    "Speech cannot be saved in {folder}: {reason}.",
                    folder=self._folder,
                    reason=reason(error),
                ),
                Text("Check that the disk is writable and has room."),
            ) from error

    def _make_room(self, size: int) -> None:
        if self._used_bytes is None:
            for older in set(self._folder.parent.glob("cache-*")) - {self._folder}:
                shutil.rmtree(older, ignore_errors=True)
        if shutil.disk_usage(self._folder).free < SPARE_DISK_BYTES:
            raise DeviceFault(
                Text("The disk is too full for the natural voice."), Text("Free some space.")
            )
        if self._used_bytes is None or self._used_bytes + size > self._max_bytes:
            files = {path: path.stat() for path in self._folder.iterdir()}
            self._used_bytes = sum(status.st_size for status in files.values())
            for path in sorted(files.keys() - self._needed, key=lambda old: files[old].st_mtime):
                if self._used_bytes + size <= 0.9 * self._max_bytes:  # so as not to list it again
                    break
                path.unlink()
                self._used_bytes -= files[path].st_size
            if self._used_bytes + size > self._max_bytes:
                raise DeviceFault(
                    Text("The voice's cache is full."), Text("Choose a quicker voice.")
                )
        self._used_bytes += size

    def path_of(self, sentence: str) -> Path:
        said = f"{self.model.edition}\n{self.speed}\n{sentence}"
        return self._folder / f"{hashlib.sha256(said.encode()).hexdigest()[:24]}.ogg"
