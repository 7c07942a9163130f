"""Places and moves in words that need no reading, coordinates, left or right."""

from itertools import groupby, pairwise

from piranha_rules.cues import Cue, Speech
from piranha_rules.river import lines
from piranha_rules.river.board import SAFE, START, Fish, beside, lane_of, row_of
from piranha_rules.river.moves import Path

# Where the landmark stands, as lanes and rows from the space that is meant.
_LANDMARKS = dict(zip(lines.SIDES, ((0, 1), (0, -1), (-1, 0), (1, 0)), strict=True))
_WAYS = dict(zip((0, 1, -1), lines.WAYS, strict=True))


def _row_and_lane(space: str) -> dict[str, str]:
    return {"row": lines.ROWS[row_of(space) - 1], "lane": lines.LANES[lane_of(space)]}


def pick(fish: Fish, space: str) -> Cue:
    """Which fish is meant, as simply as will tell it from its brothers."""
    colour = fish[space]
    others = [row_of(other) for other in fish if fish[other] == colour and other != space]
    if not others:
        return lines.PICK_ONLY(colour=colour)
    if row_of(space) > max(others):
        return lines.PICK_FRONT(colour=colour)
    if row_of(space) < min(others):
        return lines.PICK_BACK(colour=colour)
    return lines.PICK_AT(colour=colour, **_row_and_lane(space))


def put(fish: Fish, space: str) -> Cue:
    """Where a fish is to go: by a neighbour if that is the only one of its colour."""
    if landmark := _landmark(fish, space):
        return lines.PUT_BY(side=landmark[0], colour=landmark[1])
    return lines.PUT_AT(**_row_and_lane(space))


def put_back(fish: Fish, colour: str, space: str) -> Cue:
    """Which fish and where, in one sentence."""
    if landmark := _landmark(fish, space):
        return lines.BACK_BY(colour=colour, side=landmark[0], neighbour=landmark[1])
    return lines.BACK_AT(colour=colour, **_row_and_lane(space))


def _landmark(fish: Fish, space: str) -> tuple[str, str] | None:
    colours = list(fish.values())
    for side, (lanes, rows) in _LANDMARKS.items():
        neighbour = fish.get(beside(space, lanes, rows) or "")
        if neighbour and colours.count(neighbour) == 1:
            return side, neighbour
    return None


def directions(fish: Fish, colour: str, path: Path) -> Speech:
    spaces = [place for place in path if place not in (START, SAFE)]
    if path[0] == START:
        first = lines.PICK_NEW(colour=colour, lane=lines.LANES[lane_of(spaces[0])])
    else:
        first = pick(fish, path[0])
    ways = (_WAYS[lane_of(there) - lane_of(here)] for here, there in pairwise(spaces))
    steps = [lines.STEP(way=way, count=len(list(run))) for way, run in groupby(ways)]
    home = (lines.STEP_HOME(),) if path[-1] == SAFE else ()
    return (first, *steps, *home)
