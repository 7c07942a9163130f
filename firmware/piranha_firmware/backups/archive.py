"""A backup's format, and opening one that may be anything at all.

It is a ZIP file with these entries, and no others:

    piranha-backup    The format's number. It comes first, so a file that is cut short is known too.
    games.jsonl       An `EventLine` for each stored event. A stranger's SQLite is never opened.
    children.json     The summary of firsts, if there is one. It only saves reading every game.
    GAME.profile      Each taught toy.
    voice/recordings/LANGUAGE/NAME.wav
    voice/recordings/names/KEY.wav, and KEY.json    From format 2: see `voice/name_book.py`.
    contents.json     `Contents`, from which the list of entries follows.

A new entry, or a new format of any one of them, needs a new number.
"""

import io
import re
import stat
import struct
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PureWindowsPath
from typing import IO, Any, BinaryIO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import msgspec

from piranha_firmware.errors import UserError
from piranha_firmware.games.registry import GAMES, profile_name
from piranha_firmware.store.swap import FIRSTS, RECORDINGS
from piranha_firmware.text import reason
from piranha_firmware.voice.name_book import KEY_DIGITS, MAX_RESPELLING_BYTES, NAMES
from piranha_firmware.voice.recordings import MAX_RECORDING_BYTES
from piranha_rules.text import Text
from piranha_vision.profile import MAX_BYTES as MAX_PROFILE_BYTES

FORMAT = 2
SUFFIX = ".piranha"  # Safari would unpack a ".zip" as it arrives
MARK, EVENTS, CONTENTS = "piranha-backup", "games.jsonl", "contents.json"

MAX_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 2_000_000_000
MAX_RECORDINGS = 5000
MAX_LIST_BYTES = 4_000_000  # for whatever is read whole: the directory, the contents, the firsts

# A name that every system can store, and that leads nowhere else.
_LINE = rf'{RECORDINGS}/[a-z]{{2,3}}/(?!\.)[^\0-\x1f/\\:*?"<>|]{{1,200}}\.(?i:wav)'
_CHILD = rf"{NAMES}/[0-9a-f]{{{KEY_DIGITS}}}"
RECORDING, RESPELLING = re.compile(rf"{_LINE}|{_CHILD}\.wav"), re.compile(rf"{_CHILD}\.json")
_FIRST_NAME = slice(30, 30 + len(MARK))  # in a ZIP file's first header
_BROKEN = (BadZipFile, EOFError, KeyError, RuntimeError, ValueError, OverflowError)
_UNDECODABLE = (msgspec.DecodeError, struct.error, zlib.error)


class Contents(msgspec.Struct):
    made_at: str
    made_by: str  # the program's version
    games: int
    has_firsts: bool
    toys: list[str]
    recordings: list[str]
    settings: dict[str, Any]  # the family's, where they differ from the defaults
    respellings: list[str] = []

    def files(self) -> dict[str, int]:
        """Those that are copied as they are, each with the most bytes that it may have."""
        return (
            dict.fromkeys([FIRSTS] if self.has_firsts else [], MAX_LIST_BYTES)
            | {profile_name(toy): MAX_PROFILE_BYTES for toy in self.toys}
            | dict.fromkeys(self.recordings, MAX_RECORDING_BYTES)
            | dict.fromkeys(self.respellings, MAX_RESPELLING_BYTES)
        )


class EventLine(msgspec.Struct, omit_defaults=True):
    id: int
    event: msgspec.Raw  # byte for byte as `history --json` prints it
    at: str = ""


class Outcome(NamedTuple):
    contents: Contents
    notes: list[str]  # what the owner should be told, as sentences


class Damaged(UserError):
    def __init__(self) -> None:
        super().__init__(Text("This backup is cut short or damaged; copy it again."))


class Foreign(UserError):
    def __init__(self) -> None:
        super().__init__(Text("This file is not a backup of the Piranha Panic companion."))


class Newer(UserError):
    def __init__(self) -> None:
        super().__init__(Text("This backup was made by a newer piranha; upgrade this one first."))


class TooLarge(UserError):
    def __init__(self) -> None:
        super().__init__(
            Text(
                "This is too large for a backup, which may have {packed} MB, or {unpacked} MB "
                "unpacked, and {recordings} recordings.",
                packed=MAX_BYTES // 10**6,
                unpacked=MAX_UNPACKED_BYTES // 10**6,
                recordings=MAX_RECORDINGS,
            )
        )


class Archive(NamedTuple):
    """A backup whose every entry is expected, within its limit, and true to its checksum."""

    entries: ZipFile
    contents: Contents

    def open(self, name: str) -> IO[bytes]:
        return self.entries.open(name)

    def size(self, name: str) -> int:
        return self.entries.getinfo(name).file_size


@contextmanager
def open_archive(source: Path | BinaryIO) -> Iterator[Archive]:
    with ExitStack() as stack:
        try:
            file = stack.enter_context(_opened(source)) if isinstance(source, Path) else source
            archive = _checked(file)
        except OSError as error:
            raise UserError(
                Text("The backup cannot be read: {reason}.", reason=reason(error))
            ) from None
        try:
            yield archive
        except (BadZipFile, EOFError, zlib.error):  # it has changed since it was checked
            raise Damaged from None


def _opened(path: Path) -> BinaryIO:
    if not stat.S_ISREG(path.stat().st_mode):  # merely opening a pipe can wait for ever
        raise Foreign
    return path.open("rb")


class _Wary:
    """A file for zipfile, which would read a directory of any size, and seek to any place."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.tell, self.seekable = file.tell, file.seekable

    def read(self, size: int = -1, /) -> bytes:
        if size > MAX_LIST_BYTES:
            raise TooLarge
        return self._file.read(size)

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        if whence == io.SEEK_SET and not 0 <= offset <= MAX_BYTES:
            raise Damaged
        return self._file.seek(offset, whence)


def _checked(file: BinaryIO) -> Archive:
    file.seek(0)
    is_marked = file.read(_FIRST_NAME.stop)[_FIRST_NAME] == MARK.encode()
    if file.seek(0, io.SEEK_END) > MAX_BYTES:
        raise TooLarge
    try:
        entries = ZipFile(_Wary(file))
        is_marked |= MARK in entries.namelist()  # it may have been packed again
        if not is_marked:
            raise Foreign
        contents = _read_contents(entries)
        _check_entries(entries, contents)
    except (*_BROKEN, *_UNDECODABLE):
        raise (Damaged if is_marked else Foreign) from None
    return Archive(entries, contents)


def _read_contents(entries: ZipFile) -> Contents:
    version = int(_read(entries, MARK))
    if not 1 <= version <= FORMAT:
        raise Newer if version > FORMAT else Damaged
    contents = msgspec.json.decode(_read(entries, CONTENTS), type=Contents)
    if any(map(_leads_outside, [*entries.namelist(), *contents.files()])):
        raise UserError(Text("This backup has a path that leads outside the data folder."))
    if not GAMES.keys() >= set(contents.toys):
        raise Newer
    if not all(map(RECORDING.fullmatch, contents.recordings)):
        raise Damaged
    if not all(map(RESPELLING.fullmatch, contents.respellings)):
        raise Damaged
    return contents


def _check_entries(entries: ZipFile, contents: Contents) -> None:
    files = [entry for entry in entries.infolist() if not entry.filename.endswith("/")]
    limits = contents.files() | dict.fromkeys((MARK, EVENTS, CONTENTS), MAX_UNPACKED_BYTES)
    if sorted(entry.filename for entry in files) != sorted(limits):
        raise Damaged
    check_size(entries, contents)
    for entry in files:
        if entry.file_size > limits[entry.filename]:
            raise TooLarge
        with _open_entry(entries, entry) as packed:
            while packed.read(2**20):  # to its end, where the checksum is compared
                pass


def check_size(entries: ZipFile, contents: Contents) -> None:
    unpacked_bytes = sum(entry.file_size for entry in entries.infolist())
    most_files = max(len(contents.recordings), len(contents.respellings))
    if unpacked_bytes > MAX_UNPACKED_BYTES or most_files > MAX_RECORDINGS:
        raise TooLarge


def _read(entries: ZipFile, name: str) -> bytes:
    if (entry := entries.getinfo(name)).file_size > MAX_LIST_BYTES:
        raise TooLarge
    with _open_entry(entries, entry) as packed:
        return packed.read(MAX_LIST_BYTES)


def _open_entry(entries: ZipFile, entry: ZipInfo) -> IO[bytes]:
    # zipfile unpacks the other methods with no limit on memory.
    is_link = stat.S_ISLNK(entry.external_attr >> 16)
    if is_link or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise Damaged
    return entries.open(entry)


def _leads_outside(name: str) -> bool:
    path = PureWindowsPath(name)  # which knows both kinds of slash, and drives
    return bool(path.anchor) or ".." in path.parts
