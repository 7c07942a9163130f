"""The seal game, put together for the table. Nothing here gives a count away before the end."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from typing import Any

from piranha_rules.cues import Cue, Sound, Speech
from piranha_rules.facts import Fact, Joined, Left, Rolled, Started, Won
from piranha_rules.game import Arrange, Choice, Choose, Game, Opening, as_fields, view_seats
from piranha_rules.referee import Option, Watch
from piranha_rules.seals import asks, lines, slips
from piranha_rules.seals.correction import correct
from piranha_rules.seals.facts import (
    FACTS,
    Checked,
    Counted,
    Doubted,
    Fed,
    Recounted,
    Revealed,
    Settled,
    Shifted,
    Slid,
)
from piranha_rules.seals.house import KEEPERS, HouseRules
from piranha_rules.seals.state import OPEN, Phase, State, apply, begin, sequel
from piranha_rules.seals.story import STORY
from piranha_rules.story import chime


def opening(house_rules: Mapping[str, Any]) -> Opening:
    rules = HouseRules(**as_fields(house_rules))
    all_open = dict.fromkeys(rules.seals, OPEN)

    return Opening(
        title=lines.TITLE(),
        join=lines.JOIN(),
        players=KEEPERS,
        fewest_players=1,
        contests=(lines.ATE_FISH_LAST(), lines.TALLEST()),
        briefing=(
            lines.MATCH_COMPARTMENTS(),
            lines.COUNT_FISH(count=rules.fish),
            lines.MIX_TILES(),
            lines.DRAW_TILES(),
            lines.SPARES_AWAY(),
        ),
        preparation=Arrange(
            (),
            Watch(all_open, (Option(all_open),), partial(slips.out_of_place, all_open)),
            lambda _odds: (),
            Choose((), (Choice("ready", lines.OPEN_MOUTHS(), ()),)),
        ),
    )


def tell(before: State, fact: Fact, after: State) -> Speech:
    match fact:
        case Started(players=players):
            goal = lines.GOAL() if len(players) > 1 else lines.SOLO_GOAL()
            return (goal, lines.TAP_AT_THE_END()) if after.has_real_die else (goal,)
        case Rolled() if after.phase is Phase.ROLL:
            return (lines.NONE_OPEN(),)
        case Slid():
            return (chime(after.fish_left),)
        case Shifted():
            return (Sound.CHIME,)
        case Fed():
            warning = (lines.FEW_LEFT(),) if after.fish_left == 1 else ()
            return (lines.YUM(), Sound.CHOMP, *warning)
        case Doubted(seals=seals, after_undo=False):
            greedy = before.phase is Phase.FEED and len(seals) > 1
            return (lines.ONE_SEAL_ONLY() if greedy else lines.WRONG_MOUTH(),)
        case Settled(ate=True):
            return (lines.ALREADY_FED() if before.phase is Phase.FEED else lines.STILL_COUNTS(),)
        case Recounted(eaten=eaten):
            return tuple(_meal(seal, eaten[seal]) for seal in after.counted if seal in eaten)
        case Checked(all_gone=all_gone):
            return (Sound.SUSPENSE if all_gone else lines.KEEP_FEEDING(),)
        case Counted(seal=seal):
            return (_meal(seal, after.eaten[seal]),)
        case Revealed(player=player, seal=seal):
            return (lines.OWNER(player=player, seal=seal),)
        case Won(winners=()):
            return (lines.SEALS_WIN(),)
        case Joined():
            return (lines.TAKE_TILE(),)
        case Left(player=player):
            return (lines.LEFT(player=player),)
    return ()


def _meal(seal: str, fish: int) -> Cue:
    return lines.SEAL_ATE(seal=seal, count=fish) if fish else lines.SEAL_ATE_NONE(seal=seal)


def free_seats(state: State) -> tuple[str, ...]:
    """Until the last fish is gone, since the tiles are turned over after that."""
    return tuple(keeper for keeper in KEEPERS if state.is_playing and keeper not in state.players)


def view(state: State) -> dict[str, Any]:
    return {
        "players": view_seats(state.started, state.players),
        "turn": state.turn,
        "face": state.face or None,
        "die": list(state.rules.faces),
        "real_die": state.has_real_die,
        "winners": list(state.winners) if state.phase is Phase.OVER else None,
        "rules": asdict(state.rules),
        "mouths": dict(state.mouths),
        "fish_left": state.fish_left,
        "all_gone": state.phase is Phase.LIFT or state.is_lifted,  # by the players' word
        "counts": {seal: state.eaten[seal] for seal in state.counted},
        # What the record makes of every pile, which is no secret once the board is off.
        "piles": dict(state.eaten) if state.is_lifted and not state.has_real_die else None,
        "tiles": dict(state.tiles),
    }


I_WANT_FISH = Game(
    name="seals",
    script=lines.SCRIPT,
    facts=FACTS,
    house_rules=HouseRules,
    has_lever=False,
    opening=opening,
    begin=begin,
    apply=apply,
    sequel=sequel,
    ask=asks.ask,
    restoring=asks.restoring,
    tell=tell,
    hint=asks.hint,
    excuses=asks.excuses,
    correct=correct,
    view=view,
    free_seats=free_seats,
    follows_real_die=True,
    has_secrets=True,
    if_gone=asks.IF_GONE,
    story=STORY,
    after_undo=slips.after_undo,
)
