"""From one picture to a reading."""

from __future__ import annotations

import math
from collections.abc import Mapping

import cv2
import numpy as np

from piranha_vision.arrays import Array, Picture, sample
from piranha_vision.board import Pile, Spot
from piranha_vision.colours import Palette
from piranha_vision.network import BARE, CHANGED, PIECE, SPACE_PX, STRIDE_PX, Judge, Sight
from piranha_vision.profile import Profile
from piranha_vision.quality import is_blank, is_dark
from piranha_vision.reading import Reading, Status, Trouble
from piranha_vision.track import FOUND, Fix, Tracker

LEAST_CHANCE = 1e-4  # nothing is ever certain
_FINGERTIP, _PALM = 0.2, 1.0  # in square spaces: a small patch counts only if it is sure
# A plain piece peaks near 0.8. At 0.5 it is as likely to be a shadow.
_EVEN_PEAK, _PEAK_SPREAD = 0.5, 0.04
_USUAL_LEAN = -9.0  # the log-odds of a piece on a spot that is plainly bare
_SQUARES_TO_A_SPACE = SPACE_PX // STRIDE_PX


def tracker_for(profile: Profile) -> Tracker:
    has_two_looks = any(spot.changed for spot in profile.layout.spots)
    sheets = [profile.bare, profile.changed] if has_two_looks else [profile.bare]
    return Tracker(profile.layout, sheets, profile.seen > 0)


def judge_for(profile: Profile) -> Judge:
    return Judge(
        profile.bare, profile.changed, profile.layout.mask(profile.layout.body) & (profile.seen > 0)
    )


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


class Reader:
    """Reads pictures of one taught board. It looks first where the board last lay."""

    def __init__(self, profile: Profile) -> None:
        self._profile, self._board = profile, profile.layout
        self._tracker, self._judge = tracker_for(profile), judge_for(profile)
        self._guarded = self._board.mask(self._board.guarded)
        kinds = dict.fromkeys(spot.pieces for spot in self._board.spots)
        self._palettes = {pieces: Palette(profile.swatches, pieces) for pieces in kinds}
        self._areas = [(pile, self._board.mask(pile.outline)) for pile in self._board.piles]
        self._view = profile.view
        middles = [np.mean(pile.outline, axis=0) for pile in self._board.piles]
        self._places = np.array([*self._board.centres(), *middles])
        self._names = [spot.name for spot in self._board.spots] + [
            pile.name for pile in self._board.piles
        ]

    def forget(self) -> None:
        """Judges the next picture as if it were the first."""
        self._view = self._profile.view
        self._tracker.forget()

    def guarded_outline(self, picture: Picture) -> Array:
        """Where a hand matters, in the picture's pixels, as the board last lay."""
        return self._view.to_picture(np.array(self._board.guarded), picture.shape)

    def read(self, picture: Picture) -> Reading:
        if is_dark(picture):
            return Reading(Status.LOST, trouble=Trouble.DARK)
        if is_blank(picture):
            return Reading(Status.LOST, trouble=Trouble.COVERED)
        fix = self._tracker.find(picture, self._view, self._profile.view)
        found = fix.match > FOUND or not self._board.movable
        if not (found or fix.partly_found):
            return Reading(Status.LOST, trouble=Trouble.NO_TRAY)
        visible = fix.in_view & (self._profile.seen > 0)
        sight = self._judge.see(fix.sheet, visible)
        cover = hand_cover(sight, self._guarded)
        if not (found or cover is not None) or not self._all_in_view(fix):
            return Reading(Status.LOST, trouble=Trouble.NO_TRAY)
        odds = self._spots(sight) | self._piles(sight)
        if found:
            self._view = fix.view
        if cover is not None:
            odds = {name: odds[name] for name in self._clear_of(cover)}
        pixels = fix.view.to_picture(self._places, picture.shape).tolist()
        places = {name: (x, y) for name, (x, y) in zip(self._names, pixels, strict=True)}
        status = Status.OK if cover is None else Status.BLOCKED
        return Reading(status, odds, places, hands_away=cover is None)

    def _all_in_view(self, fix: Fix) -> bool:
        return not self._board.movable or bool(
            sample(fix.in_view[..., None], self._places).min() > 0.5
        )

    def _spots(self, sight: Sight) -> dict[str, dict[str, float]]:
        spots, odds = self._board.spots, {}
        chances = _without_shared_doubt(sight.contents(self._places[: len(spots)])).tolist()
        for kinds, palette in self._palettes.items():
            own = [index for index, spot in enumerate(spots) if spot.pieces == kinds]
            weights = palette.weigh(sight.looks(self._places[own])).tolist()
            for index, row in zip(own, weights, strict=True):
                odds[spots[index].name] = _spot_odds(spots[index], chances[index], row)
        return odds

    def _piles(self, sight: Sight) -> dict[str, dict[str, float]]:
        return {
            pile.name: _count_odds(pile, sight.pieces(0.15, within=area)[1])
            for pile, area in self._areas
        }

    def _clear_of(self, cover: Array) -> list[str]:
        near = cv2.dilate(cover.astype(np.uint8), np.ones((_SQUARES_TO_A_SPACE,) * 2))
        hidden = sample(near[..., None], self._board.centres() / STRIDE_PX)[:, 0] > 0
        piles = [cover[area[::STRIDE_PX, ::STRIDE_PX]].any() for _, area in self._areas]
        return [
            name
            for name, covered in zip(self._names, [*hidden, *piles], strict=True)
            if not covered
        ]
