"""How loud a clip sounds, by ITU-R BS.1770, and bringing it to a wanted loudness unclipped.

The libraries for this need scipy, which would nearly double what a Pi downloads and loads.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from piranha_firmware.voice.audio import RATE_HZ, SENTENCE_PAUSE_S, Samples, silence

Wave = NDArray[np.float64]

SPEECH_LUFS = -14.0  # at full volume; the default volume is 3 dB below
CEILING = 0.85  # of full scale, which leaves room for a codec's overshoot
_MOST_LIMITING = 10 ** (8 / 20)  # any more, and a click or a consonant is squashed flat
_FULL_SCALE = 32768
# The standard's shelf and high-pass, as numerators and denominators at 48 kHz.
_K_FILTERS = (
    ((1.53512486, -2.69169619, 1.19839281), (1.0, -1.69065929, 0.73248077)),
    ((1.0, -2.0, 1.0), (1.0, -1.99004745, 0.99007225)),
)
_STEP = RATE_HZ // 10  # a block is four steps long
_SILENT_LUFS = -70.0
_LIMITER_STEP = 32
_LIMITER_REACH = 6  # steps on either side, which is longer than a period of any voice


def lufs(samples: Samples) -> float:
    """Pauses do not count. A clip that is shorter than a block is measured whole."""
    return _lufs(samples / _FULL_SCALE)


def levelled(wave: Wave | Samples, wanted_lufs: float) -> Samples:
    """`wave` may have any scale. One that is all peaks comes out quieter than is wanted."""
    plain = np.asarray(wave, np.float64)
    if not plain.any():
        return np.zeros(len(plain), np.int16)
    plain = plain * (CEILING / np.abs(plain).max())
    gain, limited = 1.0, plain
    for _ in range(3):  # limiting takes back some of each gain
        gain = min(gain * 10 ** ((wanted_lufs - _lufs(limited)) / 20), _MOST_LIMITING)
        limited = _limited(plain * gain)
    return np.asarray(limited * _FULL_SCALE, np.int16)


def tidied(speech: Samples) -> Samples:
    """Speech at a common level, with no dead air before it and one short pause after it."""
    level = np.abs(speech.astype(np.float64))
    loud = np.flatnonzero(level > 0.02 * level.max())
    margin = round(0.05 * RATE_HZ)  # keeps soft consonants
    kept = speech[max(loud[0] - margin, 0) : loud[-1] + margin]
    return np.concatenate([levelled(kept, SPEECH_LUFS), silence(SENTENCE_PAUSE_S)])


def _lufs(wave: Wave) -> float:
    size = 1 << (len(wave) + _STEP).bit_length()
    delay = np.exp(-2j * np.pi * np.fft.rfftfreq(size, 1 / RATE_HZ) / 48000)
    spectrum = np.fft.rfft(wave, size)
    for above, below in _K_FILTERS:
        spectrum *= np.polyval(above[::-1], delay) / np.polyval(below[::-1], delay)
    power = np.fft.irfft(spectrum, size)[: len(wave)] ** 2
    blocks = sliding_window_view(power, min(4 * _STEP, len(power)))[::_STEP].mean(axis=1)
    heard = blocks[blocks > 10 ** ((_SILENT_LUFS + 0.691) / 10)]
    if not len(heard):
        return _SILENT_LUFS
    return float(10 * np.log10(heard[heard > heard.mean() / 10].mean()) - 0.691)


def _limited(wave: Wave) -> Wave:
    """Turns down smoothly ahead of each peak, so that no peak has its top cut off."""
    starts = np.arange(0, len(wave), _LIMITER_STEP)
    allowed = CEILING / np.maximum(np.maximum.reduceat(np.abs(wave), starts), CEILING)
    padded = np.pad(allowed, 2 * _LIMITER_REACH + 1, "edge")
    lowest = sliding_window_view(padded, 2 * _LIMITER_REACH + 3).min(axis=1)
    smooth = sliding_window_view(lowest, 2 * _LIMITER_REACH + 1).mean(axis=1)
    return np.asarray(wave * np.interp(np.arange(len(wave)), starts, smooth))
