"""Each gets one sentence, and changes nothing."""

import io
import os
import random
import shutil
import sqlite3
import tracemalloc
import zipfile
from contextlib import closing
from types import SimpleNamespace

import pytest

from piranha_firmware.backups import archive
from piranha_firmware.backups.archive import open_archive
from piranha_firmware.backups.saving import save_backup
from piranha_firmware.errors import UserError
from piranha_firmware.store import rows
from tests.firmware.backups.homes import (
    RELEASE,
    check_backup,
    data,
    files,
    laptop,
    put,
    repacked,
    used,
)
from tests.firmware.store.helpers import fill, game, history

DAMAGED, FOREIGN, NEWER = "cut short or damaged", "not a backup", "newer piranha"
OUTSIDE, LARGE = "leads outside", "too large"


@pytest.fixture(scope="module")
def good(tmp_path_factory):
    folder = tmp_path_factory.mktemp("good")
    save_backup(laptop(folder / "laptop"), folder / "our.piranha")
    return folder / "our.piranha"


@pytest.fixture
def refusal(piranha, tmp_path):
    pi = used(tmp_path / "pi")

    def restore(file):
        before, around = data(pi), sorted(tmp_path.iterdir())
        sentence = piranha("restore", file, "--data", pi).refusal
        assert (data(pi), sorted(tmp_path.iterdir())) == (before, around)
        assert list(pi.glob("*restore*")) == []
        return sentence

    return restore


def with_entry(name, held=b"x"):
    return lambda entries: entries.update({name: held})


def with_contents(**changes):
    return lambda entries: entries["contents.json"].update(changes)


def with_recording(name):
    return lambda entries: (with_entry(name)(entries), with_contents(recordings=[name])(entries))


def with_event(old, new):
    def change(entries):
        assert old in entries["games.jsonl"]
        entries["games.jsonl"] = entries["games.jsonl"].replace(old, new, 1)

    return change


TAMPERED = {
    "a later format": (with_entry("piranha-backup", b"3\n"), NEWER),
    "a later toy": (with_contents(toys=["frogs"]), NEWER),
    "a later setting": (with_contents(settings={"table.juggle": True}), NEWER),
    "a later event": (with_event(b'"rolled"', b'"juggled"'), NEWER),
    "a later game": (with_event(b'"game": "piranha"', b'"game": "frogs"'), NEWER),
    "no format": (with_entry("piranha-backup", b"one"), DAMAGED),
    "no mark": (lambda entries: entries.pop("piranha-backup"), FOREIGN),
    "an entry upwards": (with_entry("../stray"), OUTSIDE),
    "an entry from the root": (with_entry("/stray"), OUTSIDE),
    "a recording upwards": (with_recording("voice/recordings/en/../../../../a.wav"), OUTSIDE),
    "a recording on a drive": (with_recording("C:\\a.wav"), OUTSIDE),
    "a toy upwards": (with_contents(toys=["../piranha"]), OUTSIDE),
    "pairings as a recording": (with_recording("browsers.json"), DAMAGED),
    "pairings as a respelling": (
        lambda entries: (
            with_entry("browsers.json")(entries),
            with_contents(respellings=["browsers.json"])(entries),
        ),
        DAMAGED,
    ),
    "pairings": (with_entry("browsers.json"), DAMAGED),
    "a lost toy": (lambda entries: entries.pop("piranha.profile"), DAMAGED),
    "a broken toy": (with_entry("piranha.profile", b"{}"), DAMAGED),
    "the wrong toy": (
        with_entry("piranha.profile", (RELEASE / "data/seals.profile").read_bytes()),
        DAMAGED,
    ),
    "a huge toy": (with_entry("piranha.profile", bytes(16_000_001)), LARGE),
    "huge contents": (with_contents(made_by=" " * 4_000_000), LARGE),
    "deep contents": (with_entry("contents.json", b'{"a": ' + b"[" * 10**5), DAMAGED),
    "a lost game": (with_contents(games=6), DAMAGED),
    "a hole in a game": (with_event(b'{"id":3,', b'{"id":4,'), DAMAGED),
    "an id past SQLite's": (with_event(b'{"id":1,', b'{"id":%d,' % 2**64), DAMAGED),
    "names that are no names": (with_event(b'"Mia"', b"7"), DAMAGED),
    "a date that clears the screen": (with_event(b'"at":"', b'"at":"\\u001b[2J'), DAMAGED),
    "an endless event": (with_event(b'"Mia"', b'"%s"' % (b"a" * 10**5)), DAMAGED),
}


@pytest.mark.parametrize("name", TAMPERED)
def test_a_backup_that_was_tampered_with(refusal, good, tmp_path, name):
    change, sentence = TAMPERED[name]
    bad = repacked(good, tmp_path / "bad", change)
    assert sentence in refusal(bad)
    with pytest.raises(UserError, match=sentence):
        check_backup(bad)


def test_devices_that_were_put_into_a_backup_are_not_taken(piranha, good, tmp_path):
    change = with_contents(settings={"lever.rest_us": 900, "sound.volume": 41})
    assert piranha("restore", repacked(good, tmp_path / "edited", change)).status == 0
    assert {"rest_us = 0", "volume = 41"} <= set(piranha("config").out.splitlines())


def test_a_backup_that_was_unpacked_and_packed_again_still_opens(good, tmp_path):
    shutil.unpack_archive(good, tmp_path / "unpacked", "zip")
    again = tmp_path / shutil.make_archive(tmp_path / "again", "zip", tmp_path / "unpacked")
    assert check_backup(again) == check_backup(good)


def test_files_that_are_no_backup(refusal, good, tmp_path):
    put(tmp_path / "empty", b"")
    os.mkfifo(tmp_path / "pipe")
    others = ("empty", "pipe", "pi", RELEASE / "data/school.jpg", RELEASE / "data/games.sqlite")
    for other in others:
        assert FOREIGN in refusal(tmp_path / other)
    assert "no such file" in refusal(tmp_path / "missing")
    assert DAMAGED in refusal(repacked(good, tmp_path / "lzma", len, zipfile.ZIP_LZMA))


def test_a_cut_off_backup_does_not_even_make_the_folder(piranha, good, tmp_path):
    whole = good.read_bytes()
    for length in (50, len(whole) // 2, len(whole) - 30, len(whole) - 1):
        put(tmp_path / "cut", whole[:length])
        assert DAMAGED in piranha("restore", tmp_path / "cut", "--data", tmp_path / "new").refusal
    assert not (tmp_path / "new").exists()


def test_no_flipped_bit_changes_what_a_backup_holds_unnoticed(tmp_path):
    fill(tmp_path, game())
    put(tmp_path / "voice/recordings/en/table.roll.wav", b"RIFF")
    save_backup(tmp_path, tmp_path / "small")
    whole, chance = (tmp_path / "small").read_bytes(), random.Random(1)

    def held(packed):
        with open_archive(io.BytesIO(packed)) as opened:
            names = [archive.EVENTS, *opened.contents.files()]
            return opened.contents, [opened.open(name).read() for name in names]

    expected, refused = held(whole), 0
    for place in range(len(whole)):
        flipped = bytearray(whole)
        flipped[place] ^= 1 << chance.randrange(8)
        try:
            assert held(flipped) == expected
        except UserError:
            refused += 1
    assert refused > len(whole) / 2


def test_an_oversized_file_is_refused_unread(refusal, good, tmp_path):
    os.truncate(shutil.copy(good, tmp_path / "huge"), archive.MAX_BYTES + 1)
    assert LARGE in refusal(tmp_path / "huge")


def test_a_huge_directory_is_refused_unread(good):
    packed = bytearray(good.read_bytes())
    packed[-22:-22] = bytes(20_000_000)
    packed[-10:-6] = (20_000_000).to_bytes(4, "little")  # the directory's size
    file = io.BytesIO(packed)
    tracemalloc.start()
    try:
        with pytest.raises(UserError, match=LARGE):
            check_backup(file)
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("limit", "value"),
    [("MAX_BYTES", 50_000), ("MAX_UNPACKED_BYTES", 10**5), ("MAX_RECORDINGS", 0)],
)
def test_what_is_too_large_to_restore_is_not_saved_either(
    refusal, piranha, good, tmp_path, monkeypatch, limit, value
):
    monkeypatch.setattr(archive, limit, value)
    assert LARGE in refusal(good)
    assert LARGE in piranha("backup", tmp_path / "new", "--data", good.with_name("laptop")).refusal
    assert not (tmp_path / "new").exists()


def test_a_restore_leaves_the_games_their_room_on_the_disk(refusal, good, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=4_000_000))
    assert "no space left" in refusal(good)


def test_a_folder_that_would_stop_the_swap_half_way(refusal, good, tmp_path):
    shutil.rmtree(tmp_path / "pi/voice")
    put(tmp_path / "pi/voice", b"a file")
    assert "must be a folder" in refusal(good)


def test_games_in_a_newer_format_are_neither_replaced_nor_half_saved(piranha, good, tmp_path):
    pi = used(tmp_path / "pi")
    with closing(sqlite3.connect(pi / rows.NAME)) as database:
        database.execute("PRAGMA user_version = 2")
    before = files(pi)[rows.NAME]
    assert NEWER in piranha("restore", good, "--data", pi).refusal
    assert NEWER in piranha("backup", tmp_path / "new", "--data", pi).refusal
    assert (files(pi)[rows.NAME], (tmp_path / "new").exists()) == (before, False)


def test_a_backup_replaces_only_a_backup_that_holds_no_more(piranha, good, tmp_path):
    old, file = laptop(tmp_path / "laptop"), shutil.copy(good, tmp_path / "our.piranha")
    before = history(old)
    for other in (old / rows.NAME, old):
        assert "is not a backup" in piranha("backup", other, "--data", old).refusal
    assert "more games" in piranha("backup", file, "--data", tmp_path / "new card").refusal
    assert (file.read_bytes(), history(old)) == (good.read_bytes(), before)

    fill(old, game())
    assert piranha("backup", file, "--data", old).status == 0
    os.truncate(file, 100)
    assert piranha("backup", file, "--data", old).status == 0
    assert check_backup(file).games == 6
