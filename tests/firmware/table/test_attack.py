"""The lever's rules, one story each. test_lever_safety.py tries them at random."""

import pytest

from piranha_firmware.table.effects import CallFoul
from piranha_firmware.table.inputs import Command, Health, Press, Seat
from piranha_vision import Trouble
from tests.firmware.evidence import read_toy
from tests.firmware.room import Room

FULL = "GYOP/GYOP/GYOP/..../...."
PLAYERS = ("green", "yellow", "orange", "purple")


def attack(face="2", **room):
    room = Room(**room).start(*PLAYERS, river=FULL)
    room.roll("piranha", face)
    room.hear("load")
    return room


def stays_still(room, seconds=30):
    pulses = room.servo.pulses
    room.wait(seconds)
    return room.servo.pulses == pulses


def test_a_whole_attack():
    room = attack()
    room.load(2)
    room.hear("chomp")
    eaten = [space for space in room.toy.state.flipped if space[1] in "345"]
    assert sorted(room.events[-1]["eaten"]) == sorted(eaten) != []
    assert (room.lever.pulls, room.servo.width_us) == (1, None)
    room.wait(10)
    assert room.view["turn"] == "green"
    room.flip_back()
    room.wait(1)
    assert room.view["turn"] == "yellow"


@pytest.mark.parametrize(("count", "fix"), [(1, "load_more"), (3, "load_fewer")])
def test_the_wrong_number_is_counted_out(count, fix):
    room = attack()
    room.load(count)
    assert stays_still(room, 10)
    assert room.said == ["attack_theme", fix]


def test_with_a_piranha_lost_the_players_have_the_last_word():
    room = attack()
    room.load(1)
    room.answer("by_hand")
    room.hear("you_pull")
    room.toy.pull_by_hand()
    room.hear("chomp")
    assert room.servo.pulses == 0


def test_the_lever_set_up_is_no_way_to_fire():
    room = attack()
    room.press(Command.SET_UP_LEVER)
    assert room.dialogue.scene == "attack"


def test_a_fish_that_sneaks_away_must_go_back_first():
    room = attack()
    room.move("b3", "b1", "yellow")
    room.load(2)
    assert stays_still(room, 10)
    room.move("b1", "b3", "yellow")
    room.hear("chomp")


def test_a_hand_cancels_the_countdown_and_a_new_one_follows():
    room = attack()
    room.load(2)
    room.hear("countdown")
    room.toy.reach("a1")
    room.hear("hand_seen")
    assert stays_still(room, 8)
    room.toy.withdraw()
    room.hear("hands_back")
    room.until(lambda: room.lever.pulls)
    assert room.said == ["countdown"] * 3


@pytest.mark.parametrize("press", [Press.DOWN, Press.TAP])
def test_a_press_cancels_the_pull_until_a_tap_asks_for_it(press):
    room = attack()
    room.load(2)
    for _ in range(3):
        room.hear("countdown")
    room.press(press)
    assert "cancelled" in room.said
    assert stays_still(room)
    room.answer("loaded")
    room.hear("chomp")


@pytest.mark.parametrize("how", ["hand", "press", "menu"])
def test_the_signal_stops_at_once_for_anyone_who_interferes_with_the_stroke(how):
    room = attack()
    room.load(2)
    room.until(lambda: room.servo.width_us)
    room.servo.slipped = True
    room.toy.reach("lever") if how == "hand" else room.post(
        Press.HOLD if how == "menu" else Press.DOWN
    )
    room.wait(0.2)
    assert room.servo.width_us is None


def test_if_a_player_pulls_first_that_counts():
    room = attack()
    room.load(2)
    room.hear("countdown")
    room.toy.pull_by_hand()
    room.hear("chomp")
    assert room.servo.pulses == 0


def test_a_pull_that_flips_nothing_counts_once_a_tap_says_so():
    room = attack()
    room.toy.reach("lever")
    room.load(2)
    room.wait(1)
    room.load(0)
    room.toy.withdraw()
    room.answer("pulled")
    room.hear("all_missed")
    room.hear("roll")
    assert "flip_back" not in room.captions[-2]


def test_if_none_left_it_tries_once_more_and_then_asks_a_player():
    room = attack()
    room.servo.slipped = True
    room.load(2)
    for key in ("hands_back", "try_again", "hands_back", "stuck", "you_pull"):
        room.hear(key)
    assert stays_still(room)
    assert room.lever.pulls == 2
    room.toy.pull_by_hand()
    room.hear("chomp")


def test_a_doubtful_slot_after_the_pull_is_no_reason_to_pull_again():
    def read(state):
        reading = read_toy(state)
        if not state.slots and "slot4" in reading.odds:
            reading.odds["slot4"].update(piranha=0.8, empty=0.2)
        return reading

    room = attack("1", read=read)
    room.load(1)
    room.until(lambda: room.lever.pulls)
    room.wait(30)
    assert (room.lever.pulls, "try_again" in room.said) == (1, False)


def test_if_some_are_left_it_asks_a_player_at_once():
    room = attack()
    room.servo.slipped = True
    room.load(2)
    room.until(lambda: room.lever.pulls)
    room.load(1)
    room.hear("you_pull")
    assert room.lever.pulls == 1


@pytest.mark.parametrize("fault", ["lost", "blocked", "gone", "frozen", "untaught", "mute"])
def test_without_sight_or_voice_it_asks_a_player_and_stays_still_afterwards(fault):
    room = attack()
    room.load(2)
    room.wait(0.5)
    room.camera.trouble = Trouble.NO_TRAY if fault == "lost" else None
    room.camera.frozen = fault == "frozen"
    room.camera.health = {"gone": Health.FAULTY, "untaught": Health.UNTAUGHT}.get(
        fault, Health.WORKING
    )
    room.voice.health = Health.FAULTY if fault == "mute" else Health.WORKING
    if fault == "blocked":
        room.toy.reach("a1")
    room.hear("you_pull")
    room.camera.trouble, room.camera.frozen = None, False
    room.camera.health = room.voice.health = Health.WORKING
    room.toy.withdraw()
    room.wait(30)
    assert room.servo.pulses == 0


def test_with_no_camera_it_needs_its_question_a_tap_and_the_countdown():
    room = attack(camera=False)
    room.press()  # too early
    assert stays_still(room, 10)
    room.answer("loaded")
    room.until(lambda: room.lever.pulls)
    assert room.said[-4:] == ["hands_back", *["countdown"] * 3]
    room.hear("flip_back")
    room.hear("roll")
    assert room.view["turn"] == "yellow"


@pytest.mark.parametrize(
    "room",
    [
        {"servo": False},
        {"settings": {"lever.pulled_by": "children"}},
        {"settings": {"sound.volume": 0}},
        {"settings": {"lever.rest_us": 0, "lever.release_us": 0}},
    ],
)
def test_without_a_ready_servo_a_player_pulls(room):
    room = attack(**room)
    room.load(2)
    room.hear("you_pull")
    room.toy.pull_by_hand()
    room.hear("chomp")
    assert room.servo.pulses == 0


def test_a_servo_that_fails_in_the_stroke_hands_over_and_is_missed_aloud():
    room = attack()
    room.load(2)
    room.hear("countdown")
    room.servo.broken = True
    room.hear("lever_gone")
    room.hear("you_pull")
    room.servo.broken = False
    room.hear("lever_back")
    assert stays_still(room)


def test_a_lever_that_does_not_spring_back_must_be_stood_up():
    room = attack(settings={"lever.springs_back": False})
    room.load(2)
    room.hear("flip_back")
    room.flip_back()
    room.hear("lever_upright")
    room.wait(10)
    assert "roll" not in room.said
    room.answer("yes")
    room.hear("roll")


def test_a_restart_in_an_attack_moves_nothing_until_it_is_asked_to():
    room = attack()
    room.load(2)
    room.hear("countdown")
    room.power_on()
    room.answer("carry_on")
    room.hear("lever_upright")
    room.answer("yes")
    assert stays_still(room)
    room.answer("loaded")
    room.hear("chomp")


def test_a_restart_just_after_the_pull_still_sees_who_was_eaten():
    room = attack()
    room.load(2)
    room.until(lambda: room.toy.state.flipped)
    room.power_on()
    pulses = room.servo.pulses
    room.answer("carry_on")
    room.answer("yes")
    room.hear("chomp")
    assert room.servo.pulses == pulses


def test_an_undo_into_an_attack_moves_nothing():
    room = attack()
    room.load(2)
    room.hear("chomp")
    room.press(Command.UNDO)
    room.set_out(FULL)
    room.load(2)
    assert stays_still(room)
    assert room.dialogue.asking == "loaded"


def test_nor_does_the_computer_rolling_an_undone_piranha_again():
    room = Room()
    room.faces += ["piranha", "1"]
    room.start(Seat("green", computer="best"), "yellow")
    room.hear("load")
    room.press(Command.UNDO)
    room.load(1)
    assert stays_still(room)
    assert room.view["piranhas"] == 1


def test_the_rollers_fish_knocked_off_while_loading_is_named_and_never_leaves_them_stuck():
    room = attack()
    room.load(2)
    room.move("a5", None)
    room.hear("fetch")
    room.answer("by_hand")
    room.hear("you_pull")


def test_a_space_that_will_not_flip_back_can_be_played_past():
    room = attack()
    room.load(2)
    room.hear("chomp")
    room.answer("play_on")
    assert room.view["turn"] == "yellow"


def test_the_menu_neither_rearms_the_servo_nor_calls_a_dud_pull_a_miss():
    room = attack()
    room.servo.slipped = True
    room.load(2)
    room.until(lambda: room.lever.pulls and not room.lever.moving)
    room.press(Press.HOLD)
    room.hear("you_pull")
    room.press(Press.HOLD)
    room.hear("you_pull")
    assert stays_still(room)
    assert (room.lever.pulls, room.kinds[-1]) == (1, "rolled")


def test_an_undone_attack_asks_for_the_lever_upright_before_it_is_loaded_again():
    room = attack(settings={"lever.springs_back": False})
    room.load(2)
    room.hear("chomp")
    room.press(Command.UNDO)
    room.set_out(FULL)
    room.hear("lever_upright")
    assert "load" not in room.said


def tidied_to_the_right_river(room):
    fouls = []
    room.loop.after_effect.append(lambda e: isinstance(e, CallFoul) and fouls.append(e))
    room.flip_back()
    room.toy.withdraw()
    room.wait(7)
    assert len(room.toy.state.fish) < 12
    assert room.game.record.state.position.fish == dict(room.toy.state.fish)
    return (fouls, room.view["turn"]) == ([], "yellow")


@pytest.mark.parametrize("glimpse_s", [0, 0.4])
@pytest.mark.parametrize("seen_loaded", [False, True])
def test_a_pull_by_hand_that_is_tidied_at_once_still_counts(seen_loaded, glimpse_s):
    room = attack()
    room.load(2)
    room.wait(0.5 if seen_loaded else 0)
    room.toy.reach("slot1")
    room.wait(1)
    room.toy.pull_by_hand()
    room.toy.withdraw()
    room.wait(glimpse_s)
    room.toy.reach("b3")
    room.wait(1)
    assert tidied_to_the_right_river(room)
    assert room.servo.pulses == 0


def test_so_does_a_stroke_that_the_tidying_hand_cuts_short():
    room = attack()
    room.load(2)
    room.until(lambda: room.toy.state.flipped)
    room.toy.reach("b3")
    room.wait(1)
    assert tidied_to_the_right_river(room)


def test_a_fish_snatched_before_the_loading_is_no_attack():
    room = attack()
    room.move("b3", None, "yellow")
    room.hear("missing")
    room.toy.reach("b3")
    room.wait(2)
    room.toy.withdraw()
    room.wait(5)
    assert room.kinds[-1] == "rolled"


def test_a_hand_on_the_bank_lets_a_move_count_but_holds_the_countdown_back():
    room = Room().start()
    room.toy.rest_hand(True)
    room.roll("1")
    room.move("start", "a1")
    room.roll("piranha", "1")
    room.load(1)
    room.hear("hands_off")
    assert stays_still(room, 10)
    assert "hands_back" not in room.said
    room.toy.rest_hand(False)
    room.until(lambda: room.lever.pulls, 8)


def test_a_hand_that_never_leaves_the_bank_gets_to_pull():
    room = attack()
    room.toy.rest_hand(True)
    room.load(2)
    room.hear("you_pull")
    assert room.servo.pulses == 0
