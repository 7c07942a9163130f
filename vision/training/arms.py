"""Whatever reaches over a table: jointed hands on sleeved arms, and heads."""

from __future__ import annotations

import cv2
import numpy as np

from piranha_vision.arrays import Array
from training import art
from training.hands import Hand
from training.scene import Random

# In palm widths. The fingertips are near TIP, and the arm runs to the right.
SHAPE, TIP, PALM_PX = (128, 320), np.array([10.0, 64.0]), 40
_Y, _X = (np.indices(SHAPE, dtype=np.float32) - TIP[::-1, None, None].astype(np.float32)) / PALM_PX


def _limb(start: Array, end: Array, radius: float, taper: float = 1.0) -> Array:
    (x, y), (dx, dy) = start.tolist(), (end - start).tolist()
    along = np.clip(((_X - x) * dx + (_Y - y) * dy) / (dx * dx + dy * dy + 1e-6), 0, 1)
    off = (_X - x - along * dx) ** 2 + (_Y - y - along * dy) ** 2
    return np.asarray(np.sqrt(np.maximum((radius * (1 + (taper - 1) * along)) ** 2 - off, 0)))


def _finger(rng: Random, root: Array, angle: float, length: float, radius: float) -> list[Array]:
    bones, bend = [], rng.normal(0, 0.15)
    for share in (0.45, 0.3, 0.25):
        end = root + length * share * np.array([-np.cos(angle), np.sin(angle)])
        bones.append(_limb(root, end, radius, 0.88))
        root, angle, radius = end, angle + bend, radius * rng.uniform(0.88, 1)
    return bones


def _hand(rng: Random) -> tuple[Array, Array]:
    """The relief of a hand, flat, spread, pinching, pointing or clenched, and of its sleeve."""
    lengths = np.array([0.9, 1, 0.93, 0.75]) * rng.uniform(0.75, 1.2)
    if (pose := rng.random()) < 0.45:
        lengths *= rng.uniform(0.2, 0.7) * rng.uniform(0.8, 1.2, 4)
    if pose < 0.17:
        lengths[0] = rng.uniform(0.6, 1)
    spread, radius = rng.uniform(-0.05, 0.3), rng.uniform(0.085, 0.14)
    knuckles = float(lengths.max())
    wrist = np.array([knuckles + rng.uniform(0.85, 1.2), 0])
    parts = [
        _limb(np.array([knuckles + 0.4, 0]), wrist - [0.3, 0], 0.5, 0.8) * rng.uniform(0.2, 0.7)
    ]
    for across, length in zip(np.linspace(0.37, -0.37, 4), lengths, strict=True):
        root = np.array([knuckles + 0.25 * abs(across), across])
        parts += _finger(rng, root, spread * across * 4 + rng.normal(0, 0.05), length, radius)
        parts.append(_limb(root, wrist + np.array([0, across * 0.4]), radius * 1.25))
    thumb = wrist + np.array([-0.2, 0.25])
    parts += _finger(rng, thumb, rng.uniform(0.2, 1), rng.uniform(0.6, 1.1), radius * 1.4)
    elbow = np.array([8, rng.normal(0, 0.4)])
    parts.append(_limb(wrist, elbow, rng.uniform(0.28, 0.42), rng.uniform(1.2, 2)))
    cuff = wrist + (elbow - wrist) * rng.uniform(0.08, 0.7) ** 1.3
    sleeve = _limb(cuff, elbow, rng.uniform(0.42, 0.7), 1.3)
    return np.max([*parts, sleeve], axis=0), sleeve


def _head(rng: Random) -> tuple[Array, Array]:
    """From above: hair, perhaps a brow, and shoulders."""
    radius = rng.uniform(0.9, 1.3)
    crown = np.array([radius + 0.1, 0])
    hair = _limb(crown, crown + np.array([0.4, 0]), radius)
    body = _limb(crown + np.array([2, 0]), np.array([8, 0]), 1.5) * 0.5
    brow = _limb(crown - [rng.uniform(0, 0.5), 0], crown, radius * 0.75)
    return np.max([hair, body, brow], axis=0), np.maximum(hair, body)


def any_arm(rng: Random) -> Hand:
    relief, sleeve = _head(rng) if rng.random() < 0.08 else _hand(rng)
    cover = relief > 0
    wrinkles = art.clouds(rng, SHAPE, rng.uniform(3, 14)) * rng.uniform(0, 0.012)
    relief = cv2.GaussianBlur(
        relief + wrinkles * (1 + 3 * (sleeve > 0)), (0, 0), rng.uniform(0.5, 2)
    )
    south, east = np.gradient(relief * PALM_PX)
    lamp = rng.normal(0, 0.7, 2)
    facing = (1 + east * lamp[0] + south * lamp[1]) / np.sqrt(
        (1 + east**2 + south**2) * (1 + lamp @ lamp)
    )
    depth = 0 if rng.random() < 0.08 else rng.uniform(0.3, 0.95)  # a few are flat cartoons
    shading = (1 - depth + depth * np.maximum(facing, 0)) ** (1 / 2.2)
    shading *= 1 + art.clouds(rng, SHAPE, rng.uniform(8, 40)) * rng.uniform(0, 0.08)
    stripes = np.sin(_X * rng.uniform(4, 25) + art.clouds(rng, SHAPE, 20) * rng.uniform(0, 3) ** 2)
    pattern = (sleeve > 0) & (stripes > rng.uniform(-0.3, 2.2))
    layers = (shading * cover, sleeve > 0, pattern, cover)
    return Hand(cv2.merge([np.asarray(layer, np.float32) for layer in layers]))


def place_arm(
    rng: Random, arm: Hand, tip: Array, degrees: float, size: tuple[int, int], palm_px: float
) -> Array:
    """Its layers, reaching for `tip` from that side, left or right, and smeared if it is quick."""
    turn = cv2.getRotationMatrix2D((0, 0), degrees, palm_px / PALM_PX)
    turn[:, 1] *= rng.choice([-1, 1]) * rng.uniform(0.85, 1.15)
    turn[:, 2] = tip - turn[:, :2] @ TIP
    layers: Array = cv2.warpAffine(arm.layers, turn, size, borderMode=cv2.BORDER_REPLICATE)
    if rng.random() < 0.4:
        heading = -np.radians(degrees) + rng.normal(0, 0.7)
        layers = art.smear(layers, rng.uniform(0.1, 0.5) * min(palm_px, 45), heading)
    layers[..., :3] /= np.maximum(layers[..., 3:], 1e-3)
    return layers
