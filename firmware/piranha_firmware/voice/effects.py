"""The sound effects, made from sines and noise. All stay above 200 Hz, for small speakers."""

import functools
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from piranha_firmware.voice.audio import RATE_HZ, Samples, scaled
from piranha_firmware.voice.sound_lengths import SOUND_LENGTH_S
from piranha_rules.cues import Sound

Wave = NDArray[np.float64]
Score = list[tuple[float, Wave]]  # each voice with the second at which it comes in

C5, E5, G5, C6, E6, G6 = 523.3, 659.3, 784.0, 1046.5, 1318.5, 1568.0


def _time(seconds: float) -> Wave:
    return np.arange(round(seconds * RATE_HZ), dtype=np.float64) / RATE_HZ


def _glide(hertz: Wave) -> Wave:
    return np.sin(2 * np.pi * np.cumsum(hertz) / RATE_HZ)


def _struck(wave: Wave, decay_s: float, attack_s: float = 0.002) -> Wave:
    t = np.arange(len(wave)) / RATE_HZ
    return np.asarray(wave * np.minimum(t / attack_s, 1) * np.exp(-t / decay_s))


def _ring(hertz: float, decay_s: float) -> Wave:
    return _struck(np.sin(2 * np.pi * hertz * _time(7 * decay_s)), decay_s)


def _noise(random: np.random.Generator, seconds: float, centre_hz: float) -> Wave:
    """Hiss within about an octave of `centre_hz`."""
    count = round(seconds * RATE_HZ)
    octaves = np.log2(np.fft.rfftfreq(count, 1 / RATE_HZ).clip(1) / centre_hz)
    hiss = np.fft.irfft(np.fft.rfft(random.normal(size=count)) * np.exp(-(octaves**2)), count)
    return np.asarray(hiss / np.abs(hiss).max())


def _horn(hertz: float, seconds: float) -> Wave:
    t = _time(seconds)
    pitch = hertz * (1 + 0.006 * np.sin(2 * np.pi * 5.5 * t) * np.minimum(t / 0.4, 1))
    tone = np.sum([_glide(pitch * n) / n**1.3 for n in range(1, 7)], axis=0)
    return np.asarray(tone * np.minimum(t / 0.015, 1) * np.minimum((1 - t / seconds) * 3, 1))


def _rattle(random: np.random.Generator) -> Score:
    """A wooden die: knocks that come quicker and softer as it settles."""
    score: Score = []
    for index, start_s in enumerate((0, 0.05, 0.12, 0.2, 0.27, 0.33, 0.38, 0.415, 0.44)):
        strength, pitch_hz = 0.87**index, random.uniform(900, 1500)
        score += [
            (start_s, strength * _ring(pitch_hz, 0.009)),
            (start_s, 0.5 * strength * _ring(2.3 * pitch_hz, 0.005)),
            (start_s, strength * _struck(_noise(random, 0.03, 3000), 0.004, 0.0003)),
        ]
    return score


def _chime(random: np.random.Generator) -> Score:
    return [(0, _ring(C6, 0.05)), (0.07, _ring(G6, 0.05)), (0.07, 0.2 * _ring(2 * G6, 0.025))]


def _climb(notes: int, random: np.random.Generator) -> Score:
    """The chime as a run up its chord: the more notes, the quicker and the higher it ends."""
    run = (E6, G6, 2 * C6, 2 * E6, 2 * G6)[:notes]
    return [(0.13 * n / (notes - 1), _ring(hertz, 0.045)) for n, hertz in enumerate(run)]


def _blip(random: np.random.Generator) -> Score:
    """One small bubble."""
    return [(0, _struck(_glide(420 + 2200 * _time(0.12)), 0.025))]


def _tap_now(random: np.random.Generator) -> Score:
    """A slide whistle that rises, as a question does. It is like no other sound."""
    t = _time(0.2)
    pitch_hz = 620 * 2 ** (np.minimum(t / 0.14, 1) ** 1.5)
    swell = np.sin(np.pi * t / 0.2) ** 0.3
    return [(0, (_glide(pitch_hz) + 0.25 * _glide(2 * pitch_hz)) * swell)]


def _splash(random: np.random.Generator) -> Score:
    """A plop, a wash of spray, then bubbles, each rising in pitch as it surfaces."""
    score = [
        (0.0, 0.8 * _struck(_glide(260 + 3000 * _time(0.2)), 0.035)),
        (0.02, 1.2 * _struck(_noise(random, 0.85, 2200), 0.17, 0.03)),
    ]
    for start_s in random.uniform(0.12, 0.72, 12):
        bubble = _glide(random.uniform(500, 1300) * (1 + 8 * _time(0.12)))
        score.append((start_s, 0.4 * (1 - start_s) * _struck(bubble, 0.02)))
    return score


def _big_splash(random: np.random.Generator) -> Score:
    """With a horn call that stops one note short of the fanfare's top."""
    call = ((0.15, C5, 0.13), (0.29, E5, 0.13), (0.43, G5, 0.45))
    return _splash(random) + [(start_s, 0.5 * _horn(hertz, s)) for start_s, hertz, s in call]


def _chomp(random: np.random.Generator) -> Score:
    """Three cartoon bites: a snap of teeth and a falling gulp."""
    score: Score = []
    for start_s, pitch_hz in ((0.0, 620), (0.22, 560), (0.44, 480)):
        gulp = 210 + (pitch_hz - 210) * np.exp(-_time(0.22) / 0.04)
        score += [
            (start_s, _struck(_noise(random, 0.12, 1800), 0.025, 0.0005)),
            (start_s + 0.015, _struck(_glide(gulp) + 0.4 * _glide(2 * gulp), 0.045)),
        ]
    return score


def _suspense(random: np.random.Generator) -> Score:
    """Plucked notes that creep up by semitones, faster and louder."""
    score: Score = []
    start_s = 0.0
    for step in range(14):
        note = _struck(_horn(247 * 2 ** (step / 12), 0.25), 0.08)
        score.append((start_s, (0.45 + 0.04 * step) * note))
        start_s += 0.2 * 0.9**step
    return score


def _fanfare(random: np.random.Generator) -> Score:
    call = ((0.0, C5, 0.13), (0.14, E5, 0.13), (0.28, G5, 0.13), (0.42, C6, 0.26), (0.7, G5, 0.13))
    chord = [(0.84, 0.45 * _horn(hertz, 0.95)) for hertz in (C5, E5, G5, C6)]
    return [(start_s, _horn(hertz, seconds)) for start_s, hertz, seconds in call] + chord


# Each effect with its peak level. The chime comes every turn, so it is gentle.
_EFFECTS: dict[Sound, tuple[Callable[[np.random.Generator], Score], float]] = {
    Sound.RATTLE: (_rattle, 0.85),
    Sound.CHIME: (_chime, 0.45),
    Sound.SPLASH: (_splash, 0.75),
    Sound.CHOMP: (_chomp, 0.75),
    Sound.SUSPENSE: (_suspense, 0.6),
    Sound.FANFARE: (_fanfare, 0.7),
    Sound.BLIP: (_blip, 0.35),
    Sound.TAP_NOW: (_tap_now, 0.45),
    Sound.NEAR: (functools.partial(_climb, 3), 0.52),
    Sound.NEARER: (functools.partial(_climb, 4), 0.62),
    Sound.NEAREST: (functools.partial(_climb, 5), 0.75),
    Sound.BIG_SPLASH: (_big_splash, 0.85),
}


@functools.cache
def effect(sound: Sound) -> Samples:
    compose, peak = _EFFECTS[sound]
    mix = np.zeros_like(_time(SOUND_LENGTH_S[sound]))
    for start_s, wave in compose(np.random.default_rng(1)):
        room = mix[round(start_s * RATE_HZ) :][: len(wave)]
        room += wave[: len(room)]
    fade = _time(0.02)
    mix[-len(fade) :] *= fade[::-1] / fade[-1]  # ending above zero would click
    return scaled(mix, peak)
