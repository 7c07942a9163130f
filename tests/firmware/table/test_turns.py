"""Rolling, moving, patience and wrong positions."""

import pytest

from piranha_firmware.ports import Glow, Pace
from piranha_firmware.table.effects import Keep, Say
from piranha_firmware.table.inputs import Command, EnterFace, Health, Press, Seat
from piranha_vision import Trouble
from tests.firmware.room import Room
from tests.rules.positions import BARE


@pytest.fixture
def room():
    return Room().start()


def test_a_move_needs_no_second_tap(room):
    room.roll("2")
    room.hear("swim")
    room.move("start", "b2")
    assert room.said[-2:] == ["chime", "roll"]
    assert room.events[-1] == {"event": "moved", "player": "green", "from": "start", "to": "b2"}


def test_the_rattle_starts_as_the_button_goes_down(room):
    room.until(lambda: room.loop.glow is Glow.ON)
    room.post(Press.DOWN)
    room.loop.turn()
    assert (room.said, room.kinds) == (["rattle"], ["started"])
    room.wait(0.3)
    room.press(Press.TAP)
    assert (room.said.count("rattle"), room.kinds[-1]) == (1, "rolled")


def test_the_rattle_does_not_wait_for_the_disk_but_the_call_does(room):
    order = []
    room.loop.after_effect.append(order.append)
    room.roll("1")
    rattle, keep, call = [effect for effect in order if isinstance(effect, Say | Keep)]
    assert (rattle.speech, type(keep)) == (("rattle",), Keep)
    assert call.speech[0].line.key == "river.swim"


def test_a_child_who_pauses_on_the_bottom_row_may_swim_on(room):
    room.roll("2")
    room.move("start", "b1")
    room.wait(3)
    room.move("b1", "b2")
    assert room.kinds[-2:] == ["moved", "amended"]
    assert (room.view["river"], room.view["turn"]) == ("..../..../..../.G../....", "yellow")


def test_but_not_after_the_next_roll(room):
    room.roll("2")
    room.move("start", "b1")
    room.roll("fish")
    room.move("b1", "b2")
    room.hear("roll_first")


@pytest.mark.parametrize(("target", "nudge"), [("a3", "one_more"), (None, "put_down")])
def test_a_pause_or_a_fish_in_the_air_gets_a_nudge_and_no_foul(target, nudge):
    room = Room().start(river="..../..../..../G.../....")
    room.roll("2")
    room.move("a2", target)
    room.said.clear()
    room.wait(12)
    assert room.said == []
    room.wait(6)
    assert room.said == [nudge]


def test_a_child_leaning_over_the_tray_is_nudged_and_then_may_carry_on(room):
    room.roll("1")
    room.toy.reach("b3")
    room.hear("hands_away")
    room.answer("carry_on")
    room.hear("roll")
    assert (room.kinds[-1], room.view["river"]) == ("swam", None)


def test_a_fish_that_is_not_seen_to_arrive_is_safe_only_on_a_players_word():
    room = Room().start(river="G.../..../..../..../....")
    room.roll("1")
    room.move("a5", None)
    room.hear("got_home")
    room.wait(10)
    assert room.view["safe"]["green"] == 0
    room.answer("confirm")
    assert room.view["safe"]["green"] == 1


def test_one_arrival_does_not_vouch_for_the_next():
    room = Room().start(river="GY../..../..../..../....")
    room.roll("1")
    room.move("a5", "safe")
    room.toy.reach("d1")
    room.roll("1")
    room.move("b5", None, "yellow")
    assert room.view["safe"] == {"green": 1, "yellow": 0}


def test_after_three_nudges_it_sleeps_until_a_tap_which_does_not_roll(room):
    room.hear("sleeping")
    room.wait(600)
    assert (room.camera.paced, room.said) == (Pace.OFF, [])
    room.press()
    assert (room.said, room.kinds) == (["awake", "roll"], ["started"])
    assert room.camera.paced is Pace.IDLE


def test_there_are_exactly_three_nudges(room):
    room.until(lambda: "sleeping" in room.said)
    assert room.said.count("still_there") == 3


def test_a_stuck_child_gets_a_hint_with_the_second_nudge(room):
    room.roll("1")
    room.hear("still_there")
    assert room.said == ["swim"]
    room.wait(20)
    assert room.said == ["swim", "pick_new"]


def test_a_wrong_position_is_called_once_after_two_seconds(room):
    room.roll("1")
    room.wait(2)
    room.said.clear()
    room.move("start", "b3")
    room.wait(1.2)
    assert room.said == []
    room.wait(6)
    assert room.said == ["too_far", "pick_only", "step_back"]
    room.move("b3", "start")
    assert room.said[3:] == ["put_right", "swim"]


def test_finishing_a_legal_move_also_mends_it(room):
    room.roll("1")
    room.move("start", "b3")
    room.hear("too_far")
    room.move("b3", "b1")
    assert room.view["turn"] == "yellow"


def test_after_two_failed_corrections_it_offers_to_play_on(room):
    room.roll("1")
    for origin, target in [("start", "b3"), ("b3", "c3"), ("c3", "d3")]:
        assert "play_on" not in room.said
        room.move(origin, target)
        room.wait(7)
    room.answer("play_on")
    assert (room.view["river"], room.view["turn"]) == ("..../..../...G/..../....", "yellow")


def test_after_a_spill_it_offers_at_once_and_otherwise_talks_each_fish_back():
    room = Room().start(river="G.../.Y../..G./...Y/....")
    room.set_out(BARE)
    room.hear("spill")
    room.wait(6)
    assert room.said == ["fetch", "put_in_row", "play_on"]
    for space, colour in [("a5", "green"), ("b4", "yellow"), ("c3", "green")]:
        room.said.clear()
        room.move("start", space, colour)
        room.hear("fetch")
    room.move("start", "d2", "yellow")
    room.hear("put_right")
    room.roll("fish")
    assert room.view["river"] == "G.../.Y../..G./...Y/...."


@pytest.mark.parametrize(
    ("trouble", "help_"),
    [(Trouble.DARK, "too_dark"), (Trouble.COVERED, "covered"), (Trouble.NO_TRAY, "no_tray")],
)
def test_when_it_cannot_see_a_tap_carries_on_and_it_picks_the_position_up_again(
    room, trouble, help_
):
    room.roll("2")
    room.camera.trouble = trouble
    room.move("start", "a2")
    room.hear(help_)
    room.answer("carry_on")
    room.roll("1")
    room.move("start", "d1", "yellow")
    room.hear("roll")
    room.until(lambda: room.view["turn"] == "green")
    assert room.view["river"] is None
    assert help_ not in room.said
    room.camera.trouble = None
    room.hear("see_again")
    assert room.view["river"] == "..../..../..../G.../...Y"


def swim_home_in_the_dark(safe):
    """Nobody answers the question, and then the light comes back."""
    room = Room().start(river="G.../..../..../..../...Y", safe={"green": safe})
    room.roll("1")
    room.camera.trouble = Trouble.DARK
    room.move("a5", "safe")
    room.answer("carry_on")
    room.hear("any_home")
    room.until(lambda: room.view["turn"] == "yellow")
    room.camera.trouble = None
    room.hear("see_again")
    return room


@pytest.mark.parametrize(("safe", "winners"), [(0, None), (2, ["green"])])
def test_a_fish_that_got_home_in_the_dark_is_asked_about_when_sight_returns(safe, winners):
    room = swim_home_in_the_dark(safe)
    assert room.view["safe"]["green"] == safe
    room.answer("green")
    assert (room.view["safe"]["green"], room.view["winners"]) == (safe + 1, winners)
    assert "home" in room.said


def test_a_marble_that_nobody_claims_is_asked_about_once():
    room = swim_home_in_the_dark(0)
    room.roll("fish", "fish")
    assert room.said.count("got_home") == 1
    assert room.view["safe"] == {"green": 0, "yellow": 0}


@pytest.mark.parametrize("part", ["camera", "speaker"])
def test_a_part_that_goes_and_comes_back_is_announced_and_play_goes_on(room, part):
    device = room.camera if part == "camera" else room.voice
    room.roll("1")
    device.health = Health.FAULTY
    room.hear(f"{part}_gone")
    room.move("start", "a1")
    room.roll("fish")
    device.health = Health.WORKING
    room.hear(f"{part}_back")
    room.until(lambda: room.view["river"] == "..../..../..../..../G...")


def test_where_the_house_allows_it_a_tap_passes():
    room = Room().start(passing=True)
    room.roll("1")
    room.answer("pass")
    assert (room.kinds[-1], room.view["turn"]) == ("skipped", "yellow")


def test_a_tap_during_a_move_says_the_prompt_again(room):
    room.roll("2")
    room.wait(3)
    room.said.clear()
    room.press()
    room.wait(3)
    room.press(Command.SAY_AGAIN)
    assert room.said == ["swim", "swim"]


def test_the_real_die_cannot_be_entered_to_dodge_an_undone_roll(room):
    room.roll("piranha")
    room.press(Command.UNDO)
    room.until(lambda: room.dialogue.scene == "roll")
    room.press(EnterFace("2"))
    assert [event["face"] for event in room.events if "face" in event] == ["piranha"] * 2


def test_the_computer_rolls_by_itself_and_its_move_is_checked():
    room = Room().start("green", Seat("yellow", computer="best"))
    room.faces += ["fish", "2"]
    room.answer("roll")
    room.hear("my_fish")
    assert room.said == ["pick_new"]
    room.move("start", "b3", "yellow")
    room.hear("step_back")
    room.move("b3", "b2", "yellow")
    room.roll("fish")
    room.faces.append("1")
    room.hear("step")
    room.move("b2", "c2", "yellow")
    room.hear("not_my_move")
    room.move("c2", "b3", "yellow")
    assert room.view["turn"] == "green"


def test_a_first_game_explains_each_rule_once_and_a_second_game_none():
    room = Room()
    room.let_children_play()
    assert room.said.count("how_to_enter") == room.said.count("how_to_get_home") == 1
    room.power_on()
    room.set_out(BARE)
    room.start().roll("2")
    assert room.said == ["rattle", "swim"]


def test_the_mover_may_take_the_fish_back_and_swim_another_way():
    room = Room().start(river="..../..../..../..../.G..")
    room.roll("1")
    room.move("b1", "b2")
    room.move("b2", "b1")
    room.wait(10)
    assert room.said[-2:] == ["chime", "roll"]
    room.move("b1", "c1")
    assert room.events[-1] == {"event": "amended", "player": "green", "from": "b1", "to": "c1"}


def test_swimming_on_too_far_is_put_back_to_the_move_that_was_accepted(room):
    room.roll("1")
    room.move("start", "b1")
    room.move("b1", "b2")
    room.hear("bottom_row_counts")
    room.hear("step_back")
    room.move("b2", "b1")
    room.hear("put_right")


def test_second_thoughts_that_end_in_safety_unseen_are_asked_about():
    room = Room().start(river="G.../..../..../..../....")
    room.roll("1")
    room.move("a5", "b5")
    room.move("b5", None)
    room.answer("confirm")
    assert (room.kinds[-1], room.view["safe"]["green"]) == ("amended", 1)


def test_a_pause_on_the_computers_way_is_no_foul():
    room = Room()
    room.faces += ["2"]
    room.start(Seat("green", computer="best"), "yellow")
    room.hear("pick_new")
    room.move("start", "a1")
    room.wait(10)
    assert room.said == []


def test_sight_that_returns_before_a_slow_child_has_moved_calls_no_foul(room):
    room.roll("2")
    room.camera.trouble = Trouble.DARK
    room.answer("carry_on")
    room.camera.trouble = None
    room.until(lambda: room.view["turn"] == "yellow")
    room.wait(5)
    room.move("start", "a2")
    room.hear("see_again")
    assert room.view["river"] == "..../..../..../G.../...."


def test_a_mistyped_real_die_can_be_entered_again(room):
    room.press(EnterFace("piranha"))
    room.press(Command.UNDO)
    room.until(lambda: room.dialogue.scene == "roll")
    room.press(EnterFace("2"))
    assert room.view["face"] == "2"
