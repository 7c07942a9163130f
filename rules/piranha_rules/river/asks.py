"""What a game of Piranha Panic is waiting for."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from piranha_rules.cues import Speech
from piranha_rules.facts import Left, Skipped
from piranha_rules.game import (
    NOTHING_TO_ASK,
    Arrange,
    Ask,
    Choice,
    Choose,
    Facts,
    Over,
    Release,
    Roll,
)
from piranha_rules.referee import SEEN, Foul, Layout, Legal, Odds, Option, Partial, Watch
from piranha_rules.river import evidence, fouls, hindsight, lines, real_die, safe_area
from piranha_rules.river.board import FLIPPED, SAFE, Move, Position, parse_river, write_river
from piranha_rules.river.chooser import best_move
from piranha_rules.river.evidence import MORE, layout_of
from piranha_rules.river.facts import (
    Amended,
    Attacked,
    Caught,
    Claimed,
    Moved,
    Placed,
    Recognised,
    Spotted,
    Swam,
    Tidied,
)
from piranha_rules.river.house import PIRANHA
from piranha_rules.river.landmarks import directions
from piranha_rules.river.puller import call_to_pull
from piranha_rules.river.state import Phase, State
from piranha_rules.river.story.telling import verdict
from piranha_rules.text import Refused


def ask(state: State) -> Ask:
    match state.phase:
        case Phase.ROLL if state.wondering:
            return _whose(state, state.wondering)
        case Phase.ROLL | Phase.ROLL_AGAIN if state.claimants:
            return _claim(state)
        case Phase.ROLL | Phase.ROLL_AGAIN:
            return _roll(state)
        case Phase.SWIM if state.may_have_swum:
            return _swum_this_roll(state)
        case Phase.SWIM:
            return _swim(state)
        case Phase.ATTACK:
            return _attack(state)
        case Phase.TIDY if state.told_caught is not None:
            return _count_catch(state)
        case Phase.TIDY:
            return _tidy(state)
        case Phase.OVER:
            return Over(state.winners, verdict(state))


def _roll(state: State) -> Roll:
    last = state.before_move
    made = layout_of(state.position.fish)
    second_thoughts = _options(last, last.allowed_moves, Amended) if last else ()
    options = tuple(option for option in second_thoughts if option.layout != made)
    watch = Watch(
        made,
        options,
        partial(fouls.legal_part_first, options, partial(fouls.explain_between_turns, state)),
        _interpreter(last or state, state.position),
        partial(safe_area.remark, state.position),
        partial(
            safe_area.back_in_the_river, (last or state).position, accepted=state.position.fish
        ),
    )
    follows = state.has_real_die and state.known and state.phase is Phase.ROLL
    return Roll(
        state.turn,
        state.rules.die,
        _doubting(state, watch) if state.known else None,
        partial(_as_it_is, state, False) if state.known else partial(_spot, state),
        lines.ROLL_AGAIN(player=state.turn) if state.phase is Phase.ROLL_AGAIN else None,
        by_computer=state.turn in state.started.computers,
        follow=real_die.follow(state) if follows else None,
    )


def _claim(state: State) -> Choose:
    """The camera counts the safe area's marbles, but only the players know whose they are."""
    choices = (Choice(p, lines.GOT_HOME(colour=p), (Claimed(p),)) for p in state.claimants)
    return Choose((), tuple(choices), (Claimed(),))


def _whose(state: State, space: str) -> Choose:
    """With no answer the guess stands, unless it would win the game."""
    guess, chances = state.position.fish[space], state.guessed.get(space, {})
    rivals = (p for p in state.players if p != guess and state.position.waiting(p))
    asked = (guess, *sorted(rivals, key=lambda player: -chances.get(player, 0.0)))
    choices = tuple(Choice(p, lines.GOT_HOME(colour=p), (Recognised(space, p),)) for p in asked)
    would_win = state.to_go(guess) == 1 and not state.goal.is_team
    return Choose((), choices, None if would_win else choices[0].facts)


def _doubting(state: State, watch: Watch) -> Watch:
    return replace(
        watch,
        fill_in=partial(hindsight.fill_in, state),
        hindsight=partial(hindsight.with_faint_fish, state),
    )


def _swum_this_roll(state: State) -> Choose:
    """Either answer gives the position once more, and says whether the turn is over."""
    placed = partial(Placed, write_river(state.position.fish), state.position.safe)
    swum = Choice("swum", lines.SWUM_THIS_ROLL(colour=state.turn), (placed(ends_turn=True),))
    return Choose((), (swum, Choice("to_swim", lines.STILL_TO_SWIM(), (placed(),))))


def _interpreter(state: State, accepted: Position) -> Callable[[Odds, Odds], Odds]:
    may_arrive = state.phase is Phase.SWIM and state.could_get_home
    return partial(
        evidence.interpret,
        state.position,
        state.turn,
        accepted,
        may_arrive=may_arrive,
        may_be_flipped=False,
    )


def _options(state: State, moves: Iterable[Move], kind: type[Moved]) -> tuple[Option, ...]:
    return tuple(
        Option(
            layout_of(state.position.after(state.turn, move).fish),
            (kind(state.turn, *move),),
            proof={SAFE: MORE} if move.target == SAFE else None,
            question=lines.GOT_HOME(colour=state.turn),
        )
        for move in moves
    )


def _swim(state: State) -> Arrange:
    player, position = state.turn, state.position
    # A slow child's tap to move on may land after the question, and must not win the game.
    is_last = position.safe[player] == position.fish_each - 1
    sure = lines.ALL_HOME if is_last else lines.REALLY_HOME
    make_sure = sure(colour=player) if state.to_go(player) == 1 else None
    home = Choice("home", lines.ANY_HOME(colour=player), (Swam(player, home=True),), make_sure)
    unseen = Choose((), (home,) * state.could_get_home, (Swam(player, home=False),))
    adopt = partial(_as_it_is, state, True)
    is_computer = player in state.started.computers
    news = (lines.NUMBER(count=state.roll), lines.MY_FISH()) if is_computer else ()
    prompt, then = _directions(state) if is_computer else (_swim_prompt(state), ())
    if not state.known:
        return Arrange(prompt, None, adopt, unseen, news=news)
    options = _options(state, state.allowed_moves, Moved)
    watch = Watch(
        layout_of(position.fish),
        options,
        partial(fouls.legal_part_first, options, partial(fouls.explain_move, state)),
        _interpreter(state, position),
        partial(safe_area.remark, position),
        partial(safe_area.back_in_the_river, position),
    )
    may_pass = state.rules.passing and not is_computer
    stay_put = Choice("pass", lines.MAY_PASS(), (Skipped(player),)) if may_pass else None
    return Arrange(prompt, _doubting(state, watch), adopt, unseen, stay_put, news=news, then=then)


def _directions(state: State) -> tuple[Speech, Speech]:
    """For the computer's move, or a child's best one: the first step, and those that follow."""
    if not state.known:
        return (lines.ANY_FORWARD(colour=state.turn, count=state.roll),), ()
    return directions(state.position.fish, state.turn, state.moves[best_move(state.allowed_moves)])


def _swim_prompt(state: State) -> Speech:
    player, roll, position = state.turn, state.roll, state.position
    call = lines.SWIM(colour=player, count=roll)
    if state.rules.passing:
        return (call,)  # the offer to stay put takes up the words that a rule would need
    swimming = bool(position.swimming(player) or (state.unseen_steps or {}).get(player))
    rules = {
        lines.HOW_TO_ENTER: not swimming,
        lines.HOW_TO_GET_HOME: state.could_get_home,
        lines.HOW_TO_SWIM: swimming and not state.rules.forward_only,
        lines.NO_JUMPING: swimming and roll > 1,
    }
    return (call, *(rule() for rule, due in rules.items() if due))


def _watch_river(state: State, options: tuple[Option, ...] = ()) -> Watch | None:
    position = state.position
    watch = Watch(
        layout_of(position.fish),
        options,
        partial(fouls.explain_attack, state),
        partial(evidence.interpret, position, state.turn, position),
        objection=partial(safe_area.back_in_the_river, position),
    )
    return _doubting(state, watch) if state.known else None


def _attack(state: State) -> Release:
    count, unseen = state.piranhas, (Attacked((), seen=False),)
    panic = (lines.PANIC(),) if state.face == PIRANHA else ()
    return Release(
        (*panic, lines.LOAD(count=count)),
        count,
        lines.LOADED(count=count),
        _watch_river(state),
        partial(evidence.load, count, fish=state.position.fish if state.known else None),
        partial(evidence.aftermath, state.position) if state.known else lambda *_: unseen,
        unseen,
        lambda loaded: (lines.MISCOUNTED(count=loaded, wanted=count),),
        by_hand=call_to_pull(state),
    )


def _count_catch(state: State) -> Choose:
    """A team must know how many were eaten, and a stray tap must not lose them the game."""
    would_lose = state.eaten + 1 >= state.goal.appetite
    question = lines.CAUGHT_ANOTHER() if state.told_caught else lines.CAUGHT_ANY()
    caught = Choice("caught", question, (Caught(),), lines.REALLY_CAUGHT() if would_lose else None)
    return Choose(() if state.told_caught else (lines.FLIP_BACK(),), (caught,), (Tidied(),))


def _tidy(state: State) -> Arrange:
    done = Choice("tidied", lines.TIDIED(), (Tidied(),))
    tidied = Option(layout_of(state.position.fish), (Tidied(),))
    watch = _watch_river(state, (tidied,))
    if watch and state.has_real_die:
        watch = replace(watch, explain=partial(_tidied_and_thrown, state, tidied))
    return Arrange(
        (lines.FLIP_BACK(),),
        watch,
        partial(_as_it_is, state, True),
        # With the position unknown, nothing depends on when the spaces are blue again.
        Choose((), (done,)) if state.known else Choose((), (), done.facts),
        in_story=True,
    )


def _tidied_and_thrown(state: State, tidied: Option, seen: Layout) -> Partial | Foul | Legal:
    """With their own die, the next child may have swum before the tray is in view again."""
    change = fouls.Change.between(state.position.fish, seen)
    if FLIPPED not in seen.values() and (change.come or change.arrival):
        return Legal(tidied)
    return fouls.explain_attack(state, seen)


def restoring(state: State) -> Arrange:
    # The players' word was about the tray as it lay then.
    state = replace(state, vouched_for=False)
    watch = _watch_river(state, (Option(layout_of(state.position.fish)),))
    if watch:
        watch = replace(watch, explain=partial(fouls.explain_restoring, state))
    return Arrange((), watch, partial(_as_it_is, state, False), NOTHING_TO_ASK)


def _fits(state: State, position: Position) -> bool:
    try:
        position.check()
    except ValueError:
        return False
    return set(position.fish.values()) <= set(state.players)


def _spot(state: State, odds: Odds) -> Facts | None:
    """Pick an unknown position up again."""
    fish = evidence.clear_fish(odds, state.players)
    if fish is None or not _fits(state, replace(state.position, fish=fish)):
        return None
    if fish == state.position.fish and any((state.unseen_steps or {}).values()):
        return None  # a slow child has yet to make the move
    unclaimed = evidence.unrecorded_safe(state.position, odds)
    return (Spotted(write_river(fish), state.position.safe, unclaimed=unclaimed),)


def _as_it_is(state: State, ends_turn: bool, odds: Odds) -> Facts:
    """Play on from the tray. If that cannot be read either, the position becomes unknown."""
    position, player = state.position, state.turn
    weighed = evidence.interpret(position, player, position, odds, {})
    fish = evidence.clear_fish(weighed, state.players)
    if fish is None or not _fits(state, position := replace(position, fish=fish)):
        return (Placed(None, position.safe, ends_turn),)
    arrival = weighed.get(SAFE, {}).get(MORE, 0.0) >= SEEN
    if arrival and position.waiting(player) > state.position.waiting(player):
        position = replace(position, safe={**position.safe, player: position.safe[player] + 1})
    return (Placed(write_river(fish), position.safe, ends_turn),)


def hint(state: State) -> Speech:
    if state.phase is not Phase.SWIM or state.turn in state.started.computers:
        return ()
    return _directions(state)[0]


def excuses(state: State) -> tuple[Choice, ...]:
    """Nobody skips or leaves while the piranhas are out, or they could be dodged."""
    if state.phase not in (Phase.ROLL, Phase.SWIM):
        return ()
    skip = Choice("skip", lines.SKIP(player=state.turn), (Skipped(state.turn),))
    if len(state.players) == 1:
        return (skip,)  # the last of a team
    leavers = sorted(state.players, key=lambda player: player != state.turn)
    return (skip, *(Choice(p, lines.LEAVE(player=p), (Left(p),)) for p in leavers))


def correct(state: State, given: Mapping[str, Any]) -> Facts:
    river, safe = given.get("river"), given.get("safe", {})
    if not isinstance(river, str) or not isinstance(safe, Mapping):
        raise Refused("a position is a river, and how many fish each player has safe")
    if any(type(count) is not int for count in safe.values()):
        raise Refused("the safe fish must be whole numbers")
    fish = parse_river(river)
    if strangers := {*fish.values(), *safe} - set(state.players):
        raise Refused("{given} is not playing", given=min(strangers)[:20])
    position = replace(state.position, fish=fish, safe={**state.position.safe, **safe})
    position.check()
    return (Placed(write_river(fish), position.safe),)
