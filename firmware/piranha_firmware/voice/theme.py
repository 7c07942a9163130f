"""The theme: one tune, dressed for the opening, for an attack and for a win.

Its call swims up in four quick notes and leaps. Its answer brings the fish home, an octave up.
No note is below 300 Hz, where a small speaker gives out.
"""

from collections.abc import Callable, Sequence

import numpy as np

from piranha_firmware.voice.instruments import Score, horn, marimba, noise, pluck, ring, struck
from piranha_firmware.voice.loudness import Wave

Tune = Sequence[tuple[int, int]]  # each note's step in the scale above C5, and its quavers

C5_HZ = 523.25
MAJOR = (0, 2, 4, 5, 7, 9, 11)
MINOR = (0, 2, 3, 5, 7, 8, 11)

CALL: Tune = ((-3, 1), (0, 1), (2, 1), (1, 1), (5, 2), (4, 2))  # G C E D A G
ANSWER: Tune = ((3, 1), (5, 1), (4, 1), (2, 1), (8, 2), (6, 2), (7, 4))  # F A G E D B C
TUNE: Tune = (*CALL, *ANSWER)
# One chord to each half bar of the tune, lowest note first: C, C, F, G and C.
CHORDS = ((0, 2, 4), (-3, 0, 2), (-4, 0, 3), (-3, 1, 4), (-5, -3, 0))


def _hertz(step: int, scale: Sequence[int] = MAJOR) -> float:
    octave, degree = divmod(step, len(scale))
    return float(C5_HZ * 2 ** (octave + scale[degree] / 12))


def _played(
    tune: Tune,
    instrument: Callable[[float, float], Wave],
    quaver_s: float,
    scale: Sequence[int] = MAJOR,
) -> Score:
    score: Score = []
    start_s = 0.0
    for step, quavers in tune:
        score.append((start_s, instrument(_hertz(step, scale), quavers * quaver_s)))
        start_s += quavers * quaver_s
    return score


def opening(random: np.random.Generator) -> Score:
    """A marimba, over a plucked oom-pah."""
    quaver_s = 0.19
    score = _played(TUNE, marimba, quaver_s)
    for number, (bass, *above) in enumerate(CHORDS[:-1]):
        start_s = 4 * number * quaver_s
        score.append((start_s, 0.3 * pluck(_hertz(bass), 0.3)))
        score += [(start_s + 2 * quaver_s, 0.15 * pluck(_hertz(step), 0.2)) for step in above]
    return score + [(16 * quaver_s, 0.3 * marimba(_hertz(step), 0.6)) for step in CHORDS[-1]]


def attack(random: np.random.Generator) -> Score:
    """The call on tiptoe, in the minor, and again a step higher, with snapping teeth between."""
    quaver_s = 0.15
    higher = [(step + 1, quavers) for step, quavers in CALL]
    score = _played((*CALL, *higher[:-1], (4, 2)), pluck, quaver_s, MINOR)
    for quaver in 5, 7, 13, 15:
        score.append((quaver * quaver_s, 0.9 * struck(noise(random, 0.08, 2400), 0.015, 0.0005)))
    return score


def win(random: np.random.Generator) -> Score:
    """Horns in harmony, and bells over their last chord."""
    quaver_s = 0.2
    score = _played((*TUNE[:-1], (7, 6)), horn, quaver_s)
    for number, chord in enumerate(CHORDS):
        seconds = quaver_s * (6 if chord is CHORDS[-1] else 3.5)
        score += [(4 * number * quaver_s, 0.25 * horn(_hertz(step), seconds)) for step in chord]
    bells = enumerate((7, 9, 11, 14, 16, 14))
    return score + [(16 * quaver_s + 0.09 * n, 0.5 * ring(_hertz(step), 0.1)) for n, step in bells]
