"""When a line may be answered, and the soft sound for a tap that came sooner."""

import numpy as np
import pytest

from piranha_firmware.games.registry import SCRIPTS
from piranha_firmware.table import lines as table
from piranha_firmware.voice import espeak
from piranha_firmware.voice.audio import RATE_HZ, encode
from piranha_firmware.voice.catalogue import LANGUAGES, catalogue
from piranha_firmware.voice.effects import effect
from piranha_firmware.voice.phrasebook import Phrasebook, every_cue
from piranha_rules.cues import Cue, Sound
from piranha_rules.river import lines as river
from tests.firmware.voice.fakes import tone, wait_until

ROLL = table.ROLL(player="green")
LINE = np.resize(tone(500), 2 * RATE_HZ)


def answerable_after_s(here, *speech):
    """Of sound that has come out of the speaker."""
    here.voice.say(speech)
    wait_until(lambda: all(clip.done() for clip in here.speaker.queued))
    frames = 0
    while here.voice.speaking and not here.voice.key_word_spoken:
        frames += len(here.pull())
    return frames / RATE_HZ


@pytest.fixture
def here(room, monkeypatch):
    monkeypatch.setattr(espeak, "render", lambda *_: LINE)
    return room().warm_up()


def test_the_key_word_is_timed_by_what_the_speaker_has_played(here):
    assert answerable_after_s(here, table.HELLO(), ROLL) == pytest.approx(2.55, abs=0.05)


def test_a_line_with_no_key_word_is_heard_whole(here):
    assert answerable_after_s(here, ROLL, river.LOADED(count=2)) >= 4


def test_a_question_may_be_answered_from_its_key_word_or_else_from_its_whistle(here):
    assert answerable_after_s(here, table.USUAL_GAME(), Sound.TAP_NOW) == pytest.approx(2, abs=0.05)
    here.hear()
    assert answerable_after_s(here, table.WHO(player="green"), Sound.TAP_NOW) < 1
    while here.voice.speaking:
        assert here.voice.key_word_spoken
        here.pull()


def test_a_family_recording_is_heard_whole_even_once_the_line_is_known(here, data):
    (data / "voice/recordings/en").mkdir(parents=True)
    (data / "voice/recordings/en/table.roll-green.wav").write_bytes(encode(np.tile(LINE, 2)))
    assert answerable_after_s(here, Cue(ROLL.line, ROLL.values, familiar=True)) >= 4


def test_the_soft_sound_is_mixed_in_at_once_and_delays_nothing(here):
    here.voice.say((Sound.CHIME,))
    here.voice.blip()
    block = here.pull()
    mix = effect(Sound.CHIME)[: len(block)] + effect(Sound.BLIP)[: len(block)]
    assert np.array_equal(block, mix)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("brief", [False, True])
def test_the_key_words_hold_the_name_or_the_number(language, brief):
    book, meanings = catalogue(language), {}
    assert book.key_word_first <= set(book.lines)
    for cue in every_cue(SCRIPTS):
        if cue.line.key in book.key_word_first:
            meant = cue.values.get("player") or cue.values.get("count")
            for phrase in Phrasebook(language, brief).variants(cue):
                assert meanings.setdefault((cue.line, phrase.key_words), meant) == meant


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_word_before_a_pull_can_be_cut_or_shortened(language):
    book = catalogue(language)
    warnings = {line.key for line in (river.LOADED, table.HANDS_BACK, table.COUNTDOWN)}
    assert not warnings & {*book.key_word_first, *book.brief}


def test_knowing_a_flourish_does_not_silence_it():
    assert Phrasebook().phrase(Cue(river.SWAM_ON, {}, familiar=True)).sentences
