"""Games in which the children throw the toy's own die."""

from dataclasses import replace

import pytest

from piranha_firmware.errors import UserError
from piranha_firmware.table.inputs import Command, EnterFace, Health, Join, NewGame, Seat, Way
from piranha_firmware.table.orders import Situation, check
from piranha_rules.river.board import COLOURS
from tests.firmware.evidence import read_toy
from tests.firmware.room import Room
from tests.rules.positions import BARE

RIVER = "..../..../...Y/.G../...."


def throwing(river=RIVER, safe=None, players=("green", "yellow"), **room):
    room = Room(**room).start(*players, river=river, safe=safe, real_die=True)
    room.wait(2)
    return room


def joined(**settings):
    room = Room(game="piranha", settings=settings)
    for key in "yellow", "orange", "everyone":
        room.answer(key)
    return room


def begin(room):
    room.until(lambda: room.game.playing or room.dialogue.asking in ("yes", "yellow"))
    while not room.game.playing:
        room.until(lambda: room.game.playing or room.dialogue.asking)
        if not room.game.playing:
            room.answer(room.dialogue.asking)
    return room.events[0].get("die")


def test_it_is_offered_when_the_players_have_joined():
    room = joined()
    room.answer("real_die")
    assert begin(room) == "real"


def test_one_tap_passes_the_offer_by():
    room = joined()
    room.answer("begin")
    assert "real_die" not in room.said
    assert begin(room) is None


@pytest.mark.parametrize(("setting", "die"), [("real", "real"), ("button", None)])
def test_the_setting_decides_without_asking(setting, die):
    room = joined(**{"table.die": setting})
    assert begin(room) == die
    assert "who_pulls" in room.said
    assert not {"real_die", "button_die"} & set(room.said)


def test_the_computer_cannot_take_a_seat():
    order = NewGame(
        "piranha", (Seat("green"), Seat("yellow", computer="best")), way=Way(real_die=True)
    )
    with pytest.raises(UserError, match="computer cannot play with the real die"):
        check(Situation.of(Room().table), order)


def test_any_move_is_its_owners_turn_and_only_chimes():
    room = throwing()
    room.move("d3", "d5", "yellow")
    room.wait(3)
    moved = {"event": "moved", "player": "yellow", "from": "d3", "to": "d5", "unseen_die": True}
    assert (room.events[-1], room.view["turn"], room.said) == (moved, "green", ["chime"])


def test_a_fish_that_pauses_and_swims_on_has_had_one_turn():
    room = throwing()
    room.move("b2", "b3")
    room.move("b3", "b4")
    assert room.kinds[-2:] == ["moved", "amended"]
    room.press(Command.UNDO)
    assert room.view["river"] == RIVER


def test_a_move_that_no_face_allows_is_put_right():
    room = throwing()
    room.move("b2", "b5")
    room.hear("no_such_throw")
    assert room.view["river"] == RIVER
    room.move("b5", "b4")
    assert room.events[-1]["to"] == "b4"


def test_two_turns_under_one_hand_both_count():
    room = throwing()
    room.set_out("..../...Y/.G../..../....")
    room.wait(2)
    assert [event["player"] for event in room.events[-2:]] == ["green", "yellow"]


def colour_blind(state):
    reading = read_toy(state)
    flat = {
        spot: odds | dict.fromkeys(COLOURS, sum(odds[c] for c in COLOURS) / 4)
        for spot, odds in reading.odds.items()
        if "green" in odds
    }
    return replace(reading, odds=reading.odds | flat)


def test_after_an_attack_a_new_fish_of_unclear_colour_is_asked_about_and_an_old_one_never():
    room = throwing(read=colour_blind)
    room.move("d3", "d4", "yellow")
    assert room.events[-1]["player"] == "yellow"
    room.set_out("..../...Y/..../.G../....", flipped=["a5", "b5"])  # so whose turn is it next?
    room.hear("all_missed")
    room.flip_back()
    room.until(lambda: room.kinds[-1] == "tidied")
    room.move("start", "a1", "yellow")
    room.hear("whose_fish")
    assert room.kinds[-1] == "tidied"
    room.answer("confirm")
    assert room.view["river"] == "..../...Y/..../.G../Y..."


def test_the_servo_waits_for_a_tap_however_many_are_loaded():
    room = throwing()
    room.load(1)
    room.hear("piranhas_coming")
    room.load(3)
    room.hear("load_more")
    room.load(4)
    room.wait(12)
    assert room.lever.pulls == 0
    room.answer("loaded")
    room.until(lambda: "attacked" in room.kinds)
    assert (room.lever.pulls, room.events[-1]["unseen_die"]) == (1, True)


def test_an_attack_that_is_seen_only_by_its_flipped_spaces_needs_no_tap():
    room = throwing(settings={"lever.springs_back": False})
    room.set_out("..../..../...Y/..../....", flipped=["b2", "b3"])
    room.hear("eaten")
    room.set_out("..../...Y/..../..../....")  # and yellow has swum already
    room.until(lambda: room.kinds[-3:] == ["attacked", "tidied", "moved"], limit_s=10)
    assert room.lever.pulls == 0


def test_a_fish_that_is_simply_gone_is_asked_about():
    room = throwing()
    room.move("b2", "start")
    room.hear("was_caught")
    assert room.view["river"] == RIVER
    room.answer("confirm")
    assert room.events[-2]["eaten"] == ["b2"]


@pytest.mark.parametrize("servo", [True, False])
def test_piranhas_that_are_taken_out_again_are_mentioned_and_play_goes_on(servo):
    room = throwing(servo=servo)
    room.load(2)
    room.wait(5)
    room.toy.reach("slot1")
    room.wait(0.5)
    room.load(0)
    room.toy.withdraw()
    room.hear("no_pull_seen")
    room.move("b2", "b3")
    assert room.kinds[-2:] == ["placed", "moved"]


def test_piranhas_left_lying_in_the_slots_hold_up_no_move():
    room = throwing()
    room.load(1)
    room.hear("ready_to_pull")
    room.move("b2", "b3")
    room.wait(1)
    assert room.kinds[-1] == "moved"


def test_a_move_made_during_a_power_cut_counts():
    room = throwing()
    room.set_out("..../...Y/..../.G../....")
    room.power_on()
    room.answer("carry_on")
    room.answer("yes")
    room.until(lambda: room.kinds[-1] == "moved", limit_s=10)
    assert room.events[-1]["player"] == "yellow"


def test_the_button_rolls_for_as_long_as_the_camera_is_gone():
    room = throwing()
    room.camera.health = Health.FAULTY
    room.until(lambda: room.dialogue.asking == "roll")
    room.camera.health = Health.WORKING
    room.hear("throw")
    room.move("d3", "d4", "yellow")
    assert room.kinds[-1] == "moved"


def test_a_face_may_still_be_entered_on_the_page():
    room = throwing()
    room.press(EnterFace("2"))
    room.hear("swim")


@pytest.mark.parametrize(("seed", "servo"), [(1, True), (2, False)])
def test_children_finish_a_race_with_no_roll(seed, servo):
    players = ("green", "yellow", "purple")
    room = throwing(None, players=players, seed=seed, servo=servo)
    room.let_children_play()
    assert room.toy.state.safe.count(*room.view["winners"]) == 3
    assert "rolled" not in room.kinds
    assert "attacked" in room.kinds


def test_children_finish_feeding_the_seals_and_say_who_won():
    room = Room(seed=3).start("otter", "turtle", game="seals", real_die=True)
    room.children.habits.set_out(room.game.record)
    room.let_children_play()
    toy = room.stage.toys["seals"]
    fish = {player: toy.state.counts[seal] for player, seal in toy.tiles.items()}
    assert room.view["winners"] == [
        p for p in room.game.record.state.players if fish[p] == max(fish.values())
    ]
    assert set(room.kinds) == {"started", "shifted", "checked", "lifted", "compared", "won"}


def test_a_stray_tap_does_not_end_the_feeding_and_a_mouth_can_be_undone():
    room = Room().start("otter", "turtle", game="seals", real_die=True)
    room.answer("all_gone")
    room.wait(15)
    room.stage.toys["seals"].slide("red")
    room.wait(1)
    assert room.events[1:] == [{"event": "shifted", "seal": "red", "unseen_die": True}]
    room.press(Command.UNDO)
    room.hear("open_again")


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_tap_too_early_for_the_offer_neither_takes_it_nor_loses_it(language):
    room = Room(game="piranha", say_s=None, settings={"sound.language": language})
    for key in "yellow", "orange", "everyone":
        room.answer(key)
    room.until(lambda: room.dialogue.asking == "real_die")
    room.wait(0.6)
    room.press()
    assert room.dialogue.asking == "real_die"
    room.until(lambda: room.dialogue.answerable)
    room.wait(1.5)
    room.press()
    assert begin(room) == "real"


@pytest.mark.parametrize("real_die", [True, False])
def test_the_same_players_keep_their_die_with_one_tap(real_die):
    room = Room(say_s=None).start(real_die=real_die)
    room.correct(river=BARE, safe={"green": 3})
    room.power_on()
    room.answer("same")
    room.until(lambda: room.game.playing, limit_s=5)
    assert room.events[-1].get("die") == ("real" if real_die else None)
    assert not {"usual_game", "like_last_time"} & set(room.said)


def test_the_feeding_ends_on_a_tap_and_an_answer_to_the_whole_question():
    room = Room(say_s=None).start("otter", "turtle", game="seals", real_die=True)
    room.answer("all_gone")
    room.wait(0.6)
    room.press()
    assert room.kinds == ["started"]
    room.answer("all_gone")
    assert room.kinds[-1] == "checked"


def test_a_child_joins_and_throws_to_the_end():
    room = throwing(None, seed=1)
    room.menu("join", "purple")
    room.let_children_play()
    assert any(e["event"] == "moved" and e["player"] == "purple" for e in room.events)
    assert "rolled" not in room.kinds
    assert room.said.count("how_menu_works") == 1


def test_a_late_keeper_is_asked_too_who_ate_the_most():
    room = Room(seed=3).start("otter", game="seals", real_die=True)
    room.menu("join", "turtle")
    room.children.habits.set_out(room.game.record)
    room.let_children_play()
    assert {e["player"] for e in room.events if e["event"] == "compared"} == {"otter", "turtle"}


def test_nobody_joins_in_the_middle_of_a_pull():
    room = throwing()
    room.load(2)
    room.answer("loaded")
    room.until(lambda: room.lever.moving)
    with pytest.raises(UserError, match="no seat to take just now"):
        check(Situation.of(room.table), Join("purple"))
