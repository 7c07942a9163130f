"""The one next step that brings a wrong river nearer to a right one.

A step is about one fish, and moves it in a straight line, over any fish in its way. Each is worked
out afresh from the tray, so a child who overshoots or takes the wrong fish is simply led on from
there. A fish needs three steps at most, or four if it must first come off the tray.
"""

from collections.abc import Collection, Mapping
from itertools import pairwise
from typing import NamedTuple

from piranha_rules.cues import Cue, Speech
from piranha_rules.river import lines
from piranha_rules.river.board import SPACES, Fish, beside, distance, lane_of, row_of
from piranha_rules.river.landmarks import pick, straight

# By a fish's own space: where the referee would take it to have swum. No step should end there.
Swims = Mapping[str, Collection[str]]

# How far from done each kind of step is. Doing any step leads to one that is nearer.
STRAY, MISSING, IN_SAFETY, IN_THE_WAY = 40, 50, 60, 70
COMES_FIRST = 10_000  # for what must be put right before any fish in the river
_A_STEP = 10  # more than the spaces of any one
_LONGEST_ROUTE = 3
_EASY_ROWS = (1, 3, 5)  # bottom, middle and top need no counting


class Step(NamedTuple):
    speech: Speech
    spot: str  # of the fish that is meant, if it is in the river
    distance: int


def _in_line(here: str, there: str) -> bool:
    return lane_of(here) == lane_of(there) or row_of(here) == row_of(there)


def route(fish: Fish, space: str, home: str, avoid: Collection[str] = ()) -> tuple[str, ...] | None:
    """The free spaces on which each step ends, after the fish's own. None if it is hemmed in."""
    if space == home:
        return (space,)
    free = [stop for stop in SPACES if stop not in fish and stop != space]
    routes: list[tuple[str, ...]] = [(space,)]
    for _ in range(_LONGEST_ROUTE if home in free else 0):
        if found := [(*way, home) for way in routes if _in_line(way[-1], home)]:
            return min(found, key=lambda way: (_strays(way, avoid), _length(way), _sideways(way)))
        routes = [(*way, stop) for way in routes for stop in free if _in_line(way[-1], stop)]
    return None


def _sideways(way: tuple[str, ...]) -> bool:
    """Forward and back are the easier words, so they come first."""
    return row_of(way[0]) == row_of(way[1])


def _strays(way: tuple[str, ...], avoid: Collection[str]) -> bool:
    return any(stop in avoid for stop in way[1:-1])


def _length(way: tuple[str, ...]) -> int:
    return sum(distance(here, there) for here, there in pairwise(way))


def towards(fish: Fish, space: str, home: str, avoid: Collection[str] = ()) -> Step | None:
    if not (way := route(fish, space, home, avoid)):
        return None
    to_go = _A_STEP * (len(way) - 1) + distance(space, home)
    return Step((pick(fish, space), straight(space, way[1])), space, to_go)


def take_off(fish: Fish, space: str, to_go: int = STRAY) -> Step:
    return Step((pick(fish, space), lines.TAKE_OFF()), space, to_go)


def fetch(fish: Fish, colour: str, home: str, avoid: Collection[str] = ()) -> Step:
    return Step((lines.FETCH(colour=colour), _landing(fish, home, avoid)), "", MISSING)


def _landing(fish: Fish, home: str, avoid: Collection[str]) -> Cue:
    """Behind a fish that has no brother, or else anywhere in the row that leads home soonest."""
    ahead = fish.get(beside(home, 0, 1) or "")
    if ahead and [*fish.values()].count(ahead) == 1:
        return lines.PUT_BEHIND(colour=ahead)

    def trouble(row: int) -> tuple[bool, bool, bool, int]:
        free = [space for space in SPACES if row_of(space) == row and space not in fish]
        ways = [route(fish, space, home) for space in free]
        steps = max((len(way) - 1 if way else _LONGEST_ROUTE for way in ways), default=_A_STEP)
        return steps > 2, row not in _EASY_ROWS, any(space in avoid for space in free), steps

    rows = sorted(range(1, len(lines.ROWS) + 1), key=lambda row: abs(row - row_of(home)))
    return lines.PUT_IN_ROW(row=lines.ROWS[min(rows, key=trouble) - 1])


def next_step(
    fish: Fish, gone: Fish, come: Fish, swims: Swims, in_safety: Collection[str]
) -> Step | None:
    """`gone` are the spaces that lack their fish, and `come` the fish that are out of place.

    The fish that is nearest to its home goes first, so that one is finished before the next.
    """
    moves = [
        step
        for space, colour in come.items()
        for home, owner in gone.items()
        if owner == colour and (step := towards(fish, space, home, swims.get(home, ())))
    ]
    if moves:
        return min(moves, key=lambda step: step.distance)
    for space, colour in come.items():
        if colour not in gone.values():
            return take_off(fish, space)
    for home, colour in gone.items():
        lacking = [*gone.values()].count(colour) - [*come.values()].count(colour)
        if lacking > 0 and home not in fish:
            if colour in in_safety:
                return Step((lines.FETCH_FROM_SAFE(colour=colour),), "", IN_SAFETY)
            return fetch(fish, colour, home, swims.get(home, ()))
    return None
