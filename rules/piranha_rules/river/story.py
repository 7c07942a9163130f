"""What is worth saying about each thing that happens in the river."""

from collections import Counter
from collections.abc import Iterator

from piranha_rules.cues import Cue, Sound, Speech
from piranha_rules.facts import Fact, Left, Rolled, Skipped, Started, Undone
from piranha_rules.river import lines
from piranha_rules.river.board import SAFE, beside, row_of
from piranha_rules.river.facts import Amended, Attacked, Blocked, Claimed, Moved, Swam
from piranha_rules.river.house import FISH
from piranha_rules.river.state import Phase, State

# Steps behind the leader, about one fish's whole journey, from which leading is a comeback.
COMEBACK_STEPS = 5


def tell(before: State, fact: Fact, after: State) -> Speech:
    match fact:
        case Started():
            return (lines.GOAL(count=after.position.fish_each),)
        case Moved(unseen_die=True, target=target) if target != SAFE:
            return (Sound.CHIME,)
        case Rolled(face=face) if face == FISH:
            return (lines.PHEW() if before.phase is Phase.ROLL_AGAIN else lines.LITTLE_FISH(),)
        case Rolled() if after.phase is Phase.ROLL_AGAIN:
            return (lines.PIRANHA(), Sound.SUSPENSE, lines.HOW_PIRANHAS_WORK())
        case Moved(player=player) | Swam(player=player) | Claimed(player=str(player)):
            return tuple(_move(before, fact, player, after))
        case Attacked():
            return tuple(_attack(before, fact, after))
        case Blocked(player=player):
            return (lines.NUMBER(count=before.roll), lines.BLOCKED(player=player))
        case Skipped(player=player):
            return (lines.PASSED(player=player),)
        case Undone() if after.phase in (Phase.SWIM, Phase.ATTACK):
            return (lines.PUT_BACK(),)
        case Left(player=player):
            return (lines.LEFT(player=player),)
    return ()


def _move(before: State, fact: Fact, player: str, after: State) -> Iterator[Cue | Sound]:
    safe = after.position.safe[player]
    to_go = after.position.fish_each - safe
    if safe > before.position.safe[player]:
        yield from (Sound.SPLASH, lines.HOME(colour=player))
        if to_go == 1:
            yield lines.LAST_FISH(player=player)
    elif not isinstance(fact, Swam):
        yield Sound.CHIME
    if isinstance(fact, Amended):
        yield lines.SWAM_ON()
    was_behind = before.furthest_behind.get(player, 0) >= COMEBACK_STEPS
    if to_go and was_behind and not after.furthest_behind[player]:
        yield lines.COMEBACK(player=player)


def _attack(before: State, fact: Attacked, after: State) -> Iterator[Cue | Sound]:
    if not fact.seen:
        yield from (Sound.CHOMP, lines.EATEN_UNSEEN())
        return
    eaten = Counter(before.position.fish[space] for space in fact.eaten)
    if eaten:
        yield Sound.CHOMP
        yield from (lines.EATEN(colour=colour, count=count) for colour, count in eaten.items())
    else:
        yield lines.ALL_MISSED()
    if fact.flipped:
        yield lines.FLIP_BACK()  # before any flourish, so that hands have something to do
    if eaten:
        yield lines.HOW_TO_START_AGAIN()
    escapes = [
        space
        for space, colour in after.position.fish.items()
        if colour not in eaten
        and any(beside(space, *way) in fact.flipped for way in ((0, 1), (0, -1), (1, 0), (-1, 0)))
    ]
    if escapes:
        yield lines.NARROW_ESCAPE(colour=after.position.fish[max(escapes, key=row_of)])
