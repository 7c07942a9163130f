"""Under flicker and shadows every frame gives a new reading, and a few are confidently wrong."""

from dataclasses import replace
from itertools import cycle

from piranha_firmware.ports import Frame
from piranha_firmware.table.effects import Do
from piranha_vision import Reading, Status
from tests.firmware.evidence import read_toy
from tests.firmware.room import Room


def see(room, readings):
    """From now on, each step of the room has the next of these readings."""
    frames = {}

    def newest():
        now_s = room.clock.now_s()
        if now_s not in frames:
            frames[now_s] = Frame(None, next(readings)(room.toy.state), now_s)
        return frames[now_s]

    room.camera.newest = newest


def with_a_phantom_fish(state):
    return read_toy(replace(state, fish=(("a1", "green"),)))


def unsettled(_state):
    return Reading(Status.MOVING, hands_away=True)


def test_one_frame_alone_never_makes_a_move():
    room = Room().start()
    room.roll("1")
    see(room, cycle([read_toy, read_toy, with_a_phantom_fish]))
    room.wait(5)
    assert room.kinds[-1] == "rolled"
    room.move("start", "a1")
    assert room.kinds[-1] == "moved"


def test_a_foul_is_called_although_the_view_keeps_clouding():
    room = Room().start()
    room.roll("1")
    room.move("start", "a4")
    see(room, cycle([*[read_toy] * 4, unsettled]))
    room.until(lambda: "too_far" in room.said, 4)


def test_and_the_servo_pulls_after_one_countdown():
    room = Room().start()
    room.roll("piranha", "1")
    room.load(1)
    see(room, cycle([*[read_toy] * 4, unsettled]))
    room.until(lambda: room.lever.pulls, 15)
    assert room.said.count("hands_back") == 1


def test_vision_is_told_of_a_tray_that_stands_right_and_never_of_a_foul():
    room, accepted = Room().start(), []
    room.roll("1")
    room.loop.after_effect.append(
        lambda effect: effect is Do.ACCEPT_SIGHT and accepted.append(room.toy.state.fish)
    )
    room.move("start", "a4")
    room.wait(3)
    room.move("a4", "a1")
    assert set(accepted) - {()} == {(("a1", "green"),)}
