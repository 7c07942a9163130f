"""A wrong fish is guided back one step at a time, for a child who knows only what they are told."""

import random
from functools import cache

import pytest

from piranha_firmware.table.inputs import Command, Seat
from piranha_firmware.voice.phrasebook import Phrasebook, caption_of
from piranha_rules.river.board import parse_river
from piranha_rules.river.evidence import layout_of
from tests.bench.corrections import MOMENTS, SLIPS, case
from tests.firmware.picture_room import PictureRoom
from tests.firmware.room import Room
from tests.firmware.told_child import ToldChild, readings
from tests.rules.positions import BARE, COLOURS, SPACES, game, random_position

MOST_PROMPTS = 4


def heard_after(room, *move):
    room.captions.clear()
    room.move(*move)
    room.wait(5)
    return room.captions


def test_each_step_follows_the_last_and_it_ends_with_a_yes():
    room = Room().start(river="..../..../..Y./..../....")
    room.roll("1")
    room.wait(2)
    assert heard_after(room, "c3", "b4", "yellow") == [
        "Oops, only green fish swim now.",
        "Find the yellow fish. Move it back one space.",
    ]
    assert heard_after(room, "b4", "b3", "yellow") == ["Good!", "Move one space towards the lever."]
    assert heard_after(room, "b3", "d3", "yellow") == [
        "Not quite.",
        "Away from the lever! One space.",
    ]
    yes, call = heard_after(room, "d3", "c3", "yellow")
    assert (yes, "green fish" in call) == ("Yes!", True)


def test_the_next_step_comes_within_a_second_of_the_hand_leaving():
    room = Room().start(river="..../..../..Y./..../....")
    room.move("c3", "b4", "yellow")
    room.hear("step_back")
    room.move("b4", "b3", "yellow")
    room.wait(0.5)
    assert room.said == ["nearer"]


def test_a_fish_that_swam_too_far_is_led_to_a_good_move():
    room = Room().start(river="..../..../..../.G../....")
    room.roll("1")
    room.move("b2", "b4")
    room.hear("step_back")
    room.move("b4", "b3")
    assert room.said[:2] == ["put_right", "chime"]
    assert room.events[-1] == {"event": "moved", "player": "green", "from": "b2", "to": "b3"}


def test_a_child_who_mends_it_on_hearing_why_is_told_nothing_more():
    room = Room().start(river="..../..../..Y./..../....")
    room.move("c3", "c4", "yellow")
    room.hear("not_your_turn")
    room.move("c4", "c3", "yellow")
    room.wait(5)
    assert room.said == ["put_right", "roll"]


def test_a_hand_that_hovers_after_the_reason_still_hears_the_step():
    room = Room().start(river="..../..../..Y./..../....")
    room.move("c3", "c4", "yellow")
    room.hear("not_your_turn")
    room.toy.reach("c4")
    room.wait(2)
    assert room.said == ["pick_only", "step_back"]


def test_a_child_who_does_nothing_hears_which_fish_again_and_may_then_play_on():
    room = Room().start(river="..../..../..Y./..../....")
    room.move("c3", "b4", "yellow")
    room.hear("step_back")
    room.move("b4", "b3", "yellow")
    room.hear("step_to_lever")
    room.until(lambda: "play_on" in room.said)
    assert room.said == ["pick_only", "step_to_lever"] * 2 + ["play_on"]


@pytest.mark.parametrize("camera", [True, False])
def test_the_computers_way_round_a_corner_comes_in_two_steps(camera):
    room, computer = Room(camera=camera), Seat("yellow", computer="best")
    room.start("green", computer, river="..../G.../..../Y.../....", safe={"yellow": 2})
    room.faces += ["fish", "2"]
    room.answer("roll")
    room.hear("step")
    room.wait(2)
    assert room.said == []
    room.move("a2", "a3", "yellow")
    room.until(lambda: "step_to_lever" in room.said, limit_s=6)
    assert room.said == ["nearer"] * camera + ["step_to_lever"]


def prompts_at_worst(watch, wanted, fish):
    """Whichever reading of each step the child takes."""

    @cache
    def from_here(tray, prompts):
        if dict(tray) == wanted or prompts > MOST_PROMPTS:
            return prompts
        caption = caption_of(Phrasebook().worded(watch.explain(layout_of(dict(tray))).speech))
        deeds = readings(caption, dict(tray))
        assert deeds, caption
        return max(from_here(after(tray, deed), prompts + 1) for deed in deeds)

    def after(tray, deed):
        landed = {(deed.target, deed.colour)} if deed.target in SPACES else set()
        return frozenset(tray - {(deed.origin, deed.colour)} | landed)

    return from_here(frozenset(fish.items()), 0)


def restoring(river, safe):
    record = game(river, players=tuple(safe), safe=safe)
    return record.game.restoring(record.state).watch, parse_river(river)


def test_any_fish_anywhere_is_put_right_in_four_prompts_however_the_words_are_taken():
    chance = random.Random(1)
    positions = [random_position(chance)[::3] for _ in range(25)]
    everyone = dict.fromkeys(COLOURS.values(), 0)
    # A home with its whole row and lane taken, and a fish that could be put in such a place.
    positions += [("Y.../Y.../O.../GOOP/P...", everyone), ("YG../Y.../O.../.OOP/P...", everyone)]
    worst = set()
    for river, safe in positions:
        watch, wanted = restoring(river, safe)
        for home, colour in wanted.items():
            others = {space: owner for space, owner in wanted.items() if space != home}
            trays = [others | {space: colour} for space in SPACES if space not in wanted]
            worst |= {prompts_at_worst(watch, wanted, fish) for fish in (others, *trays)}
    assert max(worst) <= MOST_PROMPTS


@pytest.mark.parametrize("moment", MOMENTS)
def test_a_told_child_puts_a_wrong_fish_right_in_four_prompts(moment):
    cases = [each for seed in range(25) if (each := case(seed, moment))]
    assert len(cases) >= 12
    assert max(len(prompts) for _, prompts in cases) <= MOST_PROMPTS


@pytest.mark.parametrize("slip", ["wrong fish", "overshoots", "waits"])
def test_a_slip_costs_two_more_prompts_at_most(slip):
    cases = [each for m in MOMENTS for seed in range(5) if (each := case(seed, m, SLIPS[slip]))]
    assert len(cases) >= 5
    assert max(len(prompts) for _, prompts in cases) <= MOST_PROMPTS + 2


@pytest.mark.parametrize("seed", [0, 2, 3])
def test_the_same_through_real_pictures(seed):
    _, prompts = case(seed, "swim", make_room=PictureRoom)
    assert 1 <= len(prompts) <= MOST_PROMPTS


@pytest.mark.parametrize("seed", range(12))
def test_a_told_child_mends_a_spill_without_a_move_being_invented(seed):
    chance = random.Random(seed)
    river, mover, _, safe = random_position(chance)
    while len(parse_river(river)) < 4:
        river, mover, _, safe = random_position(chance)
    room = Room().start(mover, *sorted({*safe} - {mover}), river=river, safe=safe)
    wanted, events = parse_river(river), len(room.events)
    marbles = [colour for colour in wanted.values() if chance.random() < 0.7]
    room.toy.arrange(dict(zip(chance.sample(SPACES, len(marbles)), marbles, strict=True)), safe)
    child = ToldChild(room, chance)
    child.obey_until(lambda: dict(room.toy.state.fish) == wanted, limit_s=300)
    assert len(child.prompts) <= MOST_PROMPTS * len(wanted)
    assert len(room.events) == events


def test_after_an_undo_a_fish_is_led_back_out_of_the_safe_area():
    room = Room().start(river=".G../..../..../..../....")
    room.roll("1")
    room.move("b5", "safe")
    assert room.view["river"] == BARE
    room.press(Command.UNDO)
    child = ToldChild(room, random.Random(0))
    child.obey_until(child.is_told_yes)
    assert (dict(room.toy.state.fish), room.toy.state.safe) == ({"b5": "green"}, ())
    assert len(child.prompts) <= MOST_PROMPTS
