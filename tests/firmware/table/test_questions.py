"""A whistle follows every question and nothing else, and there is time to answer."""

import pytest

from piranha_firmware.games.registry import SCRIPTS
from piranha_firmware.table import lines
from piranha_firmware.table.effects import Say
from piranha_firmware.table.inputs import Command, Press
from piranha_firmware.voice.catalogue import LANGUAGES
from piranha_firmware.voice.phrasebook import Phrasebook, every_cue
from piranha_rules.cues import Sound
from tests.firmware.room import Room

LEAST_TIME_S = 3.0  # for a five-year-old to hear, decide and reach the button


def speeches_in(room):
    speeches = []
    room.watchers.append(lambda effect: isinstance(effect, Say) and speeches.append(effect.speech))
    room.power_on()
    return speeches


def whistles(speech):
    return speech[-1] is Sound.TAP_NOW


@pytest.mark.parametrize("camera", [True, False])
@pytest.mark.parametrize("game", ["piranha", "seals"])
def test_in_a_whole_game_a_whistle_always_means_that_a_tap_says_yes(game, camera):
    room = Room(game=game, camera=camera, seed=3, power_on=False)
    speeches, whistled = speeches_in(room), 0

    def listen():
        nonlocal whistled
        for speech in speeches:
            asked = room.dialogue.choices.get(room.dialogue.asking)
            assert Sound.TAP_NOW not in speech[:-1]
            if whistles(speech):
                whistled += 1
                assert asked in speech
                assert speech is speeches[-1]
            elif asked in speech:
                assert not room.voice.label(asked).endswith("?")
        speeches.clear()

    room.until(lambda: listen() or room.children.tend(room.clock.now_s()) or room.game.playing, 600)
    room.children.habits.set_out(room.game.record)
    room.let_children_play(each_step=listen)
    assert whistled >= 4


def test_no_whistle_hurries_a_roll_or_a_job():
    room = Room(camera=False, settings={"lever.springs_back": False}, power_on=False)
    speeches = speeches_in(room)
    room.start()
    speeches.clear()
    room.roll("piranha", "1")
    room.hear("still_there")
    room.answer("loaded")
    room.hear("lever_upright")
    assert not any(map(whistles, speeches))


def test_a_question_that_is_said_again_has_its_whistle_again():
    room = Room(power_on=False)
    speeches = speeches_in(room)
    room.hear("title")
    speeches.clear()
    room.press(Command.SAY_AGAIN)
    assert list(map(whistles, speeches)) == [True]


def test_the_whistle_is_taught_once_and_again_only_if_nobody_answers():
    room = Room()
    room.hear("title")
    assert "When I whistle, tap for yes. Wait for no." in room.captions
    room.answer("piranha")
    room.menu("new_game", "piranha")
    assert "tap_for_yes" not in room.said
    room.hear("sleeping")
    assert room.captions.count("When I whistle, tap for yes. Wait for no.") == 2


@pytest.mark.parametrize("held", [False, True])
def test_every_question_that_waiting_answers_allows_three_seconds(held):
    room, times_s = Room(game="piranha", say_s=None), {}
    for key in "yellow", "orange", "everyone":
        room.answer(key)
    if held:
        room.press(Press.HOLD)
    for _ in range(500):
        room.step()
        if room.dialogue.asking and room.dialogue.answerable:
            times_s[room.dialogue.asking] = times_s.get(room.dialogue.asking, 0) + room.step_s
    *passed, _ = times_s.values()
    assert len(passed) >= 7
    assert round(min(passed), 1) >= LEAST_TIME_S


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_line_of_the_table_has_over_twelve_words(language):
    cues = (cue for cue in every_cue(SCRIPTS) if cue.line in lines.SCRIPT.lines)
    captions = {phrase.caption for cue in cues for phrase in Phrasebook(language).variants(cue)}
    assert [caption for caption in captions if len(caption.split()) > 12] == []
