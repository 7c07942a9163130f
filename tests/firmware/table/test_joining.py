"""A child joins a game that has started."""

import pytest

from piranha_firmware.errors import UserError
from piranha_firmware.table.inputs import Join, Seat
from piranha_firmware.table.orders import Situation, check
from tests.firmware.room import Room
from tests.rules.positions import BARE


def seated(room):
    return [(seat["player"], seat["name"]) for seat in room.view["players"]]


def refusal(room, order):
    with pytest.raises(UserError) as refused:
        check(Situation.of(room.table), order)
    return str(refused.value)


@pytest.mark.parametrize("camera", [True, False])
def test_a_child_joins_from_the_menu_and_plays_to_the_end(camera):
    room = Room(camera=camera, seed=2).start()
    room.roll("2")
    room.menu("join", "purple")
    assert room.events[-1] == {"event": "joined", "player": "purple", "name": ""}
    assert (room.view["turn"], room.view["face"]) == ("green", "2")
    room.let_children_play()
    assert any(e["event"] in ("moved", "swam") and e["player"] == "purple" for e in room.events)
    assert room.children.disagreements == 0


def test_a_late_player_keeps_their_name_after_a_power_cut_and_in_the_next_game():
    room = Room().start()
    room.press(Join("orange", "Ada"))
    assert "Ada" in room.captions[-1]
    room.power_on()
    room.answer("carry_on")
    room.answer("yes")
    room.roll("fish", "fish")
    assert room.captions[-1] == "Go Ada!"
    room.correct(river=BARE, safe={"orange": 3})
    room.answer("same")
    room.hear("starts")
    assert seated(room) == [("yellow", ""), ("orange", "Ada"), ("green", "")]


def test_undo_takes_a_join_back():
    room = Room().start()
    room.press(Join("orange"))
    room.menu("undo")
    assert seated(room) == [("green", ""), ("yellow", "")]


def test_a_child_takes_the_seat_that_the_computer_left():
    room = Room().start("green", Seat("yellow", computer="best"), "purple")
    room.menu("skip_or_leave", "yellow")
    room.wait(3)
    room.press(Join("yellow"))
    room.roll("fish", "fish")
    assert (room.view["turn"], room.dialogue.asking) == ("yellow", "roll")


def test_a_join_that_makes_no_sense_is_refused_with_the_reason():
    room = Room()
    assert refusal(room, Join("green")) == "There is no game under way to join."
    room.start(orange_fish=2)
    for taken_or_short in ("green", "orange", "pink"):
        assert refusal(room, Join(taken_or_short)) == "A new player can be purple."
    assert refusal(room, Join("purple", "A" * 25)) == "A name can have at most 24 characters."
    room.roll("piranha")
    assert refusal(room, Join("purple")) == "There is no seat to take just now."


def test_a_late_keeper_takes_a_tile_and_turns_it_over_at_the_end():
    room = Room().start("otter", game="seals", fish=4)
    room.children.habits.set_out(room.game.record)
    room.menu("join", "turtle")
    room.hear("take_tile")
    room.children.habits.take_back(room.game.record)
    room.let_children_play()
    assert room.events[-1]["tiles"] == room.stage.toys["seals"].tiles
    assert set(room.events[-1]["tiles"]) == {"otter", "turtle"}
