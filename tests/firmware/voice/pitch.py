"""A sound's pitch, finely enough to tell one note from the next."""

import numpy as np

from piranha_firmware.voice.audio import RATE_HZ


def pitch_hz(samples):
    return np.abs(np.fft.rfft(samples, RATE_HZ)).argmax()
