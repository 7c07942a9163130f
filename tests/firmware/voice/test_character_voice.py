"""The creatures' voice."""

import numpy as np
import pytest

from piranha_firmware.voice import espeak
from piranha_firmware.voice.audio import RATE_HZ
from piranha_firmware.voice.character import in_character
from piranha_firmware.voice.loudness import lufs
from tests.firmware.voice.pitch import pitch_hz
from tests.needs import need_program


def hum(hertz, seconds=1.0):
    angles = 2 * np.pi * hertz * np.arange(round(seconds * RATE_HZ)) / RATE_HZ
    return (9000 * np.sin(angles)).astype(np.int16)


@pytest.mark.parametrize("hertz", [85, 130, 220])
def test_any_voice_comes_out_higher_and_without_a_stutter(hertz):
    creature = in_character(hum(hertz))
    assert pitch_hz(creature) == pytest.approx(1.3 * hertz, rel=0.02)
    peaks = [np.abs(piece).max() for piece in np.array_split(creature, 50)][1:-1]
    assert min(peaks) > 0.9 * max(peaks)


def test_words_keep_their_order_and_nearly_their_pace():
    creature = in_character(np.concatenate([hum(200, 0.5), hum(300, 0.5)]))
    assert 0.9 < len(creature) / RATE_HZ < 1
    assert list(map(pitch_hz, np.array_split(creature, 2))) == pytest.approx([260, 390], rel=0.02)


def test_a_hiss_that_rises_out_of_range_does_not_fold_back_as_a_whistle():
    creature = in_character(hum(200) + hum(10_000))
    power = np.abs(np.fft.rfft(creature)) ** 2
    assert power[len(power) // 10 :].sum() < 0.001 * power.sum()


@pytest.mark.parametrize("frames", [0, 1, 500, 3000])
def test_silence_and_scraps_are_harmless(frames):
    assert not in_character(np.zeros(frames, np.int16)).any()
    assert len(in_character(hum(200)[:frames])) <= frames


def test_real_speech_stays_as_loud():
    need_program("espeak-ng")
    speech = espeak.render("We brought ketchup!", "en")
    assert lufs(in_character(speech)) == pytest.approx(lufs(speech), abs=0.5)
