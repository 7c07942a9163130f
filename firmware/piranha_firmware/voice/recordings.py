"""The owner's own recordings, which replace the lines that they are named after."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from piranha_firmware.errors import UserError
from piranha_firmware.files import sync_folder, write_atomically
from piranha_firmware.text import reason
from piranha_firmware.voice.audio import Samples, decode
from piranha_firmware.voice.loudness import tidied
from piranha_firmware.voice.phrasebook import Phrase, every_cue
from piranha_rules.cues import Cue, Line, Script
from piranha_rules.text import Refused, Text
from piranha_rules.who import child_called

MAX_RECORDING_BYTES = 40_000_000
_FOLDER = "voice/recordings"


def file_name(cue: Cue) -> str:
    """Such as `table.roll-green.wav`: the line, then its slots' values in the line's order."""
    values = (str(cue.values[slot]) for slot in cue.line.slots if slot != "text")
    return "-".join([cue.line.key, *values]) + ".wav"


def after_name_file(line: Line) -> str:
    """Such as `table.roll.after_name.wav`, which is played after the player's name or colour."""
    return f"{line.key}.after_name.wav"


def read_recording(path: Path) -> Samples:
    try:
        if path.stat().st_size > MAX_RECORDING_BYTES:
            raise Refused("is larger than {most} MB", most=MAX_RECORDING_BYTES // 1000000)
        return tidied(decode(path.read_bytes()))
    except OSError as error:
        raise UserError(
            Text("The recording {path} cannot be read: {reason}.", path=path, reason=reason(error))
        ) from None
    except ValueError as error:
        raise UserError(
            Text("The recording {path} {is_wrong}.", path=path, is_wrong=str(error))
        ) from None


class Recordings:
    def __init__(self, data_folder: Path, language: str) -> None:
        self.folder = data_folder / _FOLDER / language

    def files(self) -> dict[str, Path]:
        """Listed afresh each time, so that a new recording is heard without a restart."""
        try:
            paths = sorted(path for path in self.folder.iterdir() if path.is_file())
        except OSError:
            return {}
        return {
            _plain(path.name): path
            for path in paths
            if path.suffix.lower() == ".wav" and not path.name.startswith(".")
        }

    def strays(self, scripts: Sequence[Script]) -> list[Path]:
        """Files whose names fit no line. Any word may stand for a player."""
        fits = set()
        for cue in every_cue(scripts):
            anyone = Cue(cue.line, {**cue.values, "player": "*"})
            fits |= {file_name(anyone), f"{cue.line.key}.wav"}
            if "player" in cue.values:
                fits.add(after_name_file(cue.line))
        return [
            path
            for name, path in self.files().items()
            if not any(fnmatchcase(name, fit) for fit in fits)
        ]

    def find(self, phrase: Phrase) -> Samples | None:
        """The closest fit that can be played: by name, by slots' values, or for the whole line."""
        cue = phrase.cue
        names = [file_name(cue)]
        if phrase.player_name:
            names.insert(0, file_name(Cue(cue.line, {**cue.values, "player": phrase.player_name})))
        if self.after_name(phrase) is None:  # which is closer, as it says who is meant
            names.append(f"{cue.line.key}.wav")
        return self._first_playable(names)

    def after_name(self, phrase: Phrase) -> Samples | None:
        """What follows the player's name or colour, in place of the line, if `find` has none."""
        if "player" not in phrase.cue.values:
            return None
        return self._first_playable([after_name_file(phrase.cue.line)])

    def for_everyone(self, line: Line) -> Samples | None:
        """The one recording of a line that the page makes."""
        return self._first_playable([_for_everyone(line)])

    def keep(self, line: Line, wav: bytes) -> None:
        """Raises OSError, as `delete` does."""
        name = _for_everyone(line)
        write_atomically(self.files().get(_plain(name), self.folder / name), wav)

    def delete(self, line: Line) -> None:
        while path := self.files().get(_plain(_for_everyone(line))):  # in every spelling
            path.unlink()
        sync_folder(self.folder)

    def _first_playable(self, names: Sequence[str]) -> Samples | None:
        files = self.files()
        for path in filter(None, (files.get(_plain(name)) for name in names)):
            with suppress(UserError):  # `piranha doctor` names it; the game goes on
                return read_recording(path)
        return None


class NamedFile(NamedTuple):
    """A recording whose file name has a child's name in it, between `before` and `after`."""

    path: Path
    before: str
    name: str
    after: str

    def is_of(self, name: str) -> bool:
        return child_called(self.name) == child_called(name)

    def move_to(self, name: str) -> None:
        """It is deleted if the new name has its own, or can be no file's. Raises OSError."""
        new = f"{self.before}{name}{self.after}"
        others = {_plain(path.name) for path in self.path.parent.iterdir() if path != self.path}
        if _plain(new) in others or re.search(r'[/\\:*?"<>|]', name):
            self.path.unlink()
        else:
            self.path.rename(self.path.with_name(new))


def named_files(data_folder: Path, scripts: Sequence[Script]) -> Iterator[NamedFile]:
    """In every language. A colour's recording is nobody's, even if a child is called Green."""
    lines = {line.key: line for script in scripts for line in script.lines}
    seats = {seat for line in lines.values() for seat in line.slots.get("player", ())}
    for path in sorted((data_folder / _FOLDER).glob("*/[!.]*-*.[wW][aA][vV]")):
        key, *values = _plain(path.name).removesuffix(".wav").split("-")
        slots = [slot for slot in lines[key].slots if slot != "text"] if key in lines else []
        if "player" in slots and len(values) >= len(slots) and path.is_file():
            start = slots.index("player")
            end = start + 1 + len(values) - len(slots)  # a name may have hyphens of its own
            name = "-".join(values[start:end])
            if name not in seats:
                before, after = "-".join([key, *values[:start], ""]), "-".join(["", *values[end:]])
                yield NamedFile(path, before, name, f"{after}.wav")


def _for_everyone(line: Line) -> str:
    return after_name_file(line) if "player" in line.slots else f"{line.key}.wav"


def _plain(name: str) -> str:
    """Forgives capitals, a Mac's way with accents, and the second .wav that Windows hides."""
    return re.sub(r"(\.wav)+$", ".wav", unicodedata.normalize("NFC", name).casefold())
