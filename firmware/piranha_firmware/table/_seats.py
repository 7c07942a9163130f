"""Wins and firsts go by name, so at one table each name must be a different child's."""

from collections.abc import Sequence
from dataclasses import replace

from piranha_firmware.table.inputs import Seat
from piranha_rules._who import child_called


def told_apart(seats: Sequence[Seat]) -> list[Seat]:
    """The computer goes by its colour. So does whoever an old game named invisibly, or twice."""
    apart, taken = [], {""}
    for seat in seats:
        child = "" if seat.computer else child_called(seat.name)
        apart.append(replace(seat, name="") if child in taken else seat)
        taken.add(child)
    return apart
