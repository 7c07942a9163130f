"""Power-on, set-up and resuming."""

from dataclasses import replace

import pytest

from piranha_firmware.settings.file import apply_changes
from piranha_firmware.table.inputs import Health, Seat
from tests.firmware.room import Room
from tests.rules.positions import BARE
from tests.rules.seal_rulebook import check_i_want_fish


def answer(room, *keys):
    for key in keys:
        room.answer(key)


def test_it_says_which_parts_it_lacks():
    room = Room()
    room.wait(1)
    assert room.said[:3] == ["hello", "tap_for_yes", "title"]
    room = Room(camera=False, servo=False)
    room.wait(1)
    assert room.said[:3] == ["hello", "no_camera", "no_lever"]


def test_players_join_in_seating_order_and_the_meanest_face_starts():
    room = Room()
    answer(room, "piranha", "purple", "yellow", "green", "everyone")
    room.hear("meanest_face")
    room.answer("yellow")
    assert room.events[0]["players"] == ["yellow", "green", "purple"]


def test_undecided_the_first_to_roll_a_piranha_starts():
    room = Room()
    answer(room, "piranha", "purple", "yellow", "everyone")
    room.hear("roll_off")
    room.roll("1", "fish", "2", "piranha")
    assert room.events[0]["players"] == ["yellow", "purple"]


def test_a_child_alone_is_offered_the_computer():
    room = Room()
    answer(room, "piranha", "green", "computer", "gentle")
    room.hear("starts")
    assert room.events[0]["players"] == ["green", "yellow"]
    assert room.events[0]["computers"] == {"yellow": "gentle"}


def test_it_asks_only_for_what_is_not_ready():
    room = Room(settings={"lever.springs_back": False})
    room.set_out("G.../..../..../..../....", {"green": 1}, ["b2"])
    answer(room, "piranha", "purple", "yellow", "everyone")
    room.hear("empty_river")
    room.set_out(BARE, {"green": 1}, ["b2"])
    room.hear("flip_back")
    room.flip_back()
    room.hear("empty_safe")
    room.set_out(BARE)
    room.hear("lever_upright")


def test_the_same_players_again_keeps_their_names_and_house_rules():
    room = Room().start(Seat("green", "Ada"), "yellow", green_fish=1)
    room.let_children_play()
    room.set_out(BARE)
    room.answer("same")
    room.hear("starts")
    started = room.events[-1]
    assert (started["names"], started["rules"]["green_fish"]) == ({"green": "Ada"}, 1)


def test_the_same_players_with_a_colour_lost_since_start_afresh():
    room = Room().start(yellow_fish=1, orange_fish=0, purple_fish=0)
    room.plan = replace(room.plan, settings=apply_changes(room.settings, {"piranha.green_fish": 0}))
    room.power_on()
    answer(room, "same", "piranha")
    assert "green" not in room.dialogue.choices


def resumed(room):
    room.power_on()
    room.said.clear()
    answer(room, "carry_on", "yes")


def test_a_game_resumes_at_the_same_turn_with_the_same_roll():
    room = Room().start(river="..../..../.Y../G.../....")
    room.roll("fish", "2")
    room.set_out(BARE)
    resumed(room)
    for space, colour in [("b3", "yellow"), ("a2", "green")]:
        room.hear("fetch")
        room.move("start", space, colour)
    room.hear("swim")
    assert (room.view["turn"], room.view["face"], room.kinds[-1]) == ("yellow", "2", "rolled")


def test_a_move_made_while_the_power_was_off_counts():
    room = Room().start()
    room.roll("2")
    room.set_out("..../..../..../G.../....")
    resumed(room)
    room.until(lambda: room.kinds[-1] == "moved")
    assert "out_of_place" not in room.said


def test_a_first_boot_offers_the_set_up_and_can_be_declined():
    room = Room(power_on=False)
    room.camera.health = Health.UNTAUGHT
    room.power_on()
    room.hear("first_boot")
    room.hear("camera_untaught")
    room.answer("piranha")


@pytest.mark.parametrize("players", [1, 2, 3, 4])
@pytest.mark.parametrize("camera", [True, False])
def test_the_seals_are_played_by_the_rulebook_and_the_servo_never_moves(players, camera):
    room = Room(game="seals", players=players, camera=camera, seed=players)
    room.until(lambda: room.children.tend(room.clock.now_s()) or room.game.playing, 600)
    room.children.habits.set_out(room.game.record)
    room.let_children_play()
    check_i_want_fish(room.events)
    assert room.events[-1]["tiles"] == room.stage.toys["seals"].tiles
    assert room.children.disagreements == room.servo.pulses == 0


def test_the_seals_set_up_is_spoken_on_request_and_the_tallest_is_the_fallback():
    room = Room(game="seals")
    answer(room, "otter", "turtle", "everyone", *["yes"] * 6)
    room.hear("spares_away")
    room.hear("ate_fish_last")
    room.hear("tallest")
    room.answer("turtle")
    assert room.events[0]["players"] == ["turtle", "otter"]


def test_the_seals_resume_with_the_same_mouths_and_counts_and_undo_asks_about_the_fish():
    room = Room().start("otter", "turtle", game="seals")
    seals = room.stage.toys["seals"]
    room.roll("fish")
    seals.slide("red")
    room.hear("yum")
    room.power_on()
    room.answer("carry_on")
    room.hear("welcome_back")
    assert (room.view["mouths"]["red"], room.game.record.state.eaten["red"]) == ("shut", 1)
    room.menu("undo")
    room.answer("ate_none")
    room.hear("open_again")
    assert (room.view["fish_left"], room.game.record.state.eaten["red"]) == (20, 0)
