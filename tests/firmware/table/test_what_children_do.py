"""Children cheat, fidget and do two things at once."""

import random
from dataclasses import replace
from functools import partial

import pytest

from piranha_firmware.table.inputs import Command
from tests.firmware.evidence import read_toy
from tests.firmware.room import Room
from tests.firmware.table.test_real_die import colour_blind

RIVER = "..../..../...Y/.G../...."
LAST_FISH = ".G../..../...Y/..../...."


def playing(river=RIVER, safe=None, players=("green", "yellow"), **room):
    return Room(**room).start(*players, river=river, safe=safe)


def count_only(state):
    reading = read_toy(state)
    return replace(reading, odds={k: v for k, v in reading.odds.items() if ":" not in k})


def under_a_hand(room, change):
    room.toy.reach("slot1")
    room.wait(0.6)
    change()
    room.toy.withdraw()


@pytest.mark.parametrize(
    ("read", "line"), [(read_toy, "not_safe_yet"), (count_only, "safe_has_more")]
)
def test_a_fish_put_straight_into_the_safe_area_is_named_once_and_holds_nothing_up(read, line):
    room = playing(read=read)
    room.roll("1")
    room.move("start", "safe")
    room.hear(line)
    room.move("b2", "b3")
    room.wait(10)
    assert (room.view["safe"]["green"], room.view["turn"]) == (0, "yellow")
    assert line not in room.said


@pytest.mark.parametrize(
    ("read", "line"), [(read_toy, "back_to_safe"), (count_only, "safe_has_fewer")]
)
def test_a_fish_taken_out_of_the_safe_area_is_missed_and_makes_no_win(read, line):
    room = playing(LAST_FISH, {"green": 2}, read=read)
    room.move("safe", "start")
    room.hear(line)
    room.roll("1")
    room.move("b5", "safe")
    room.hear("got_home")
    assert room.view["winners"] is None


def test_it_thanks_whoever_puts_the_safe_area_right():
    room = playing()
    room.move("start", "safe")
    room.hear("not_safe_yet")
    room.move("safe", "start")
    room.wait(2)
    assert "put_right" in room.said


def test_a_marble_of_another_colour_wins_nothing():
    room = playing(LAST_FISH, {"green": 2})
    room.roll("1")
    room.move("b5", "start")
    room.move("start", "safe", "purple")
    room.hear("not_safe_yet")
    assert room.view["winners"] is None
    room.move("safe", "start", "purple")
    room.move("start", "safe")
    assert room.view["winners"] == ["green"]


def test_after_an_undo_the_fish_must_leave_the_safe_area_too():
    room = playing(LAST_FISH)
    room.roll("1")
    room.move("b5", "safe")
    room.press(Command.UNDO)
    room.move("start", "b5")
    room.hear("not_safe_yet")


def test_a_count_that_wavers_is_never_mentioned():
    room = playing(safe={"green": 1}, read=partial(read_toy, noise=random.Random(4)))
    for _ in range(10):
        under_a_hand(room, lambda: None)
        room.wait(5)
    assert not {"safe_has_more", "safe_has_fewer"} & set(room.said)


@pytest.mark.parametrize(
    ("seen", "flipped", "read", "reason"),
    [
        ("..../...Y/.G../..../....", [], read_toy, "roll_first"),
        ("..../..../.G../...Y/....", [], colour_blind, "roll_first"),
        ("..../..../.G.Y/..../P...", [], read_toy, "not_playing"),
        ("..../..../.G../..../....", [], read_toy, "put_down"),
        ("..../..../.G.Y/..../....", ["a1", "a2"], read_toy, "flip_back"),
    ],
)
def test_a_good_move_stands_whatever_else_came_under_the_same_hand(seen, flipped, read, reason):
    room = playing(read=read)
    room.roll("1")
    room.set_out(seen, flipped=flipped)
    room.hear(reason)
    assert room.view["river"] == "..../..../.G.Y/..../...."
    room.wait(3)
    assert not any("Find the green" in caption for caption in room.captions)


def test_half_a_move_is_not_blamed_for_another_players_fish():
    room = playing("..../..../.G../...Y/....")
    room.roll("2")
    room.set_out("..../.G../...Y/..../....")
    room.hear("someone_elses")
    room.wait(2)
    assert room.captions[-1].startswith("Find the yellow fish.")


@pytest.mark.parametrize(
    ("faces", "swim", "reason"),
    [
        (["fish"], ("b2", "b3", "green"), "fish_means_rest"),
        ([], ("d3", "d4", "yellow"), "not_your_turn"),
        (["piranha"], ("b2", "b3", "green"), "piranhas_first"),
        (["piranha", "2"], ("b2", "b4", "green"), "piranhas_first"),
    ],
)
def test_a_move_that_is_not_due_gets_its_real_reason_and_one_step(faces, swim, reason):
    room = playing()
    room.roll(*faces)
    room.move(*swim)
    room.hear(reason)
    room.wait(2)
    assert room.said == ["pick_only", "step_back"]


@pytest.mark.parametrize("servo", [True, False])
def test_taking_the_piranhas_out_again_dodges_nothing(servo):
    room = playing(servo=servo)
    room.roll("piranha", "2")
    room.load(2)
    room.hear("hands_back" if servo else "you_pull")
    under_a_hand(room, lambda: room.load(0))
    room.hear("did_you_pull")
    room.wait(10)
    assert "attacked" not in room.kinds
    room.load(2)
    room.wait(1)
    room.toy.pull_by_hand()
    room.until(lambda: "attacked" in room.kinds, limit_s=10)


def test_a_pull_that_flipped_nothing_counts_on_the_players_word():
    room = playing(servo=False)
    room.roll("piranha", "1")
    room.load(1)
    room.hear("you_pull")
    under_a_hand(room, lambda: room.load(0))
    room.answer("pulled")
    room.hear("all_missed")


@pytest.mark.parametrize("loaded", [1, 2])
def test_a_pull_with_the_wrong_number_is_named(loaded):
    room = playing(servo=False)
    room.roll("piranha", "2")
    room.load(loaded)
    room.wait(2)
    under_a_hand(room, room.toy.pull_by_hand)
    room.until(lambda: "attacked" in room.kinds)
    assert ("miscounted" in room.said) == (loaded == 1)


def test_a_correction_that_was_not_heard_soon_comes_again():
    room = playing()
    room.roll("1")
    room.move("b2", "b4")
    room.hear("step_back")
    room.wait(9)
    assert "step_back" in room.said
