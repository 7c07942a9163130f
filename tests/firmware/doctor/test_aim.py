"""The verdict on a camera's aim, with the simulated toys moved about under it."""

from functools import cache

import cv2
import numpy as np
import pytest

from piranha_firmware.app.simulated import taught_profiles
from piranha_firmware.doctor._aim import check_aim
from piranha_firmware.games._registry import GAMES
from piranha_firmware.ports import Frame
from piranha_firmware.settings import Settings
from piranha_firmware.sim.stage import Stage
from piranha_vision import Reader


@cache
def bare(game):
    return next(iter(Stage(1, Settings()).teaching_pictures(game).values()))


def seen(game="piranha", zoom=0.9, turn=0, shift=(0, 0)):
    matrix = cv2.getRotationMatrix2D((320, 240), turn, zoom)
    matrix[:, 2] += shift
    smooth = cv2.GaussianBlur(bare(game), (0, 0), 0.3 / zoom)
    return cv2.warpAffine(smooth, matrix, (640, 480), borderValue=(150, 190, 215))


def complaints(picture, game="piranha", reading=None):
    findings = check_aim(Frame(picture, reading, 0), GAMES[game].spots())
    assert [finding.part for finding in findings] == ["framing", "size", "focus", "light"]
    assert all(finding.cure for finding in findings if finding.verdict == "fault")
    return {each.part: each.cause for each in findings if each.verdict != "ok"}


@pytest.mark.parametrize(("zoom", "turn"), [(0.9, 0), (1.2, 90), (0.6, 205)])
def test_an_untaught_tray_that_is_well_placed_passes(zoom, turn):
    assert complaints(seen(zoom=zoom, turn=turn)) == {}


@pytest.mark.parametrize(
    ("shift", "edge"),
    [((-250, 0), "left"), ((250, 0), "right"), ((0, -110), "top"), ((0, 110), "bottom")],
)
def test_the_edge_that_cuts_it_off_is_named(shift, edge):
    said = complaints(seen(shift=shift))
    assert (list(said), edge in said["framing"]) == (["framing"], True)


def test_too_far_too_near_blurred_dark_and_elsewhere():
    assert complaints(seen(zoom=0.35)) == {"size": "The toy looks too small."}
    assert complaints(seen(zoom=1.7))["size"] == "The toy looks too big."
    assert "blurred" in complaints(cv2.GaussianBlur(seen(), (0, 0), 5))["focus"]
    assert "too dark" in complaints(seen() // 10)["light"]
    carpet = np.random.default_rng(0).normal((170, 90, 40), 12, (120, 160, 3)).astype(np.uint8)
    for elsewhere in (seen("seals"), cv2.resize(carpet, (640, 480))):
        assert complaints(elsewhere)["framing"] == "The toy cannot be made out."


def test_the_seals_are_left_to_the_eye_until_they_are_taught():
    picture = bare("seals")
    assert list(complaints(picture, "seals")) == ["framing", "size"]
    reading = Reader(taught_profiles(Stage(1, Settings())).get("seals")).read(picture)
    assert complaints(picture, "seals", reading) == {}
