"""What a variant has to tell: what it takes to win, and how the team and the piranhas stand."""

from collections.abc import Iterator

from piranha_rules.cues import Cue, Speech
from piranha_rules.facts import Fact, Started
from piranha_rules.river import lines, story
from piranha_rules.river.facts import Attacked, Tidied
from piranha_rules.river.state import State


def tell(before: State, fact: Fact, after: State) -> Speech:
    """The usual story, and what the variant adds to it."""
    if isinstance(fact, Started) and (fact.variant or after.goal.head_start):
        return tuple(_goal(after))
    usual = story.tell(before, fact, after)
    if not after.goal.is_team:
        return usual
    if after.eaten >= after.goal.appetite:  # the team has lost, so no fish starts again
        return tuple(part for part in usual if part != lines.HOW_TO_START_AGAIN())
    return (*usual, *_standing(before, fact, after))


def verdict(state: State) -> Speech:
    if not state.goal.is_team:
        return ()
    return (lines.TEAM_WINS() if state.winners else lines.PIRANHAS_FULL(),)


def _goal(state: State) -> Iterator[Cue]:
    goal = state.goal
    if goal.is_team:
        yield lines.TEAM_GOAL(count=state.needs(state.turn))
        yield lines.APPETITE(count=goal.appetite)
        return
    yield lines.FIRST_TWO_HOME() if goal.any_colour else lines.FIRST_TO(count=goal.fish)
    if goal.head_start:
        yield lines.HEAD_START(player=goal.head_start, count=state.needs(goal.head_start))


def _standing(before: State, fact: Fact, after: State) -> Iterator[Cue]:
    to_go, hunger = after.to_go(after.turn), after.goal.appetite - after.eaten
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
        yield lines.PIRANHAS_TO_GO(count=hunger)
