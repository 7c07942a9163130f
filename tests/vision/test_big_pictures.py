"""Pictures that cannot be read as they are: an iPhone's, and those too big for a Pi's memory."""

import io
import struct

import numpy as np
import pytest
from PIL import Image, ImageOps

import piranha_vision as vision
from piranha_vision import VisionError
from piranha_vision._decoding import Decoding
from tests.bench.big_pictures import png

HEIC = b"\0\0\0\x24ftypheic\0\0\0\0mif1MiHEMiPrmiafheic" + bytes(99)


@pytest.mark.parametrize("name", ["empty.HEIC", "Empty.heif", "empty.jpg"])
def test_an_iphones_picture_is_named_with_its_cure_even_when_renamed(tmp_path, name):
    (tmp_path / name).write_bytes(HEIC)
    (tmp_path / "empty.AAE").touch()
    with pytest.raises(VisionError, match=f"{name} is a HEIC picture.*JPEG.*Most Compatible"):
        vision.find_pictures(tmp_path, ["empty"])


def test_the_export_may_lie_beside_the_original_or_keep_its_name(tmp_path):
    (tmp_path / "empty.heic").write_bytes(HEIC)
    for name in ("empty.jpg", "safe.heic"):
        Image.new("RGB", (40, 30)).save(tmp_path / name, "JPEG")
    assert vision.find_pictures(tmp_path, ["empty", "safe"]).keys() == {"empty", "safe"}


def test_another_kind_of_picture_is_not_called_missing(tmp_path):
    Image.new("RGB", (40, 30)).save(tmp_path / "empty.tiff")
    with pytest.raises(VisionError, match=r"empty\.tiff is not a whole JPEG or PNG"):
        vision.find_pictures(tmp_path, ["empty"])


@pytest.mark.parametrize("orientation", range(1, 9))
def test_shrinking_in_strips_gives_what_shrinking_the_whole_would(tmp_path, orientation):
    pixels = np.random.default_rng(1).integers(0, 256, (900, 1201, 4), np.uint8)
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(pixels).save(tmp_path / "a.png", exif=exif, compress_level=0)
    with Image.open(tmp_path / "a.png") as image:
        whole = ImageOps.exif_transpose(image.convert("RGB").resize((400, 300), Image.BOX))
    assert np.array_equal(vision.load_picture(tmp_path / "a.png", 400)[..., ::-1], whole)


def jpeg_that_claims_64_megapixels(**options):
    saved = io.BytesIO()
    Image.new("RGB", (48, 32)).save(saved, "JPEG", **options)
    return saved.getvalue().replace(struct.pack(">HH", 32, 48), struct.pack(">HH", 8000, 8000), 1)


def needs_mb(data):
    with Image.open(file := io.BytesIO(data)) as image:
        return Decoding(image, file, 0.2).needs_bytes // 10**6


def test_a_jpeg_in_several_scans_is_known_to_need_more():
    plain = jpeg_that_claims_64_megapixels(subsampling=0)
    all_colours, one_colour = (
        b"\xff\xda\0\x0c\x03\x01\0\x02\x11\x03\x11",
        b"\xff\xda\0\x08\x01\x01\0",
    )
    assert needs_mb(plain) == 26
    assert needs_mb(plain.replace(all_colours, one_colour)) == 26 + 6 * 64
    assert needs_mb(jpeg_that_claims_64_megapixels(progressive=True)) == 26 + 3 * 64


def test_what_would_not_fit_is_refused_before_it_is_decoded(tmp_path, monkeypatch):
    monkeypatch.delattr(Decoding, "picture")
    (tmp_path / "a.jpg").write_bytes(
        jpeg_that_claims_64_megapixels(progressive=True, subsampling=0)
    )
    png(tmp_path / "a.png", size=(20_000_000, 1), colour=0)
    for path in tmp_path.iterdir():
        with pytest.raises(VisionError, match="too much memory to read: save it smaller"):
            vision.load_picture(path)
