"""A video file, read frame by frame in any order."""

import os
import stat
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np

from piranha_firmware.errors import UserError
from piranha_firmware.text import reason
from piranha_rules._text import Text
from piranha_vision import Picture
from piranha_vision.pictures import LONGEST_PX, resized, size_within

_FRAME_RATES = 1.0, 240.0
_NEAR_FRAMES = 30  # decoding this many costs about as much as a seek


class Film:
    """Raises UserError for a file that is not a whole video."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._video = _open(path)
        self._next = 0
        self.frames = int(self._video.get(cv2.CAP_PROP_FRAME_COUNT))
        self.frames_per_s = self._video.get(cv2.CAP_PROP_FPS)
        if self.frames < 1 or not _FRAME_RATES[0] <= self.frames_per_s <= _FRAME_RATES[1]:
            self.close()
            raise _damaged(path)

    def check_whole(self) -> None:
        # Some formats only estimate their length, so the very last frames may not exist.
        self.frame(self.frames - 1 - self.frames // 100)

    def frame(self, number: int) -> Picture:
        if not 0 <= number - self._next <= _NEAR_FRAMES:
            self._video.set(cv2.CAP_PROP_POS_FRAMES, number)
            self._next = number
        reached = all(self._video.grab() for _ in range(self._next, number + 1))
        self._next = number + 1
        decoded, pixels = self._video.retrieve()
        if not (reached and decoded):
            raise _damaged(self.path)
        picture = np.asarray(pixels, np.uint8)
        if max(picture.shape) > LONGEST_PX:
            return resized(picture, size_within(picture, LONGEST_PX))
        return picture

    def close(self) -> None:
        self._video.release()


def name_for_opencv(path: Path) -> str:
    """OpenCV crashes on a name that is not UTF-8, as from an old memory stick."""
    name = str(path.resolve())
    try:
        name.encode()
    except UnicodeEncodeError:
        raise UserError(
            Text("A video's path must be valid UTF-8, so rename {name}.", name=name)
        ) from None
    return name


def _open(path: Path) -> cv2.VideoCapture:
    try:
        if not stat.S_ISREG(path.stat().st_mode):  # opening a pipe would wait for ever
            raise UserError(Text("{path} is not a video file.", path=path))
        with path.open("rb") as file:
            head = file.read(12)
    except OSError as error:
        raise UserError(
            Text("Cannot read the video {path}: {reason}.", path=path, reason=reason(error))
        ) from None
    # FFmpeg would also play a picture, a text file, or a playlist of addresses.
    is_mp4 = head[4:8] in (b"ftyp", b"moov", b"mdat", b"wide", b"free")
    if not (is_mp4 or head[8:12] == b"AVI " or head.startswith(b"\x1a\x45\xdf\xa3")):
        raise UserError(Text("{path} is not an MP4, MOV, AVI, MKV or WebM video.", path=path))
    # Our own sentence says more than FFmpeg's and OpenCV's warnings.
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    with suppress(AttributeError):
        getattr(cv2.utils, "logging", cv2).setLogLevel(0)
    video = cv2.VideoCapture(name_for_opencv(path), cv2.CAP_FFMPEG)
    video.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # a phone's film, as its own player shows it
    return video


def _damaged(path: Path) -> UserError:
    return UserError(Text("The video {path} is cut short or damaged.", path=path))
