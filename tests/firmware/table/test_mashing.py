import random

import pytest

from piranha_firmware.table.inputs import Press
from tests.firmware.inspector import Inspector
from tests.firmware.room import Room
from tests.rules.rulebook import check_piranha_panic


def test_a_tap_before_the_prompt_has_been_heard_does_nothing():
    room = Room().start()
    room.press()
    room.wait(5)
    assert room.kinds == ["started"]


@pytest.mark.parametrize("every_s", [0.1, 0.3, 0.8])
def test_mashing_answers_no_question(every_s):
    room = Room(camera=False).start(river="G.../..../..../..../....")
    room.roll("1")
    for _ in range(round(60 / every_s)):
        room.press()
        room.wait(every_s - 0.1)
    assert (room.kinds[-1], room.dialogue.asking) == ("rolled", "home")
    assert "one_tap" in room.said


def test_a_press_that_outlasts_its_question_answers_no_other():
    room = Room().start()
    room.roll("2")
    room.move("start", "a2")
    room.wait(2)
    room.press(Press.DOWN)
    room.correct(river="..../..../G.../..../....")
    room.set_out("..../..../G.../..../....")
    room.wait(4)
    room.press(Press.TAP)
    assert room.kinds[-1] == "placed"


@pytest.mark.parametrize("camera", [True, False])
def test_a_toddler_mashing_through_a_whole_game_skips_no_turn_and_fires_nothing(camera):
    room = Room(camera=camera, seed=5, players=3, power_on=False)
    inspector, toddler, burst = Inspector(room), random.Random(5), [0]
    room.power_on()
    room.start("green", "yellow", "purple")
    presses = 0

    def mash():
        nonlocal presses
        inspector.look()
        # A lone, well-timed tap is an answer, whoever makes it. A burst begins while it speaks.
        if not burst[0] and room.said and not room.dialogue.heard and toddler.random() < 0.3:
            burst[0] = toddler.randint(5, 40)
        room.said.clear()
        if burst[0]:
            burst[0] -= 1
            presses += 1
            room.post(Press.TAP)

    room.let_children_play(each_step=mash)
    assert presses > 500
    assert inspector.pulls > 0
    assert room.children.disagreements == 0
    if camera:
        check_piranha_panic(room.events)
    rolls = [event for event in room.events if event["event"] == "rolled"]
    second = False
    turn = 0
    for roll in rolls:
        assert roll["player"] == ("green", "yellow", "purple")[turn % 3]
        second = roll["face"] == "piranha" and not second
        turn += not second
    numbers = sum(
        event["event"] in ("moved", "swam", "blocked", "attacked") for event in room.events
    )
    assert numbers == turn - sum(roll["face"] == "fish" for roll in rolls)
