"""Who speaks: the natural voice wherever it can be had, and one narrator to a game."""

import shutil
import sys
from types import SimpleNamespace

import pytest

from piranha_firmware.games.registry import DEFAULT_GAME, SCRIPTS
from piranha_firmware.table import lines as table
from piranha_firmware.table.inputs import Health
from piranha_firmware.voice import narrator, shelf
from piranha_firmware.voice.audio import RATE_HZ
from piranha_firmware.voice.cache import SentenceCache
from piranha_firmware.voice.install import DEFAULT_VOICES
from piranha_firmware.voice.shelf import shelf_of
from piranha_rules.cues import Cue
from tests.firmware.voice.fakes import (
    ESPEAK_HZ,
    PIPER_HZ,
    installed,
    pitch_hz,
    put_model,
    tone,
    wait_until,
)

LINE = table.STARTS(player="green")
OTHER_LINE = table.STARTS(player="yellow")
FATAL_LINE = Cue(table.STARTS, {"player": "green"}, name="Unspeakable")


def offer_default(hub, language="en"):
    name = DEFAULT_VOICES[language]
    locale, speaker, quality = name.split("-")
    put_model(hub / language / locale / speaker / quality, name)


def lull(here, *, under_way):
    for _ in range(200):
        here.pull()
        here.voice.expect(DEFAULT_GAME, under_way=under_way)


def test_a_sentence_that_is_not_ready_is_waited_for_and_never_given_to_the_robot(room, piper, data):
    installed(data)
    piper.busy.touch()
    here = room().warm_up()
    here.voice.say((LINE,))
    assert not any(here.pull().any() for _ in range(400))
    assert here.voice.speaking  # so no countdown runs ahead of its warning
    piper.busy.unlink()
    assert pitch_hz(here.hear()) == PIPER_HZ


def test_what_is_awaited_goes_ahead_of_all_that_is_planned(room, piper, data):
    installed(data)
    piper.busy.touch()
    here = room(scripts=SCRIPTS).warm_up()
    wait_until(lambda: "still to prepare" in here.voice.detail)
    here.voice.say((table.LEVER_SAVED(),))
    wait_until(lambda: here.voice._narrator.rehearsal._awaited)
    piper.busy.unlink()
    here.hear()
    assert any("lever is set up" in sentence for sentence in piper.sentences[:2])


def test_a_line_that_was_hushed_while_awaited_holds_up_no_other(room, piper, data):
    SentenceCache(data, installed(data)).put("Yellow goes first!", tone(PIPER_HZ))
    piper.busy.touch()
    here = room().warm_up()
    here.voice.say((LINE,))
    wait_until(lambda: here.voice._narrator.rehearsal._awaited)
    here.voice.hush()
    assert pitch_hz(here.hear(OTHER_LINE)) == PIPER_HZ


def test_piper_speaks_without_espeak(room, programs, piper, data):
    (programs / "espeak-ng").unlink()
    installed(data)
    here = room().warm_up()
    assert pitch_hz(here.hear(LINE)) == PIPER_HZ
    assert (here.voice.health, here.voice.detail) == (
        Health.WORKING,
        "en_US-test-low on the test card.",
    )


def test_a_line_that_neither_can_speak_is_a_fault_so_the_lever_stays(room, programs, piper, data):
    (programs / "espeak-ng").unlink()
    installed(data)
    here = room().warm_up()
    assert not here.hear(FATAL_LINE).any()
    assert here.voice.health is Health.FAULTY
    assert pitch_hz(here.hear(LINE)) == PIPER_HZ
    assert here.voice.health is Health.WORKING


def test_once_piper_has_failed_the_robot_finishes_that_game_and_no_more(room, piper, data):
    installed(data)
    here = room().warm_up()
    lull(here, under_way=True)
    heard = [pitch_hz(here.hear(cue)) for cue in (LINE, FATAL_LINE, LINE)]
    assert heard == [PIPER_HZ, ESPEAK_HZ, ESPEAK_HZ]
    assert "Piper could not speak" in here.voice.detail
    here.voice.say((LINE,) * 12)  # the game's end is being told
    lull(here, under_way=False)
    assert pitch_hz(here.hear(LINE)) == ESPEAK_HZ
    lull(here, under_way=False)
    assert pitch_hz(here.hear(LINE)) == PIPER_HZ


def test_a_piper_that_hangs_is_given_up(room, piper, data, monkeypatch):
    monkeypatch.setattr(narrator, "PATIENCE_S", 0.1)
    installed(data)
    piper.busy.touch()
    here = room().warm_up()
    assert pitch_hz(here.hear(LINE)) == ESPEAK_HZ
    assert "too slow" in here.voice.detail


def test_a_full_disk_does_not_change_the_narrator(room, piper, data, monkeypatch):
    installed(data)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=50_000_000))
    here = room(scripts=SCRIPTS).warm_up()
    wait_until(lambda: "too full" in here.voice.detail)
    assert pitch_hz(here.hear(LINE)) == PIPER_HZ


def test_a_voice_that_will_not_load_leaves_espeak_speaking(room, piper, data):
    installed(data, weights="broken")
    here = room(scripts=SCRIPTS).warm_up()
    wait_until(lambda: "Piper could not speak" in here.voice.detail)
    assert pitch_hz(here.hear(LINE)) == ESPEAK_HZ
    assert here.voice.health is Health.WORKING


def test_the_default_is_fetched_unasked_and_waits_for_the_end_of_the_game(room, piper, hub, data):
    offer_default(hub)
    piper.busy.touch()
    here = room().warm_up()
    assert "being fetched" in here.voice.detail
    lull(here, under_way=True)
    piper.busy.unlink()
    wait_until(lambda: "from the next game" in here.voice.detail)
    lull(here, under_way=True)
    assert pitch_hz(here.hear(LINE)) == ESPEAK_HZ
    lull(here, under_way=False)
    assert pitch_hz(here.hear(LINE)) == PIPER_HZ


def test_a_silent_game_takes_the_voice_as_soon_as_it_comes(room, programs, piper, hub, data):
    (programs / "espeak-ng").unlink()
    offer_default(hub)
    here = room().warm_up()
    wait_until(lambda: shelf_of(data).arrivals)
    lull(here, under_way=True)
    wait_until(lambda: here.voice.health is Health.WORKING)
    assert pitch_hz(here.hear(LINE)) == PIPER_HZ


def test_a_voice_that_is_fetched_to_be_heard_does_not_take_over(piper, hub, data):
    offer_default(hub)
    put_model(hub / "en/en_US/john/medium", "en_US-john-medium")
    shelf_of(data).provide("auto", "en").join()
    shelf_of(data).fetch_soon("en_US-john-medium")
    wait_until(lambda: shelf_of(data).arrivals == 2)
    assert shelf_of(data).chosen("auto", "en") == DEFAULT_VOICES["en"]


def test_another_language_brings_its_own_voice(room, piper, hub, data):
    installed(data)
    offer_default(hub, "de")
    here = room().warm_up()
    here.voice.adjust(volume=100, brief=False, language="de")
    wait_until(lambda: shelf_of(data).arrivals)
    lull(here, under_way=False)
    wait_until(lambda: here.voice.detail.startswith(DEFAULT_VOICES["de"]))


def test_with_no_network_the_robot_speaks_says_what_to_do_and_tries_again(room, piper, hub):
    here = room().warm_up()
    wait_until(lambda: "run `piranha voice install`" in here.voice.detail)
    assert pitch_hz(here.hear(LINE)) == ESPEAK_HZ
    assert here.voice.health is Health.WORKING
    offer_default(hub)
    wait_until(lambda: lull(here, under_way=False) or DEFAULT_VOICES["en"] in here.voice.detail)


@pytest.mark.parametrize(
    ("hindrance", "told"),
    [("memory", "too little memory"), ("piper", "pip install"), ("choice", "card.")],
)
def test_nothing_is_fetched_that_could_not_or_should_not_speak(
    room, piper, hub, data, monkeypatch, hindrance, told
):
    offer_default(hub)
    if hindrance == "memory":
        monkeypatch.setattr(shelf, "LEAST_MEMORY_BYTES", 10**15)
    if hindrance == "piper":
        monkeypatch.setitem(sys.modules, "piper", None)
    voice = "espeak" if hindrance == "choice" else "auto"
    assert shelf_of(data).provide(voice, "en") is None
    assert told in room(voice=voice).warm_up().voice.detail


def test_saying_why_it_is_a_robot_does_not_read_the_disk_at_every_turn(room, monkeypatch):
    here = room().warm_up()
    first = here.voice.detail
    monkeypatch.setattr(shelf, "choose_model", lambda *_: pytest.fail("it looked again"))
    assert here.voice.detail == first


def test_a_voice_that_is_named_and_lacking_is_named_in_the_cure(room, piper):
    here = room(voice="en_GB-alba-medium").warm_up()
    assert pitch_hz(here.hear(LINE)) == ESPEAK_HZ
    assert "piranha voice install en_GB-alba-medium" in here.voice.detail


def test_a_grown_ups_choice_of_voice_and_speed_holds_at_once(room, piper, data):
    installed(data)
    here = room(voice="espeak").warm_up()
    lull(here, under_way=True)
    here.voice.choose_narrator("auto", 70)
    slow = here.hear(LINE)
    here.voice.choose_narrator("auto", 130)
    assert pitch_hz(slow) == PIPER_HZ
    assert (len(slow) - len(here.hear(LINE))) / RATE_HZ == pytest.approx(0.066, abs=0.005)
