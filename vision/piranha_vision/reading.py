"""What the reader saw in one picture."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

SURE = 0.9  # a content is stated only from this chance up


class Status(StrEnum):
    OK = "ok"
    BLOCKED = "blocked"
    LOST = "lost"
    MOVING = "moving"


class Trouble(StrEnum):
    """Why the board is lost."""

    DARK = "dark"
    COVERED = "covered"
    NO_TRAY = "no_tray"


@dataclass(frozen=True)
class Reading:
    """The chance of each content of each spot in view, and where each spot is in the picture."""

    status: Status
    odds: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    places: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    trouble: Trouble | None = None
    # This very picture was searched for hands, and has none near the board. A settled board can
    # be read beside a resting hand, and a moving one can be free of hands.
    hands_away: bool = False

    def content(self, spot: str, least: float = SURE) -> str | None:
        """What the spot holds, or None when the reader is not that sure."""
        return next(
            (what for what, chance in self.odds.get(spot, {}).items() if chance >= least), None
        )
