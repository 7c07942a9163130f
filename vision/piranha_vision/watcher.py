"""Reads a stream of frames, spending almost nothing while the board is still."""

from __future__ import annotations

import cv2
import numpy as np

from piranha_vision.arrays import Array, Picture
from piranha_vision.profile import Profile
from piranha_vision.reader import Reader
from piranha_vision.reading import Reading, Status

_MOVING = Reading(Status.MOVING, hands_away=True)
_LEAST_CELLS = 40  # along the longer side of the watched area
# A cell has changed when it differs by this many grey levels: more in a noisy picture.
_QUIET_LEVELS, _NOISY_LEVELS = 7.0, 24.0
_FLICKER_LEVELS = 20.0


class _Gate:
    """Compares frames over one area, as small cells that average the sensor's noise away."""

    def __init__(self, picture: Picture, outline: Array | None) -> None:
        self.shape = picture.shape
        size = np.array(picture.shape[1::-1])
        if outline is None:
            outline = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * size
        low = np.clip(outline.min(axis=0), 0, size - 1).astype(int)
        high = np.clip(outline.max(axis=0), low + 1, size).astype(int)
        self._halvings = max(
            int(np.log2(min((high - low).max() / _LEAST_CELLS, (high - low).min()))), 0
        )
        cell_px = 2**self._halvings
        cells = (high - low) // cell_px
        (left, top), (right, bottom) = low, low + cells * cell_px
        self._window = np.s_[top:bottom, left:right]
        self._mask = np.zeros(cells[::-1], np.uint8)
        cv2.fillPoly(self._mask, [((outline - low) / cell_px).astype(np.int32)], (255,))

    def cells(self, picture: Picture) -> Array:
        small: Array = picture[self._window]
        for _ in range(self._halvings):
            small = cv2.resize(small, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return small.astype(np.float32)

    def agree(self, before: Array, now: Array) -> bool:
        gain = (np.array(cv2.mean(before, self._mask)[:3]) + 1) / (
            np.array(cv2.mean(now, self._mask)[:3]) + 1
        )
        if np.abs(np.log(gain)).max() > 0.25:
            return False
        difference = cv2.transform(now, np.diag(gain)) - before
        if self._quiet(difference):
            return True
        # A lamp's flicker crosses the picture as bands, which run the whole width of it.
        bands = np.clip(
            np.median(difference, axis=1, keepdims=True), -_FLICKER_LEVELS, _FLICKER_LEVELS
        )
        level = np.median(before, axis=1, keepdims=True) + 1
        return self._quiet(difference - bands * before / level)

    def _quiet(self, difference: Array) -> bool:
        blue, green, red = cv2.split(np.abs(difference))
        worst = cv2.max(cv2.max(blue, green), red)
        limit = min(max(4 * cv2.mean(worst, self._mask)[0], _QUIET_LEVELS), _NOISY_LEVELS)
        return int(np.count_nonzero(self._mask[worst > limit])) < 2


class Watcher:
    def __init__(self, profile: Profile) -> None:
        self._reader = Reader(profile)
        self._gate: _Gate | None = None
        self._previous: Array | None = None
        self._read: tuple[Array, Reading] | None = None

    def accept(self) -> None:
        """The referee agrees with the last settled reading."""

    def see(self, picture: Picture, *, hands_only: bool = False) -> Reading:
        """The last reading while nothing changes, MOVING while it does, then a new reading."""
        if self._gate is None or self._gate.shape != picture.shape:
            self._gate = _Gate(picture, self._reader.guarded_outline(picture))
            self._previous = self._read = None
        previous, self._previous = self._previous, self._gate.cells(picture)
        # Against the frame that was read, not the last one, so that slow creeping adds up.
        if self._read and self._gate.agree(self._read[0], self._previous):
            return self._read[1]
        reading = self._reader.read(picture)
        if hands_only or previous is None or not self._gate.agree(previous, self._previous):
            return _MOVING if reading.hands_away else reading
        lost = reading.status is Status.LOST
        self._gate = _Gate(picture, None if lost else self._reader.guarded_outline(picture))
        self._previous = self._gate.cells(picture)
        self._read = self._previous, reading
        return reading
