"""A child's pull, from painted frames through the real vision code to the servo's signal."""

import pytest

from piranha_firmware.table.inputs import Command, Seat
from tests.firmware.inspector import Inspector
from tests.firmware.picture_room import PictureRoom
from tests.firmware.room import Room

RIVER = "GYGY/GY../..../..../...."
COUNT_ALONG = ["suspense", "countdown", "countdown", "countdown", "pull_now"]


def loaded(room, *faces):
    room.roll(*faces, "piranha", "2")
    room.hear("load")
    room.load(2)
    return room


def pull(room):
    room.toy.reach("lever")
    room.wait(0.5)
    room.toy.pull_by_hand()
    room.toy.withdraw()


def to_a_childs_pull(pulled_by):
    """The first turn's surprise falls to the servo, and the second's to the child."""
    return loaded(PictureRoom().start(river=RIVER, pulled_by=pulled_by), "fish")


@pytest.mark.parametrize("pulled_by", ["children", "surprise"])
def test_the_child_who_rolled_gets_the_drum_roll_and_the_countdown_and_the_servo_rests(pulled_by):
    room = to_a_childs_pull(pulled_by)
    room.hear("your_pull")
    assert "Yellow" in room.captions[-1]
    room.wait(10)
    assert room.said == COUNT_ALONG
    pull(room)
    room.hear("chomp")
    assert room.events[-1]["eaten"]
    assert room.servo.pulses == 0


def test_a_child_who_cannot_wait_for_the_countdown_is_not_counted_at_afterwards():
    room = to_a_childs_pull("children")
    room.hear("your_pull")
    pull(room)
    room.hear("chomp")
    room.wait(6)
    assert "pull_now" not in room.said


@pytest.mark.parametrize("upset", ["power cut", "undo", "menu"])
def test_nothing_hands_a_childs_pull_to_the_servo(upset):
    room = to_a_childs_pull("surprise")
    room.hear("your_pull")
    if upset == "power cut":
        room.power_on()
    elif upset == "undo":
        room.press(Command.UNDO)
    else:
        room.menu("say_again")
    for _ in range(6):  # they say yes to everything but having pulled
        room.wait(3)
        if room.dialogue.asking not in ("", "pulled"):
            room.answer(room.dialogue.asking)
    assert "your_pull" in room.said
    assert room.servo.pulses == 0


def test_a_surprise_that_falls_to_the_servo_keeps_its_warning_and_its_stop():
    room = PictureRoom(power_on=False)
    inspector = Inspector(room)
    room.power_on()
    inspector.look()
    loaded(room.start(river=RIVER, pulled_by="surprise"))
    room.until(lambda: inspector.look() or room.servo.width_us)
    room.toy.reach("lever")
    room.until(lambda: inspector.look() or not room.servo.width_us, limit_s=0.3)
    assert (inspector.pulls, inspector.cuts) == (1, 1)


@pytest.mark.parametrize("make_room", [Room, pytest.param(PictureRoom, marks=pytest.mark.soak)])
def test_in_a_whole_game_of_surprises_both_get_a_pull_and_no_rule_is_broken(make_room):
    room = make_room(seed=2, power_on=False)
    inspector = Inspector(room)
    room.power_on()
    room.start("green", "yellow", "purple", pulled_by="surprise", die=["2", "2", "piranha"])
    room.let_children_play(each_step=inspector.look)
    assert inspector.pulls
    assert "your_pull" in room.said


def test_with_no_camera_the_countdown_waits_for_the_loading_and_the_servo_rests():
    room = Room(camera=False).start(pulled_by="children")
    room.roll("piranha", "1")
    room.hear("load")
    room.wait(3)
    assert "your_pull" not in room.said
    room.wait(2)
    assert "suspense" not in room.said
    room.hear("pull_now")
    room.answer("pulled")
    room.hear("chomp")
    assert room.servo.pulses == 0


def test_a_child_pulls_for_the_computer():
    room = Room().start(Seat("green", computer="best"), "yellow", pulled_by="children")
    room.faces += "piranha", "2"
    room.hear("load")
    room.load(2)
    room.hear("pull_for_me")
    room.hear("pull_now")
    assert room.servo.pulses == 0
