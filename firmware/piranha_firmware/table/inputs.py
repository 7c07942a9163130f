"""Everything that can happen to the table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from piranha_rules.facts import Fact
from piranha_rules.referee import Odds


class Press(StrEnum):
    """DOWN comes as the button is pressed; TAP or HOLD follows. Keys send no DOWN."""

    DOWN = "down"
    TAP = "tap"
    HOLD = "hold"


class Health(StrEnum):
    ABSENT = "absent"  # never there since power-on
    STARTING = "starting"
    UNTAUGHT = "untaught"  # a camera with no profile, or a servo with no positions
    WORKING = "working"
    FAULTY = "faulty"  # failing, hung, or gone again


class View(StrEnum):
    CLEAR = "clear"
    MOVING = "moving"
    HAND = "hand"
    DARK = "dark"
    COVERED = "covered"
    NO_TRAY = "no_tray"
    NONE = "none"


@dataclass(frozen=True)
class Sight:
    view: View = View.NONE
    odds: Odds = field(default_factory=dict)
    taken_s: float = float("-inf")
    hands_away: bool = False  # this very frame has no hand near the tray or the lever


@dataclass(frozen=True)
class Parts:
    camera: Health = Health.ABSENT
    lever: Health = Health.ABSENT
    speaker: Health = Health.ABSENT
    storage: Health = Health.WORKING


@dataclass(frozen=True)
class Pick:
    """Answers the open question with one of its keys, as a well-timed tap would."""

    key: str


@dataclass(frozen=True)
class EnterFace:
    """The face of the real die, in place of a tap to roll."""

    face: str


@dataclass(frozen=True)
class Seat:
    player: str
    name: str = ""
    computer: str = ""  # "gentle", "best", or empty for a child


@dataclass(frozen=True)
class NewGame:
    """Seats are in order of play. `rules` overrides fields of the game's HouseRules."""

    game: str
    seats: tuple[Seat, ...]
    rules: Mapping[str, Any] = field(default_factory=dict)
    real_die: bool = False
    variant: str = ""
    head_start: str = ""  # the child who has one
    pulled_by: str = ""  # "children", "surprise", or empty for the servo


@dataclass(frozen=True)
class Join:
    """A child takes a free seat in the game under way."""

    player: str
    name: str = ""


@dataclass(frozen=True)
class Correct:
    """A grown-up's word on the position, in the shape of the game's own view."""

    position: Mapping[str, Any]
    revision: int | None = None  # of the position that they looked at; a stale one is refused


@dataclass(frozen=True)
class Teach:
    game: str


class Command(StrEnum):
    UNDO = "undo"
    HINT = "hint"
    SAY_AGAIN = "say_again"
    SET_UP_LEVER = "set_up_lever"
    CANCEL = "cancel"  # leaves the menu, the teaching or the lever set-up


RINGS = "rings"  # a problem: the pictures are fine, and the corners were dragged wrongly


@dataclass(frozen=True)
class Checked:
    """How a teaching picture, or the learning from all of them, turned out."""

    problem: str = ""  # empty when all is well
    step: str = ""
    rings_moved: bool = False  # so they may be the cause, rather than the picture


@dataclass(frozen=True)
class Paired:
    """A browser has just been let in."""


@dataclass(frozen=True)
class RecordedFacts:
    """From a recording: facts that rested on the players' word, which no picture can give again."""

    facts: tuple[Fact, ...]


Order = Pick | EnterFace | NewGame | Join | Correct | Teach | Command
Input = Press | Order | Checked | Paired | RecordedFacts


@dataclass(frozen=True)
class Moment:
    """How things stand now, and at most one thing that has just happened."""

    now_s: float
    sight: Sight = Sight()
    parts: Parts = Parts()
    speaking: bool = False
    lever_moving: bool = False
    happened: Input | None = None
    lever_refusals: int = 0  # grows whenever the interlock cuts or forbids a movement
    too_quiet: bool = False  # for a warning to be sure of being heard
    key_word_spoken: bool = False  # of the last thing that the voice was given
