"""A Pi's file tree, and the native modules that exist only on one. The libraries are real."""

import errno
import importlib
import importlib.util
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock, PropertyMock, create_autospec, patch

import numpy as np
from gpiozero import Device
from gpiozero.pins.local import LocalPiFactory

from tests.needs import lacking

PI_4, PI_5 = 0xC03111, 0xC04170
PI_4_PWM, PI_5_PWM, PI_5_FAN = "fe20c000.pwm", "1f00098000.pwm", "1f0009c000.pwm"


def put(root, name, text=""):
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_text(text)
    return root / name


def pi(root, model="4 Model B"):
    put(root, "proc/device-tree/model", f"Raspberry Pi {model}\0")
    return root


def pwm_chip(root, number, address, exported=(0,)):
    chip = put(root, f"sys/class/pwm/pwmchip{number}/export").parent
    (chip / "device").symlink_to(put(root, f"sys/devices/{address}/uevent").parent)
    for channel in exported:
        for name in ("period", "duty_cycle", "enable"):
            put(chip, f"pwm{channel}/{name}", "0")
    return chip


@contextmanager
def modules(stand_ins, forgetting=()):
    """`None` makes a module missing. Those named by `forgetting` are imported afresh."""

    def forget():
        names = [name for name in sys.modules if name.startswith((*stand_ins, *forgetting))]
        return {name: sys.modules.pop(name) for name in names}

    before = forget()
    sys.modules.update(stand_ins)
    try:
        yield
    finally:
        forget()
        sys.modules.update(before)


@contextmanager
def gpio(lgpio=None, rpigpio=None, revision=PI_4):
    """Real gpiozero, with no factory chosen yet, over these native libraries."""
    natives = {"lgpio": lgpio, "RPi": rpigpio and SimpleNamespace(GPIO=rpigpio)}
    with (
        modules(natives, ("gpiozero.pins.lgpio", "gpiozero.pins.rpigpio")),
        patch.object(LocalPiFactory, "_get_revision", lambda _: revision),
        patch.object(LocalPiFactory, "pins", {}),
        patch.object(Device, "pin_factory", None),
        patch.dict("os.environ", GPIOZERO_PIN_FACTORY=""),
    ):
        yield


class Lgpio:
    """lgpio 0.2.2's calls, under their own signatures."""

    SET_PULL_UP, SET_PULL_DOWN, SET_PULL_NONE = 32, 64, 128
    RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 1, 2, 3
    error = type("error", (Exception,), {})

    def __init__(self, chip=0, busy=()):
        self.chip, self.busy = chip, busy
        self.modes, self.levels, self.callbacks, self.debounce_us = {}, {}, {}, {}
        self.pulses = []

    def gpiochip_open(self, gpiochip):
        if gpiochip != self.chip:
            raise self.error("'can not open gpiochip'")
        return gpiochip << 16

    def gpio_claim_input(self, handle, gpio, flags=0):
        if gpio in self.busy:
            raise self.error("'GPIO busy'")
        self.modes[gpio] = flags

    def gpio_claim_output(self, handle, gpio, level=0, flags=0):
        self.modes[gpio], self.levels[gpio] = 2, level

    def gpio_claim_alert(self, handle, gpio, edges, flags=0):
        self.modes[gpio] = flags

    def gpio_free(self, handle, gpio):
        del self.modes[gpio]

    def gpio_get_mode(self, handle, gpio):
        return self.modes[gpio]

    def gpio_read(self, handle, gpio):
        return self.levels.get(gpio, self.modes[gpio] == self.SET_PULL_UP)

    def gpio_write(self, handle, gpio, level):
        self.levels[gpio] = level

    def gpio_set_debounce_micros(self, handle, gpio, debounce_micros):
        self.debounce_us[gpio] = debounce_micros

    def callback(self, handle, gpio, edge, func):
        self.callbacks[gpio] = func
        return SimpleNamespace(cancel=lambda: self.callbacks.pop(gpio))

    def tx_servo(self, handle, gpio, pulse_width, servo_frequency=50):
        assert (self.modes[gpio], servo_frequency) == (2, 50)
        if not (pulse_width or (self.pulses and self.pulses[-1])):
            raise self.error("'bad PWM micros'")
        self.pulses.append(pulse_width)

    def drive(self, gpio, level):
        self.levels[gpio] = level
        self.callbacks[gpio](self.chip, gpio, level, 0)


class RpiGpio:
    """RPi.GPIO 0.7.1's calls."""

    OUT, IN, SERIAL, SPI, I2C, HARD_PWM, UNKNOWN, BCM = 0, 1, 40, 41, 42, 43, -1, 11
    PUD_OFF, PUD_DOWN, PUD_UP, RISING, FALLING, BOTH = 20, 21, 22, 31, 32, 33

    def __init__(self, edges=True):
        self.edges = edges
        self.functions, self.levels, self.callbacks = {}, {}, {}
        self.pulses = []
        self.setmode = self.setwarnings = self.cleanup = lambda *_: None

    def setup(self, channel, direction, pull_up_down=PUD_OFF, initial=None):
        self.functions[channel] = direction
        self.levels[channel] = pull_up_down == self.PUD_UP if initial is None else initial

    def gpio_function(self, channel):
        return self.functions[channel]

    def input(self, channel):
        return self.levels[channel]

    def output(self, channel, value):
        self.levels[channel] = value

    def add_event_detect(self, channel, edge, callback, bouncetime):
        if not self.edges:
            raise RuntimeError("Failed to add edge detection")
        self.callbacks[channel] = callback

    def remove_event_detect(self, channel):
        self.callbacks.pop(channel, None)

    def PWM(self, channel, frequency):  # noqa: N802
        return SimpleNamespace(
            start=lambda duty: None,
            ChangeDutyCycle=lambda duty: self.pulses.append(round(duty * 10_000 / frequency)),
            stop=lambda: self.pulses.append(0),
        )

    def drive(self, channel, level):
        self.levels[channel] = level
        if self.edges:
            self.callbacks[channel](channel)


# Each sensor's modes, with the whole sensor last.
MODULE_1 = [(640, 480), (1296, 972), (1920, 1080), (2592, 1944)]
MODULE_2 = [(640, 480), (1640, 1232), (1920, 1080), (3280, 2464)]
MODULE_3 = [(1536, 864), (2304, 1296), (4608, 2592)]
HIGH_QUALITY = [(1332, 990), (2028, 1080), (2028, 1520), (4056, 3040)]
GLOBAL_SHUTTER = [(1456, 1088)]
# What picamera2 imports from compiled code, and for formats and encoders that we never use.
_NATIVE = (
    "libcamera pykms kms videodev2 prctl simplejpeg av OpenEXR Imath pidng pidng.camdefs "
    "pidng.core piexif"
)


@cache
def _picamera2():
    with modules({name: MagicMock() for name in _NATIVE.split()}, ("picamera2",)):
        if importlib.util.find_spec("picamera2") is None:
            lacking("picamera2 (pip install --no-deps picamera2)")
        with patch("glob.glob", return_value=[]), patch("os.path.exists", return_value=False):
            return importlib.import_module("picamera2")


def mode_chosen(modes, sensor):
    """The mode that the real picamera2 takes when it is asked for `sensor`."""
    library = _picamera2()
    raw_modes = [{"format": "SRGGB10_CSI2P", "size": size} for size in modes]
    camera = MagicMock(_raw_modes=raw_modes, sensor_format="SRGGB10_CSI2P")
    configuration = MagicMock()
    configuration.__getitem__.side_effect = lambda key: sensor if key == "sensor" else MagicMock()
    with patch.object(library.picamera2, "utils"):
        library.Picamera2._make_libcamera_config(camera, configuration)
    return library.picamera2.libcamera.Size.call_args.args


def real_picamera2():
    """The real package's camera and request classes, as mocks that keep their signatures."""
    package = _picamera2()
    return create_autospec(package.Picamera2), create_autospec(package.CompletedRequest)


def module_3(library, request_class):
    """Makes those mocks behave as a Camera Module 3 does."""
    for mock in (library, library.return_value, request_class.return_value):
        mock.reset_mock(side_effect=True)
    camera, request = library.return_value, request_class.return_value
    library.global_camera_info.return_value = [{"Model": "imx708", "Id": "/base/i2c/imx708@1a"}]
    camera.sensor_resolution = MODULE_3[-1]
    # picamera2#1358: reading this allocates buffers for every mode, which a Pi Zero cannot.
    type(camera).sensor_modes = PropertyMock(side_effect=OSError(errno.ENOMEM, "No memory"))
    camera.camera_controls = {
        "FrameDurationLimits": (17849, 112015443, None),
        "AeFlickerMode": (0, 1, 0),
        "AeFlickerPeriod": (100, 1000000, None),
        "AfMode": (0, 2, 0),
        "LensPosition": (0.0, 15.0, 1.0),
    }
    camera.autofocus_cycle.return_value = True
    camera.capture_request.return_value = request
    request.make_array.return_value = np.zeros((360, 640, 3), np.uint8)
    return camera


@contextmanager
def failing_import(folder: Path, name, error):
    put(folder, f"{name}.py", f"raise {error}")
    with modules({}, (name,)), patch.object(sys, "path", [str(folder), *sys.path]):
        importlib.invalidate_caches()
        yield
