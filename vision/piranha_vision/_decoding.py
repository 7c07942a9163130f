"""Turns an opened JPEG or PNG into a picture, holding only one full-size copy of it."""

from __future__ import annotations

import math
import os
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps
from PIL.JpegImagePlugin import JpegImageFile

from piranha_vision.arrays import Picture

_STRIP_PIXELS = 500_000
_ORIENTATION = 0x0112
_PIXEL_BYTES = {"1": 1, "L": 1, "P": 1, "I;16": 2}  # Pillow keeps every other mode in four


class Decoding:
    """Nothing is decoded until `picture` is asked for, so `needs_bytes` can be judged first."""

    def __init__(self, image: Image.Image, file: BinaryIO, shrink: float) -> None:
        self._image = image
        width, height = (max(round(side * shrink), 1) for side in image.size)
        self._size = width, height
        buffered = _jpeg_buffer_bytes(image, file) if isinstance(image, JpegImageFile) else 0
        image.draft("RGB", (width + 1, height + 1))  # a JPEG can shrink as it is decoded
        pixels = image.height * (image.width * _PIXEL_BYTES.get(image.mode, 4) + 8)
        two_rows = 2 * 8 * image.width
        # Pillow reads whatever else is in the file whole, and then copies it.
        extras = 2 * file.seek(0, os.SEEK_END)
        self.needs_bytes = buffered + pixels + two_rows + extras + 4 * width * height

    def picture(self) -> Picture:
        small = self._shrunk()
        small.getexif()[_ORIENTATION] = self._image.getexif().get(_ORIENTATION, 1)
        self._image.close()
        return np.ascontiguousarray(np.asarray(ImageOps.exif_transpose(small))[..., ::-1])

    def _shrunk(self) -> Image.Image:
        image, (width, height) = self._image, self._size
        small = Image.new("RGB", self._size)
        rows = max(1, _STRIP_PIXELS * height // (image.width * image.height))
        for top in range(0, height, rows):
            bottom = min(top + rows, height)
            start, end = top * image.height / height, bottom * image.height / height
            strip = _in_colour(image.crop((0, int(start), image.width, math.ceil(end))))
            box = (0, start - int(start), image.width, end - int(start))
            small.paste(strip.resize((width, bottom - top), Image.Resampling.BOX, box), (0, top))
        return small


def _in_colour(strip: Image.Image) -> Image.Image:
    if strip.mode.startswith("I"):  # 16-bit grey, which Pillow would clip to white
        strip = Image.fromarray((np.asarray(strip) >> 8).astype(np.uint8))
    return strip.convert("RGB")


def _jpeg_buffer_bytes(image: JpegImageFile, file: BinaryIO) -> int:
    """Unless one scan holds everything, libjpeg keeps two bytes a sample until the last."""
    samplings = [across * down for _, across, down, _ in image.layer]
    # Pillow has just read the first scan's header, whose length says how many colours it has.
    file.seek(max(file.tell() - 8 - 2 * len(samplings), 0))
    if file.read(2) == b"\xff\xda" and not image.info.get("progressive"):
        return 0
    return 2 * image.width * image.height * sum(samplings) // max([1, *samplings])
