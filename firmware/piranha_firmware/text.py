"""Reads text as people save it: any of Notepad's encodings, and any line ending."""

import io
import json
import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, cast

from piranha_firmware.errors import UserError
from piranha_rules._text import Text

_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1f]")
_NOT_UTF8 = re.compile(r"[\udc80-\udcff]")
_BOM = "\ufeff"
_END_OF_FILE = "\x1a"  # Windows' `copy` leaves one behind
_OFTEN_MET = (
    Text("no space left on device"),
    Text("disk quota exceeded"),
    Text("permission denied"),
    Text("operation not permitted"),
    Text("read-only file system"),
    Text("no such file or directory"),
    Text("is a directory"),
    Text("input/output error"),
    Text("device or resource busy"),
    Text("database or disk is full"),
    Text("attempt to write a readonly database"),
    Text("unable to open database file"),
    Text("database is locked"),
    Text("disk I/O error"),
)


def read_text(path: Path, what: str, limit_bytes: int, *, may_be_empty: bool = False) -> str:
    """The file's text, with plain newlines. `what` names it in errors: "settings file"."""
    subject = f"The {what} {path}"
    try:
        # Without O_NONBLOCK, merely opening a pipe can wait for ever.
        handle = os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0))
        try:
            mode = os.fstat(handle).st_mode
            if not stat.S_ISREG(mode):
                kind = "a folder" if stat.S_ISDIR(mode) else "a device or a pipe"
                raise UserError(f"{subject} is {kind}, not a file.")
            with os.fdopen(handle, "rb", closefd=False) as file:
                data = file.read(limit_bytes + 1)
        finally:
            os.close(handle)
    except FileNotFoundError:
        raise UserError(f"{subject} does not exist.") from None
    except OSError as error:
        raise UserError(f"{subject} cannot be read: {reason(error)}.") from None
    if len(data) > limit_bytes:
        raise UserError(f"{subject} is larger than the limit of {_size(limit_bytes)}.")
    lines = "".join(_decoded_lines(io.BytesIO(data), subject)).split("\n")
    text = "\n".join(_tidy(line, subject) for line in lines)
    if not (may_be_empty or text.strip()):
        raise UserError(f"{subject} is empty.")
    return text


def read_lines(stream: BinaryIO, limit: int) -> Iterator[str]:
    """Each line, blank ones too, as soon as it has arrived. `limit` is in characters a line."""
    for number, whole in enumerate(_decoded_lines(stream, "The input", limit + 1), 1):
        if len(line := whole.removesuffix("\n")) > limit:
            raise UserError(f"Line {number} is longer than the limit of {limit:,} characters.")
        if (line := _tidy(line, "The input")) or whole.endswith("\n"):
            yield line


def reason(error: OSError) -> str:
    """The system's own words, fit for the middle of a sentence."""
    words = error.strerror or str(error)
    return translatable(words[:1].lower() + words[1:])


def translatable(words: str) -> str:
    """The words of the system or of SQLite, as a Text if they are among those often met."""
    return next((known for known in _OFTEN_MET if known == words), words)


class _Peeked(io.BufferedIOBase):
    """A stream whose first bytes can be looked at, even if a pipe delivers them one by one."""

    def __init__(self, stream: BinaryIO) -> None:
        self._read = getattr(stream, "read1", stream.read)  # read1 does not wait for a full buffer
        self.start = b""
        while len(self.start) < 2 and (more := self._read(io.DEFAULT_BUFFER_SIZE)):
            self.start += more

    def readable(self) -> bool:
        return True

    def read1(self, size: int = -1, /) -> bytes:
        start, self.start = self.start, b""
        return start or self._read(size)


def _decoded_lines(stream: BinaryIO, subject: str, most_characters: int = -1) -> Iterator[str]:
    peeked = _Peeked(stream)
    # Our formats all begin in ASCII, as JSON does. This call judges by two bytes or four.
    encoding = json.detect_encoding(peeked.start[: 2 if len(peeked.start) < 4 else 4])
    errors = "surrogateescape" if encoding.startswith("utf-8") else "strict"
    text = io.TextIOWrapper(cast(BinaryIO, peeked), encoding, errors)
    try:
        while line := text.readline(most_characters):
            yield line
    except UnicodeDecodeError:
        raise UserError(f"{subject} is cut short, or is not text.") from None


def _tidy(line: str, subject: str) -> str:
    line = line.lstrip(_BOM).rstrip(_END_OF_FILE)
    if _NOT_UTF8.search(line):  # what Notepad calls ANSI
        line = line.encode("utf-8", "surrogateescape").decode("cp1252", "replace")
    if _NOT_TEXT.search(line):
        raise UserError(f"{subject} is not text.")
    return line


def _size(count: int) -> str:
    for unit, size in (("MiB", 2**20), ("MB", 10**6), ("KiB", 2**10)):
        if count % size == 0:
            return f"{count // size} {unit}"
    return f"{count:,} bytes"
