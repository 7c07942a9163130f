"""Random colours, textures and doodles. Colours are linear RGB from 0 to 1."""

from __future__ import annotations

import colorsys

import cv2
import numpy as np

from piranha_vision.arrays import Array
from training.scene import Random

FISH_HUES = (0.145, 0.04, 0.80, 0.32)


def hsv(hue: float, saturation: float, value: float) -> Array:
    return np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value), np.float32) ** 2.2


def any_colour(rng: Random) -> Array:
    return hsv(rng.random(), rng.random() ** 0.6, rng.uniform(0.15, 0.97))


def plastic_colour(rng: Random) -> Array:
    """Mostly the blues of the real toy."""
    if rng.random() < 0.08:
        return hsv(rng.random(), rng.uniform(0.1, 0.9), rng.uniform(0.45, 0.9))
    return hsv(rng.uniform(0.5, 0.66), rng.uniform(0.5, 0.9), rng.uniform(0.5, 0.88))


def fish_colour(rng: Random) -> Array:
    """Mostly the four colours in the box, sometimes a marble from another toy."""
    if rng.random() < 0.14:
        return any_colour(rng)
    kind = int(rng.integers(4))
    value = rng.uniform(0.8, 0.98) if kind < 2 else rng.uniform(0.55, 0.85)
    return hsv(FISH_HUES[kind] + rng.normal(0, 0.017), rng.uniform(0.62, 0.95), value)


def skin_colour(rng: Random) -> Array:
    tone = rng.random()
    saturation = rng.uniform(0.15, 0.45) + 0.2 * (1 - tone)
    return hsv(rng.uniform(0.0, 0.09), saturation, 0.28 + 0.68 * tone)


def clouds(rng: Random, shape: tuple[int, ...], size_px: float) -> Array:
    """Smooth noise with a spread of about one."""
    coarse = rng.standard_normal((int(shape[0] / size_px) + 3, int(shape[1] / size_px) + 3))
    return cv2.resize(coarse.astype(np.float32), shape[1::-1], interpolation=cv2.INTER_CUBIC)


def blend(picture: Array, colour: Array | float, cover: Array) -> Array:
    weights = cv2.cvtColor(np.asarray(cover, np.float32), cv2.COLOR_GRAY2BGR)
    return np.asarray(picture + (np.asarray(colour, np.float32) - picture) * weights, np.float32)


def fill(picture: Array, points: Array, colour: Array | float) -> None:
    value = np.broadcast_to(colour, 3).tolist()
    cv2.fillPoly(picture, [np.round(points * 16).astype(np.int32)], value, shift=4)


def oval(centre: Array, long: float, short: float, angle: float = 0.0) -> Array:
    turn = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    return place(np.c_[long * np.cos(turn), short * np.sin(turn)], centre, angle)


def place(points: Array, centre: Array, angle: float) -> Array:
    cos, sin = np.cos(angle), np.sin(angle)
    return np.asarray(points @ np.array([[cos, sin], [-sin, cos]]) + centre)


def draw_fish(picture: Array, centre: Array, size: float, angle: float, colour: Array) -> None:
    def at(*points: tuple[float, float]) -> Array:
        return place(np.array(points) * size, centre, angle)

    fill(picture, oval(at((0.15, 0))[0], 0.8 * size, 0.58 * size, angle), colour)
    fill(picture, at((-0.4, 0), (-1, 0.5), (-1, -0.5)), colour)
    fill(picture, at((0.3, 0.1), (0.85, 0.1), (0.7, 0.35), (0.55, 0.2), (0.4, 0.4)), 0.85)
    eye = at((0.5, -0.2))[0]
    fill(picture, oval(eye, 0.17 * size, 0.17 * size), 0.9)
    fill(picture, oval(eye, 0.08 * size, 0.08 * size), 0.01)


def cloth(rng: Random, shape: tuple[int, int]) -> Array:
    """Wood, gingham, carpet, spots or a plain table."""
    y, x = np.indices(shape, dtype=np.float32)
    angle, period = rng.uniform(0, np.pi), rng.uniform(8, 60)
    along = (x * np.cos(angle) + y * np.sin(angle)) * 2 * np.pi / period
    across = (y * np.cos(angle) - x * np.sin(angle)) * 2 * np.pi / period
    first, second = any_colour(rng), any_colour(rng)
    match int(rng.integers(6)):
        case 0 | 1:
            first = skin_colour(rng) * np.array([1, 0.9, 0.6])
            second = first * rng.uniform(0.3, 0.9)
            cover = 0.5 + 0.5 * np.sin(along + 2 * clouds(rng, shape, 70))
        case 2:
            first = np.full(3, rng.uniform(0.5, 0.9))
            cover = 0.5 * (np.sin(along) > 0) + 0.5 * (np.sin(across) > 0)
        case 3:
            second = first * 0.4
            cover = np.clip(0.5 + 0.4 * clouds(rng, shape, rng.uniform(1.5, 8)), 0, 1)
        case 4:
            cover = 1.0 * (np.sin(along) + np.sin(across) > rng.uniform(0, 1.5))
        case _:
            first = first * 0.3 + rng.uniform(0, 0.6)
            cover = np.zeros(shape)
    return blend(np.broadcast_to(first, (*shape, 3)), second, cover)


def rug(rng: Random, shape: tuple[int, int]) -> Array:
    """Bold blotches, spots, stripes or pictures, often as large as a hand and in its colours."""

    def dye() -> Array:
        return (
            skin_colour(rng) if rng.random() < 0.3 else any_colour(rng) * 0.8 + 0.2 * rng.random()
        )

    picture = np.full((*shape, 3), dye(), np.float32)
    y, x = np.indices(shape, dtype=np.float32) * (2 * np.pi / rng.uniform(7, 45))
    for _ in range(rng.integers(1, 4)):
        match int(rng.integers(5)):
            case 0 | 1:
                cover = clouds(rng, shape, rng.uniform(7, 35)) > rng.uniform(-0.2, 0.8)
            case 2:
                cover = np.sin(x) + np.sin(y) > rng.uniform(0.3, 1.6)
            case 3:
                cover = np.sin(x if rng.random() < 0.5 else y) > rng.uniform(-0.3, 0.9)
            case _:
                for at in rng.uniform(0, shape[::-1], (int(rng.integers(5, 50)), 2)):
                    draw_fish(picture, at, rng.uniform(4, 18), rng.uniform(0, 7), dye())
                continue
        picture = blend(picture, dye(), cover * rng.uniform(0.4, 1))
    pile = clouds(rng, shape, rng.uniform(1, 3)) * max(0, rng.uniform(-0.15, 0.3))
    return np.asarray(picture * np.exp(pile)[..., None])


def smear(picture: Array, length_px: float, heading: float) -> Array:
    """What a shutter makes of something that moves."""
    reach = int(length_px / 2) + 1
    path = np.zeros((2 * reach + 1,) * 2, np.float32)
    half = np.array([np.cos(heading), np.sin(heading)]) * length_px / 2
    start, end = np.rint([reach + half, reach - half]).astype(int).tolist()
    cv2.line(path, start, end, (1,))
    return cv2.filter2D(picture, -1, path / path.sum(), borderType=cv2.BORDER_REPLICATE)
