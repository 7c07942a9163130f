"""What the effects and the themes are played on: sines and noise."""

import numpy as np

from piranha_firmware.voice.audio import RATE_HZ
from piranha_firmware.voice.loudness import Wave

Score = list[tuple[float, Wave]]  # each voice with the second at which it comes in


def times(seconds: float) -> Wave:
    return np.arange(round(seconds * RATE_HZ), dtype=np.float64) / RATE_HZ


def glide(hertz: Wave) -> Wave:
    return np.sin(2 * np.pi * np.cumsum(hertz) / RATE_HZ)


def struck(wave: Wave, decay_s: float, attack_s: float = 0.002) -> Wave:
    t = np.arange(len(wave)) / RATE_HZ
    return np.asarray(wave * np.minimum(t / attack_s, 1) * np.exp(-t / decay_s))


def ring(hertz: float, decay_s: float) -> Wave:
    return struck(np.sin(2 * np.pi * hertz * times(7 * decay_s)), decay_s)


def noise(random: np.random.Generator, seconds: float, centre_hz: float) -> Wave:
    """Hiss within about an octave of `centre_hz`."""
    count = round(seconds * RATE_HZ)
    octaves = np.log2(np.fft.rfftfreq(count, 1 / RATE_HZ).clip(1) / centre_hz)
    hiss = np.fft.irfft(np.fft.rfft(random.normal(size=count)) * np.exp(-(octaves**2)), count)
    return np.asarray(hiss / np.abs(hiss).max())


def horn(hertz: float, seconds: float) -> Wave:
    t = times(seconds)
    pitch = hertz * (1 + 0.006 * np.sin(2 * np.pi * 5.5 * t) * np.minimum(t / 0.4, 1))
    tone = np.sum([glide(pitch * n) / n**1.3 for n in range(1, 7)], axis=0)
    return np.asarray(tone * np.minimum(t / 0.015, 1) * np.minimum((1 - t / seconds) * 3, 1))


def pluck(hertz: float, seconds: float) -> Wave:
    return struck(horn(hertz, seconds), seconds / 3)


def marimba(hertz: float, seconds: float) -> Wave:
    """A tuned bar's first overtone is two octaves up, and dies away at once."""
    bar = ring(hertz, 0.06 + seconds / 4)
    return bar + 0.35 * struck(np.sin(8 * np.pi * hertz * np.arange(len(bar)) / RATE_HZ), 0.025)


def mixed(score: Score, seconds: float) -> Wave:
    mix = np.zeros_like(times(seconds))
    for start_s, wave in score:
        room = mix[round(start_s * RATE_HZ) :][: len(wave)]
        room += wave[: len(room)]
    fade = times(0.02)
    mix[-len(fade) :] *= fade[::-1] / fade[-1]  # ending above zero would click
    return mix
