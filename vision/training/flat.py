"""Draws flat boards: printed ones with counters, frames with holes, cartoons and sliding parts."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from piranha_vision.arrays import Array
from piranha_vision.network import BARE, CHANGED, PIECE, SPACE_PX
from training import art
from training.scene import HEIGHT_PX, WIDTH_PX, Random, Scene, encode

FINE = 2  # drawn this many times larger, then shrunk
SHAPE = (HEIGHT_PX * FINE, WIDTH_PX * FINE)
POSITIONS = 4


def _paint(rng: Random) -> Array:
    match int(rng.integers(6)):
        case 0:
            return art.hsv(rng.uniform(0.05, 0.2), rng.uniform(0, 0.35), rng.uniform(0.8, 1))
        case 1:
            return art.hsv(rng.random(), rng.uniform(0, 0.5), rng.uniform(0.08, 0.42))
        case 2:
            return art.fish_colour(rng)
    return art.any_colour(rng)


def _tile(centre: Array, half: float, squareness: float) -> Array:
    ring = art.oval(np.zeros(2), 1, 1)
    return np.asarray(centre + np.sign(ring) * np.abs(ring) ** (1 - squareness) * half)


def _board(rng: Random, pitch: float) -> tuple[Array, Array]:
    """A chequered, ruled or tiled board and the centres of its spots."""
    ground = (art.plastic_colour, art.skin_colour, _paint)[int(rng.integers(3))](rng)
    style, ink = int(rng.integers(4)), _paint(rng)
    if style == 1 and rng.random() < 0.7:
        ground = art.hsv(rng.uniform(0.06, 0.14), rng.uniform(0.15, 0.6), rng.uniform(0.6, 0.95))
    picture = np.full((*SHAPE, 3), ground, np.float32)
    dark_only = style == 0 and rng.random() < 0.6
    pitch /= 1.3 if dark_only else 1
    cells = np.indices((int(SHAPE[1] / pitch), int(SHAPE[0] / pitch))).reshape(2, -1).T
    centres, odd = (cells + 0.7) * pitch, cells.sum(1) % 2 == 1
    half, squareness = pitch * rng.uniform(0.3, 0.47), rng.choice([0, 0.5, 0.8])
    inner = (
        _paint(rng) if rng.random() < 0.4 else np.clip(ground * rng.uniform(0.4, 1.8) + 0.05, 0, 1)
    )
    rim, line, dark = (
        rng.uniform(0, 4),
        int(rng.integers(1, 4)),
        (ground * rng.uniform(0, 0.4)).tolist(),
    )
    for centre, is_odd in zip(centres, odd, strict=True):
        x, y = centre.astype(int).tolist()
        if style == 0 and is_odd:
            art.fill(picture, _tile(centre, pitch / 2, 1), ink)
        elif style == 1:
            cv2.drawMarker(picture, (x, y), dark, cv2.MARKER_CROSS, int(pitch) + 2, line)
            if rng.random() < 0.06:
                cv2.circle(picture, (x, y), 6, dark, -1)
        elif style > 1:
            art.fill(
                picture, _tile(centre, half + rim, squareness), ground * 0.3 if style == 2 else ink
            )
            art.fill(picture, _tile(centre, half, squareness), inner)
    for _ in range(rng.integers(0, 3) * 5):
        _doodle(rng, picture, rng.uniform(0, SHAPE[::-1]), rng.uniform(5, 40))
    grain = art.clouds(rng, SHAPE, rng.uniform(2, 40)) * rng.uniform(0, 0.08)
    return picture * (1 + grain[..., None]), centres[odd] if dark_only else centres


def _doodle(rng: Random, picture: Array, centre: Array, size: float) -> None:
    match int(rng.integers(3)):
        case 0:
            art.draw_fish(picture, centre, size, rng.uniform(0, 7), _paint(rng))
        case 1:
            art.fill(picture, _tile(centre, size, rng.random()), _paint(rng))
        case _:
            art.fill(
                picture,
                art.oval(centre, size, size * rng.uniform(0.4, 1), rng.uniform(0, 4)),
                _paint(rng),
            )
    for _ in range(rng.integers(3)):
        part = art.oval(centre + rng.normal(0, size / 3, 2), *(size * rng.uniform(0.1, 0.6, 2)))
        art.fill(picture, part, _paint(rng))


@dataclass(frozen=True)
class Pieces:
    """How the pieces of one board are drawn."""

    radius: float
    glass: bool
    squash: float
    dome: float
    rings: float
    outline: float
    glint: float
    shadow: Array
    sticker: float  # the share of the radius that has a second colour
    metal: float  # how much one piece's brightness differs from the next one's

    @classmethod
    def any(cls, rng: Random, pitch: float) -> Pieces:
        def maybe(most: float) -> float:
            return max(0, rng.uniform(-most, most))

        radius, glass = pitch * rng.uniform(0.22, 0.5), rng.random() < 0.3
        shadow = np.append(rng.normal(0, 0.2 * radius, 2), maybe(0.7))
        return cls(
            radius,
            glass,
            1 - maybe(0.4),
            maybe(0.8),
            maybe(0.5),
            rng.uniform(-0.9, 0.5),
            maybe(1),
            shadow,
            rng.uniform(0.4, 0.8) * (not glass and rng.random() < 0.25),
            maybe(0.35),
        )

    def colour(self, paints: Array) -> Array:
        return np.asarray(paints[0] + (paints[1] - paints[0]) * min(1.5 * self.sticker**2, 1))

    def draw(self, rng: Random, picture: Array, centre: Array, paints: Array) -> None:
        colour = paints[0]
        left, top = np.maximum(centre - 1.6 * self.radius, 0).astype(int)
        patch = picture[top : top + int(3.2 * self.radius), left : left + int(3.2 * self.radius)]
        at = centre - [left, top]
        y, x = np.indices(patch.shape[:2], dtype=np.float32)

        def reach(offset: Array) -> Array:
            east, south = (at + offset).tolist()
            return np.asarray(np.hypot(x - east, (y - south) / self.squash) / self.radius)

        out = reach(np.zeros(2))
        patch *= (
            1 - (self.shadow[2] * np.clip((1.15 - reach(self.shadow[:2])) * 4, 0, 1))[..., None]
        )
        shade = (
            1
            - self.dome * np.clip(reach(-self.shadow[:2]), 0, 1) ** 2
            + self.rings * np.cos(out * 11) / 2
        )
        shade *= np.exp(self.metal * (rng.normal() + 0.5 * art.clouds(rng, out.shape, 5)))
        inside = reach(rng.normal(0, 0.06 * self.radius, 2)) < self.sticker
        body = np.where(inside[..., None], paints[1], colour) * shade[..., None]
        if self.glass:
            body = patch * (1 - self.dome) + self.dome * rng.uniform(0.5, 0.9)
            size, angle = self.radius * rng.uniform(0.6, 0.9), rng.uniform(0, 7)
            if rng.random() < 0.2:
                art.fill(body, art.oval(at, size, size * rng.uniform(0.1, 0.4), angle), colour)
            else:
                art.draw_fish(body, at, size, angle, colour)
        body = art.blend(body, float(self.outline > 0), (out > 0.87) * abs(self.outline))
        body = art.blend(body, 1.0, (reach(np.full(2, -0.35 * self.radius)) < 0.2) * self.glint)
        patch[:] = art.blend(patch, body, out < 1)


def _see_through(rng: Random, picture: Array, holes: Array, wall: Array) -> Array:
    """The room behind the holes has its own light, and things come and go in it."""
    room = np.full((*SHAPE, 3), wall, np.float32)
    for _ in range(rng.integers(12)):
        grey = np.full(3, rng.uniform(0, 0.9) ** 2) * np.exp(rng.normal(0, 0.15, 3))
        at, size = rng.uniform(0, SHAPE[::-1]), rng.uniform(1.2, 9, 2) ** 2
        art.fill(room, art.place(_tile(np.zeros(2), 1, 1) * size, at, rng.uniform(0, 4)), grey)
    light = rng.normal(-0.3, 0.45) + art.clouds(rng, SHAPE, 200) * rng.uniform(0, 0.4)
    return art.blend(picture, room * np.exp(light)[..., None], holes)


def _contrast(before: Array, after: Array, at: Array) -> float:
    left, top = np.maximum(at - 14, 0).astype(int)
    window = np.s_[top : top + 28, left : left + 28]
    return float(np.abs(np.sqrt(np.abs(before[window])) - np.sqrt(np.abs(after[window]))).mean())


def draw_scene(seed: int) -> Scene:
    rng = np.random.default_rng([2, seed])
    pitch = SPACE_PX * FINE * rng.uniform(0.85, 1.25)
    bare, centres = _board(rng, pitch)
    style = rng.choice(["pieces", "holes", "flips", "slides"], p=[0.47, 0.23, 0.15, 0.15])
    has_two_looks = style in ("flips", "slides")
    if style == "slides":
        centres = (
            centres[(np.round(centres / pitch - 0.7) % 2 == 0).all(1)]
            if rng.random() < 0.9
            else centres
        )
        for centre in centres:
            _doodle(rng, bare, centre, pitch * rng.uniform(0.5, 0.9))
            _doodle(rng, bare, centre, pitch * rng.uniform(0.2, 0.45))
    changed, look = bare.copy(), int(rng.integers(1 << 30))
    for centre in centres if has_two_looks else []:
        same = np.random.default_rng(look) if style == "flips" else rng
        _doodle(same, changed, centre, pitch * same.uniform(0.25, 0.47))
    kind, palette = Pieces.any(rng, pitch), np.reshape([_paint(rng) for _ in range(8)], (4, 2, 3))
    wander = rng.uniform(0, 0.35) ** 2 * pitch
    holes = np.zeros(SHAPE, np.float32)
    wall = art.hsv(rng.uniform(0, 0.2), rng.uniform(0, 0.3), rng.uniform(0.3, 1))
    if style == "holes":
        radius = pitch * rng.uniform(0.28, 0.42)
        kind, wander = (
            replace(kind, radius=radius * rng.uniform(1, 1.15), glass=False, squash=1),
            0.5,
        )
        palette[:, 0] = [
            art.hsv(rng.random(), rng.uniform(0.6, 1), rng.uniform(0.6, 1)) for _ in palette
        ]
        bare[:] = art.any_colour(rng) if rng.random() < 0.5 else art.plastic_colour(rng) * 0.5
        depth = rng.normal(0, 0.12 * radius, 2)
        for centre in centres:
            art.fill(bare, art.oval(centre, radius * 1.1, radius * 1.1), bare[0, 0] * 0.5)
            cv2.circle(holes, (centre + depth).astype(int).tolist(), int(radius * 0.95), (1,), -1)
        bare = changed = _see_through(rng, bare, holes, wall)
    views, spots, pieces = [bare, changed], [], []
    for view in range(2, 2 + POSITIONS):
        picture, crowd = bare.copy(), 0 if style == "slides" else rng.choice([0.1, 0.35, 0.6, 0.9])
        if style == "holes":
            picture = _see_through(rng, picture, holes, wall)
        unplayed = picture.copy()
        contents = np.where(rng.random(len(centres)) < 0.45 * has_two_looks, CHANGED, BARE)
        contents[rng.random(len(centres)) < crowd] = PIECE
        for centre in centres[contents == CHANGED]:
            left, top = np.maximum(centre - pitch / 2, 0).astype(int)
            window = np.s_[top : top + int(pitch) + 1, left : left + int(pitch) + 1]
            picture[window] = changed[window]
        for centre, content in zip(centres, contents, strict=True):
            paints = palette[int(rng.integers(4))]
            at = centre + rng.normal(0, wander, 2)
            if content == PIECE:
                kind.draw(rng, picture, at, paints)
                pieces.append([view, *(at - 0.5) / FINE])
            # Nobody could read a piece or a flap that looks just like the board under it.
            if _contrast(unplayed, picture if content == PIECE else changed, at) > 0.06 or (
                content == BARE and style != "slides"
            ):
                spots.append([view, *(centre - 0.5) / FINE, content, *kind.colour(paints)])
        views.append(picture)
    small = [
        encode(cv2.resize(view, (WIDTH_PX, HEIGHT_PX), interpolation=cv2.INTER_AREA))
        for view in views
    ]
    return Scene(np.array(small), np.array(spots).reshape(-1, 7), np.array(pieces).reshape(-1, 3))
