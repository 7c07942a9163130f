"""Which cameras there are, and whether the chosen one sends pictures."""

from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from piranha_firmware.devices.camera import list_cameras
from piranha_firmware.doctor.finding import Finding, Verdict
from piranha_firmware.errors import UserError
from piranha_firmware.ports import Camera
from piranha_rules._text import Text
from piranha_vision import Picture

_SETTLING_PICTURES = 10  # the exposure needs a few frames to find its level


def check_camera(open_camera: Callable[[], Camera], pictures: list[Picture]) -> Iterator[Finding]:
    """Adds what the camera sees to `pictures`."""
    try:
        camera = open_camera()
    except UserError as error:
        cure = Text("Set camera.source to the path of a whole video, or to auto.")
        yield Finding("camera", Verdict.FAULT, str(error), cure)
        return
    with closing(camera):
        for _ in range(_SETTLING_PICTURES):
            picture = camera.capture()
    pictures.append(picture)
    height, width = picture.shape[:2]
    yield Finding(
        "camera",
        Verdict.OK,
        Text(
            "The {camera} sends {width} by {height} pixels.",
            camera=camera.name,
            width=width,
            height=height,
        ),
    )


def check_choice(root: Path) -> Iterator[Finding]:
    cameras = list_cameras(root)
    for camera in cameras:
        if camera.built_in:
            cause = Text("{camera} is built into this computer.", camera=camera.name)
        else:
            cause = Text("{camera} is connected.", camera=camera.name)
        cure = ""
        if len(cameras) > 1:
            cure = Text(
                "To use it, pick it on the page under Aim the camera, or run `piranha config "
                '--set "camera.source={source}"`.',
                source=camera.source,
            )
        elif camera.built_in:
            cure = Text("If it cannot look down on the tray, plug in a webcam that can.")
        yield Finding("camera", Verdict.OK, cause, cure)
