"""What is worth saying about each thing that happens in the river."""

from collections import Counter
from collections.abc import Iterator
from math import ceil

from piranha_rules._story import chime
from piranha_rules.cues import Cue, Sound, Speech
from piranha_rules.facts import Fact, Left, Rolled, Skipped, Started, Undone
from piranha_rules.river import lines
from piranha_rules.river._tale.past import steps_to_win
from piranha_rules.river._tale.remarks import COMEBACK_STEPS as COMEBACK_STEPS  # a released name
from piranha_rules.river.board import SAFE
from piranha_rules.river.facts import Amended, Attacked, Blocked, Claimed, Moved, Swam
from piranha_rules.river.house import FISH
from piranha_rules.river.state import Phase, State


def tell(before: State, fact: Fact, after: State) -> Speech:
    match fact:
        case Started():
            return (lines.GOAL(count=after.position.fish_each),)
        case Moved(unseen_die=True, target=target, player=player) if target != SAFE:
            return (_chime(after, player),)
        case Rolled(face=face) if face == FISH:
            return (lines.PHEW() if before.phase is Phase.ROLL_AGAIN else lines.LITTLE_FISH(),)
        case Rolled() if after.phase is Phase.ROLL_AGAIN:
            return (lines.PIRANHA(), Sound.SUSPENSE, lines.HOW_PIRANHAS_WORK())
        case Moved(player=player) | Swam(player=player) | Claimed(player=str(player)):
            return tuple(_move(before, fact, player, after))
        case Attacked():
            return tuple(_attack(before, fact))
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
    if after.position.safe[player] > before.position.safe[player]:
        yield Sound.BIG_SPLASH if after.to_go(player) <= 1 else Sound.SPLASH
        yield lines.HOME(colour=player)
        if after.to_go(player) == 1 and not after.goal.is_shared:
            yield lines.LAST_FISH(player=player)
    elif not isinstance(fact, Swam):
        yield _chime(after, player)
    if isinstance(fact, Amended):
        yield lines.SWAM_ON()


def _chime(state: State, player: str) -> Sound:
    """By how many twos it would take to win."""
    return chime(ceil(steps_to_win(state, player) / 2))


def _attack(before: State, fact: Attacked) -> Iterator[Cue | Sound]:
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
