"""Writing a backup. It takes no lock and the game never waits for it, so it works in mid-game."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any, BinaryIO, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec

from piranha_firmware.backups import archive
from piranha_firmware.backups.archive import Contents, Damaged, Foreign, Outcome, TooLarge
from piranha_firmware.backups.events import encode_row
from piranha_firmware.backups.family_settings import differences
from piranha_firmware.errors import UserError
from piranha_firmware.files import writing_atomically
from piranha_firmware.games.profiles import ProfileFiles
from piranha_firmware.games.registry import GAMES
from piranha_firmware.settings.file import SETTINGS_NAME, load_settings
from piranha_firmware.settings.schema import Settings
from piranha_firmware.store import mending, rows
from piranha_firmware.store.readers import GamesDamaged, read_rows
from piranha_firmware.store.swap import FIRSTS, RECORDINGS
from piranha_firmware.text import reason
from piranha_firmware.voice.name_book import MAX_RESPELLING_BYTES, NAMES
from piranha_firmware.voice.recordings import MAX_RECORDING_BYTES
from piranha_rules.text import Text
from piranha_vision import VisionError

_CHUNK_BYTES = 2**16


class _Kind(NamedTuple):
    glob: str
    fit_name: re.Pattern[str]
    most_bytes: int


_RECORDINGS = _Kind(f"{RECORDINGS}/*/[!.]*.[wW][aA][vV]", archive.RECORDING, MAX_RECORDING_BYTES)
_RESPELLINGS = _Kind(f"{NAMES}/[!.]*.json", archive.RESPELLING, MAX_RESPELLING_BYTES)


def save_backup(folder: Path, path: Path, settings_path: Path | None = None) -> Outcome:
    """Whole or absent. It replaces only a backup, and never one that holds more."""
    old = _old_backup(path)
    try:
        with writing_atomically(path) as file:
            outcome = write_backup(folder, file, settings_path)
            new = outcome.contents
            # As when `backup` is typed for `restore`, on the new card.
            if old and (old.games > new.games or len(old.toys) > len(new.toys)):
                raise UserError(
                    Text(
                        "{path} has more games or toys than there are here; choose another name.",
                        path=path,
                    )
                )
    except OSError as error:
        raise _cannot_write(error) from None
    return outcome


def write_backup(folder: Path, stream: BinaryIO, settings_path: Path | None = None) -> Outcome:
    """A part that is damaged is left out and noted, as it would stop the rest being restored."""
    notes: list[str] = []
    try:
        with ZipFile(stream, "w") as entries:
            entries.writestr(_entry(archive.MARK), f"{archive.FORMAT}\n")
            firsts = _firsts(folder)  # before the games, so that it is about none that they lack
            contents = Contents(
                made_at=datetime.now().astimezone().isoformat(timespec="seconds"),
                made_by=version("piranha-companion"),
                games=_write_games(entries, folder, notes),
                has_firsts=bool(firsts),
                toys=list(_sound_toys(folder, notes)),
                recordings=list(_fit_files(folder, _RECORDINGS, notes)),
                respellings=list(_fit_files(folder, _RESPELLINGS, notes)),
                settings=_settings(settings_path or folder / SETTINGS_NAME, notes),
            )
            for name in contents.files():
                data = firsts if name == FIRSTS else (folder / name).read_bytes()
                entries.writestr(_entry(name), data)
                _check_size(entries, contents)
            entries.writestr(_entry(archive.CONTENTS), msgspec.json.encode(contents))
            _check_size(entries, contents)
    except OSError as error:
        raise _cannot_write(error) from None
    return Outcome(contents, notes)


def _old_backup(path: Path) -> Contents | None:
    if not os.path.exists(path) or (path.is_file() and not path.stat().st_size):  # noqa: PTH110
        return None
    try:
        with archive.open_archive(path) as old:
            return old.contents
    except Damaged:
        return None
    except (Foreign, TooLarge):
        raise UserError(
            Text("{path} exists and is not a backup; choose another name.", path=path)
        ) from None


def _write_games(entries: ZipFile, folder: Path, notes: list[str]) -> int:
    games, chunk = 0, bytearray()
    file: IO[bytes]
    with entries.open(_entry(archive.EVENTS), "w") as file:
        try:
            for row in read_rows(folder):
                games += row.kind == rows.STARTED
                chunk += encode_row(row)
                if len(chunk) > _CHUNK_BYTES:
                    file.write(chunk)
                    chunk.clear()
        except GamesDamaged:
            if not mending.has_a_sound_file(folder / rows.NAME):
                notes.append(Text("The saved games are damaged, so the backup may lack some."))
        file.write(chunk)
    return games


def _firsts(folder: Path) -> bytes:
    with suppress(OSError):
        if (folder / FIRSTS).stat().st_size <= archive.MAX_LIST_BYTES:
            return (folder / FIRSTS).read_bytes()
    return b""


def _sound_toys(folder: Path, notes: list[str]) -> Iterator[str]:
    profiles = ProfileFiles(folder)
    for game in GAMES:
        try:
            if profiles.get(game):
                yield game
        except (VisionError, UserError):
            notes.append(_left_out(profiles.path(game)))


def _fit_files(folder: Path, kind: _Kind, notes: list[str]) -> Iterator[str]:
    for path in sorted(folder.glob(kind.glob)):
        name = path.relative_to(folder).as_posix()
        is_readable = path.is_file() and os.access(path, os.R_OK)
        is_plain = kind.fit_name.fullmatch(name) and name.isprintable()
        if is_readable and is_plain and path.stat().st_size <= kind.most_bytes:
            yield name
        else:
            notes.append(_left_out(path))


def _settings(path: Path, notes: list[str]) -> dict[str, Any]:
    try:
        return differences(load_settings(path, optional=True), Settings())
    except UserError:
        notes.append(_left_out(path))
        return {}


def _entry(name: str) -> ZipInfo:
    # A Pi with no network may think that it is 1970, which is before a ZIP file's time.
    entry = ZipInfo(name, max(time.localtime()[:6], (1980, 1, 1, 0, 0, 0)))
    entry.compress_type = ZIP_DEFLATED
    return entry


def _check_size(entries: ZipFile, contents: Contents) -> None:
    """A backup that could not be restored is worse than a refusal."""
    archive.check_size(entries, contents)
    packed_bytes = sum(entry.compress_size for entry in entries.infolist())
    if packed_bytes + 2 * archive.MAX_LIST_BYTES > archive.MAX_BYTES:  # with each one's headers
        raise TooLarge


def _left_out(path: Path) -> Text:
    return Text("{path} is damaged or cannot be copied, so the backup lacks it.", path=path)


def _cannot_write(error: OSError) -> UserError:
    return UserError(Text("The backup cannot be written: {reason}.", reason=reason(error)))
