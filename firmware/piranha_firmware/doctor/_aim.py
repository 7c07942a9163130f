"""Whether the camera is well aimed: its framing, the toy's size, the focus and the light."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from piranha_firmware.doctor.finding import Finding, Verdict
from piranha_firmware.doctor.sight import check_picture
from piranha_firmware.games._entry import Spots
from piranha_firmware.ports import Frame
from piranha_rules._text import Text
from piranha_vision.arrays import Array
from piranha_vision.board import spacing

LEAST_STEP_PX = 22  # from one spot to the next, as teaching needs
FEWEST_SPACES = 16  # a few are often lost to glare
# Round the spaces, in steps. The safe area lies in it, and so does a hand on its way in.
ROOM_STEPS = 1.4
ROOM_WHEN_READ_PX = 20

_CUT_OFF = {
    "left": Text("The toy is too near the picture's left edge."),
    "top": Text("The toy is too near the top of the picture."),
    "right": Text("The toy is too near the picture's right edge."),
    "bottom": Text("The toy is too near the bottom of the picture."),
}
_BY_EYE = Text("Check by eye that all of it shows, with two fingers' width to spare all round.")
_POINT = Text(
    "Point the camera straight down at the empty toy, from about 45 cm. If all of "
    "it already shows, carry on."
)


def check_aim(frame: Frame, spots: Spots) -> list[Finding]:
    """Always those four, in that order."""
    seen = {finding.part: finding for finding in check_picture(frame.picture)}
    unfocused = Finding("focus", Verdict.NOTE, Text("The focus cannot be judged in the dark."))
    light = replace(seen["exposure"], part="light")
    return [*_framing_and_size(frame, spots), seen.get("focus", unfocused), light]


def _framing_and_size(frame: Frame, spots: Spots) -> Iterator[Finding]:
    shape = frame.picture.shape
    if frame.reading and len(frame.reading.places) > 1:
        places = np.array(list(frame.reading.places.values()))
        yield from _judge(places, _tight_edges(places, shape, ROOM_WHEN_READ_PX))
    elif spots.find_spaces is None:
        cause = Text(
            "This toy is recognised only once it has been taught, and while it lies still."
        )
        yield Finding("framing", Verdict.NOTE, cause, _BY_EYE)
        yield Finding("size", Verdict.NOTE, Text("The toy should fill about half of the picture."))
    else:
        places = spots.find_spaces(frame.picture)
        tight = _tight_edges(places, shape, ROOM_STEPS * spacing(places)) if len(places) else []
        if tight or len(places) >= FEWEST_SPACES:
            yield from _judge(places, tight)
        else:
            yield Finding("framing", Verdict.FAULT, Text("The toy cannot be made out."), _POINT)
            yield Finding("size", Verdict.NOTE, Text("The size is judged once the toy is in view."))


def _tight_edges(places: Array, shape: tuple[int, ...], room_px: float) -> list[str]:
    height, width = shape[:2]
    gaps = [*places.min(axis=0), *(np.array([width, height]) - places.max(axis=0))]
    return [edge for edge, gap in zip(_CUT_OFF, gaps, strict=True) if gap < room_px]


def _judge(places: Array, tight: list[str]) -> Iterator[Finding]:
    if {"left", "right"} <= set(tight) or {"top", "bottom"} <= set(tight):
        cure = Text("Turn the camera so that the picture's long side runs along the toy.")
        yield Finding(
            "framing", Verdict.FAULT, Text("The toy does not fit into the picture."), cure
        )
        yield Finding(
            "size", Verdict.FAULT, Text("The toy looks too big."), Text("Raise the camera.")
        )
        return
    if tight:
        cure = Text("Move the toy or the camera until the toy is in the middle.")
        yield Finding("framing", Verdict.FAULT, _CUT_OFF[tight[0]], cure)
    else:
        yield Finding("framing", Verdict.OK, Text("The whole toy is in view."))
    if spacing(places) < LEAST_STEP_PX:
        yield Finding(
            "size", Verdict.FAULT, Text("The toy looks too small."), Text("Lower the camera.")
        )
    else:
        yield Finding("size", Verdict.OK, Text("The toy is big enough to read."))
