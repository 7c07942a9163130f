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
from piranha_vision.board import Outline, outline_of
from piranha_vision.network import tones
from piranha_vision.profile import Profile
from piranha_vision.view import View, shift, transform

# Beyond the sheet there is the rest of the hand, which is easier to know than its fingertips.
_MARGIN_PX = 12
# In square spaces: how much of a hand must be sure, and how much of it must reach in.
_LEAST_SURE, _LEAST_REACH = 0.35, 0.25
_WHOLE_HAND = 2.0
_SURE = 0.78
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
    size: int  # in the network's squares, wherever they are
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
        # Beyond the sheet there may be nothing to compare with, so that only gives context.
        sheet = self._squares_within(
            outline_of(np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * (np.array(board.size) - 8) + 4)
        )
        self._near = (room <= ROOM_SPACES * SQUARES_TO_A_SPACE) & sheet
        self._piles = {pile.name: self._squares_within(pile.outline) for pile in board.piles}
        self._spot_names = np.array([spot.name for spot in board.spots])
        self._spot_squares = self._to_squares(board.centres())

        bare, seen = np.zeros((*size[::-1], 3), np.uint8), np.zeros(size[::-1], np.uint8)
        bare[self._sheet], seen[self._sheet] = halved(profile.bare), halved(profile.seen) == 255
        self._taught = tones(bare), seen
        self._body = np.array(board.body)
        self._remembered: Surroundings | None = None

    def _to_squares(self, places: Array) -> Array:
        return np.asarray(((places + 0.5) / SHRINK + self._corner) / STRIDE_PX - 0.5)

    def _squares_within(self, outline: Outline) -> Array:
        inside = np.zeros(np.array(self._size[::-1]) // STRIDE_PX, np.uint8)
        cv2.fillPoly(inside, [self._to_squares(np.array(outline)).round().astype(np.int32)], (1,))
        return inside > 0

    def remember(self, now: Surroundings, hands: Hands) -> None:
        """Compare with these from now on, unless a hand would thereby become part of the room."""
        before = self._still_valid(now.view)
        if not (self._is_real(hands, now, before) if before else hands.near):
            self._remembered = now

    def _is_real(self, hands: Hands, now: Surroundings, before: Surroundings) -> bool:
        """Whether a hand has come, rather than one having left or the light having changed."""
        if not hands.size or _cover(self._chances(before, now)).sum() > hands.size:
            return False
        is_large = hands.size >= _WHOLE_HAND * SQUARES_TO_A_SPACE**2
        return is_large or _reaches(_cover(self._chances(now, None)), self._near)

    def forget(self) -> None:
        self._remembered = None

    def _still_valid(self, view: View) -> Surroundings | None:
        """What is remembered, unless the board has been knocked to another part of the cloth."""
        if self._remembered and self._remembered.view is not view:
            move = np.linalg.inv(self._remembered.view.matrix) @ view.matrix
            if np.abs(transform(move, self._body) - self._body).max() > _SHAKE_PX:
                return None
        return self._remembered

    def cut(self, picture: Picture, view: View) -> Surroundings:
        wide, in_view = self._wide_view(view).cut(picture, self._size)
        return Surroundings(view, wide, in_view.view(np.uint8), wide[self._sheet])

    def _chances(self, now: Surroundings, before: Surroundings | None) -> Array:
        """With nothing from before, the taught sheet must do."""
        earlier, known = (tones(before.picture), before.in_view) if before else self._taught
        return hand_chances(inputs(now.picture, now.in_view, earlier, known, unmoved=bool(before)))

    def find(self, now: Surroundings) -> Hands:
        cover = _cover(self._chances(now, self._still_valid(now.view)))
        if not _reaches(cover, self._near):
            return Hands(int(cover.sum()), near=False, inside=False, hidden=frozenset())
        covered = np.argwhere(cover)[:, ::-1]
        gaps = np.linalg.norm(self._spot_squares[:, None] - covered, axis=2).min(axis=1)
        spots = self._spot_names[gaps <= _SPOT_SPACES * SQUARES_TO_A_SPACE].tolist()
        piles = [name for name, area in self._piles.items() if _reaches(cover, area)]
        hidden = frozenset((*spots, *piles))
        return Hands(len(covered), True, bool(hidden) or _reaches(cover, self._guarded), hidden)


def _cover(chance: Array) -> Array:
    """The likely squares of each patch that is, in part, surely a hand."""
    _, patches = cv2.connectedComponents((chance > 0.5).view(np.uint8))
    sure = np.bincount(patches[chance > _SURE])
    return np.isin(patches, np.flatnonzero(sure >= _LEAST_SURE * SQUARES_TO_A_SPACE**2))


def _reaches(cover: Array, area: Array) -> bool:
    return bool(np.count_nonzero(cover & area) >= _LEAST_REACH * SQUARES_TO_A_SPACE**2)
