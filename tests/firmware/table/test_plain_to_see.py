"""A tap does not overrule what the camera plainly sees."""

import pytest

from piranha_vision import Trouble
from tests.firmware.evidence import read_toy
from tests.firmware.room import Room
from tests.rules.positions import BARE


def childs_pull():
    room = Room().start(pulled_by="children")
    room.roll("piranha", "1")
    room.load(1)
    room.hear("your_pull")
    return room


def test_taps_do_not_pull_the_lever():
    room = childs_pull()
    for _ in range(4):
        room.wait(3)
        room.press()
        room.hear("still_loaded")
    assert room.kinds[-1] == "rolled"
    room.toy.pull_by_hand()
    room.until(lambda: "attacked" in room.kinds)


def test_nor_does_a_tap_while_a_hand_hides_the_slots():
    room = childs_pull()
    room.toy.reach("slot1")
    room.wait(3)
    room.press()
    room.answer("pulled")
    room.wait(1)
    room.toy.withdraw()
    room.hear("still_loaded")
    assert room.kinds[-1] == "rolled"


def test_a_jammed_piranha_does_not_stop_the_game_and_is_not_called_a_miss():
    room = childs_pull()
    room.answer("carry_on")
    room.until(lambda: "attacked" in room.kinds)
    assert "all_missed" not in room.said


@pytest.mark.parametrize("servo", [True, False])
def test_too_many_piranhas_are_named_however_quick_the_pull(servo):
    room = Room(servo=servo).start(river="GY../YG../.GY./..../....")
    room.roll("piranha", "2")
    room.load(4)
    room.wait(0.4)
    room.toy.pull_by_hand()
    room.hear("miscounted")
    assert any("four" in caption.lower() or "4" in caption for caption in room.captions[-2:])


@pytest.mark.parametrize(
    ("face", "real_die"), [("1", False), ("2", False), (None, False), (None, True)]
)
@pytest.mark.parametrize("space", ["a1", "c4"])
def test_a_fish_from_the_safe_area_is_sent_back_there_in_one_step(face, real_die, space):
    room = Room().start(river=BARE, safe={"green": 1}, real_die=real_die)
    room.wait(3)
    if face:
        room.roll(face)
    room.wait(3)
    room.said.clear()
    events = len(room.events)
    room.move("safe", space)
    room.wait(5)
    assert room.said == ["pick_only", "step_home"]
    room.move(space, "safe")
    room.hear("put_right")
    assert len(room.events) == events


def test_a_marble_that_the_camera_has_missed_all_along_holds_up_no_move():
    def one_short(state):
        odds = (reading := read_toy(state)).odds
        for spot in [spot for spot in odds if spot.startswith("safe")]:
            odds[spot] = {"0": 0.999}
        return reading

    room = Room(read=one_short).start(river=BARE, safe={"green": 1})
    room.roll("1")
    room.move("start", "a1")
    room.until(lambda: room.kinds[-1] == "moved", limit_s=5)


def lift_the_board(real_die, face):
    room = Room().start("otter", "turtle", game="seals", real_die=real_die)
    if face:
        room.roll(face)
    room.camera.trouble = Trouble.NO_TRAY
    return room


in_any_scene = pytest.mark.parametrize(
    ("real_die", "face"),
    [(True, None), (False, None), (False, "red"), (False, "fish")],
)


@in_any_scene
def test_a_lifted_board_brings_the_question_whether_the_fish_are_all_gone(real_die, face):
    room = lift_the_board(real_die, face)
    room.wait(15)
    room.answer("all_gone")
    room.answer("lifted")
    assert room.kinds[-2:] == ["checked", "lifted"]
    assert "no_tray" not in room.said


@in_any_scene
def test_with_fish_left_the_game_goes_on_unseen(real_die, face):
    room = lift_the_board(real_die, face)
    room.answer("some_left")
    room.hear("no_tray")
    assert room.kinds == ["started", *["rolled"] * bool(face)]
    room.until(lambda: {"roll", "red"} & {room.dialogue.asking})
    assert ("all_gone" in room.said, room.view["fish_left"]) == (False, 20)


def test_a_board_that_comes_back_needs_no_answer():
    room = lift_the_board(real_die=False, face="red")
    room.hear("all_gone")
    room.camera.trouble = None
    room.stage.toys["seals"].slide("red")
    room.until(lambda: room.kinds[-1] == "slid", limit_s=20)
