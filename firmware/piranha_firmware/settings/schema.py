"""Every setting, its default and its limits."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from msgspec import Meta, Struct, field, structs

from piranha_firmware.games.registry import GAMES

VERSION = 1

# The servo's hard limits, which no setting widens. Beyond these pulse widths, common hobby
# servos strain against their own end stops.
MIN_US = 600
MAX_US = 2400
MIN_TRAVEL_US = 100
MAX_TRAVEL_US = 1000  # about a quarter turn

FILM_ENDINGS = (".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm")
NAMED_WEBCAM = "webcam:"  # and then its name
PHONE = "phone"  # whichever paired browser sends its pictures
STREAM_SCHEMES = ("http://", "https://", "rtsp://", "rtsps://")

Pin = Annotated[int, Meta(ge=2, le=27)] | None  # a BCM number, or "none" in the file


def safe_stroke(rest_us: int, release_us: int) -> bool:
    within = all(MIN_US <= width <= MAX_US for width in (rest_us, release_us))
    return within and MIN_TRAVEL_US <= abs(release_us - rest_us) <= MAX_TRAVEL_US


def without_secrets(text: str) -> str:
    """An address may have a password before its host, in its path or in its query."""
    return "[an address]" if re.search(r"@|:/|\?.*=", text) else text


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Table(Section, frozen=True):
    nudge_s: Annotated[float, Meta(ge=3, le=600)] = 15.0
    answer_s: Annotated[float, Meta(ge=1, le=30)] = 3.5
    move_s: Annotated[float, Meta(ge=0, le=60)] = 4.0
    hold_s: Annotated[float, Meta(ge=0.5, le=10)] = 1.5
    die: Literal["ask", "button", "real"] = "ask"
    toys: tuple[str, ...] = ()  # none stands for all, until the family has been asked

    def __post_init__(self) -> None:
        if unknown := [toy for toy in self.toys if toy not in GAMES]:
            raise ValueError(f"toys may be {' and '.join(GAMES)}, not {unknown[0][:40]!r}")


class Pins(Section, frozen=True):
    button: Pin = 17
    second_button: Pin = 27
    led: Pin = 22
    servo: Pin = 12

    def __post_init__(self) -> None:
        users: dict[int, str] = {}
        for name, pin in structs.asdict(self).items():
            if pin is not None and users.setdefault(pin, name) != name:
                raise ValueError(
                    f"{users[pin]} and {name} are both on pin {pin}; "
                    'give each its own, or "none" to one that is not fitted'
                )


class Lever(Section, frozen=True):
    pulled_by: Literal["servo", "children"] = "servo"
    rest_us: int = 0  # 0 until `piranha lever` has found it
    release_us: int = 0
    springs_back: bool = False

    def __post_init__(self) -> None:
        for name, width in (("rest_us", self.rest_us), ("release_us", self.release_us)):
            if width and not MIN_US <= width <= MAX_US:
                raise ValueError(
                    f"{name} = {width} could harm the servo; "
                    f"use {MIN_US} to {MAX_US}, or 0 for not set up"
                )
        if self.rest_us and self.release_us and not safe_stroke(self.rest_us, self.release_us):
            raise ValueError(
                f"rest_us and release_us must be {MIN_TRAVEL_US} to {MAX_TRAVEL_US} apart, "
                f"not {abs(self.release_us - self.rest_us)}"
            )


class Camera(Section, frozen=True):
    source: str = "auto"
    mains_hz: Literal[0, 50, 60] = 50
    focus_cm: Annotated[float, Meta(ge=0, le=200)] = 0.0

    def __post_init__(self) -> None:
        cameras = rf"auto|none|picamera|webcam|{PHONE}|{NAMED_WEBCAM}.+|[0-9]{{1,2}}|/dev/\S+"
        if self.is_stream and not self.stream_host:
            raise ValueError(
                "source is not a whole address such as http://192.168.1.30:8080/video; in a "
                "password, write / as %2F, ? as %3F and # as %23"
            )
        if not (self.is_stream or self.is_film or re.fullmatch(cameras, self.source)):
            raise ValueError(
                "source must be auto, none, phone, picamera, webcam, a camera as `piranha doctor` "
                "lists it, a stream's http:// or rtsp:// address, or an MP4, MOV, AVI, MKV or WebM "
                f"video, not {without_secrets(self.source)!r}"
            )
        if 0 < self.focus_cm < 10:
            raise ValueError("focus_cm must be at least 10, or 0 to focus by itself")

    @property
    def is_film(self) -> bool:
        return self.source.lower().endswith(FILM_ENDINGS) and "://" not in self.source

    @property
    def is_stream(self) -> bool:
        return self.source.lower().startswith(STREAM_SCHEMES)

    @property
    def stream_host(self) -> str:
        """All that may be shown of a stream's address. Empty if it has none for certain."""
        try:
            parts = urlsplit(self.source)
            # With a bare / in a password, its first half would pass for the host or the port.
            is_torn = "@" in parts.path + parts.query + parts.fragment
            return "" if is_torn or parts.port == 0 else parts.netloc.rpartition("@")[2]
        except ValueError:
            return ""

    @property
    def is_live(self) -> bool:
        return self.source != "none" and not self.is_film

    @property
    def film_path(self) -> Path:
        return Path(os.path.expanduser(self.source))  # noqa: PTH111 (pathlib raises for a stranger)


class Sound(Section, frozen=True):
    language: Literal["en", "de"] = "en"
    voice: str = "auto"
    speed: Annotated[int, Meta(ge=70, le=130)] = 100
    volume: Annotated[int, Meta(ge=0, le=100)] = 85
    brief: bool = False
    device: str = "auto"
    leading_silence_s: Annotated[float, Meta(ge=0, le=5)] = 0.0


class Page(Section, frozen=True):
    enabled: bool = True
    home_network: bool = False
    port: Annotated[int, Meta(ge=0, le=65535)] = 8080
    secure_port: Annotated[int, Meta(ge=0, le=65535)] = 8443


def _usual_house_rules() -> dict[str, Any]:
    return {name: entry.game.house_rules() for name, entry in GAMES.items()}


class Settings(Section, frozen=True):
    version: Literal[1] = 1
    table: Table = Table()
    games: dict[str, Any] = field(default_factory=_usual_house_rules)  # in the file, a table each
    pins: Pins = Pins()
    lever: Lever = Lever()
    camera: Camera = Camera()
    sound: Sound = Sound()
    page: Page = Page()

    def section(self, name: str) -> Any:
        return self.games[name] if name in self.games else getattr(self, name)

    def with_section(self, name: str, section: object) -> "Settings":
        if name in self.games:
            return structs.replace(self, games=self.games | {name: section})
        return structs.replace(self, **{name: section})
