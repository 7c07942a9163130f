"""Turns scenes into endless examples: a crop, a hand, other light, and a cheap camera."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from piranha_vision import network
from piranha_vision.arrays import Array, Picture
from training import art
from training.hands import Hand, paint_hand
from training.relief import Relief, emboss
from training.scene import HEADROOM, HEIGHT_PX, WIDTH_PX, Random, Scene

CROP_PX = 96
SIZE = (CROP_PX, CROP_PX)
MOST_SPOTS = 16
AS_TAUGHT = 3  # one more content: the piece that the changed sheet shows there
_Y, _X = np.indices(SIZE, dtype=np.float32) - CROP_PX / 2
_WHITE = 255 / HEADROOM ** (1 / 2.2)  # as scenes store it


@dataclass(frozen=True)
class Example:
    inputs: Array
    hand: Array
    centres: Array
    spots: Array  # rows of x, y, content (-1 for no spot) and colour


def _colour_code(colours: Array, level: float) -> Array:
    """Lightness against the board's, and two hues that lightness hardly changes."""
    red, green, blue = (colours / (colours.max(axis=1, keepdims=True) + 0.15)).T
    lightness = 0.6 * np.log((colours.mean(axis=1) + 0.1) / (level + 0.1))
    return np.stack([lightness, red - green, (red + green) / 2 - blue], axis=1)


class Examples:
    def __init__(self, toys: list[Scene], boards: list[Scene], seed: int) -> None:
        self.rng = rng = np.random.default_rng(seed)
        self.toys, self.boards = toys, boards
        self.hands = [Hand.any(rng) for _ in range(300)]
        self.grain = rng.standard_normal((400, 400, 3)).astype(np.float32)

    def _crop(self, is_toy: bool) -> Array:
        rng = self.rng
        middle = rng.uniform(30, [WIDTH_PX - 25, HEIGHT_PX - 35])
        if is_toy and rng.random() < 0.4:  # the slots and the safe area are the hardest part
            middle = rng.uniform([70, 190], [130, 225])
        angle = (
            rng.uniform(0, 360) if rng.random() < 0.2 else 90 * rng.integers(4) + rng.normal(0, 2)
        )
        stretch = np.exp(rng.normal(0, 0.08 if is_toy else 0.13, 2) + rng.normal(-0.05, 0.06))
        linear = (
            cv2.getRotationMatrix2D((0, 0), float(angle), 1)[:, :2]
            * stretch
            * [rng.choice([-1, 1]), 1]
        )
        return np.column_stack([linear, CROP_PX / 2 - linear @ middle])

    def _slip(self, crop: Array, px: float) -> Array:
        """The tracker is never exact."""
        linear = np.eye(2) + self.rng.normal(0, px / 90, (2, 2))
        shift = (np.eye(2) - linear).sum(1) * CROP_PX / 2 + self.rng.normal(0, px, 2)
        return np.asarray(linear @ crop + np.c_[np.zeros((2, 2)), shift])

    def _half_plane(self, softness_px: float) -> Array:
        angle, offset = self.rng.uniform(0, 7), self.rng.uniform(-45, 45)
        across = _X * float(np.cos(angle)) + _Y * float(np.sin(angle)) + offset
        return np.asarray(np.clip(across / softness_px, 0, 1))

    def _any_hand(self) -> Array:
        rng = self.rng
        scale = rng.uniform(0.65, 1.5) if rng.random() < 0.75 else rng.uniform(1.5, 3.2)
        hand = self.hands[int(rng.integers(len(self.hands)))]
        return hand.placed(rng, rng.uniform(-25, CROP_PX + 25, 2), SIZE, scale)

    def _shadow(self, picture: Array, cover: Array) -> Array:
        rng = self.rng
        left = rng.uniform(0.35, 0.9) * np.exp(rng.normal(0, 0.05, 3))
        return art.blend(picture, picture * left.astype(np.float32), cover)

    def _shade_table(self, now: Array, crop: Array) -> Array:
        """The toy may stand tall enough to put the cloth beside its lever in deep shadow."""
        rng, (a, b, c) = self.rng, cv2.invertAffineTransform(crop)[0].tolist()
        across = a * (_X + CROP_PX / 2) + b * (_Y + CROP_PX / 2) + c
        cover = np.clip((across - rng.uniform(167, 187)) / 2, 0, 1)
        if rng.random() < 0.5:
            cover *= self._half_plane(rng.uniform(2, 15))
        gain = rng.uniform(0.25, 1.35) * np.exp(rng.normal(0, 0.07, 3))
        return art.blend(now, now * gain.astype(np.float32), cover)

    def _disturb(self, now: Array, is_toy: bool) -> tuple[Array, Array]:
        """Shadows, glare and hands. Returns the picture and what the hand covers."""
        rng = self.rng
        cover: Array = np.zeros(SIZE, np.float32)
        layers = self._any_hand() if rng.random() < (0.28 if is_toy else 0.45) else None
        if layers is not None and rng.random() < 0.75:
            moved = np.c_[np.eye(2), rng.normal(0, 12, 2)]
            shade = cv2.warpAffine(
                layers[..., 3].copy(), moved, SIZE, borderMode=cv2.BORDER_REPLICATE
            )
            now = self._shadow(now, cv2.blur(shade, (int(rng.integers(2, 16)),) * 2))
        elif rng.random() < 0.17:
            now = self._shadow(
                now, cv2.blur(self._any_hand()[..., 3].copy(), (int(rng.integers(2, 20)),) * 2)
            )
        if rng.random() < 0.06:
            x, y = rng.uniform(-50, 50, 2).tolist()
            veil = np.exp(
                -((_X - x) ** 2 + (_Y - y) ** 2) / rng.uniform(15, 60) ** 2
            ) * rng.uniform(0, 0.4)
            now = np.sqrt(now * now + veil[..., None])
        if layers is not None:
            layers = (
                cv2.blur(layers, rng.integers(1, 8, 2).tolist()) if rng.random() < 0.25 else layers
            )
            now, cover = paint_hand(rng, now, layers), layers[..., 3]
        if rng.random() < 0.15:
            now = self._shadow(now, self._half_plane(rng.uniform(2, 30))) * 1.15
        return now, cover

    def _camera(self, light: Array, gain: Array, blur_px: float, noise: float) -> Picture:
        rng = self.rng
        picture = cv2.transform(light, np.diag(gain * 255))
        if blur_px > 0.3:
            picture = cv2.GaussianBlur(picture, (7, 7), blur_px)
        y, x = rng.integers(300, size=2)
        picture = cv2.scaleAdd(self.grain[y : y + CROP_PX, x : x + CROP_PX], noise, picture)
        return np.asarray(cv2.convertScaleAbs(picture), np.uint8)

    def _compress(self, picture: Picture) -> Picture:
        """JPEG at the camera's finer scale, which mostly smears colour."""
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(self.rng.integers(60, 95))]
        fine = cv2.resize(picture, (int(self.rng.integers(100, 170)),) * 2)
        back = cv2.imdecode(cv2.imencode(".jpg", fine, quality)[1], cv2.IMREAD_COLOR)
        assert back is not None
        return np.asarray(cv2.resize(back, SIZE), np.uint8)

    def make(self) -> Example:
        rng = self.rng
        is_toy = rng.random() < 0.78
        scenes = self.toys if is_toy else self.boards
        scene = scenes[int(rng.integers(len(scenes)))]
        view = int(rng.integers(2, len(scene.views)))
        spots = scene.spots[scene.spots[:, 0] == view, 1:]
        crop = self._crop(is_toy)
        taught_crop = self._slip(crop, rng.choice([0.2, 0.5, 1.1 if is_toy else 2.2]))
        never_changes = not (spots[:, 2] == network.CHANGED).any() and rng.random() < 0.25

        contrast = rng.uniform(0.9, 1.35)  # cameras differ in their tone curves
        curve = (0.6 * (np.arange(256) / _WHITE / 0.6) ** contrast).astype(np.float32)

        def cut(index: int, where: Array) -> Array:
            rgb = cv2.warpAffine(scene.views[index], where, SIZE, borderMode=cv2.BORDER_REPLICATE)
            return cv2.LUT(cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), curve)

        now, taught = cut(view, crop), [cut(0, taught_crop), cut(1, taught_crop)]
        changed_spots = scene.spots[scene.spots[:, 0] == 1, 1:]
        if is_toy and not never_changes:
            full = (spots[:, 2] == network.PIECE) & (changed_spots[:, 2] == network.PIECE)
            spots[full, 2] = AS_TAUGHT
        if is_toy and rng.random() < 0.55:
            relief, bare_now = Relief.any(rng), spots[spots[:, 2] == network.BARE, :2]
            emboss(now, _moved(bare_now, crop), relief.lit(rng, 1.2))
            everywhere = scene.spots[scene.spots[:, 0] == 0, 1:3]
            light = relief.lit(rng, 0.6)
            emboss(taught[0], _moved(everywhere, taught_crop), light)
            still_bare = everywhere[changed_spots[:, 2] == network.BARE]
            emboss(taught[1], _moved(still_bare, taught_crop), light)
        if is_toy and rng.random() < 0.4:
            now = self._shade_table(now, crop)
        now, cover = self._disturb(now, is_toy)
        now *= (0.8 + 0.2 * self._half_plane(100) * rng.uniform(0, 2))[..., None]
        now = np.maximum(now, 1e-3) ** float(np.exp(rng.normal(0, 0.09)))
        gain = rng.uniform(0.55, 1.1) * np.exp(rng.normal(0, 0.05, 3))
        gain_now = rng.uniform(0.4, 1.3) * np.exp(
            rng.normal(0, 0.04, 3) + rng.normal(0, 0.12) * np.array([1, 0, -1])
        )
        blur_px, noise = rng.uniform(-0.2, 0.85), rng.uniform(0, 2.2)
        blur_now_px = max(blur_px + rng.normal(0.05, 0.25), 0) + rng.uniform(0, 1) * (
            rng.random() < 0.05
        )
        sheets = [self._camera(now, gain_now, blur_now_px, noise * rng.uniform(0.7, 2.6))]
        sheets += [self._camera(sheet, gain, blur_px, noise) for sheet in taught]
        if rng.random() < 0.35:
            sheets = [self._compress(sheet) for sheet in sheets]
        seen, bare, changed = (network.tones(sheet) for sheet in sheets)
        level = float(bare[::4, ::4].mean() + rng.normal(0, 0.12))
        # A whole sheet gives a better idea of the light than this crop, but not a perfect one.
        error = rng.normal(0, 0.15) + rng.normal(0, 0.04, 3)
        seen -= (
            network.cast(seen[::5, ::5], bare[::5, ::5], cover[::5, ::5] < 0.1) + error
        ).astype(np.float32)
        if rng.random() < 0.06:  # the edge of the camera's picture
            hidden = self._half_plane(1) * (self._half_plane(1) if rng.random() < 0.7 else 1)
            seen, cover = art.blend(seen, bare, hidden), cover * (1 - hidden)
        else:
            hidden = np.zeros(SIZE, np.float32)
        stack = cv2.merge([seen, bare, bare if never_changes else changed]) - np.float32(level)
        spots[:, 3:] = _colour_code(
            0.6 * (spots[:, 3:] ** (1 / 2.2) / 0.6) ** contrast * gain[::-1],
            (np.exp(level / 1.5) - 20) / 255,
        )
        pieces = scene.pieces[scene.pieces[:, 0] == view, 1:]
        unseen = cv2.dilate(np.maximum(cover, hidden), np.ones((7, 7))) > 0.5
        hand = cv2.blur(cover, (3, 3))
        return Example(
            stack @ network.INPUTS.T,
            hand,
            _centres(pieces, crop, unseen),
            _spots(rng, spots, crop, unseen),
        )


def _moved(places: Array, crop: Array) -> Array:
    return np.asarray(places @ crop[:, :2].T + crop[:, 2])


def _centres(pieces: Array, crop: Array, unseen: Array) -> Array:
    """A small disc on each piece, at half the sheet's scale; -1 where nobody could tell."""
    places = _moved(pieces, crop)
    places = places[(np.abs(places - CROP_PX / 2) < CROP_PX / 2 + 4).all(1)].astype(np.float32)
    steps = np.arange(0.5, CROP_PX, 2, dtype=np.float32)
    squares = (steps - places[:, :1])[:, None] ** 2 + (steps - places[:, 1:])[:, :, None] ** 2
    discs = np.clip((4.8 - np.sqrt(squares.min(axis=0, initial=99))) / 1.6, 0, 1)
    discs[unseen[::2, ::2]] = -1
    return np.asarray(discs)


def _spots(rng: Random, spots: Array, crop: Array, unseen: Array) -> Array:
    """Teaching never finds a spot's exact middle, so neither does an example."""
    spots[:, :2] = _moved(spots[:, :2], crop) + np.clip(rng.normal(0, 1.7, (len(spots), 2)), -4, 4)
    spots = spots[(np.abs(spots[:, :2] - CROP_PX / 2) < CROP_PX / 2 - 7).all(1)]
    x, y = spots[:, :2].astype(int).T
    spots = spots[~unseen[y, x]][:MOST_SPOTS]
    return np.vstack([spots, np.full((MOST_SPOTS - len(spots), 6), -1)]).astype(np.float32)
