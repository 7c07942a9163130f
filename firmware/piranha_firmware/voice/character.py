"""The creatures' voice: the narrator's, made small and bubbly, and only a little quicker."""

import numpy as np

from piranha_firmware.voice.audio import RATE_HZ, Samples
from piranha_firmware.voice.loudness import Wave, levelled, lufs

HIGHER = 1.3  # four and a half semitones: much more, and the vowels turn into one another
QUICKER = 1.05
WOBBLE_HZ, WOBBLE_DEPTH = 6.5, 0.035  # half a semitone each way, as if heard under water
GRAIN = round(0.016 * RATE_HZ) * 2
SEARCH = round(0.007 * RATE_HZ)  # each way, so it spans one period of the lowest voice


def in_character(samples: Samples) -> Samples:
    """The same words just as loud, and never longer."""
    if len(samples) < 4 * GRAIN or not samples.any():
        return samples
    creature = _played_faster(_stretched(samples.astype(np.float64), HIGHER / QUICKER))
    return levelled(creature, lufs(samples))


def _stretched(wave: Wave, factor: float) -> Wave:
    """Slower at the same pitch: each grain is taken from where it best continues the last."""
    hop = GRAIN // 2
    window = np.hanning(GRAIN + 1)[:-1]
    padded = np.pad(wave, (SEARCH + hop, SEARCH + 2 * GRAIN))
    length = round(len(wave) * factor)
    slower = np.zeros(length + 2 * GRAIN)
    sequel = SEARCH
    for at in range(0, length + hop, hop):
        earliest = round(at / factor)
        near = padded[earliest : earliest + 2 * SEARCH + GRAIN]
        fits = np.correlate(near, padded[sequel : sequel + GRAIN])
        start = earliest + (int(fits.argmax()) if fits.any() else SEARCH)
        slower[at : at + GRAIN] += window * padded[start : start + GRAIN]
        sequel = start + hop
    return slower[hop : hop + length]


def _played_faster(wave: Wave) -> Wave:
    """Like a tape that runs fast and unevenly."""
    taps = np.arange(-16, 17)
    low_pass = np.sinc(0.9 * taps / HIGHER) * np.hanning(len(taps))  # or an "s" would fold over
    seconds = np.arange(int(len(wave) / HIGHER)) / RATE_HZ
    speed = HIGHER * (1 + WOBBLE_DEPTH * np.sin(2 * np.pi * WOBBLE_HZ * seconds))
    smooth = np.convolve(wave, low_pass, "same")
    return np.asarray(np.interp(np.cumsum(speed) - HIGHER, np.arange(len(wave)), smooth))
