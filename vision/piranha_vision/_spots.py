"""From a sheet to the odds of what each spot and pile holds."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np

from piranha_vision.arrays import Array, Picture
from piranha_vision.board import Board, Pile, Spot
from piranha_vision.colours import Palette
from piranha_vision.network import (
    BARE,
    CHANGED,
    PIECE,
    SPACE_PX,
    WHOLE,
    Judge,
    Looks,
    Sight,
    Window,
)
from piranha_vision.profile import Profile

Odds = dict[str, dict[str, float]]

LEAST_CHANCE = 1e-4  # nothing is ever certain
# A plain piece peaks near 0.8. At 0.5 it is as likely to be a shadow.
_EVEN_PEAK, _PEAK_SPREAD = 0.5, 0.04
_USUAL_LEAN = -9.0  # the log-odds of a piece on a spot that is plainly bare
_CONTEXT_PX = 0.7 * SPACE_PX  # what the network needs to see round a spot


def judge_for(profile: Profile, window: Window = WHOLE) -> Judge:
    board = profile.layout.mask(profile.layout.body) & (profile.seen > 0)
    return Judge(profile.bare, profile.changed, board, window)


def _window(board: Board) -> Window:
    """The least part of the sheet that holds every spot and pile."""
    outlines = (pile.outline for pile in board.piles)
    points = np.vstack([board.centres() - _CONTEXT_PX, board.centres() + _CONTEXT_PX, *outlines])
    low, high = points.min(axis=0).clip(0), np.minimum(points.max(axis=0), board.size)
    size = np.ceil((high - low) / 8) * 8
    corner = np.clip((low + high - size) / 4, 0, (board.size - size) / 2).round() * 2
    (left, top), (right, bottom) = np.array([corner, corner + size], int).tolist()
    return np.s_[top:bottom, left:right]


def _odds(weights: Mapping[str, float]) -> dict[str, float]:
    scale = (1 - LEAST_CHANCE * len(weights)) / sum(weights.values())
    return {content: weight * scale + LEAST_CHANCE for content, weight in weights.items()}


def _without_shared_doubt(chances: Array) -> Array:
    """When every bare spot looks a little like a piece, that is the light's doing."""
    lean = np.log((chances[:, PIECE] + 1e-12) / (chances[:, BARE] + 1e-12))
    bare = lean[chances[:, BARE] > 0.5]
    if len(bare) < 5:
        return chances
    weights = chances.copy()
    weights[:, PIECE] *= np.exp(-np.clip(np.median(bare) - _USUAL_LEAN, 0, 4))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _spot_odds(spot: Spot, chances: list[float], weights: list[float]) -> dict[str, float]:
    """A spot that looks like something it cannot hold might hold anything."""
    if spot.other_look in spot.pieces:
        chances = [chances[BARE], chances[PIECE] + chances[CHANGED], 0.0]
    stray = (0 if spot.changed else chances[CHANGED]) + (0 if spot.pieces else chances[PIECE])
    bare, piece, changed = (chances[look] + 0.1 * stray**2 for look in (BARE, PIECE, CHANGED))
    pieces = {kind: piece * weight for kind, weight in zip(spot.pieces, weights, strict=True)}
    return _odds({spot.bare: bare} | ({spot.changed: changed} if spot.changed else {}) | pieces)


def _count_odds(pile: Pile, peaks: Array) -> dict[str, float]:
    counts = np.ones(1)
    for peak in peaks.tolist():
        real = 1 / (1 + math.exp((_EVEN_PEAK - peak) / _PEAK_SPREAD))
        counts = np.convolve(counts, [1 - real, real])
    capped = np.bincount(np.minimum(np.arange(len(counts)), pile.most), counts, pile.most + 1)
    return _odds({str(count): chance for count, chance in enumerate(capped.tolist())})


class SpotReader:
    def __init__(self, profile: Profile) -> None:
        self._board = board = profile.layout
        self._seen = profile.seen > 0
        self._judge = judge_for(profile, _window(board))
        self._centres = board.centres()
        kinds = dict.fromkeys(spot.pieces for spot in board.spots)
        self._palettes = {pieces: Palette(profile.swatches, pieces) for pieces in kinds}
        self._areas = [(pile, board.mask(pile.outline)) for pile in board.piles]

    def read(self, sheet: Picture, in_view: Array) -> Odds:
        sight = self._judge.see(sheet, in_view & self._seen)
        return self._spots(sight) | self._piles(sight)

    def _spots(self, sight: Sight) -> Odds:
        spots, odds = self._board.spots, {}
        chances = _without_shared_doubt(sight.contents(self._centres)).tolist()
        looks = sight.looks(self._centres)
        for kinds, palette in self._palettes.items():
            own = [index for index, spot in enumerate(spots) if spot.pieces == kinds]
            weights = palette.weigh(Looks(*(measure[own] for measure in looks))).tolist()
            for index, row in zip(own, weights, strict=True):
                odds[spots[index].name] = _spot_odds(spots[index], chances[index], row)
        return odds

    def _piles(self, sight: Sight) -> Odds:
        return {
            pile.name: _count_odds(pile, sight.pieces(0.15, within=area)[1])
            for pile, area in self._areas
        }
