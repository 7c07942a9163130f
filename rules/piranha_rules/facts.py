"""Outcomes that every game has. The stored facts are the game."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

REAL = "real"
CHILDREN, SURPRISE = "children", "surprise"


@dataclass(frozen=True)
class Fact:
    # A fact that only follows from the one before it is undone together with that one.
    follows: ClassVar[bool] = False


@dataclass(frozen=True)
class Started(Fact):
    players: tuple[str, ...]  # in order of play
    game: str
    rules: Mapping[str, Any] = field(default_factory=dict)
    own_rules: Mapping[str, Any] = field(default_factory=dict)  # where they are not the house's
    names: Mapping[str, str] = field(default_factory=dict)
    computers: Mapping[str, str] = field(default_factory=dict)  # player -> level
    first_game: bool = False
    die: str | None = None  # REAL when the players throw the toy's own
    variant: str | None = None  # one of the game's own; None for the published rules
    head_start: str | None = None  # the player who has one
    pulled_by: str | None = None  # CHILDREN or SURPRISE; None leaves the lever to the servo
    match: Mapping[str, int] | None = None  # the wins before this game; None if it is in no match
    number: int | None = None  # one more than the game before; it picks the story's wordings
    told_last: tuple[str, ...] | None = None  # the lines of that game's story, by key


@dataclass(frozen=True)
class Rolled(Fact):
    player: str
    face: str
    real_die: bool | None = None  # true when its face was entered on the page


@dataclass(frozen=True)
class Skipped(Fact):
    player: str


@dataclass(frozen=True)
class Joined(Fact):
    """After the game has started."""

    player: str
    name: str = ""


@dataclass(frozen=True)
class Left(Fact):
    player: str


@dataclass(frozen=True)
class Undone(Fact):
    facts: int  # how many of the facts that stood are taken back


@dataclass(frozen=True)
class Won(Fact):
    follows = True
    winners: tuple[str, ...]
    tiles: Mapping[str, str] | None = None
