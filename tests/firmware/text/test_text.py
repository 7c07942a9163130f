import codecs
import io
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from piranha_firmware.errors import UserError
from piranha_firmware.text import read_lines, read_text

LINES = ['{"name": "Jürgen"}', "", "last"]
ENCODINGS = [
    (b"", "utf-8"),
    (b"", "cp1252"),
    (codecs.BOM_UTF8, "utf-8"),
    (b"", "utf-16-le"),
    (b"", "utf-16-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
]


class Trickle(io.RawIOBase):
    """A pipe that delivers one piece a read."""

    def __init__(self, pieces):
        self.pieces = list(pieces)

    def read(self, _size=-1):
        return self.pieces.pop(0) if self.pieces else b""


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("mark", "encoding"), ENCODINGS)
def test_every_way_of_saving_reads_the_same(tmp_path, mark, encoding, ending):
    data = mark + (ending.join(LINES) + ending).encode(encoding)
    (tmp_path / "file").write_bytes(data)

    assert read_text(tmp_path / "file", "script", 1000) == "\n".join(LINES) + "\n"
    assert list(read_lines(io.BytesIO(data), 100)) == LINES
    assert list(read_lines(Trickle(bytes([byte]) for byte in data), 100)) == LINES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_line_is_yielded_without_reading_further(encoding):
    pipe = Trickle(line.encode(encoding) for line in ("one\r\n", "two"))
    lines = read_lines(pipe, 100)

    assert next(lines) == "one"
    assert len(pipe.pieces) == 1
    assert list(lines) == ["two"]


def test_utf_32_and_lines_from_different_editors(tmp_path):
    for data in ("ü\nü".encode("utf-32"), "ü\r\n".encode("utf-8-sig") + "ü\x1a".encode("cp1252")):
        (tmp_path / "file").write_bytes(data)
        assert read_text(tmp_path / "file", "script", 1000) == "ü\nü"


def test_a_line_may_be_as_long_as_the_limit_and_the_stream_stays_open():
    stream = io.BytesIO(b"123\r\n123\r\n\x1a")
    assert list(read_lines(stream, 3)) == ["123", "123"]
    assert not stream.closed


def test_an_endless_line_is_refused_at_the_limit():
    pipe = Trickle([b"ok\n", *[b"x" * 60] * 100])
    with pytest.raises(UserError, match="Line 2 is longer than the limit of 100"):
        list(read_lines(pipe, 100))
    assert len(pipe.pieces) == 98


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda path: None, "does not exist"),
        (lambda path: path.mkdir(), "is a folder"),
        (os.mkfifo, "is a device or a pipe"),
        (lambda path: path.write_bytes(b""), "is empty"),
        (lambda path: path.write_bytes(codecs.BOM_UTF8 + b" \r\n"), "is empty"),
        (lambda path: path.write_bytes(b"x" * 1025), "is larger than the limit of 1 KiB"),
        (lambda path: path.write_bytes(b"\xff\xd8\xff\xe0\x00\x10JFIF"), "is not text"),
        (lambda path: path.write_bytes(bytes(64)), "is not text"),
        (lambda path: path.write_bytes("abc".encode("utf-16")[:-1]), "is cut short"),
    ],
)
def test_the_wrong_kind_of_file_is_named(tmp_path, make, complaint):
    make(tmp_path / "file")
    with pytest.raises(UserError, match=f"The script .*file {complaint}"):
        read_text(tmp_path / "file", "script", 1024)


@settings(derandomize=True, deadline=None)
@given(st.binary(max_size=40))
def test_any_bytes_give_printable_lines_or_a_sentence(data):
    try:
        lines = list(read_lines(io.BytesIO(data), 100))
    except UserError:
        return
    assert not {"\r", "\n", "\0"} & set("".join(lines).encode().decode())
