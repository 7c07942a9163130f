"""What is worth saying about each thing that happens in the river."""

from collections import Counter
from collections.abc import Iterator
from math import ceil

from piranha_rules.cues import Cue, Sound, Speech
from piranha_rules.facts import Fact, Left, Rolled, Skipped, Started, Undone
from piranha_rules.river import lines
from piranha_rules.river.board import SAFE
from piranha_rules.river.facts import (
    Amended,
    Attacked,
    Blocked,
    Claimed,
    Moved,
    Recognised,
    Swam,
    Tidied,
)
from piranha_rules.river.house import FISH
from piranha_rules.river.state import Phase, State
from piranha_rules.river.story.lines import GRUMBLE, TAUNT
from piranha_rules.river.story.past import steps_to_win
from piranha_rules.story import chime


def tell(before: State, fact: Fact, after: State) -> Speech:
    if isinstance(fact, Started):
        return tuple(_goal(after))
    told = _what_happened(before, fact, after)
    if not after.goal.is_team:
        return told
    if after.eaten >= after.goal.appetite:  # the team has lost, so no fish starts again
        return tuple(part for part in told if part != lines.HOW_TO_START_AGAIN())
    return (*told, *_how_the_team_stands(before, fact, after))


def verdict(state: State) -> Speech:
    """Only a team has its own. Otherwise the table names the winners."""
    if not state.goal.is_team:
        return ()
    return (lines.TEAM_WINS() if state.winners else lines.PIRANHAS_FULL(),)


def _goal(state: State) -> Iterator[Cue]:
    goal = state.goal
    if goal.is_team:
        yield lines.TEAM_GOAL(count=state.needs(state.turn))
        yield lines.APPETITE(count=goal.appetite)
    elif state.started.variant or goal.head_start:
        yield lines.FIRST_TWO_HOME() if goal.any_colour else lines.FIRST_TO(count=goal.fish)
        if goal.head_start:
            yield lines.HEAD_START(player=goal.head_start, count=state.needs(goal.head_start))
    else:
        yield lines.GOAL(count=state.position.fish_each)


def _what_happened(before: State, fact: Fact, after: State) -> Speech:
    match fact:
        case Moved(unseen_die=True, target=target, player=player) if target != SAFE:
            return (_chime(after, player),)
        case Rolled(face=face) if face == FISH:
            return (lines.PHEW() if before.phase is Phase.ROLL_AGAIN else lines.LITTLE_FISH(),)
        case Rolled() if after.phase is Phase.ROLL_AGAIN:
            return (lines.PIRANHA(), TAUNT(), lines.HOW_PIRANHAS_WORK())
        case Moved(player=player) | Swam(player=player) | Claimed(player=str(player)):
            return tuple(_move(before, fact, player, after))
        case Recognised(player=player) if after.position != before.position:
            return (lines.RECOGNISED(colour=player),)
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
    """The chime climbs once three, two or one more rolls of a 2 would win the game."""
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
    yield lines.HOW_TO_START_AGAIN() if eaten else GRUMBLE()


def _how_the_team_stands(before: State, fact: Fact, after: State) -> Iterator[Cue]:
    to_go = after.to_go(after.turn)
    if to_go <= 0:
        return
    if to_go < before.to_go(before.turn):
        yield lines.TEAM_TO_GO(count=to_go)
        for player in after.players:
            just_finished = after.has_finished(player) and not before.has_finished(player)
            if just_finished and player not in after.started.computers:
                yield lines.CHEER_THEM_ON(player=player)
    seen_catch = isinstance(fact, Attacked) and fact.eaten
    told_catch = isinstance(fact, Tidied) and before.told_caught
    if seen_catch or told_catch:
        yield lines.PIRANHAS_TO_GO(count=after.goal.appetite - after.eaten)
