import threading
import time
from collections import deque
from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from piranha_firmware.devices import open_camera, webcam
from piranha_firmware.errors import DeviceAbsent, DeviceFault
from piranha_firmware.runtime import _camera_feed as timing
from piranha_firmware.runtime._camera_feed import ThreadedCameraFeed
from piranha_firmware.settings import Settings, apply_changes
from piranha_firmware.table.inputs import Health
from tests.firmware.devices import stand_ins
from tests.firmware.devices.waiting import eventually


@pytest.fixture(scope="module")
def autospec():
    return stand_ins.real_picamera2()


@pytest.fixture
def library(autospec):
    stand_ins.module_3(*autospec)
    with stand_ins.modules({"picamera2": SimpleNamespace(Picamera2=autospec[0])}):
        yield autospec[0]


def opened(root, **changes):
    changes = {f"camera.{key}": value for key, value in changes.items()}
    return open_camera(apply_changes(Settings(), changes), root)


def test_module_3_shows_its_whole_view_in_focus_and_without_flicker(library, tmp_path):
    real = library.return_value
    with closing(opened(tmp_path, mains_hz=60)) as camera:
        assert (camera.name, camera.capture().shape) == ("Pi camera (imx708)", (360, 640, 3))

    asked = real.create_video_configuration.call_args.kwargs
    assert asked["main"] == {"format": "RGB888", "size": (640, 360)}
    assert asked["sensor"] == {"output_size": (2304, 1296), "bit_depth": 10}
    assert asked["controls"]["AeFlickerPeriod"] == 8333
    real.capture_request.assert_called_once_with(flush=True, wait=2.0)
    real.capture_request.return_value.release.assert_called_once()
    called = [call[0] for call in real.method_calls if "." not in call[0]]
    assert called[1:4] == ["configure", "start", "autofocus_cycle"]
    assert called[-2:] == ["cancel_all_and_flush", "close"]


def test_module_2_is_not_cropped_or_sent_controls_that_it_lacks(library, tmp_path):
    real = library.return_value
    real.sensor_modes, real.camera_controls = stand_ins.MODULE_2, {}
    opened(tmp_path)

    asked = real.create_video_configuration.call_args.kwargs
    assert (asked["main"]["size"], asked["controls"]) == ((640, 480), {})
    assert asked["sensor"] == {"output_size": (1640, 1232), "bit_depth": 10}
    real.autofocus_cycle.assert_not_called()


@pytest.mark.parametrize(("focus_cm", "dioptres"), [(25, 4.0), (0, 100 / 35)])
def test_focus_is_set_by_hand_when_asked_or_when_the_sweep_fails(
    library, tmp_path, focus_cm, dioptres
):
    library.return_value.autofocus_cycle.side_effect = TimeoutError
    opened(tmp_path, focus_cm=focus_cm)
    library.return_value.set_controls.assert_called_with({"AfMode": 0, "LensPosition": dioptres})


def test_a_numpy_clash_is_not_called_a_missing_camera(tmp_path):
    """picamera2#1088"""
    error = "ValueError('numpy.dtype size changed, may indicate binary incompatibility')"
    with stand_ins.failing_import(tmp_path, "picamera2", error):
        with pytest.raises(DeviceFault, match="another version of numpy") as fault:
            opened(tmp_path)
        assert not isinstance(fault.value, DeviceAbsent)


@pytest.mark.parametrize("listed", [False, True])
@pytest.mark.parametrize("error", [IndexError(), RuntimeError("No camera number 0 found")])
def test_a_loose_cable_brings_cable_advice(library, tmp_path, error, listed):
    """picamera2#1081"""
    library.side_effect = error
    if not listed:
        library.global_camera_info.return_value = []
    with pytest.raises(DeviceAbsent, match="ribbon cable"):
        opened(tmp_path)


def test_a_busy_camera_says_what_to_type(library, tmp_path):
    library.side_effect = RuntimeError("Camera __init__ sequence did not complete.")
    with pytest.raises(DeviceFault, match=r"busy.*sudo systemctl stop piranha"):
        opened(tmp_path)


def test_a_camera_that_will_not_start_is_let_go(library, tmp_path):
    library.return_value.start.side_effect = RuntimeError("Failed to start camera")
    with pytest.raises(DeviceFault, match="will not start"):
        opened(tmp_path)
    library.return_value.close.assert_called_once()


@pytest.mark.parametrize("close_hangs", [False, True])
def test_capture_recovers_from_a_freeze(library, tmp_path, monkeypatch, close_hangs):
    """picamera2#962"""
    monkeypatch.setattr(timing, "_ANSWER_S", 0.3)
    monkeypatch.setattr(timing, "FIRST_RETRY_S", 0.01)
    monkeypatch.setattr(timing, "LAST_RETRY_S", 0.01)
    real, thawed = library.return_value, threading.Event()

    def frozen(wait=None, **_):
        if not isinstance(wait, float):
            thawed.wait()
        raise TimeoutError

    with closing(ThreadedCameraFeed(lambda: opened(tmp_path))) as feed:
        eventually(feed.newest)
        real.close.side_effect = thawed.wait if close_hangs else None
        real.capture_request.side_effect = frozen
        eventually(lambda: feed.health is Health.FAULTY and "shorter cable" in feed.detail)
        if close_hangs:
            eventually(lambda: feed.wedged)

        real.capture_request.side_effect = None
        thawed.set()
        eventually(feed.newest)


class V4l2:
    """A driver with four buffers, which drops new frames while they are full."""

    def __init__(self, size=(480, 640)):
        self.size, self.scene, self.plugged, self.released = size, 0, True, False
        self.queue = deque([0] * 4)

    def isOpened(self):  # noqa: N802
        return True

    def set(self, _property, _value):
        return False

    def grab(self):
        if not self.queue:
            exposed = self.scene
            time.sleep(0.002)
            self.queue.append(exposed)
        self.grabbed = self.queue.popleft()
        return self.plugged

    def retrieve(self):
        return True, np.full((*self.size, 3), self.grabbed, np.uint8)

    def release(self):
        self.released = True


@pytest.fixture
def driver(monkeypatch):
    driver = V4l2()
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: driver)
    return driver


def test_a_webcam_picture_is_never_an_old_one(driver):
    """opencv#13145"""
    with closing(webcam.Webcam("0")) as camera:
        eventually(lambda: not driver.queue)
        for driver.scene in range(1, 20):
            assert camera.capture()[0, 0, 0] == driver.scene
    eventually(lambda: driver.released)


def test_a_big_webcam_is_scaled_down_and_unplugging_it_is_a_fault(driver):
    driver.size = 1080, 1920
    camera = webcam.Webcam("0")
    assert camera.capture().shape == (360, 640, 3)
    driver.plugged = False
    with pytest.raises(DeviceFault, match="stopped sending"):
        camera.capture()


def test_which_camera_is_chosen(driver, tmp_path, monkeypatch):
    monkeypatch.setattr(webcam, "_LINUX", True)
    with stand_ins.modules({"picamera2": None}):
        with pytest.raises(DeviceAbsent, match=r"^No camera is connected\.$"):
            opened(tmp_path)
        stand_ins.put(stand_ins.pi(tmp_path), "dev/video10")  # a Pi's codec
        with pytest.raises(DeviceAbsent, match="apt install python3-picamera2"):
            opened(tmp_path)
        for name in ("Integrated_Camera", "Logitech"):
            stand_ins.put(tmp_path, f"dev/v4l/by-id/usb-{name}-video-index0")
        with closing(opened(tmp_path)) as camera:
            assert "Logitech" in camera.name
        with pytest.raises(DeviceAbsent, match="no camera is fitted"):
            opened(tmp_path, source="none")
