"""Fish and ways in words that need no reading, coordinates, left or right."""

from itertools import groupby, pairwise

from piranha_rules.cues import Cue, Speech
from piranha_rules.river import lines
from piranha_rules.river.board import SAFE, START, Fish, lane_of, row_of
from piranha_rules.river.moves import Path


def pick(fish: Fish, space: str) -> Cue:
    """Which fish is meant, as simply as will tell it from its brothers."""
    colour = fish[space]
    others = [other for other in fish if fish[other] == colour and other != space]
    rows = [row_of(other) - row_of(space) for other in others]
    lanes = [lane_of(other) - lane_of(space) for other in others]
    if not others:
        line = lines.PICK_ONLY
    elif max(rows) < 0:
        line = lines.PICK_FRONT
    elif min(rows) > 0:
        line = lines.PICK_BACK
    elif 0 in rows and max(lanes) < 0:
        line = lines.PICK_BY_LEVER
    elif 0 in rows and min(lanes) > 0:
        line = lines.PICK_FAR_SIDE
    else:  # of three fish, only one can lie between the others
        line = lines.PICK_MIDDLE
    return line(colour=colour)


def straight(here: str, there: str) -> Cue:
    """From one space to another of its row or its lane."""
    rows, lanes = row_of(there) - row_of(here), lane_of(there) - lane_of(here)
    if rows:
        return (lines.STEP if rows > 0 else lines.STEP_BACK)(count=abs(rows))
    return (lines.STEP_TO_LEVER if lanes > 0 else lines.STEP_FROM_LEVER)(count=abs(lanes))


def directions(fish: Fish, colour: str, path: Path) -> tuple[Speech, Speech]:
    """A swim's first straight stretch, and those that are left once it has been swum."""
    if path[0] == START:  # any lane will do
        return (lines.PICK_NEW(colour=colour, count=row_of(path[-1])),), ()
    if path[-1] == SAFE:
        return (pick(fish, path[0]), lines.STEP_HOME()), ()
    runs = groupby(pairwise(path), key=lambda step: straight(*step))
    corners = [path[0], *([*run][-1][1] for _, run in runs)]
    first, *rest = (straight(here, there) for here, there in pairwise(corners))
    return (pick(fish, path[0]), first), tuple(rest)
