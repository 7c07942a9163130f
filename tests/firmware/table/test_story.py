"""The story, as it is heard at the table."""

import re

import pytest

from piranha_firmware.games.registry import SCRIPTS
from piranha_firmware.store.writer import Store
from piranha_firmware.table.inputs import Command, Seat
from piranha_firmware.voice.catalogue import LANGUAGES
from piranha_firmware.voice.phrasebook import Phrasebook, every_cue
from piranha_firmware.voice.sound_lengths import SOUND_LENGTH_S
from piranha_rules.cues import Sound
from piranha_rules.river import lines as river
from piranha_rules.river.story import STORY
from tests.firmware.room import Room
from tests.firmware.table.remembering import rematch, win

ESCAPE = river.NARROW_ESCAPE(colour="green")
STORY_CUES = [
    cue
    for cue in every_cue([script for script in SCRIPTS if script.name.endswith("_story")])
    if cue.values.get("count", 1) < 3
]


def close_finish(*rivals, **settings):
    room = Room(settings={f"sound.{name}": value for name, value in settings.items()})
    safe = {"green": 2, "yellow": 2}
    room.start(Seat("green", "Ann"), *rivals, river="G.../...Y/..../..../....", safe=safe)
    room.roll("1")
    room.move("a5", "safe")
    room.until(lambda: room.dialogue.scene == "lobby")
    return room


def test_the_ending_recaps_the_game_and_praises_each_child_who_lost():
    room = close_finish("yellow", Seat("purple", computer="best"), Seat("orange", "Ben"))
    from_the_recap = room.said[room.said.index("no_attack") :]
    assert from_the_recap[:4] == ["no_attack", "won_narrowly", "so_close", "stayed"]
    (afterword,) = (caption for caption in room.captions if "Ben" in caption)
    assert "Yellow" in afterword
    assert "Purple" not in afterword


@pytest.mark.parametrize("language", LANGUAGES)
def test_say_less_leaves_the_story_out(language):
    phrasebook = Phrasebook(language, brief=True)
    assert {phrasebook.phrase(cue).sentences for cue in (ESCAPE, *STORY_CUES)} == {()}


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_line_has_three_wordings_of_ten_words_at_most(language):
    for cue in ESCAPE, river.COMEBACK(player="green"), *STORY_CUES:
        captions = {phrase.caption for phrase in Phrasebook(language).variants(cue)}
        assert len(captions) >= 3, cue
        assert max(len(caption.split()) for caption in captions) <= 10, cue


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_half_of_a_recap_is_one_sentence(language):
    lines = STORY.script.lines
    keys = [line.key.split(".")[1] for line in lines]
    recaps = lines[keys.index("were_all_at_the_top") : keys.index("to_the_end") + 1]
    for cue in STORY_CUES:
        if cue.line in recaps:
            assert {len(phrase.sentences) for phrase in Phrasebook(language).variants(cue)} == {1}


def test_three_games_share_no_wording_and_no_remark_comes_in_two_running(tmp_path):
    room = Room(store=lambda: Store.open(tmp_path)).start()
    remarked, endings = [], []
    for _ in range(3):
        room.roll("fish", "fish", "fish")
        room.wait(5)
        remarked.append([c for c in room.captions if "Three little" in c or "Blub" in c])
        endings.append(re.split(r"(?<=[.!?]) ", win(room, "green")))
        room.power_on()
        rematch(room)
        room.captions.clear()
    room.store.close()
    assert remarked == [
        ["Three little fish in a row!"],
        [],
        ["Blub, blub, blub! Three little fish."],
    ]
    recaps_and_praise = [s for said in endings for s in said if re.search("fish|piranha|Yellow", s)]
    assert len(set(recaps_and_praise)) == len(recaps_and_praise) >= 6


def seconds_until_the_next_roll_counts(river):
    room = Room(say_s=None).start(river=river)
    room.roll("1")
    room.hear("swim")
    room.until(lambda: room.dialogue.heard)
    room.move("start", "d1")
    began_s = room.clock.now_s()
    room.until(lambda: room.dialogue.asking == "roll" and room.dialogue.answerable)
    return room, room.clock.now_s() - began_s


def test_a_remark_comes_after_the_next_call_and_a_tap_cuts_it_short():
    _, usual_s = seconds_until_the_next_roll_counts("..../..../..../..../GY..")
    room, with_remark_s = seconds_until_the_next_roll_counts("..../..../..../..../GYY.")
    assert with_remark_s == pytest.approx(usual_s)
    room.hear("full_row")
    assert room.voice.speaking
    room.press()
    assert room.kinds[-1] == "rolled"


def test_a_remark_that_is_still_waiting_is_dropped_by_an_undo():
    room, _ = seconds_until_the_next_roll_counts("..../..../..../..../GYY.")
    room.press(Command.UNDO)
    room.wait(10)
    assert "full_row" not in room.said


def test_a_remark_is_not_said_again_with_the_prompt():
    room = Room().start(river="..../.G../..../..../....")
    room.roll("piranha", "1")
    room.hear("load")
    room.set_out("..../.G../..../..../....", flipped=("a4",))
    room.hear("narrow_escape")
    room.wait(3)
    room.press(Command.SAY_AGAIN)
    assert "flip_back" in room.said
    assert "narrow_escape" not in room.said


def test_the_sounds_that_build_take_no_longer_than_those_that_they_replace():
    for sound in Sound.NEAR, Sound.NEARER, Sound.NEAREST:
        assert SOUND_LENGTH_S[sound] <= SOUND_LENGTH_S[Sound.CHIME]
    assert SOUND_LENGTH_S[Sound.BIG_SPLASH] <= SOUND_LENGTH_S[Sound.SPLASH]
