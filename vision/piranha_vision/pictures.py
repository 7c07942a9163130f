"""Loads pictures as people save them."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image

from piranha_vision._decoding import Decoding
from piranha_vision.arrays import Picture
from piranha_vision.errors import Problem, TeachingFault, VisionError

MAX_PIXELS = 64_000_000
MAX_BYTES = 100_000_000
LONGEST_PX = 1600
SUFFIXES = (".jpg", ".jpeg", ".png")

_MOST_MEMORY_BYTES = 280_000_000  # with the program itself, under the 400 MB of a Pi Zero
# Other kinds that cameras save. Such a picture is not missing, and loading it says what is wrong.
_OTHER_SUFFIXES = (".heic", ".heif", ".hif", ".avif", ".webp", ".jfif", ".dng", ".tif", ".tiff")


def decode_picture(file: BinaryIO, name: str, longest_px: int | None = None) -> Picture:
    too_large = VisionError(
        f"{name} has more than {MAX_PIXELS // 10**6} megapixels: save it smaller."
    )
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(file, formats=["JPEG", "PNG"]) as image,
        ):
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            shrink = min(1, longest_px / max(image.size)) if longest_px else 1
            decoding = Decoding(image, file, shrink)
            if decoding.needs_bytes > _MOST_MEMORY_BYTES:
                raise VisionError(f"{name} would take too much memory to read: save it smaller.")
            return decoding.picture()
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        if _is_heic(file):
            raise VisionError(
                f"{name} is a HEIC picture, which cannot be read: export it as a JPEG, or on an "
                "iPhone choose Settings, Camera, Formats, Most Compatible and take it again."
            ) from None
        raise VisionError(f"{name} is not a whole JPEG or PNG picture.") from None


def _is_heic(file: BinaryIO) -> bool:
    """By its content, since renaming it .jpg is the first thing that people try."""
    file.seek(0)
    head = file.read(32)
    return head[4:8] == b"ftyp" and any(brand in head for brand in (b"heic", b"heix", b"hevc"))


def load_picture(path: Path | str, longest_px: int | None = LONGEST_PX) -> Picture:
    """The picture upright, and shrunk if a side is longer than `longest_px`."""
    path = Path(path)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise VisionError(f"{path} is larger than {MAX_BYTES // 10**6} MB: save it smaller.")
        if not path.is_file():
            raise VisionError(f"{path} is not a picture file.")
        with path.open("rb") as file:
            return decode_picture(file, str(path), longest_px)
    except OSError as error:
        raise VisionError(f"Cannot read the picture {path}: {error.strerror}.") from None


def save_picture(path: Path | str, picture: Picture) -> None:
    """Writes a JPEG or else a PNG, as the name says, making its folder if need be."""
    path = Path(path)
    suffix = path.suffix.lower() if path.suffix.lower() in SUFFIXES else ".png"
    options = [] if suffix == ".png" else [cv2.IMWRITE_JPEG_QUALITY, 85]
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(cv2.imencode(suffix, picture, options)[1].tobytes())
    except OSError as error:
        raise VisionError(f"Cannot save the picture {path}: {error.strerror}.") from None


def find_pictures(folder: Path | str, names: Iterable[str]) -> dict[str, Picture]:
    """Loads NAME.jpg, NAME.jpeg or NAME.png, in any letter case, for each name."""
    try:
        files = sorted(Path(folder).iterdir())
    except OSError as error:
        raise VisionError(f"Cannot read the folder {folder}: {error.strerror}.") from None
    paths = {}
    for name in names:
        named = [path for path in files if path.stem.casefold() == name.casefold()]
        found = [path for path in named if path.suffix.lower() in SUFFIXES]
        found = found or [path for path in named if path.suffix.lower() in _OTHER_SUFFIXES][:1]
        if not found:
            raise TeachingFault(
                name, Problem.MISSING, f"is missing: add {name}.jpg or {name}.png to {folder}"
            )
        if len(found) > 1:
            raise VisionError(
                f"Both {found[0].name} and {found[1].name} could be the '{name}' picture: keep one."
            )
        paths[name] = found[0]
    return {name: load_picture(path) for name, path in paths.items()}


def resized(picture: Picture, size: tuple[int, int]) -> Picture:
    if picture.shape[1::-1] == size:
        return picture
    method = cv2.INTER_AREA if size[0] < picture.shape[1] else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(picture, size, interpolation=method), np.uint8)


def size_within(picture: Picture, longest_px: int) -> tuple[int, int]:
    """The picture's width and height, scaled so that the longer is `longest_px`."""
    height, width = picture.shape[:2]
    scale = longest_px / max(width, height)
    return max(round(width * scale), 1), max(round(height * scale), 1)
