"""What a scene may need from outside the table: it asks with an effect, and an input answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from piranha_firmware.table.firsts import Deed


class LookUp(Enum):
    FIRSTS = auto()  # of the game that has ended, or is being given up
    ADDRESS = auto()  # of the page on the home network, if it is open to that
    CHILDREN = auto()  # who have played under a name


@dataclass(frozen=True)
class KnownChild:
    name: str
    seats: Mapping[str, str]  # by game, the one that they had last

    def last_seat(self, game: str) -> str:
        """In another game, if they have never played this one."""
        return self.seats.get(game) or next(iter(self.seats.values()))


@dataclass(frozen=True)
class Found:
    firsts: Sequence[Deed] = ()
    address: str = ""
    code: str = ""  # that lets one more browser in
    children: Sequence[KnownChild] = ()  # the most recent first
