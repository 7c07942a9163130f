"""A match runs across rematches."""

import shutil
from pathlib import Path

import pytest

from piranha_firmware.store.writer import Store
from piranha_firmware.table.inputs import Command, Join, RecordedFacts, Seat
from piranha_rules.facts import Won
from piranha_rules.match import match_score
from tests.firmware.room import Room
from tests.firmware.table.remembering import BEN, MIA, ending, rematch, win


def score(room):
    return match_score(room.game.record)


@pytest.mark.parametrize(
    ("language", "told"),
    [
        ("en", "Green has two wins. Yellow has a win."),
        ("de", "Grün hat zwei Siege. Gelb hat einen Sieg."),
    ],
)
def test_the_match_is_told_at_the_end_and_survives_switching_off(tmp_path, language, told):
    settings = {"sound.language": language}
    room = Room(camera=False, store=lambda: Store.open(tmp_path), settings=settings).start()
    win(room, "yellow")
    assert "has_wins" not in room.said
    for _ in range(2):
        room.power_on()
        rematch(room)
        said = win(room, "green")
    assert told in said
    room.store.close()


def test_an_undone_win_does_not_count():
    room = Room(camera=False).start()
    win(room, "green")
    rematch(room)
    win(room, "green")
    room.press(Command.UNDO)
    assert score(room) == {"green": 1}
    win(room, "yellow")
    assert score(room) == {"green": 1, "yellow": 1}


def test_wins_follow_a_child_to_another_colour_and_through_a_game_that_is_given_up():
    room = Room(camera=False).start(MIA, BEN)
    win(room, "green")
    room.start(Seat("green", "BEN"), Seat("purple", "mia"))
    room.start(Seat("green", "Ben"), Seat("purple", "Mia"))
    assert "Mia has two wins." in win(room, "purple")


@pytest.mark.parametrize("other", [Seat("yellow", "Cy"), Seat("yellow", "Ben", "gentle")])
def test_other_players_begin_another_match(other):
    room = Room(camera=False).start(MIA, BEN)
    win(room, "green")
    assert score(room.start(MIA, other)) == {}


def test_a_late_child_joins_the_match():
    room = Room(camera=False).start(MIA, BEN)
    win(room, "green")
    rematch(room)
    room.press(Join("purple", "Cy"))
    win(room, "purple")
    rematch(room)
    assert score(room) == {"green": 1, "purple": 1}


def test_five_wins_decide_it_and_the_computer_speaks_for_itself():
    room = Room(camera=False).start(MIA, Seat("yellow", computer="best"))
    for winner in ["yellow", *["green"] * 5]:
        said = win(room, winner)
        rematch(room)
    assert "Mia has five wins. I have a win. That's the match!" in said
    assert score(room) == {}


def test_those_who_are_level_are_named_together():
    room = Room(camera=False).start(MIA, BEN, Seat("purple", "Cy"), Seat("orange", computer="best"))
    for winner in ("yellow", "purple", "orange", "green", "green"):
        said = win(room, winner)
        rematch(room)
    assert "Mia has two wins. Cy, Ben, and I! A win each." in said


def test_a_win_of_everyone_is_counted_apart_and_names_no_leader():
    room = Room(camera=False).start(MIA, BEN)
    for winners in (["green"], ["green", "yellow"], ["green", "yellow"]):
        said = win(room, *winners)
        rematch(room)
    assert "That's two wins together!" in said
    assert "has_wins" not in room.said
    assert score(room) == {"together": 2, "green": 1}


def test_a_game_that_the_release_began_is_in_no_match(tmp_path):
    shutil.copy(Path(__file__).parents[2] / "release/data/games.sqlite", tmp_path)
    room = Room(camera=False, store=lambda: Store.open(tmp_path))
    room.answer("carry_on")
    win(room, "green")
    rematch(room)
    assert room.game.record.started.match == {}
    room.store.close()


def test_a_team_that_loses_hears_no_score_and_keeps_its_wins():
    room = Room(camera=False).start(MIA, BEN, variant="team")
    for _ in range(2):
        said = win(room, "green", "yellow")
        rematch(room)
    assert "That's two wins together!" in said
    room.press(RecordedFacts((Won(()),)))
    assert "wins" not in ending(room)
    assert score(room) == {"together": 2}
