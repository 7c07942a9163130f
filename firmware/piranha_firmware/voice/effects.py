"""The sound effects. All stay above 200 Hz, for small speakers."""

import functools
from collections.abc import Callable

import numpy as np

from piranha_firmware.voice import theme
from piranha_firmware.voice.audio import Samples
from piranha_firmware.voice.instruments import (
    Score,
    glide,
    horn,
    mixed,
    noise,
    pluck,
    ring,
    struck,
    times,
)
from piranha_firmware.voice.loudness import SPEECH_LUFS, levelled
from piranha_firmware.voice.sound_lengths import SOUND_LENGTH_S
from piranha_rules.cues import Sound

C5, E5, G5, C6, E6, G6 = 523.3, 659.3, 784.0, 1046.5, 1318.5, 1568.0


def _rattle(random: np.random.Generator) -> Score:
    """A wooden die: knocks that come quicker and softer as it settles."""
    score: Score = []
    for index, start_s in enumerate((0, 0.045, 0.1, 0.155, 0.2, 0.24, 0.27, 0.29)):
        strength, pitch_hz = 0.87**index, random.uniform(900, 1500)
        score += [
            (start_s, strength * ring(pitch_hz, 0.009)),
            (start_s, 0.5 * strength * ring(2.3 * pitch_hz, 0.005)),
            (start_s, strength * struck(noise(random, 0.03, 3000), 0.004, 0.0003)),
        ]
    return score


def _chime(random: np.random.Generator) -> Score:
    return [(0, ring(C6, 0.05)), (0.07, ring(G6, 0.05)), (0.07, 0.2 * ring(2 * G6, 0.025))]


def _climb(notes: int, random: np.random.Generator) -> Score:
    """The chime as a run up its chord: the more notes, the quicker and the higher it ends."""
    run = (E6, G6, 2 * C6, 2 * E6, 2 * G6)[:notes]
    return [(0.13 * n / (notes - 1), ring(hertz, 0.045)) for n, hertz in enumerate(run)]


def _blip(random: np.random.Generator) -> Score:
    """One small bubble."""
    return [(0, struck(glide(420 + 2200 * times(0.12)), 0.025))]


def _tap_now(random: np.random.Generator) -> Score:
    """A slide whistle that rises, as a question does. No other sound slides and then holds."""
    t = times(SOUND_LENGTH_S[Sound.TAP_NOW])
    slide = np.sin(np.pi / 2 * np.clip((t - 0.03) / 0.1, 0, 1)) ** 2
    pitch_hz = E5 * 2**slide
    swell = np.minimum(t / 0.008, 1) * np.minimum((t[-1] - t) / 0.04, 1) * (0.7 + 0.3 * slide)
    return [(0, (glide(pitch_hz) + 0.2 * glide(3 * pitch_hz)) * swell)]


def _splash(random: np.random.Generator) -> Score:
    """A plop, a wash of spray, then bubbles, each rising in pitch as it surfaces."""
    score = [
        (0.0, 0.8 * struck(glide(260 + 3000 * times(0.2)), 0.035)),
        (0.02, 1.2 * struck(noise(random, 0.85, 2200), 0.17, 0.03)),
    ]
    for start_s in random.uniform(0.12, 0.72, 12):
        bubble = glide(random.uniform(500, 1300) * (1 + 8 * times(0.12)))
        score.append((start_s, 0.4 * (1 - start_s) * struck(bubble, 0.02)))
    return score


def _big_splash(random: np.random.Generator) -> Score:
    """With a horn call that stops short of the top, where the win's theme will end."""
    call = ((0.15, C5, 0.13), (0.29, E5, 0.13), (0.43, G5, 0.45))
    return _splash(random) + [(start_s, 0.5 * horn(hertz, s)) for start_s, hertz, s in call]


def _chomp(random: np.random.Generator) -> Score:
    """Three cartoon bites: a snap of teeth and a falling gulp."""
    score: Score = []
    for start_s, pitch_hz in ((0.0, 620), (0.22, 560), (0.44, 480)):
        gulp = 210 + (pitch_hz - 210) * np.exp(-times(0.22) / 0.04)
        score += [
            (start_s, struck(noise(random, 0.12, 1800), 0.025, 0.0005)),
            (start_s + 0.015, struck(glide(gulp) + 0.4 * glide(2 * gulp), 0.045)),
        ]
    return score


def _suspense(random: np.random.Generator) -> Score:
    """Plucked notes that creep up by semitones, faster and louder."""
    score: Score = []
    start_s = 0.0
    for step in range(14):
        note = pluck(330 * 2 ** (step / 12), 0.25)
        score.append((start_s, (0.45 + 0.04 * step) * note))
        start_s += 0.2 * 0.9**step
    return score


# Each sound, and how many decibels it stays below speech. What comes every turn is gentlest.
_EFFECTS: dict[Sound, tuple[Callable[[np.random.Generator], Score], float]] = {
    Sound.RATTLE: (_rattle, 4),
    Sound.CHIME: (_chime, 4),
    Sound.SPLASH: (_splash, 3.5),
    Sound.CHOMP: (_chomp, 2),
    Sound.SUSPENSE: (_suspense, 3),
    Sound.BLIP: (_blip, 6),
    Sound.TAP_NOW: (_tap_now, 3),
    Sound.NEAR: (functools.partial(_climb, 3), 3),
    Sound.NEARER: (functools.partial(_climb, 4), 2),
    Sound.NEAREST: (functools.partial(_climb, 5), 1),
    Sound.BIG_SPLASH: (_big_splash, 1),
    Sound.OPENING_THEME: (theme.opening, 2),
    Sound.ATTACK_THEME: (theme.attack, 3),
    Sound.WIN_THEME: (theme.win, 1),
}


@functools.cache
def effect(sound: Sound) -> Samples:
    compose, below_db = _EFFECTS[sound]
    wave = mixed(compose(np.random.default_rng(1)), SOUND_LENGTH_S[sound])
    return levelled(wave, SPEECH_LUFS - below_db)
