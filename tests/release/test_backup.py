"""A backup in each format restores whole. Never write a file again: a new format gets another.

`piranha backup` made the first from `family/data`, both profiles in `data`, and one recording.
The second holds only what is new in it: a recorded name, a respelling, a line and the speed.
"""

import json
import tomllib
from pathlib import Path

import pytest

from piranha_firmware.cli import main
from piranha_firmware.settings.file import load_settings
from piranha_firmware.store.writer import Store
from piranha_firmware.table.lines import ROLL
from piranha_firmware.voice.name_book import NameBook
from piranha_firmware.voice.recordings import Recordings, read_recording
from tests.firmware.room import Room
from tests.firmware.table.remembering import firsts
from tests.release import test_data, test_family_data
from tests.release.test_data import lines, on_keys_of
from tests.release.write_data import READINGS

HERE = Path(__file__).parent
DATA = Path("data")


@pytest.fixture
def today(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["restore", str(HERE / "format1.piranha"), "--data", "data"]) == 0
    for picture in (HERE / "data").glob("*.jpg"):
        (DATA / picture.name).write_bytes(picture.read_bytes())

    def run(name):
        assert main(READINGS[name].split()) == 0
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("name", ["history.txt", "events.jsonl"])
def test_history(today, name):
    assert today(name) == test_family_data.printed(name)


def test_the_familys_settings(today):
    released = test_family_data.released_settings()
    released["camera"]["source"] = "auto"  # the other machine's webcam stays behind
    assert on_keys_of(released, tomllib.loads(today("config.toml"))) == released


@pytest.mark.parametrize("name", ["river.jsonl", "mouths.jsonl"])
def test_readings(today, name):
    released = lines(test_data.printed(name))
    assert on_keys_of(released, lines(today(name))) == released


@pytest.mark.usefixtures("today")
def test_firsts_the_unfinished_game_and_the_recording():
    room = Room(store=lambda: Store.open(DATA))
    with room.store:
        assert (room.game.names, room.view["face"]) == ({"yellow": "Ben", "green": "Mia"}, "2")
        assert firsts(room) == json.loads(test_family_data.printed("firsts.json"))
    assert read_recording(Recordings(DATA, "en").files()["table.roll-zoë.wav"]).any()


def test_the_familys_voices_in_format_2(tmp_path):
    assert main(["restore", str(HERE / "format2.piranha"), "--data", str(tmp_path)]) == 0
    book = NameBook(tmp_path)
    assert (book.is_recorded("Zoë"), book.respelling("小明")) == (True, "Shao Ming")
    assert Recordings(tmp_path, "de").for_everyone(ROLL).any()
    assert load_settings(tmp_path / "settings.toml").sound.speed == 90
