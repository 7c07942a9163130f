"""What the camera's odds mean, given what is known about the river."""

from collections import defaultdict
from collections.abc import Mapping

from piranha_rules.game import Facts, Load
from piranha_rules.referee import CERTAIN, SEEN, Layout, Odds, likeliest
from piranha_rules.river import lines, safe_area
from piranha_rules.river.board import (
    COLOURS,
    EMPTY,
    FLIPPED,
    SAFE,
    SLOTS,
    SPACES,
    Fish,
    Position,
    distance,
)
from piranha_rules.river.facts import Attacked
from piranha_rules.river.house import PIRANHA

# The safe area, as the referee sees it: does it hold more marbles than it did?
SAME, MORE = "same", "more"

# A paper fish seen edge-on shows almost no colour, so a marble is taken for the fish that is
# expected there unless its colour is this plain.
_PLAIN_COLOUR = 0.99
_LEAST_SHARE = 0.01
_UNLIKELY = 0.02
_LIKELY_ARRIVAL = 1.5  # a fish that has left the river, and could get home, has mostly done so
_FLIPPED_BETWEEN_ATTACKS = 0.01
# How often the camera steadily counts this many more marbles in the safe area than there are.
_OFFSETS = {0: 0.8, 1: 0.12, 2: 0.03}
_RARE_OFFSET = 0.005


def layout_of(fish: Fish) -> Layout:
    return {space: fish.get(space, EMPTY) for space in SPACES}


def fish_of(layout: Layout) -> dict[str, str]:
    return {space: layout[space] for space in SPACES if layout[space] in COLOURS}


def marble(contents: Mapping[str, float]) -> float:
    return sum(contents.get(colour, 0.0) for colour in COLOURS)


def share(contents: Mapping[str, float], colour: str) -> float:
    return contents.get(colour, 0.0) / max(marble(contents), 1e-12)


def plain_colour(contents: Mapping[str, float]) -> str | None:
    colour = max(COLOURS, key=lambda colour: contents.get(colour, 0.0))
    return colour if contents.get(colour, 0.0) >= _PLAIN_COLOUR else None


def left_and_come(fish: Fish, odds: Odds) -> tuple[list[str], list[str]]:
    """The spaces that a fish has surely left, and those on which a marble has surely come."""
    left = [space for space in SPACES if space in fish and marble(odds[space]) <= 1 - CERTAIN]
    return left, [space for space in SPACES if space not in fish and marble(odds[space]) >= CERTAIN]


def interpret(
    position: Position,
    mover: str,
    accepted: Position,
    odds: Odds,
    earlier: Odds,
    *,
    may_arrive: bool = True,
    may_be_flipped: bool = True,
    entering: Mapping[str, float] | None = None,
) -> Odds:
    """Weigh colours by where fish can have come from, and count the safe area against its record.

    `accepted` differs from `position` while the mover may still change a move.
    `entering` weighs whose a new fish is, where that need not be the mover.
    """
    plain = {space: plain_colour(odds[space]) for space in SPACES}
    emptied, come = left_and_come(position.fish, odds)
    left = {
        space: colour
        for space, colour in position.fish.items()
        if space in emptied or plain[space] not in (colour, None)
    }
    on_the_move = set(left.values())
    swum = _shortest_swims(left, come)
    newcomers = {c: _UNLIKELY * weight for c, weight in (entering or {mover: 1.0}).items()}
    weighed = {}
    for space in SPACES:
        colour = plain[space]
        if recorded := position.fish.get(space):
            # A fish that seems to change colour is believed only if it or another has swum off.
            is_believed = colour in on_the_move or space not in accepted.fish
            prior = {colour if colour and is_believed else recorded: 1.0}
        elif colour:
            prior = {colour: 1.0}
        elif space in swum:
            prior = dict.fromkeys(on_the_move, _UNLIKELY) | {swum[space]: 1.0}
        else:
            prior = newcomers | dict.fromkeys(on_the_move, 1.0)
        contents = odds[space] if may_be_flipped else _seldom_flipped(odds[space])
        weighed[space] = _with_colour_prior(contents, prior)
    if SAFE in odds:
        offsets = _offsets(earlier.get(SAFE), sum(accepted.safe.values()))
        before = sum(position.safe.values())
        more = sum(
            weight * chance
            for offset, weight in offsets.items()
            for count, chance in odds[SAFE].items()
            if int(count) > before + offset
        )
        if safe_area.shows_no_arrival(position, mover, odds, earlier):
            more = 0.0
        # A fish that is gone from far downstream is much more often in the air than safe.
        weighed_more = more * (_LIKELY_ARRIVAL if may_arrive else _UNLIKELY)
        more = weighed_more / max(weighed_more + 1 - more, 1e-12)
        weighed[SAFE] = {SAME: 1 - more, MORE: more}
    return {**weighed, **safe_area.extra(accepted, odds)}


def _shortest_swims(left: Fish, come: list[str]) -> dict[str, str]:
    """Whose fish is on each new space, if two have swum and neither further than it had to."""
    if not len(left) == len(come) == 2:
        return {}
    straight, crossed = (sum(map(distance, left, spaces)) for spaces in (come, come[::-1]))
    if straight == crossed:
        return {}
    return dict(zip(come if straight < crossed else come[::-1], left.values(), strict=True))


def _seldom_flipped(contents: Mapping[str, float]) -> dict[str, float]:
    """Between attacks, what may be a flipped space or an orange fish is taken for the fish."""
    doubted = contents.get(FLIPPED, 0.0) * (1 - _FLIPPED_BETWEEN_ATTACKS)
    weights = {**contents, FLIPPED: contents.get(FLIPPED, 0.0) - doubted}
    return {content: weight / (1 - doubted) for content, weight in weights.items()}


def _offsets(counts: Mapping[str, float] | None, recorded: int) -> dict[int, float]:
    """The chance of each number of false marbles in the safe area, judged from an earlier look.

    Spare marbles and shadows stay from one look to the next, and are no arrival. A marble that
    was missed may be found again at any look, so too low a count leaves the record as the measure.
    """
    weights: dict[int, float] = defaultdict(float)
    for count, chance in (counts or {str(recorded): 1.0}).items():
        offset = max(int(count) - recorded, 0)
        weights[offset] += chance * _OFFSETS.get(offset, _RARE_OFFSET)
    return {offset: weight / sum(weights.values()) for offset, weight in weights.items()}


def _with_colour_prior(
    contents: Mapping[str, float], prior: Mapping[str, float]
) -> dict[str, float]:
    weights = {c: (share(contents, c) + _LEAST_SHARE) * weight for c, weight in prior.items()}
    scale = marble(contents) / sum(weights.values())
    bare = {content: contents.get(content, 0.0) for content in (EMPTY, FLIPPED)}
    return bare | {colour: weight * scale for colour, weight in weights.items()}


def colourless(contents: Mapping[str, float]) -> dict[str, float]:
    """The same odds with every marble counted under one colour."""
    others = {content: chance for content, chance in contents.items() if content not in COLOURS}
    return others | {COLOURS[0]: marble(contents)}


def clear_fish(odds: Odds, players: tuple[str, ...]) -> dict[str, str] | None:
    """The players' fish in the river, if every space is plain to see."""
    if not set(SPACES) <= odds.keys():
        return None
    prior = {colour: 1.0 if colour in players else _UNLIKELY for colour in COLOURS}
    weighed = {space: _with_colour_prior(odds[space], prior) for space in SPACES}
    seen = likeliest(weighed)
    plain = all(weighed[space][seen[space]] >= CERTAIN for space in SPACES)
    return fish_of(seen) if plain else None


def unrecorded_safe(position: Position, odds: Odds) -> int:
    """How many more marbles the safe area most likely holds than the record has there."""
    counted = int(likeliest(odds).get(SAFE, 0))
    return max(counted - sum(position.safe.values()) - sum(position.left_behind.values()), 0)


def flipped(odds: Odds, chance: float) -> tuple[str, ...]:
    return tuple(space for space in SPACES if odds.get(space, {}).get(FLIPPED, 0.0) >= chance)


def _bitten(fish: Fish, odds: Odds) -> bool:
    marbles = {space: marble(odds[space]) for space in SPACES if space in odds}
    gone = any(marbles.get(space, 1.0) <= 1 - CERTAIN for space in fish)
    return gone and all(space in fish for space, chance in marbles.items() if chance >= SEEN)


def load(wanted: int, odds: Odds, fish: Fish | None = None) -> Load:
    """`fish` is the river as the record has it, if that is known."""
    chances = [odds.get(slot, {}).get(PIRANHA, 0.5) for slot in SLOTS]
    count = sum(chance > 0.5 for chance in chances)
    # Children mostly load what was asked for, so that needs less proof than any other number.
    doubtful = [chance for chance in chances if 1 - CERTAIN < chance < CERTAIN]
    if doubtful and (count != wanted or len(doubtful) > 1 or doubtful[0] == 0.5):
        return Load(None)
    if count == 0:
        struck, bitten = bool(flipped(odds, CERTAIN)), _bitten(fish or {}, odds)
        return Load(0, (lines.LOAD(count=wanted),), struck, bitten)
    if count < wanted:
        return Load(count, (lines.LOAD_MORE(count=wanted - count),))
    if count > wanted:
        return Load(count, (lines.LOAD_FEWER(count=count - wanted),))
    return Load(count, is_presumed=any(chance > 0.5 for chance in doubtful))


def aftermath(position: Position, odds: Odds, touched: bool) -> Facts | None:
    """Who was eaten. A fish gone from a blue space was only knocked off, and goes back,
    unless a hand has had the chance to flip that space back already."""
    eaten = []
    for space in SPACES:
        if space in position.fish:
            if not (contents := odds.get(space)):
                return None
            gone = contents.get(FLIPPED, 0.0) + contents.get(EMPTY, 0.0) * touched
            if gone >= CERTAIN:
                eaten.append(space)
            elif gone > 1 - SEEN:
                return None
    return (Attacked(tuple(eaten), flipped(odds, 0.5)),)
