"""The outcomes of "I want fish!"."""

from collections.abc import Mapping
from dataclasses import dataclass

from piranha_rules.facts import Fact


@dataclass(frozen=True)
class Slid(Fact):
    """The rolled seal's mouth has been opened or shut."""

    follows = True
    seal: str


@dataclass(frozen=True)
class Shifted(Fact):
    """A mouth moved on a throw of the players' own die. If it shut, the seal may have been fed."""

    seal: str
    unseen_die: bool = True


@dataclass(frozen=True)
class Fed(Fact):
    seal: str


@dataclass(frozen=True)
class Arranged(Fact):
    """The players' word on the mouths."""

    mouths: Mapping[str, str]
    ends_turn: bool = False


@dataclass(frozen=True)
class Checked(Fact):
    """The players' word on whether the last fish is gone."""

    all_gone: bool


@dataclass(frozen=True)
class Lifted(Fact):
    follows = True


@dataclass(frozen=True)
class Counted(Fact):
    follows = True
    seal: str


@dataclass(frozen=True)
class Revealed(Fact):
    player: str
    seal: str


@dataclass(frozen=True)
class Compared(Fact):
    """The players' word on whether this one's seal ate the most, when the feeding was unseen."""

    player: str
    most: bool


FACTS = (Slid, Shifted, Fed, Arranged, Checked, Lifted, Counted, Revealed, Compared)
