"""Finds a sentence in a recording, by how its pitches come and go."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

FRAME, STEP = 512, 128  # samples
SPEECH_BINS = 128  # up to 5.5 kHz
SAME = 0.85  # even "yellow" is less like "hello" than this


def _spectra(samples):
    frames = sliding_window_view(samples.astype(float), FRAME)[::STEP] * np.hanning(FRAME)
    return np.sqrt(np.abs(np.fft.rfft(frames)[:, :SPEECH_BINS]))


def likeness(sentence, recording):
    """From 0 to 1, at the place where the recording is most like the sentence, at any volume."""
    wanted, heard = _spectra(sentence), _spectra(np.pad(recording, len(sentence)))
    # What never changes in the sentence is only the colour of the voice.
    wanted -= wanted.mean(axis=0)
    best = 0.0
    for start in range(len(heard) - len(wanted)):
        stretch = heard[start : start + len(wanted)]
        stretch = stretch - stretch.mean(axis=0)
        if size := np.linalg.norm(stretch):
            best = max(best, np.vdot(wanted, stretch) / size)
    return best / np.linalg.norm(wanted)
