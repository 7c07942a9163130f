"""The effects and the themes, as a small speaker gets them."""

import numpy as np
import pytest

from piranha_firmware.voice import theme
from piranha_firmware.voice.audio import RATE_HZ
from piranha_firmware.voice.effects import effect
from piranha_firmware.voice.loudness import SPEECH_LUFS, lufs
from piranha_rules.cues import THEMES, Sound
from tests.firmware.voice.pitch import pitch_hz


def between(sound, from_s, to_s):
    return effect(sound)[round(from_s * RATE_HZ) : round(to_s * RATE_HZ)]


@pytest.mark.parametrize("sound", Sound)
def test_a_sound_starts_at_once_and_neither_clips_nor_clicks(sound):
    samples = effect(sound) / 32768
    longest_s = {Sound.RATTLE: 0.5, Sound.CHIME: 0.25, Sound.TAP_NOW: 0.2}.get(sound, 2)
    assert len(samples) / RATE_HZ <= (5 if sound in THEMES else longest_s)
    assert np.abs(samples[: RATE_HZ // 100]).max() > 0.1
    assert np.abs(samples).max() < 0.9
    assert abs(samples[0]) + abs(samples[-1]) < 0.001


@pytest.mark.parametrize("sound", Sound)
def test_no_sound_startles_or_vanishes_beside_speech(sound):
    samples = effect(sound)
    assert SPEECH_LUFS - 6.5 < lufs(samples) < SPEECH_LUFS
    moments = np.array_split(samples, max(len(samples) * 5 // RATE_HZ, 1))
    assert max(map(lufs, moments)) < SPEECH_LUFS + 3.5


@pytest.mark.parametrize("sound", Sound)
def test_a_small_speaker_plays_nearly_all_of_a_sound(sound):
    power = np.abs(np.fft.rfft(effect(sound))) ** 2
    hertz = np.fft.rfftfreq(len(effect(sound)), 1 / RATE_HZ)
    in_band = power[(hertz > 300) & (hertz < 5000)].sum() / power.sum()
    assert in_band > (0.95 if sound in THEMES else 0.8)


def test_suspense_rises():
    pitches = [pitch_hz(third) for third in np.array_split(effect(Sound.SUSPENSE), 3)]
    assert pitches == sorted(set(pitches))


def test_the_chimes_before_a_win_end_higher_and_louder():
    chimes = [effect(s) for s in (Sound.CHIME, Sound.NEAR, Sound.NEARER, Sound.NEAREST)]
    pitches = [pitch_hz(chime[len(chime) * 6 // 10 :]) for chime in chimes]
    levels = list(map(lufs, chimes))
    assert (pitches, levels) == (sorted(set(pitches)), sorted(set(levels)))


def test_the_questions_whistle_rises_an_octave_and_no_other_short_sound_swells():
    low, high = between(Sound.TAP_NOW, 0, 0.04), between(Sound.TAP_NOW, 0.13, 0.2)
    assert pitch_hz(high) / pitch_hz(low) == pytest.approx(2, rel=0.05)

    def swells(sound):
        first, _, last = (np.std(third) for third in np.array_split(effect(sound), 3))
        return last > first

    short = [sound for sound in Sound if len(effect(sound)) <= 0.5 * RATE_HZ]
    assert [sound for sound in short if swells(sound)] == [Sound.TAP_NOW]


@pytest.mark.parametrize(
    ("sound", "quaver_s", "semitones"),
    [
        (Sound.OPENING_THEME, 0.19, [-5, 0, 4, 2, 9, 7]),
        (Sound.ATTACK_THEME, 0.15, [-5, 0, 3, 2, 8, 7]),
        (Sound.WIN_THEME, 0.2, [-5, 0, 4, 2, 9, 7]),
    ],
)
def test_each_theme_opens_with_the_same_call_above_its_accompaniment(sound, quaver_s, semitones):
    notes = [between(sound, n * quaver_s, (n + 1) * quaver_s) for n in (0, 1, 2, 3, 4, 6)]
    assert [round(12 * np.log2(pitch_hz(note) / theme.C5_HZ)) for note in notes] == semitones
