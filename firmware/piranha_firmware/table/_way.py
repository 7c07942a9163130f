"""How a family has chosen to play. The table passes a variant on, and knows none by name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from piranha_firmware.table.inputs import NewGame, Seat
from piranha_rules.facts import REAL, Started
from piranha_rules.game import Opening


@dataclass(frozen=True)
class Way:
    """By default: the published rules, the button's die and the servo's pull."""

    variant: str = ""
    head_start: str = ""  # the child who has one
    pulled_by: str = ""  # CHILDREN or SURPRISE
    real_die: bool = False

    @classmethod
    def of(cls, started: Started) -> Self:
        real_die = started.die == REAL
        return cls(
            started.variant or "", started.head_start or "", started.pulled_by or "", real_die
        )

    @classmethod
    def ordered(cls, order: NewGame) -> Self:
        return cls(order.variant, order.head_start, order.pulled_by, order.real_die)

    def fitted(self, opening: Opening, seats: Sequence[Seat]) -> Self:
        """Without whatever these players, or these house rules, leave no room for."""
        variant = self.variant if self.variant in opening.variants else ""
        may_lead = self.head_start in may_have_head_start(opening, variant, seats)
        return replace(self, variant=variant, head_start=self.head_start if may_lead else "")


USUAL_WAY = Way()


def may_have_head_start(opening: Opening, variant: str, seats: Sequence[Seat]) -> list[str]:
    if not opening.allows_head_start(variant, [seat.player for seat in seats]):
        return []
    return [seat.player for seat in seats if not seat.computer]
