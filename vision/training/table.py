"""Pictures an invented toy through a whole camera, for testing teaching and reading end to end."""

from __future__ import annotations

import json
from pathlib import Path

import cv2
import numpy as np

from piranha_vision import Picture, save_picture
from piranha_vision.arrays import Array
from piranha_vision.river.layout import FISH, GRID, SET_UPS, SYMBOLS
from training import art
from training.hands import Hand, paint_hand
from training.toy import Toy
from training.trace import MIDDLE, any_room, ceiling_light, direction, photograph

SIZE = (640, 480)
CONDITIONS = ("same", "light", "light", "bump", "hand", *["bump and light"] * 3)


class Table:
    """One toy, one set of fish and one camera: any way round, tilted, bent, perhaps mirrored."""

    def __init__(self, seed: int) -> None:
        self.rng = rng = np.random.default_rng([3, seed])
        self.toy, self.rough = Toy(rng), rng.uniform(0.08, 0.3)
        self.fish = {
            symbol: art.hsv(
                hue + rng.normal(0, 0.01), rng.uniform(0.7, 0.9), rng.uniform(0.7, 0.95)
            )
            for symbol, hue in zip("YOPG", art.FISH_HUES, strict=True)
        }
        distance = rng.uniform(11, 18)
        self.eye = MIDDLE + distance * direction(rng.uniform(0, 0.52), rng.uniform(0, 7))
        ahead = (MIDDLE - self.eye) / distance
        right = np.cross(ahead, direction(np.pi / 2, rng.uniform(0, 7)))
        right /= np.linalg.norm(right)
        down = np.cross(ahead, right) * rng.choice([-1, 1])
        pixels = np.indices(SIZE).T - np.array(SIZE) / 2
        pixels *= 1 + rng.uniform(-0.05, 0.3) * (pixels**2).sum(2, keepdims=True) / SIZE[0] ** 2
        rays = ahead + pixels @ np.array([right, down]) / (distance * rng.uniform(30, 46))
        self.aims = self.eye[:2] - rays[..., :2] * self.eye[2] / rays[..., 2:]
        self.cloth = art.cloth(rng, SIZE[::-1])
        self.room = ceiling_light(rng)

    def picture(self, river: str, zone: str, safe: int, condition: str = "same") -> Picture:
        rng, toy = self.rng, self.toy
        is_flipped = np.zeros((4, 5), bool)
        is_flipped[tuple(GRID.astype(int).T)] = [symbol == "x" for symbol in river]
        position = toy.without_marbles(is_flipped, knocked="bump" in condition)
        for at, symbol in zip(GRID, river, strict=True):
            if symbol in self.fish:
                toy.put(position, at, on_spot=True, colour=self.fish[symbol])
        for column in (column for column, symbol in enumerate(zone) if symbol == "X"):
            toy.put(position, np.array([column, toy.slot_y]), on_spot=True, piranha=True)
        before = len(position.marbles)
        toy.scatter(position, safe, np.array([1.5, toy.safe_y]), toy.safe_half)
        self.in_safe = len(position.marbles) - before  # a small safe area holds fewer than asked
        # Even setting out marbles nudges the toy a little.
        knock = rng.uniform(-1, 1, 3) * (0.9 if "bump" in condition else 0.05)
        turn, to = 0.25 * knock[2], MIDDLE[:2] + knock[:2]
        aims = art.place(self.aims - MIDDLE[:2], to, turn)
        eye = np.append(art.place(self.eye[:2] - MIDDLE[:2], to, turn), self.eye[2])
        room = any_room(rng, eye) if "light" in condition else self.room
        light = photograph(rng, position, room, self.rough, eye, aims)
        far = (np.abs(aims - MIDDLE[:2]) > [3.9, 5.3]).any(axis=2)
        return self._expose(art.blend(light, self.cloth, far), aims, condition == "hand")

    def _expose(self, light: Array, aims: Array, hand: bool) -> Picture:
        rng, picture = self.rng, light[..., ::-1] ** (1 / 2.2)
        if hand:
            off = np.linalg.norm(aims - rng.uniform([0, 0], [3, 6]), axis=2)
            tip = np.array(np.unravel_index(off.argmin(), off.shape)[::-1])
            picture = paint_hand(rng, picture, Hand.any(rng).placed(rng, tip, SIZE, 1.7))
        picture = cv2.GaussianBlur(picture, (0, 0), 0.8) * 215 + rng.normal(0, 2.5, picture.shape)
        return np.asarray(np.clip(picture, 0, 255), np.uint8)


def write_table(folder: Path, seed: int, frames: int) -> None:
    """Writes teach/STEP.jpg, frames/N.jpg and labels.jsonl."""
    table, labels = Table(seed), []
    for step, set_up in SET_UPS.items():
        river = "".join(SYMBOLS[content] for content in set_up.values())
        zone, safe = "XXXX" if step == "school" else "....", FISH if step == "safe" else 0
        save_picture(folder / "teach" / f"{step}.jpg", table.picture(river, zone, safe))
    for number in range(frames):
        rng, condition = table.rng, CONDITIONS[number % len(CONDITIONS)]
        bare = "".join(rng.choice([".", "x"], 20, p=[0.6, 0.4])) if number % 3 == 1 else "." * 20
        river = "".join(rng.choice(list("YOPG")) if rng.random() < 0.35 else s for s in bare)
        zone, image = "".join(rng.choice([".", "X"], 4)), f"frames/{number:03}.jpg"
        save_picture(folder / image, table.picture(river, zone, int(rng.integers(8)), condition))
        rows = "/".join(river[start : start + 4] for start in range(0, 20, 4))
        label = {"image": image, "condition": condition, "river": rows, "zone": zone}
        labels.append(json.dumps(label | {"safe": {"fish": table.in_safe}}) + "\n")
    (folder / "labels.jsonl").write_text("".join(labels))
