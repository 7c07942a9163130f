"""Pictures for the vision tests.

`table/` and `printed_spaces/` were rendered by `python -m training table`.
Training never sees such toys.
"""

import json
from functools import cache
from pathlib import Path

import cv2
import numpy as np

import piranha_vision as vision
from piranha_vision import river

TABLE = Path(__file__).parent / "table"
PRINTED_SPACES = Path(__file__).parent / "printed_spaces"
LABELS = [json.loads(line) for line in (TABLE / "labels.jsonl").read_text().splitlines()]
SCHOOL = "Y.PO/.GY./OP.G/.Y.P/G.O."
SKIN = (120, 150, 205)


def teaching(folder=TABLE / "teach"):
    return vision.find_pictures(folder, river.STEPS)


@cache
def profile():
    return river.teach(teaching())


@cache
def places():
    return vision.Reader(profile()).read(teaching()["empty"]).places


def place(spot):
    return np.array(places()[spot])


def space_px():
    return float(np.linalg.norm(place("b3") - place("c3")))


def read(picture, taught=None):
    return river.describe(vision.Reader(taught or profile()).read(picture))


def marbles(text):
    """A river with the colours left out."""
    return text.translate(str.maketrans("YOPG", "****"))


def with_spots_from(picture, other, spots):
    mask = np.zeros(picture.shape[:2], np.uint8)
    for spot in spots:
        cv2.circle(mask, place(spot).round().astype(int).tolist(), round(0.55 * space_px()), 1, -1)
    return np.where(mask[..., None] > 0, other, picture)


def with_hand(picture, tip, towards, space=None):
    """An arm reaching to `tip` from the direction `towards`."""
    picture, space = picture.copy(), space or space_px()
    back = np.array(towards) / np.linalg.norm(towards) * space
    side = back[::-1] * [1, -1]

    def limb(start, end, width):
        ends = [np.round(point).astype(int).tolist() for point in (start, end)]
        cv2.line(picture, *ends, [0.8 * part for part in SKIN], round(width * space), cv2.LINE_AA)
        cv2.line(picture, *ends, SKIN, round(0.7 * width * space), cv2.LINE_AA)

    for finger in (-1.5, -0.5, 0.5, 1.5):
        limb(tip + side * finger * 0.36, tip + back * 1.4 + side * finger * 0.3, 0.33)
    limb(tip + back * 1.7, tip + back * 20, 1.3)
    return picture


def with_quick_hand(picture, tip, towards):
    """Smeared over most of a space, as a shutter leaves it."""
    steps = np.linspace(0, 0.8, 5)[:, None] * towards
    return np.mean([with_hand(picture, tip + step, towards) for step in steps], 0).astype(np.uint8)


def with_flying_marble(picture, at, colour):
    ends = [(at + step).astype(int).tolist() for step in (0, place("b2") - place("b3"))]
    streak = cv2.line(picture.copy(), *ends, colour, round(0.55 * space_px()), cv2.LINE_AA)
    return cv2.addWeighted(streak, 0.5, picture, 0.5, 0)


def moved(picture, by=(0, 0), degrees=0):
    height, width = picture.shape[:2]
    move = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    move[:, 2] += by
    return cv2.warpAffine(picture, move, (width, height), borderMode=cv2.BORDER_REPLICATE)


def lit(picture, gain=1.0, noise=0.0, seed=0):
    grain = np.random.default_rng(seed).standard_normal(picture.shape, np.float32) * noise
    return np.clip(picture * np.float32(gain) + grain, 0, 255).astype(np.uint8)


def printed(seed, colour=(200, 170, 90)):
    """A board with a print that never repeats."""
    rng = np.random.default_rng(seed)
    picture = np.full((480, 640, 3), colour, np.uint8)
    for x, y, radius, shade in rng.integers([0, 0, 3, 40], [640, 480, 12, 255], (300, 4)).tolist():
        cv2.circle(picture, (x, y), radius, (shade,) * 3, 2, cv2.LINE_AA)
    return picture
