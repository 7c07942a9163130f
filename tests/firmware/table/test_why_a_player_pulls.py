"""The voice and the page say why the servo stays still."""

from dataclasses import replace

import pytest

from piranha_firmware.games.intruders import Intruder
from piranha_firmware.table.inputs import Command, Veto
from piranha_firmware.web.api.page import PageApi
from piranha_vision import Hazard
from tests.firmware.evidence import read_toy
from tests.firmware.room import Room
from tests.firmware.table.test_attack import attack

TEDDY = Intruder("teddy", "lever")


def page_of(room):
    page = PageApi(room.loop, room.host, None, list)
    room.step()
    return page.snapshot()


def seeing(hazard):
    return lambda state: replace(read_toy(state), hazard=hazard)


@pytest.mark.parametrize(
    ("hazard", "line", "within_s"),
    [
        (Hazard.HAND, "hand_near", 22),
        (Hazard.THING, "thing_near", 22),
        (Hazard.OUT_OF_VIEW, "out_of_view", 5),
        (Hazard.STRANGE_PICTURE, "strange_picture", 5),
    ],
)
def test_what_the_camera_has_against_a_pull_is_told_and_shown(hazard, line, within_s):
    room = attack(read=seeing(hazard))
    room.load(2)
    room.until(lambda: "you_pull" in room.said, within_s)
    assert room.said[room.said.index("you_pull") - 1] == line
    room.toy.pull_by_hand()
    room.hear("chomp")
    assert (page_of(room).why_by_hand, room.servo.pulses) == (hazard, 0)


def test_a_thing_is_asked_to_be_taken_away_once():
    room = attack()
    room.toy.intrude(TEDDY)
    room.load(2)
    room.wait(10)
    assert room.said == ["attack_theme", "thing_off"]
    room.toy.intrude(None)
    room.hear("chomp")
    assert (page_of(room).why_by_hand, room.lever.pulls) == (None, 1)


def test_a_thing_that_cuts_the_stroke_is_named_until_the_next_attack():
    room = attack()
    room.load(2)
    room.until(lambda: room.servo.width_us)
    room.toy.intrude(TEDDY)
    room.hear("thing_seen")
    room.toy.intrude(None)
    room.hear("thing_near")
    room.toy.pull_by_hand()
    room.hear("flip_back")
    room.flip_back()
    room.answer("yes")  # the lever is up again
    assert page_of(room).why_by_hand is Veto.THING
    room.roll("piranha", "1")
    room.hear("load")
    assert page_of(room).why_by_hand is None


@pytest.mark.parametrize("heard", ["load", "countdown"])
def test_a_card_that_is_muted_is_shown_for_as_long_as_it_lasts(heard):
    room = Room().start()
    room.roll("piranha", "2")
    room.load(2)
    room.hear(heard)
    room.voice.card_is_muted = True
    room.hear("too_quiet")
    room.hear("you_pull")
    assert page_of(room).why_by_hand is Veto.CARD_MUTED
    room.voice.card_is_muted = False
    room.wait(20)
    assert (page_of(room).why_by_hand, room.servo.pulses) == (None, 0)


@pytest.mark.parametrize("servo", [True, False])
def test_a_button_that_is_stuck_at_power_on_is_told_of_once(servo):
    room = Room(servo=servo, power_on=False)
    room.button_is_stuck = True
    room.power_on()
    room.hear("hello")
    room.wait(5)
    assert (room.said.count("button_stuck"), "no_lever" in room.said) == (1, True)
    assert ("no_stop_button" in room.said) == servo
    assert page_of(room).button_is_stuck


def test_so_is_one_that_sticks_later():
    room = attack()
    room.button_is_stuck = True
    room.load(2)
    for line in ("button_stuck", "no_stop_button", "you_pull"):
        room.hear(line)
    assert (page_of(room).why_by_hand, room.servo.pulses) == (Veto.BUTTON_STUCK, 0)


def test_the_greeting_promises_no_pull_with_the_lever_out_of_view():
    room = Room(read=seeing(Hazard.OUT_OF_VIEW), power_on=False)
    room.camera.newest()  # the picture settles while the other parts start
    room.clock.sleep(0.1)
    room.power_on()
    room.wait(3)
    assert {"out_of_view", "no_lever"} <= set(room.said)


def test_a_family_with_no_servo_is_given_no_reason():
    room = attack(servo=False, read=seeing(Hazard.OUT_OF_VIEW))
    room.voice.card_is_muted = True
    room.load(2)
    room.until(lambda: "you_pull" in room.said)
    assert not {"too_quiet", "out_of_view"} & set(room.said)
    assert page_of(room).why_by_hand is None


def test_the_lever_set_up_says_why_it_moves_nothing():
    room = Room()
    room.voice.card_is_muted = True
    room.press(Command.SET_UP_LEVER)
    room.answer("yes")
    room.hear("too_quiet")
    room.wait(10)
    assert room.servo.pulses == 0
