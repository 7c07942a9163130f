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
    """The players agree that this seal's pile is as the record has it."""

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


@dataclass(frozen=True)
class Doubted(Fact):
    """Each of these seals may have swallowed a fish that is not counted."""

    follows = True
    seals: tuple[str, ...]
    after_undo: bool = False  # or else their mouths were seen to shut


@dataclass(frozen=True)
class Settled(Fact):
    """The players' word on whether a doubted seal ate."""

    seal: str
    ate: bool


@dataclass(frozen=True)
class Mended(Fact):
    """The mouths are right again, after a doubt."""

    follows = True


@dataclass(frozen=True)
class Recounted(Fact):
    """The players' word on how many fish these seals ate, and perhaps on how many are left."""

    follows = True
    eaten: Mapping[str, int]
    fish_left: int | None = None


FACTS = (
    *(Slid, Shifted, Fed, Arranged),
    *(Doubted, Settled, Mended, Recounted),
    *(Checked, Lifted, Counted, Revealed, Compared),
)
