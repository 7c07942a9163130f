import threading

import numpy as np
import pytest

from piranha_firmware.errors import DeviceFault
from piranha_firmware.table import lines as table
from piranha_firmware.table.inputs import Health
from piranha_firmware.voice import espeak
from piranha_firmware.voice.audio import RATE_HZ
from piranha_firmware.voice.effects import effect
from piranha_firmware.voice.speaker import OPEN_TIMEOUT_S, RETRY_S, STALL_S
from piranha_rules.cues import Sound
from piranha_rules.river import lines as river
from tests.firmware.voice.fakes import (
    ESPEAK_HZ,
    PERIOD_FRAMES,
    FakeCard,
    pitch_hz,
    put_espeak,
    put_program,
    wait_until,
)

ROLL = table.ROLL(player="green")


def keeps_caption_time(here):
    caption = here.voice.say((table.STARTS(player="green"),))
    here.clock.sleep(1)
    spoke = here.voice.speaking
    here.clock.sleep(1)
    return caption == "Green goes first!" and spoke and not here.voice.speaking


def test_sounds_and_lines_play_in_order(room):
    heard = room().warm_up().hear(Sound.RATTLE, ROLL, Sound.CHIME)
    rattle, chime = np.trim_zeros(effect(Sound.RATTLE)), np.trim_zeros(effect(Sound.CHIME))
    assert np.array_equal(heard[: len(rattle)], rattle)
    assert pitch_hz(heard[len(rattle) : -len(chime)]) == ESPEAK_HZ
    assert np.array_equal(heard[-len(chime) :], chime)


def test_a_rattle_is_in_the_very_next_block_even_while_a_synthesiser_is_busy(room, monkeypatch):
    here, free = room().warm_up(), threading.Event()
    monkeypatch.setattr(espeak, "render", lambda *_: free.wait())
    here.voice.say((ROLL,))
    here.voice.hush()
    here.voice.say((Sound.RATTLE, ROLL))
    block = here.pull()
    free.set()
    assert np.array_equal(block, effect(Sound.RATTLE)[:PERIOD_FRAMES])


def test_hush_silences_the_very_next_block(room):
    here = room().warm_up()
    here.voice.say((Sound.SUSPENSE, ROLL))
    assert here.pull().any()
    assert here.voice.speaking
    here.voice.hush()
    assert not here.voice.speaking
    assert not here.pull().any()


def test_speaking_follows_the_sound_and_not_the_estimate(room):
    here = room().warm_up()
    here.voice.say((table.SAME_OTHER_WAY(),))
    wait_until(lambda: here.pull().any())
    for _ in range(30):  # the hum and its pause take 0.3 s; the words would take two
        here.pull()
    assert not here.voice.speaking


def test_volume_and_language_can_change_in_mid_game(room, programs):
    here = room().warm_up()
    loud = here.hear(ROLL).max()
    here.voice.adjust(volume=50, brief=True, language="de")
    assert here.hear(ROLL).max() == pytest.approx(loud / 4, abs=1)
    assert (programs / "said").read_text() == "Green, tap to roll.\nLos, Grün!\n"


def test_the_greeting_waits_for_an_output_that_is_still_opening(room):
    here = room()
    here.voice.say((Sound.CHIME,))
    assert (here.voice.health, here.voice.speaking) == (Health.STARTING, True)
    here.speaker.tend()
    assert here.pull().any()


@pytest.mark.parametrize(("silence_s", "survives"), [(0, False), (1.5, True)])
def test_leading_silence_outlasts_hdmi_that_loses_its_start(room, silence_s, survives):
    here = room(leading_silence_s=silence_s)
    here.speaker.tend()
    here.voice.say((Sound.CHIME,))
    played = np.concatenate([here.pull() for _ in range(140)])[round(1.5 * RATE_HZ) :]
    assert np.array_equal(np.trim_zeros(played), np.trim_zeros(effect(Sound.CHIME))) == survives


def test_without_espeak_it_keeps_time_and_says_how_to_get_speech(room, programs):
    (programs / "espeak-ng").unlink()
    here = room().warm_up()
    assert here.voice.health is Health.ABSENT
    assert "install espeak-ng" in here.voice.detail
    assert keeps_caption_time(here)


def test_a_card_that_turns_up_late_is_used(room):
    here = room(cards=[])
    here.speaker.tend()
    assert here.voice.health is Health.ABSENT
    assert here.voice.detail == "There is no sound card. Plug one in."
    assert keeps_caption_time(here)
    here.cards.append(here.card)
    here.warm_up()
    assert here.voice.health is Health.WORKING
    assert here.voice.detail.startswith("espeak-ng on the test card.")


def test_a_better_card_takes_over_between_lines(room):
    here = room().warm_up()
    here.voice.say((Sound.CHIME,))
    here.cards.insert(0, FakeCard("the USB card"))
    here.speaker.tend()
    assert "the test card" in here.voice.detail
    here.hear()
    here.speaker.tend()
    assert "the USB card" in here.voice.detail
    assert here.card.feed is None


def test_an_output_whose_server_is_down_is_a_visible_fault_and_is_tried_again(room):
    here = room()
    here.card.refusal = DeviceFault("Host is down.")
    here.speaker.tend()
    assert (here.voice.health, here.voice.detail) == (Health.FAULTY, "Host is down.")
    assert keeps_caption_time(here)
    here.card.refusal = None
    here.clock.sleep(RETRY_S)
    assert pitch_hz(here.warm_up().hear(ROLL)) == ESPEAK_HZ
    assert here.voice.health is Health.WORKING


def test_an_output_that_hangs_while_opening_holds_nothing_up(room):
    here = room()
    here.card.unstuck.clear()
    keeper = threading.Thread(target=here.speaker.tend, daemon=True)
    keeper.start()
    wait_until(lambda: here.speaker.output_name == here.card.name)
    here.voice.say((ROLL,))
    here.clock.sleep(OPEN_TIMEOUT_S + 0.1)
    assert here.voice.health is Health.FAULTY
    assert not here.voice.speaking
    assert keeps_caption_time(here)
    here.card.unstuck.set()
    keeper.join()
    for _ in range(10):
        here.pull()
    assert here.voice.health is Health.WORKING


def test_a_speaker_that_stalls_in_mid_line_hands_over_to_the_captions(room):
    here = room().warm_up()
    here.voice.say((Sound.SUSPENSE, ROLL))
    here.pull()
    here.clock.sleep(STALL_S + 0.1)
    assert (here.voice.health, here.voice.speaking) == (Health.FAULTY, True)
    assert "Sound has stopped on the test card" in here.voice.detail
    here.clock.sleep(RETRY_S)
    assert not here.voice.speaking
    here.speaker.tend()
    assert not any(here.pull().any() for _ in range(10))  # nothing stale is played
    assert here.voice.health is Health.WORKING


def test_a_speaker_that_is_unplugged_and_comes_back_is_faulty_then_working(room):
    here = room().warm_up()
    here.cards.clear()
    here.speaker.tend()
    assert here.voice.health is Health.FAULTY
    here.voice.say((river.GET_READY(),))
    here.cards.append(here.card)
    here.warm_up()
    assert (here.voice.health, here.voice.speaking) == (Health.WORKING, True)


@pytest.mark.parametrize("script", ["exit 1", "echo nonsense", "exec /bin/sleep 60"])
def test_a_broken_espeak_is_a_fault_until_it_speaks_again(room, programs, monkeypatch, script):
    here = room().warm_up()
    put_program(programs, "espeak-ng", script)
    with monkeypatch.context() as patch:
        patch.setattr(espeak, "_TIMEOUT_S", 0)
        assert not here.hear(ROLL).any()
    assert here.voice.health is Health.FAULTY
    put_espeak(programs)
    assert pitch_hz(here.hear(ROLL)) == ESPEAK_HZ
    assert here.voice.health is Health.WORKING


def test_a_line_that_fails_in_a_way_that_nobody_foresaw_is_a_fault_too(room, monkeypatch):
    here = room().warm_up()
    monkeypatch.setattr(espeak, "render", lambda *_: [][0])
    assert not here.hear(table.HANDS_BACK()).any()
    assert here.voice.health is Health.FAULTY


def test_a_closed_voice_lets_go_of_the_card_and_still_captions(room):
    here = room().warm_up()
    here.voice.close()
    wait_until(lambda: here.card.feed is None)
    here.voice.seat({"green": "Mia"})
    assert here.voice.say((ROLL,)) == "Mia, tap to roll."
