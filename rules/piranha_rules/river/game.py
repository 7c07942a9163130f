"""Piranha Panic, put together for the table."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from typing import Any

from piranha_rules.game import (
    Arrange,
    Choice,
    Choose,
    Game,
    Opening,
    RollOff,
    as_fields,
    view_seats,
)
from piranha_rules.referee import Foul, Layout, Odds, Option, Watch
from piranha_rules.river import asks, evidence, lines, variants
from piranha_rules.river.board import COLOURS, FLIPPED, SAFE, Position, write_river
from piranha_rules.river.facts import FACTS
from piranha_rules.river.house import PIRANHA, HouseRules
from piranha_rules.river.state import Phase, State, apply, begin, free_seats, sequel
from piranha_rules.river.story import STORY
from piranha_rules.river.story.firsts import FIRSTS
from piranha_rules.river.story.telling import tell

_BARE = {**evidence.layout_of({}), SAFE: evidence.SAME}


def _not_ready(seen: Layout) -> Foul:
    if evidence.fish_of(seen):
        return Foul("fish in the river", (lines.EMPTY_RIVER(),), distance=2)
    if FLIPPED in seen.values():
        return Foul("a space is flipped", (lines.FLIP_BACK(),), distance=1)
    return Foul("fish in the safe area", (lines.EMPTY_SAFE(),))


def _any_marble(odds: Odds, _earlier: Odds) -> Odds:
    """Before a game, a marble's colour does not matter: they all count as one."""
    nobody = Position({}, {})
    weighed = evidence.interpret(nobody, COLOURS[0], nobody, odds, {})
    return {spot: evidence.colourless(contents) for spot, contents in weighed.items()}


def opening(house_rules: Mapping[str, Any]) -> Opening:
    rules = HouseRules(**as_fields(house_rules))
    return Opening(
        title=lines.TITLE(),
        join=lines.JOIN(),
        players=rules.colours,
        fewest_players=2,
        contests=(lines.MEANEST_FACE(),),
        roll_off=RollOff(lines.ROLL_OFF(), rules.die, PIRANHA) if PIRANHA in rules.die else None,
        preparation=Arrange(
            (),
            Watch(_BARE, (Option(_BARE),), _not_ready, _any_marble),
            lambda _odds: (),
            Choose((), (Choice("ready", lines.GET_READY(), ()),)),
        ),
        variants=variants.QUESTIONS,
        confirmations=variants.CONFIRMATIONS,
        allows_head_start=partial(variants.allows_head_start, rules),
    )


def view(state: State) -> dict[str, Any]:
    goal, fish_each = state.goal, state.position.fish_each
    team = {
        "home": state.home,
        "needed": state.needs(state.turn),
        "eaten": min(state.eaten, goal.appetite),
        "appetite": goal.appetite,
    }
    return {
        "players": view_seats(state.started, state.players),
        "turn": state.turn,
        "face": state.face or None,
        "die": list(state.rules.die),
        "real_die": state.has_real_die,
        "winners": list(state.winners) if state.phase is Phase.OVER else None,
        "rules": asdict(state.rules),
        "river": write_river(state.position.fish) if state.known else None,
        "safe": {player: state.position.safe[player] for player in state.players},
        "fish_each": fish_each,
        "needs": {player: min(state.needs(player), fish_each) for player in state.players},
        "team": team if goal.is_team else None,
        "piranhas": state.piranhas if state.phase is Phase.ATTACK else 0,
    }


PIRANHA_PANIC = Game(
    name="piranha",
    script=lines.SCRIPT,
    facts=FACTS,
    house_rules=HouseRules,
    has_lever=True,
    opening=opening,
    begin=begin,
    apply=apply,
    sequel=sequel,
    ask=asks.ask,
    restoring=asks.restoring,
    tell=tell,
    hint=asks.hint,
    excuses=asks.excuses,
    correct=asks.correct,
    view=view,
    free_seats=free_seats,
    follows_real_die=True,
    firsts=FIRSTS,
    story=STORY,
)
