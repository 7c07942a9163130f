"""What the second release stored of a family opens whole: their names, match and ways to play."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

from piranha_firmware.cli import main
from piranha_firmware.games.events import to_event, to_record
from piranha_firmware.settings.schema import Settings
from piranha_firmware.store.readers import past_games, read_game
from piranha_firmware.store.writer import Store
from piranha_firmware.table.inputs import Way
from piranha_rules.match import match_score
from tests.firmware.room import Room
from tests.firmware.table.remembering import firsts
from tests.release.test_data import on_keys_of
from tests.release.write_family_data import READINGS

FAMILY = Path(__file__).parent / "family"
DATA = Path("data")


@pytest.fixture(autouse=True)
def _in_a_copy(tmp_path, monkeypatch):
    shutil.copytree(FAMILY / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)


def printed(name):
    return (FAMILY / "printed" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["history.txt", "events.jsonl"])
def test_history(capsys, name):
    assert main(READINGS[name].split()) == 0
    assert capsys.readouterr().out == printed(name)


def released_settings():
    released = tomllib.loads(printed("config.toml"))
    released["sound"]["volume"] = Settings().sound.volume  # this family never chose one
    return released


def test_settings(capsys):
    assert main(READINGS["config.toml"].split()) == 0
    released, now = released_settings(), tomllib.loads(capsys.readouterr().out)
    assert on_keys_of(released, now) == released


def test_every_game_is_played_through_to_the_same_events():
    games = [read_game(DATA, game["id"]) for game in reversed(past_games(DATA, 10))]
    records = list(map(to_record, games))

    assert [[*map(to_event, (each.started, *each.facts))] for each in records] == games
    assert [(Way.of(each.started), each.over) for each in records] == [
        (Way(), True),
        (Way(), True),
        (Way("team"), True),
        (Way("quick", real_die=True), True),
        (Way(head_start="yellow", pulled_by="children"), False),
    ]
    assert [match_score(each) for each in records[:-1]] == [game[0]["match"] for game in games[1:]]


@pytest.mark.parametrize("has_summary", [True, False])
def test_the_children_keep_their_firsts(has_summary):
    if not has_summary:
        (DATA / "children.json").unlink()
    room = Room(store=lambda: Store.open(DATA))
    assert firsts(room) == json.loads(printed("firsts.json"))
    room.store.close()


def test_the_unfinished_game_resumes_and_counts_in_the_match():
    room = Room(store=lambda: Store.open(DATA))
    assert (room.game.names, room.view["face"]) == ({"yellow": "Ben", "green": "Mia"}, "2")
    wins = sum(match_score(room.game.record).values())
    room.let_children_play()
    room.store.close()
    assert "started" not in room.kinds
    assert sum(match_score(room.game.record).values()) == wins + 1 > 3
