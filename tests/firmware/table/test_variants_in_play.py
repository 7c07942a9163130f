"""Each variant, played out by simulated children beside everything else that a family may use."""

import pytest

from piranha_firmware.table.inputs import Command, Seat
from tests.firmware.inspector import Catch
from tests.firmware.room import Room
from tests.rules.rulebook import check_ending, winners_of

WAYS = {
    "team": {"variant": "team"},
    "hard team": {"variant": "team-hard", "pulled_by": "children"},
    "quick": {"variant": "quick", "pulled_by": "surprise"},
    "head start": {"head_start": "green"},
}
CHILDREN = ("green", "yellow", "purple")


def play_out(room):
    """The verdict must follow from the stored events, and from what happened to the toy."""
    catch = Catch(room.toy)
    room.let_children_play(each_step=catch.look)
    check_ending(room.events)
    started, *_, won = room.events
    assert won["winners"] == winners_of(started, room.toy.state.safe, catch.count)


@pytest.fixture(params=WAYS.values(), ids=WAYS)
def way(request):
    return request.param


def test_with_the_computer(way):
    play_out(Room(seed=1).start("green", Seat("yellow", computer="gentle"), **way))


def test_with_the_real_die(way):
    room = Room(seed=2).start(*CHILDREN, real_die=True, **way)
    play_out(room)
    assert "rolled" not in room.kinds


@pytest.mark.parametrize("servo", [True, False])
def test_with_no_camera(way, servo):
    room = Room(seed=3, camera=False, servo=servo).start(*CHILDREN, **way)
    play_out(room)
    assert ("caught" in room.kinds) == bool(room.view["team"])


def test_with_a_power_cut_every_few_turns(way):
    room = Room(seed=4).start(*CHILDREN, **way)
    cut_at = set()

    def cut_the_power():
        if len(room.events) % 11 == 0 and len(room.events) not in cut_at and room.game.playing:
            cut_at.add(len(room.events))
            before = room.view
            room.power_on()
            assert room.view == before

    room.let_children_play(each_step=cut_the_power)
    assert len(cut_at) >= 3
    check_ending(room.events)


def test_with_the_ending_undone_and_played_again(way):
    room = Room(seed=5).start("green", "yellow", **way)
    room.let_children_play()
    room.children.go_away()
    room.press(Command.UNDO)
    assert room.view["winners"] is None
    room.children.habits.set_out(room.game.record)
    room.let_children_play()
    assert room.kinds.count("won") == 2
    check_ending(room.events)


@pytest.mark.parametrize(
    ("safe", "verdict"), [({"green": 2, "yellow": 2}, ["win_theme", "team_wins"]), (None, [])]
)
def test_the_ending_is_the_teams_and_names_no_child(safe, verdict):
    room = Room(seed=0).start(variant="team-hard", river="GYGY/GY../..../..../....")
    if safe:
        room.correct(river="..../..../..../..../....", safe=safe)
    else:
        room.roll("piranha", "piranha")
        room.hear("load")
        room.set_out("..../..../..../..../....", flipped=("a5", "b5", "c5", "d5", "a4", "b4"))
    room.until(lambda: room.dialogue.scene == "over" and room.dialogue.heard)
    ending = {"win_theme", "team_wins", "piranhas_full", "wins"}
    assert [key for key in room.said if key in ending] == (verdict or ["piranhas_full"])
