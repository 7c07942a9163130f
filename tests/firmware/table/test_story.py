"""The story, as it is heard at the table."""

import pytest

from piranha_firmware.games._registry import SCRIPTS
from piranha_firmware.table.inputs import Seat
from piranha_firmware.voice import Phrasebook
from piranha_firmware.voice.captions import SOUND_LENGTH_S
from piranha_firmware.voice.catalogue import LANGUAGES
from piranha_firmware.voice.phrasebook import every_cue
from piranha_rules.cues import Sound
from piranha_rules.river import lines as river
from piranha_rules.river._tale import STORY
from tests.firmware.room import Room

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
    room = close_finish(Seat("yellow", "Ben"), Seat("purple", computer="best"), "orange")
    from_the_recap = room.said[room.said.index("no_attack") :]
    assert from_the_recap[:4] == ["no_attack", "won_narrowly", "so_close", "stayed"]
    (afterword,) = (caption for caption in room.captions if "Ben" in caption)
    assert "Orange" in afterword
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


def test_every_wording_comes_round_before_one_is_heard_again_and_any_may_come_first():
    count, firsts = len(Phrasebook().variants(ESCAPE)), set()
    for seed in range(20):
        phrasebook = Phrasebook(seed=seed)
        captions = [phrasebook.phrase(ESCAPE).caption for _ in range(2 * count)]
        assert len(set(captions[:count])) == len(set(captions[count:])) == count
        firsts.add(captions[0])
    assert len(firsts) == count


def test_the_sounds_that_build_take_no_longer_than_those_that_they_replace():
    for sound in Sound.NEAR, Sound.NEARER, Sound.NEAREST:
        assert SOUND_LENGTH_S[sound] <= SOUND_LENGTH_S[Sound.CHIME]
    assert SOUND_LENGTH_S[Sound.BIG_SPLASH] <= SOUND_LENGTH_S[Sound.SPLASH]
