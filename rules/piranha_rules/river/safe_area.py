"""What lies in the safe area, against what the record has there."""

from collections import Counter

from piranha_rules.cues import Speech
from piranha_rules.referee import CERTAIN, Foul, Odds
from piranha_rules.river import lines, steps
from piranha_rules.river.board import COLOURS, EMPTY, SAFE, SPACES, Fish, Position
from piranha_rules.river.landmarks import pick

# Loose marbles hide one another and catch the light, so a count must be surer than a space.
_PLAIN_TALLY = 0.95
_PLAIN_COUNT = 0.99
# A spot of the referee's own: the colour of a marble that the safe area should not hold.
EXTRA = "extra"


def _sure_count(odds: Odds, name: str, least: float) -> int | None:
    return next((int(n) for n, chance in odds.get(name, {}).items() if chance >= least), None)


def _colours(odds: Odds) -> Counter[str] | None:
    """The marbles by colour, if every one of them is plain."""
    total = _sure_count(odds, SAFE, _PLAIN_TALLY)
    tallies = {c: _sure_count(odds, f"{SAFE}:{c}", _PLAIN_TALLY) for c in COLOURS}
    seen = Counter({colour: count for colour, count in tallies.items() if count})
    return seen if seen.total() == total else None


def extra(position: Position, odds: Odds) -> Odds:
    """Nothing, unless the colours are plain."""
    more = (_colours(odds) or Counter()) - Counter(position.safe) - Counter(position.left_behind)
    return {EXTRA: {min(more): 1.0}} if more else {}


def shows_no_arrival(position: Position, colour: str, odds: Odds, earlier: Odds) -> bool:
    """Whether the colours in the safe area are all plain, and show no new fish of this one."""
    if colour not in position.safe:
        return False  # before a game, when a marble of any colour counts
    seen, before = _colours(odds), _colours(earlier)
    # A fish that was home already may have been misread all along, which leaves the tally short.
    had = position.safe[colour] if before is None else min(position.safe[colour], before[colour])
    return seen is not None and seen[colour] <= had


def back_in_the_river(
    position: Position, odds: Odds, earlier: Odds, accepted: Fish | None = None
) -> Foul | None:
    """A marble has left the safe area and the river has one more, however like a move it looks.

    `accepted` is the river after a move from `position` that may still be changed.
    """
    count, before = (_sure_count(each, SAFE, _PLAIN_COUNT) for each in (odds, earlier))
    # A count that was already too low when the tray last stood right is the camera's own error.
    if count is None or (earlier and (before is None or count >= before)):
        return None
    marbles = [s for s in SPACES if sum(odds[s].get(c, 0.0) for c in COLOURS) >= CERTAIN]
    recorded, seen = Counter(position.safe), _colours(odds)
    if len(marbles) <= len(position.fish) or (seen is None and count >= recorded.total()):
        return None
    if not (owners := recorded - (seen or Counter())):
        return None
    fish = position.fish if accepted is None else accepted
    step, spot = _back_to_safety(fish, marbles, sorted(owners), odds)
    return Foul("taken from the safe area", step, spot=spot, distance=steps.COMES_FIRST)


def _back_to_safety(
    fish: Fish, marbles: list[str], owners: list[str], odds: Odds
) -> tuple[Speech, str]:
    """Points the fish out, if it is plain which one it is."""
    come = [space for space in marbles if space not in fish]
    plain = [c for c in owners if any(odds[space].get(c, 0.0) >= CERTAIN for space in come)]
    if len(owners := plain or owners) > 1:
        return (lines.SAFE_HAS_FEWER(),), ""
    if len(come) != 1:
        return (lines.BACK_TO_SAFE(colour=owners[0]),), ""
    return (pick({**fish, come[0]: owners[0]}, come[0]), lines.STEP_HOME()), come[0]


def remark(position: Position, odds: Odds) -> Speech | None:
    """The one thing to put right. A fish that has left the river is the referee's business."""
    count, recorded = _sure_count(odds, SAFE, _PLAIN_COUNT), Counter(position.safe)
    if count is None:
        return None
    spare = Counter(position.left_behind)
    lifted = {c for space, c in position.fish.items() if odds.get(space, {}).get(EMPTY, 0) > 0.5}
    if (seen := _colours(odds)) is not None:
        if extra := sorted(set(seen - recorded - spare) - lifted):
            return (lines.NOT_SAFE_YET(colour=extra[0]),)
        if missing := sorted(recorded - seen):
            return (lines.BACK_TO_SAFE(colour=missing[0]),)
        return None if lifted else ()
    if lifted or 0 <= count - recorded.total() <= spare.total():
        return None
    return (lines.SAFE_HAS_MORE() if count > recorded.total() else lines.SAFE_HAS_FEWER(),)
