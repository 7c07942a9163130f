"""Where a fish may swim."""

from collections.abc import Iterator

from piranha_rules.river.board import (
    LANE_LETTERS,
    SAFE,
    START,
    TOP_ROW,
    Fish,
    Move,
    Position,
    beside,
    row_of,
)
from piranha_rules.river.house import HouseRules

Path = tuple[str, ...]  # every place visited, from the origin on


def paths(fish: Fish, origin: str, roll: int, rules: HouseRules) -> Iterator[Path]:
    """Every way to swim up to `roll` steps, straightest first."""

    def extend(path: Path, steps_left: int) -> Iterator[Path]:
        here = path[-1]
        if row_of(here) == TOP_ROW and steps_left > rules.piranha_row_costs_a_step:
            yield (*path, SAFE)
        for space in _neighbours(here, rules) if steps_left else ():
            if space and space not in fish and space not in path:
                yield (*path, space)
                yield from extend((*path, space), steps_left - 1)

    return extend((origin,), roll)


def _neighbours(place: str, rules: HouseRules) -> list[str | None]:
    if place == START:
        return [f"{lane}1" for lane in LANE_LETTERS]
    sideways = [] if rules.forward_only else [beside(place, -1, 0), beside(place, 1, 0)]
    return [beside(place, 0, 1), *sideways]


def legal_moves(position: Position, colour: str, roll: int, rules: HouseRules) -> dict[Move, Path]:
    """Each legal move, with a way to swim it."""
    origins = position.swimming(colour)
    if position.waiting(colour) > 0:
        origins = [*origins, START]
    moves: dict[Move, Path] = {}
    for origin in origins:
        ways = list(paths(position.fish, origin, roll, rules))
        furthest = max((_steps_used(way, roll) for way in ways), default=0)
        for way in ways:
            if rules.short_moves or _steps_used(way, roll) == furthest:
                moves.setdefault(Move(origin, way[-1]), way)
    return moves


def _steps_used(path: Path, roll: int) -> int:
    return roll if path[-1] == SAFE else len(path) - 1
