"""Children set the pace. Here each line takes as long as its words."""

import pytest

from piranha_firmware.ports import Glow
from piranha_firmware.table.effects import Do
from piranha_firmware.table.inputs import Pick, Press, Seat
from piranha_firmware.voice.sound_lengths import SOUND_LENGTH_S
from piranha_rules.cues import Sound
from tests.firmware.inspector import Inspector
from tests.firmware.room import Room
from tests.rules.positions import BARE


def talking_room(**room):
    return Room(say_s=None, **room)


def until_key_word(room):
    room.until(lambda: room.dialogue.answerable)
    assert room.voice.speaking


def blips(room):
    heard = []
    room.loop.after_effect.append(lambda effect: effect is Do.BLIP and heard.append(effect))
    return heard


def rest(room, turns):
    room.roll(*["fish"] * turns)
    room.until(lambda: room.dialogue.heard)


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_tap_counts_from_the_name_and_cuts_the_rest_short(language):
    room = talking_room(settings={"sound.language": language}).start()
    heard = blips(room)
    until_key_word(room)
    assert room.loop.glow is Glow.ON
    room.press()
    assert (room.kinds[-1], heard) == ("rolled", [])
    assert next(c for c in room.loop.captions if "rattle" in c.sounds).cuts_in


@pytest.mark.parametrize("presses", [[Press.TAP], [Press.DOWN, Press.TAP]])
def test_an_early_tap_gets_one_soft_sound_and_nothing_else(presses):
    room = talking_room().start()
    heard = blips(room)
    for press in presses:
        room.press(press)
    assert (len(heard), room.voice.speaking) == (1, True)
    room.wait(10)
    assert room.kinds == ["started"]


def test_mashing_leaves_the_words_on_the_page():
    room = talking_room().start()
    for _ in range(20):
        room.press()
    assert [c.text for c in room.loop.captions][-2:] == ["Green, tap to roll.", ""]


def test_the_number_is_no_key_word_for_the_offer_to_pass():
    room = talking_room().start(passing=True)
    room.roll("2")
    room.until(lambda: room.dialogue.answerable)
    room.wait(SOUND_LENGTH_S[Sound.TAP_NOW])
    assert not room.voice.speaking


def test_a_known_line_is_short_until_someone_hesitates():
    room = talking_room().start()
    rest(room, 4)
    assert room.captions[-1] == "Go Green!"
    room.said.clear()
    room.hear("still_there")
    assert "Green" in room.captions[-1].replace("Go Green!", "")
    rest(room, 1)
    assert "Yellow" in room.captions[-1].replace("Go Yellow!", "")
    rest(room, 1)
    assert room.captions[-1] == "Go Green!"


def test_the_warning_is_still_whole_in_the_fifth_attack():
    room = talking_room(power_on=False)
    inspector, lengths = Inspector(room), []
    room.power_on()
    room.start()
    for _ in range(5):
        room.roll("piranha", "1")
        room.load(1)
        room.until(lambda: room.dialogue.scene == "countdown")
        began_s = room.clock.now_s()
        room.until(lambda: room.lever.moving)
        lengths.append(room.clock.now_s() - began_s)
        room.until(lambda: room.kinds[-1] in ("attacked", "tidied"))
        room.flip_back()
    inspector.look()
    assert inspector.pulls == 5
    assert room.captions.count("Hands back! Keep them back until the lever stops.") == 5
    assert min(lengths) > 6.3


def test_a_move_made_before_its_call_is_taken_once_the_number_is_out():
    room = talking_room().start()
    room.until(lambda: room.dialogue.heard)
    room.move("start", "a2")
    room.roll("2")
    room.wait(0.5)
    assert room.kinds[-1] == "rolled"
    room.wait(0.7)
    assert room.kinds[-1] == "moved"


def test_flipping_back_is_asked_with_the_result_and_only_once():
    room = talking_room().start(river="GYGY/..../..../..../....")
    room.roll("piranha", "piranha")
    room.load(4)
    room.hear("chomp")
    room.wait(20)
    assert [key for key in room.said if key != "eaten"][:2] == ["flip_back", "how_to_start_again"]
    assert room.said.count("flip_back") == 1


@pytest.mark.parametrize("camera", [True, False])
@pytest.mark.parametrize("springs_back", [True, False])
def test_the_same_players_need_one_tap_and_take_turns_to_start(camera, springs_back):
    room = talking_room(camera=camera, settings={"lever.springs_back": springs_back})
    room.start(Seat("green"), Seat("purple", computer="best"), "yellow")
    room.correct(river=BARE, safe={"green": 3})
    room.power_on()
    room.said.clear()
    room.answer("same")
    room.until(lambda: room.dialogue.asking)
    assert room.dialogue.asking == "roll"
    assert room.events[-1]["players"] == ["yellow", "green", "purple"]
    assert ("lever_up" in room.said, "set_up_again" in room.said) == (not springs_back, not camera)
    assert not {"can_see", "can_pull"} & set(room.said)


def test_with_no_camera_a_tap_moves_on_and_rolls_for_nobody():
    room = talking_room(camera=False).start()
    room.roll("2")
    room.wait(1.5)
    room.press()
    assert (room.kinds[-1], room.view["turn"]) == ("swam", "yellow")
    room.wait(5)
    assert room.kinds[-1] == "swam"


def test_moving_on_does_not_answer_whether_a_fish_got_home():
    room = talking_room(camera=False).start(river="G.../..../..../..../....")
    room.roll("1")
    for _ in range(2):
        room.wait(1.5)
        room.press()
    assert (room.kinds[-1], room.dialogue.asking) == ("rolled", "home")
    room.until(lambda: room.dialogue.heard)
    room.wait(room.settings.table.answer_s + 0.2)
    assert (room.kinds[-1], room.view["safe"]["green"]) == ("swam", 0)


def asked_about_the_last_fish(language="en"):
    room = talking_room(camera=False, settings={"sound.language": language})
    room.start(river="G.../..../..../..../....", safe={"green": 2})
    room.roll("1")
    room.until(lambda: room.dialogue.asking == "home" and room.dialogue.heard)
    return room


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("taps", [1, 2, 3])
def test_late_taps_to_move_on_do_not_win_the_game(language, taps):
    room = asked_about_the_last_fish(language)
    for _ in range(taps):
        room.press()
        room.wait(1.2)
    room.hear("all_home")
    room.until(lambda: room.dialogue.asking == "roll")
    assert (room.view["safe"]["green"], room.view["turn"]) == (2, "yellow")


def test_an_unseen_winning_fish_takes_two_taps():
    room = asked_about_the_last_fish()
    room.answer("home")
    assert room.kinds[-1] == "rolled"
    room.answer("home")
    assert room.events[-1] == {"event": "won", "winners": ["green"]}


def test_the_page_is_not_asked_twice_about_a_winning_fish():
    room = asked_about_the_last_fish()
    room.press(Pick("home"))
    assert room.kinds[-1] == "won"
