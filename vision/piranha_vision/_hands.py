"""Finds hands on and round a board, by comparing the picture with one that had none."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from piranha_vision._edges import halved
from piranha_vision._hand_network import (
    SHRINK,
    SIDE_STEP_PX,
    SQUARES_TO_A_SPACE,
    STRIDE_PX,
    hand_chances,
    inputs,
)
from piranha_vision.arrays import Array, Picture
from piranha_vision.board import Outline
from piranha_vision.network import tones
from piranha_vision.profile import Profile
from piranha_vision.view import View, shift, transform

# Beyond the sheet there is the rest of the hand, which is easier to know than its fingertips.
_MARGIN_PX = 12
# In square spaces: how much of a hand must be sure, and how much of it must reach in.
_LEAST_SURE, _LEAST_REACH = 0.35, 0.25
_SURE = 0.85
_SHAKE_PX = 3.0  # a board that seems to move further has been knocked
ROOM_SPACES = 0.5  # round the guarded outline, in which a hand is not yet away
_SPOT_SPACES = 0.45  # round a spot's middle, in which a hand hides it


@dataclass(frozen=True, eq=False)
class Surroundings:
    """The board and a margin round it, at half a sheet's scale."""

    view: View
    picture: Picture
    in_view: Array
    sheet: Picture  # the part that is the board's sheet


@dataclass(frozen=True)
class Hands:
    near: bool  # enough to keep anything from moving
    inside: bool  # the guarded outline
    hidden: frozenset[str]  # the spots and piles that they cover


class HandFinder:
    def __init__(self, profile: Profile) -> None:
        board = profile.layout
        half = np.array(board.size) // SHRINK
        size = -(-(half + 2 * _MARGIN_PX) // SIDE_STEP_PX) * SIDE_STEP_PX
        self._size = (int(size[0]), int(size[1]))
        self._corner = corner = (size - half) // 2
        self._sheet = np.s_[corner[1] : corner[1] + half[1], corner[0] : corner[0] + half[0]]
        x, y = (SHRINK - 1) / 2 - corner * SHRINK
        to_sheet = shift(x, y, SHRINK)
        # The board mostly lies where it lay, and a view that is used again cuts much sooner.
        self._wide_view = lru_cache(1)(lambda view: view.after(to_sheet))

        self._guarded = self._squares_within(board.guarded)
        room = cv2.distanceTransform((~self._guarded).astype(np.uint8), cv2.DIST_L2, 3)
        self._near = room <= ROOM_SPACES * SQUARES_TO_A_SPACE
        self._piles = {pile.name: self._squares_within(pile.outline) for pile in board.piles}
        self._spot_names = np.array([spot.name for spot in board.spots])
        self._spot_squares = self._to_squares(board.centres())

        bare, seen = np.zeros((*size[::-1], 3), np.uint8), np.zeros(size[::-1], np.uint8)
        bare[self._sheet], seen[self._sheet] = halved(profile.bare), halved(profile.seen) == 255
        self._taught = self._before = tones(bare), seen
        self._body = np.array(board.body)
        self._lay: View | None = None  # how the board lay in the picture that is remembered

    def _to_squares(self, places: Array) -> Array:
        return np.asarray(((places + 0.5) / SHRINK + self._corner) / STRIDE_PX - 0.5)

    def _squares_within(self, outline: Outline) -> Array:
        inside = np.zeros(np.array(self._size[::-1]) // STRIDE_PX, np.uint8)
        cv2.fillPoly(inside, [self._to_squares(np.array(outline)).round().astype(np.int32)], (1,))
        return inside > 0

    def remember(self, clear: Surroundings) -> None:
        """Compare with these from now on: they have today's light, and the cloth as it now lies."""
        self._before = tones(clear.picture), clear.in_view
        self._lay = clear.view

    def forget(self) -> None:
        self._before, self._lay = self._taught, None

    def _is_unmoved(self, view: View) -> bool:
        if self._lay is None or self._lay is view:
            return self._lay is view
        move = np.linalg.inv(self._lay.matrix) @ view.matrix
        return bool(np.abs(transform(move, self._body) - self._body).max() < _SHAKE_PX)

    def cut(self, picture: Picture, view: View) -> Surroundings:
        wide, in_view = self._wide_view(view).cut(picture, self._size)
        return Surroundings(view, wide, in_view.view(np.uint8), wide[self._sheet])

    def _chances(self, now: Surroundings) -> Array:
        unmoved = self._is_unmoved(now.view)
        return hand_chances(inputs(now.picture, now.in_view, *self._before, unmoved=unmoved))

    def find(self, now: Surroundings) -> Hands:
        cover = _cover(self._chances(now))
        if not _reaches(cover, self._near):
            return Hands(near=False, inside=False, hidden=frozenset())
        covered = np.argwhere(cover)[:, ::-1]
        gaps = np.linalg.norm(self._spot_squares[:, None] - covered, axis=2).min(axis=1)
        spots = self._spot_names[gaps <= _SPOT_SPACES * SQUARES_TO_A_SPACE].tolist()
        piles = [name for name, area in self._piles.items() if _reaches(cover, area)]
        hidden = frozenset((*spots, *piles))
        return Hands(True, bool(hidden) or _reaches(cover, self._guarded), hidden)


def _cover(chance: Array) -> Array:
    """The likely squares of each patch that is, in part, surely a hand."""
    _, patches = cv2.connectedComponents((chance > 0.5).view(np.uint8))
    sure = np.bincount(patches[chance > _SURE])
    return np.isin(patches, np.flatnonzero(sure >= _LEAST_SURE * SQUARES_TO_A_SPACE**2))


def _reaches(cover: Array, area: Array) -> bool:
    return bool(np.count_nonzero(cover & area) >= _LEAST_REACH * SQUARES_TO_A_SPACE**2)
