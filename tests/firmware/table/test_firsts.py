"""Each named child's firsts."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from piranha_firmware.runtime import family
from piranha_firmware.store.writer import Store
from piranha_firmware.table.firsts import deeds_in
from piranha_firmware.table.inputs import Command, Join, Seat
from piranha_rules.facts import Joined, Left, Rolled, Started
from piranha_rules.record import Record
from piranha_rules.river.facts import Attacked, Placed, Tidied
from piranha_rules.river.game import PIRANHA_PANIC
from tests.firmware.room import Room
from tests.firmware.table.remembering import BEN, MIA, firsts, rematch, win
from tests.rules.positions import BARE

STARTED = Started(("green", "yellow"), "piranha", names={"green": "Mia", "yellow": "Ben"})
NONE_SAFE = {"green": 0, "yellow": 0}
BOTH_IN = Placed("..../..../..../..../G..Y", NONE_SAFE)
ALL_FOUR = Rolled("green", "piranha"), Rolled("green", "piranha")
WIN, HOME, ESCAPE = "table.first_win", "river.first_home", "river.first_escape"


def done(*facts, started=STARTED):
    return {(deed.name, deed.first.key) for deed in deeds_in(Record(PIRANHA_PANIC, started, facts))}


def test_an_escape_is_a_fish_in_the_river_that_all_four_were_seen_to_miss():
    assert done(BOTH_IN, *ALL_FOUR, Attacked(("d1",))) == {("Mia", ESCAPE)}
    assert not done(*ALL_FOUR, Attacked(()))
    assert not done(BOTH_IN, *ALL_FOUR, Attacked((), seen=False))
    assert not done(BOTH_IN, ALL_FOUR[0], Rolled("green", "2"), Attacked(()))
    assert not done(
        BOTH_IN, *ALL_FOUR, Attacked(()), started=replace(STARTED, rules={"piranhas": 3})
    )
    # With the players' own die, the face before the attack is not the attack's.
    assert not done(BOTH_IN, *ALL_FOUR, Attacked(("a1", "d1")), Tidied(), BOTH_IN, Attacked(()))


def test_a_correction_takes_back_an_escape_or_a_fish_home():
    eaten_after_all = Placed("..../..../..../..../...Y", NONE_SAFE)
    assert done(BOTH_IN, *ALL_FOUR, Attacked(()), Tidied(), eaten_after_all) == {("Ben", ESCAPE)}
    home = Placed(BARE, {"green": 1, "yellow": 0})
    assert done(home) == {("Mia", HOME)}
    assert not done(home, Placed(BARE, NONE_SAFE))


def test_a_child_who_takes_over_a_seat_gets_nothing_that_was_done_in_it():
    three = replace(STARTED, players=("green", "yellow", "purple"))
    home = Placed(BARE, {"green": 1, "yellow": 0, "purple": 0})
    assert done(home, Left("green"), Joined("green", "Cy"), started=three) == {("Mia", HOME)}


@pytest.mark.parametrize(
    ("language", "cheer"),
    [
        ("en", "That was your very first win, Mia! Mia got a fish home for the first time!"),
        ("de", "Mia, das war dein allererster Sieg! Mia hat zum ersten Mal einen Fisch"),
    ],
)
def test_a_first_is_celebrated_once_whatever_the_spelling_or_seat(tmp_path, language, cheer):
    settings = {"sound.language": language}
    room = Room(camera=False, store=lambda: Store.open(tmp_path), settings=settings).start(MIA, BEN)
    assert cheer in win(room, "green")
    for _ in range(2):
        room.power_on()
        room.start(BEN, Seat("purple", "MIA"))
        win(room, "purple")
        assert not cheers(room)
    room.store.close()


def cheers(room):
    return [key for key in room.said if key.startswith("first_") and key.endswith("_for")]


def test_nothing_is_said_of_a_first_until_the_end_and_then_one_sentence_has_every_child():
    room = Room().start(MIA, BEN, river="..../..../..../..../....", safe={"green": 1, "yellow": 1})
    room.roll("fish", "fish")
    assert firsts(room) == {"Ben": [HOME], "Mia": [HOME]}
    assert "first time" not in " ".join(room.captions)
    room.correct(river=BARE, safe={"green": 3, "yellow": 1})
    room.hear("first_homes_for")
    assert "Mia and Ben! You got a fish home for the first time!" in room.captions[-1]


def test_a_tap_cuts_no_first_short_and_a_child_who_is_cheered_needs_no_other_praise():
    room = Room(camera=False).start(MIA, BEN, Seat("purple", "Cy"))
    room.correct(river=BARE, safe={"green": 3, "yellow": 1})
    room.hear("first_win_for")
    room.wait(0.5)
    room.press()
    assert room.dialogue.scene == "over"
    room.captions.clear()
    room.until(lambda: room.dialogue.scene == "lobby")
    assert "Cy" in room.captions[0]
    assert "Ben" not in room.captions[0]


@pytest.mark.parametrize("switched_off", [False, True])
def test_a_first_in_a_game_that_is_given_up_is_cheered_once_as_the_next_begins(
    tmp_path, switched_off
):
    room = Room(camera=False, store=lambda: Store.open(tmp_path)).start(MIA, BEN)
    win(room, "yellow")
    room.start(MIA, BEN, river=BARE, safe={"green": 1})
    if switched_off:
        (tmp_path / family.NAME).unlink()  # as with games that the release stored
        room.power_on()
        room.wait(2)
    room.captions.clear()
    for _ in range(2):
        room.start(BEN, Seat("purple", "Mia"))
    (cheer,) = (caption for caption in room.captions if "first time" in caption)
    assert cheer.startswith("Remember our last game? Mia got a fish home for the first time!")
    assert "first time" not in win(room, "purple")
    room.store.close()


def test_an_undone_win_is_no_first_and_an_ending_that_comes_again_repeats_nothing():
    room = Room(camera=False).start(MIA, BEN)
    win(room, "green")
    room.press(Command.UNDO)
    assert firsts(room) == {"Ben": [], "Mia": []}
    room.power_on()
    room.answer("carry_on")
    room.said.clear()
    win(room, "green")
    assert not cheers(room)
    room.press(Command.UNDO)
    assert "That was your very first win, Ben!" in win(room, "yellow")
    rematch(room)
    assert "That was your very first win, Mia!" in win(room, "green")


def test_the_computer_and_a_child_with_no_name_have_no_firsts_and_a_late_child_has():
    room = Room(camera=False).start("green", Seat("yellow", "Ben", "best"))
    for winner in ("green", "yellow"):
        win(room, winner)
        rematch(room)
    assert (cheers(room), firsts(room)) == ([], {})
    room.press(Join("purple", "Cy"))
    assert "That was your very first win, Cy!" in win(room, "purple")


def test_what_the_release_recorded_is_not_celebrated_as_new(tmp_path):
    shutil.copy(Path(__file__).parents[2] / "release/data/games.sqlite", tmp_path)
    room = Room(camera=False, store=lambda: Store.open(tmp_path))
    assert firsts(room) == {"Zoë": []}  # it was yellow's fish that got home
    room.answer("carry_on")
    room.until(lambda: room.game.playing)
    room.correct(river=BARE, safe={"green": 1, "yellow": 1})
    room.start(Seat("green", "zoë"), BEN)
    win(room, "green")
    assert cheers(room) == ["first_win_for"]
    room.store.close()


def many_games(folder, count):
    """Ben's only win is in the last game but one."""
    room = Room(camera=False).start(MIA, BEN)
    win(room, "green")
    mias = room.store.last_game()
    rematch(room)
    win(room, "yellow")
    with Store.open(folder) as store:
        store.append([*mias * count, *room.store.last_game(), *mias])


def test_old_games_are_read_only_once_and_only_when_needed(tmp_path, monkeypatch):
    many_games(tmp_path, 100)
    read, add = [], family.Family.add
    monkeypatch.setattr(family.Family, "add", lambda *given: read.append(1) or add(*given))
    room = Room(camera=False, store=lambda: Store.open(tmp_path)).start()
    room.wait(5)
    assert not read
    assert firsts(room)["Ben"] == [WIN, HOME]
    read.clear()
    room.power_on()
    assert firsts(room)["Ben"] == [WIN, HOME]
    assert len(read) < 5
    room.store.close()


def test_nothing_is_celebrated_while_the_old_games_are_still_being_read(tmp_path):
    many_games(tmp_path, 300)
    room = Room(camera=False, store=lambda: Store.open(tmp_path)).start(MIA, BEN)
    win(room, "yellow")
    assert room.loop.family_keeper.is_reading
    assert not cheers(room)
    room.store.close()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda saved: saved[:20],
        lambda saved: b"\xff" + saved,
        lambda saved: json.dumps({"version": 2, "read_to": json.loads(saved)["read_to"]}).encode(),
        lambda _saved: b'{"version": 1, "read_to": [1, "of other games"]}',
        lambda _saved: b'{"version": 1, "read_to": [99999999999999999999, ""]}',
    ],
)
def test_a_summary_that_cannot_be_trusted_is_made_again(tmp_path, spoil):
    many_games(tmp_path, 2)
    room = Room(camera=False, store=lambda: Store.open(tmp_path))
    before = firsts(room)
    summary = tmp_path / family.NAME
    summary.write_bytes(spoil(summary.read_bytes()))
    room.power_on()
    assert firsts(room) == before == {"Ben": [WIN, HOME], "Mia": [WIN, HOME]}
    room.store.close()
