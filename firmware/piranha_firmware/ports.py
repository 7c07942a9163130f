"""The small interfaces between the loop and the world. Devices and the simulator both fit them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Protocol

from piranha_firmware.errors import DeviceAbsent
from piranha_firmware.table.inputs import Health, Lapse, Outcome, Veto
from piranha_rules.cues import Cue, Speech

if TYPE_CHECKING:  # vision loads OpenCV, which most commands never need
    from piranha_vision import Picture, Profile, Reading


class Clock(Protocol):
    def now_s(self) -> float:
        """Never runs backwards."""

    def sleep(self, seconds: float) -> None: ...


class Camera(Protocol):
    """A driver inherits from this, and overrides the defaults that do not fit it."""

    name: str
    source: str = ""  # which chooses it in the settings
    still: bool = False  # repeats pictures on purpose, as a film does; any other is then frozen
    early_s: float = 0.0  # how long before the last `capture` its picture was exposed
    over_network: bool = False  # so its pictures may be of any age, whatever `early_s` says

    def capture(self) -> Picture:
        """A picture exposed just now. Raises DeviceFault."""

    def refocus(self) -> None:
        """Only a camera with a moving lens has anything to do."""
        return

    def close(self) -> None: ...


class CameraLapse(DeviceAbsent):
    """A camera on the network sends nothing just now, for a reason that the table can name."""

    def __init__(self, lapse: Lapse, cause: str, cure: str = "") -> None:
        super().__init__(cause, cure)
        self.lapse = lapse


def dated_picture(camera: Camera, clock: Clock) -> tuple[float, Picture]:
    """A new picture, after a time that is no later than the start of its exposure."""
    asked_s, picture = clock.now_s(), camera.capture()
    return asked_s - camera.early_s, picture


class Servo(Protocol):
    name: str

    def pulse(self, width_us: int) -> None:
        """Start the signal, or change it. Raises DeviceFault."""

    def stop(self) -> None:
        """End the signal, leaving the servo limp."""

    def close(self) -> None: ...


class Glow(StrEnum):
    OFF = "off"
    ON = "on"  # a tap is wanted
    BLINK = "blink"  # hands back


class Light(Protocol):
    def show(self, glow: Glow) -> None: ...


class Part(Protocol):
    """A device as the loop sees it. No method blocks or raises, whatever the device does."""

    @property
    def health(self) -> Health: ...

    @property
    def detail(self) -> str:
        """Which device this is, or what is wrong with it and the cure."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Frame:
    picture: Picture
    reading: Reading | None  # None without a profile
    taken_s: float  # no later than the start of the exposure
    read_s: float  # when the reading was ready
    over_network: bool = False  # `taken_s` is then only when it arrived


class Pace(StrEnum):
    OFF = "off"  # the camera is closed
    IDLE = "idle"  # a few frames a second, more while something moves
    ALERT = "alert"  # every frame
    STROKE = "stroke"  # every frame, searched only for intruders, while the lever's parts move


class CameraFeed(Part, Protocol):
    @property
    def lapse(self) -> Lapse | None: ...

    def newest(self) -> Frame | None: ...

    def watch(self, profile: Profile | None) -> None: ...

    def pace(self, pace: Pace) -> None: ...

    def accept(self, reading: Reading) -> None:
        """The referee agrees that this reading shows the recorded position."""

    def trust_room(self) -> None:
        """What the next picture with no hand shows round the toy belongs there."""


class Lever(Part, Protocol):
    """The servo, behind its interlock and its limits on travel, speed and powered time."""

    @property
    def moving(self) -> bool:
        """True from the call that starts a movement until the signal has stopped."""

    @property
    def vetoes(self) -> tuple[Veto, ...]:
        """What its interlock has against a movement just now."""

    @property
    def outcome(self) -> Outcome:
        """How the movement that was last asked for ended. Read it once `moving` is false."""

    def pull(self) -> None:
        """Tip the lever and return. Does nothing unless set up and still."""

    def move_to(self, width_us: int) -> None:
        """For the set-up: go there at the bounded speed, then stop the signal."""

    def halt(self) -> None:
        """Stop the signal now."""

    def set_up(self, rest_us: int, release_us: int) -> None: ...

    def use(self, wanted: bool) -> None:
        """Take the servo up, or let go of it at once and leave the lever to the players."""

    def tend(self) -> None:
        """Called on every pass of the loop, for a lever that has no thread of its own."""


class Voice(Part, Protocol):
    @property
    def speaking(self) -> bool:
        """True from `say` until all of it has been heard, or its captions could have been."""

    @property
    def key_word_spoken(self) -> bool:
        """Whether the last `say` has got far enough to be answered."""

    @property
    def volume(self) -> int:
        """In per cent. Like `health` and `card_is_muted`, it may be read from any thread."""

    @property
    def card_is_muted(self) -> bool:
        """Whether the sound card's own mixer is off, or turned far down."""

    def say(self, speech: Speech) -> str:
        """Speak this after whatever is queued. Returns the caption."""

    def hush(self) -> None: ...

    def label(self, cue: Cue) -> str:
        """The cue's plainest wording, for a button on the page. Nothing is spoken."""

    def seat(self, names: Mapping[str, str]) -> None:
        """The players of the game that begins, with their names (empty for none)."""

    def adjust(self, *, volume: int, brief: bool, language: str) -> None: ...

    def choose_narrator(self, voice: str, speed: int) -> None:
        """As `sound.voice` and `sound.speed` have them. A grown-up's choice holds at once."""

    def expect(self, game: str, *, under_way: bool) -> None:
        """Whose lines are needed first. A game that is under way keeps its narrator."""

    def know(self, names: Sequence[str]) -> None:
        """The children who may be offered a seat, the most recent first."""

    def reread_names(self) -> None:
        """A name has been respelled or recorded, or no longer is. Safe from any thread."""

    def blip(self) -> None:
        """A soft sound at once, which neither cuts nor delays what is being said."""

    def forget_other_names(self) -> None:
        """Delete all stored speech that names anyone not seated. Slow, and safe from any thread.

        Raises UserError.
        """
