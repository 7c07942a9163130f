"""From one picture to a reading."""

from __future__ import annotations

import cv2
import numpy as np

from piranha_vision._frames import FrameReader, tracker_for
from piranha_vision._spots import LEAST_CHANCE, judge_for
from piranha_vision.arrays import Array, Picture
from piranha_vision.network import SPACE_PX, STRIDE_PX, Sight
from piranha_vision.profile import Profile
from piranha_vision.reading import Reading

__all__ = ["LEAST_CHANCE", "Reader", "hand_cover", "judge_for", "tracker_for"]

_FINGERTIP, _PALM = 0.2, 1.0  # in square spaces: a small patch counts only if it is sure
_SQUARES_TO_A_SPACE = SPACE_PX // STRIDE_PX


def hand_cover(sight: Sight, guarded: Array) -> Array | None:
    """Which of the network's squares a hand covers, if it reaches the guarded part of the sheet."""
    chance = sight.hand()
    inside = guarded[::STRIDE_PX, ::STRIDE_PX]
    count, blobs = cv2.connectedComponents((cv2.blur(chance, (3, 3)) > 0.4).astype(np.uint8))
    space = _SQUARES_TO_A_SPACE**2
    reach = np.bincount(blobs[inside], minlength=count) / space
    sure = np.bincount(blobs[chance > 0.9], minlength=count) / space
    bulk = np.bincount(blobs.ravel(), chance.ravel()) / space
    is_hand = (reach > 2 * _FINGERTIP) & ((sure > _FINGERTIP) | (bulk > _PALM))
    return chance > 0.3 if is_hand[1:].any() else None


class Reader:
    """Reads pictures of one taught board. It looks first where the board last lay."""

    def __init__(self, profile: Profile) -> None:
        self._frames = FrameReader(profile)

    def forget(self) -> None:
        """Judges the next picture as if it were the first."""
        self._frames.forget()

    def guarded_outline(self, picture: Picture) -> Array:
        """Where a hand matters, in the picture's pixels, as the board last lay."""
        return self._frames.guarded_outline(picture)

    def read(self, picture: Picture) -> Reading:
        """One picture cannot tell a resting hand from a busy one, so any hand nearby blocks it."""
        return self._frames.read(picture, beside_a_hand=False)
