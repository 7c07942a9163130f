"""The real hardware. Each opener raises DeviceAbsent or DeviceFault, and moves nothing."""

from typing import TYPE_CHECKING

from piranha_firmware.devices.keyboard import Keyboard
from piranha_firmware.devices.panel import Panel, open_panel
from piranha_firmware.devices.servo import PinServo, cut_servo_signal, open_servo
from piranha_firmware.devices.systemd import Systemd

if TYPE_CHECKING:
    from piranha_firmware.devices.camera import open_camera

__all__ = [
    "Keyboard",
    "Panel",
    "PinServo",
    "Systemd",
    "cut_servo_signal",
    "open_camera",
    "open_panel",
    "open_servo",
]


def __getattr__(name: str) -> object:
    """The cameras bring numpy and OpenCV, for which a servo that must be cut cannot wait."""
    if name != "open_camera":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from piranha_firmware.devices.camera import open_camera

    return open_camera
