"""What a game of "I want fish!" is waiting for."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from piranha_rules.cues import Speech
from piranha_rules.facts import Left, Skipped
from piranha_rules.game import (
    BEST,
    NOTHING_TO_ASK,
    Arrange,
    Ask,
    Choice,
    Choose,
    Facts,
    Follow,
    Over,
    Roll,
)
from piranha_rules.referee import Foul, Layout, Legal, Odds, Option, Watch, likeliest
from piranha_rules.seals import lines
from piranha_rules.seals.facts import (
    Arranged,
    Checked,
    Compared,
    Counted,
    Fed,
    Lifted,
    Revealed,
    Shifted,
    Slid,
)
from piranha_rules.seals.state import OPEN, SHUT, Phase, State

_PLAYING = (Phase.ROLL, Phase.SLIDE, Phase.FEED)
_ALL_GONE = Choice("all_gone", lines.ALL_GONE(), (Checked(all_gone=True),))
_SOME_LEFT = Choice("some_left", lines.SOME_LEFT(), (Checked(all_gone=False),))


def ask(state: State) -> Ask:
    match state.phase:
        case Phase.ROLL:
            watch, adopt = _watch(state, ()), partial(_as_it_is, state, False)
            follow = _follow(state) if state.has_real_die else None
            by_computer = bool(_level(state))
            return Roll(state.turn, state.rules.faces, watch, adopt, None, by_computer, follow)
        case Phase.SLIDE:
            return _slide(state)
        case Phase.FEED:
            return _feed(state)
        case Phase.CHECK:
            return Choose((), (_ALL_GONE, _SOME_LEFT))
        case Phase.LIFT:
            lift = lines.LIFT_AND_COUNT if state.has_real_die else lines.LIFT_BOARD
            return Choose((), (Choice("lifted", lift(), (Lifted(),)),))
        case Phase.COUNT:
            seal = state.rules.seals[len(state.counted)]
            return Choose((), (Choice("count", lines.COUNT_SEAL(seal=seal), (Counted(seal),)),))
        case Phase.REVEAL:
            return _reveal(state)
        case Phase.COMPARE:
            return _compare(state)
        case Phase.OVER:
            return Over(state.winners)


def _level(state: State) -> str:
    return state.started.computers.get(state.turn, "")


def _put_back(wanted: Layout, seen: Layout) -> Speech:
    seal = next(seal for seal in wanted if seen[seal] != wanted[seal])
    return ((lines.OPEN_AGAIN if wanted[seal] == OPEN else lines.SHUT_AGAIN)(seal=seal),)


def out_of_place(wanted: Layout, seen: Layout) -> Foul:
    """Before a game, or after an undo or a power cut, nothing is anybody's fault."""
    wrongs = sum(seen[seal] != mouth for seal, mouth in wanted.items())
    return Foul("out of place", _put_back(wanted, seen), wrongs)


def _explain(state: State, seen: Layout) -> Foul:
    moved = [seal for seal in state.rules.seals if seen[seal] != state.mouths[seal]]
    wrong = [seal for seal in moved if state.phase is not Phase.SLIDE or seal != state.face]
    # A mouth that has opened is put right first, since one that shut may be the right one.
    wrong.sort(key=lambda seal: seen[seal] == SHUT)
    greedy = state.phase is Phase.FEED and len(wrong) > 1 and seen[wrong[0]] == SHUT
    reason = lines.ONE_SEAL_ONLY if greedy else lines.WRONG_MOUTH
    fix = _put_back({seal: state.mouths[seal] for seal in wrong}, seen)
    return Foul("two seals fed" if greedy else "wrong mouth", (reason(), *fix), len(wrong))


def _watch(state: State, options: tuple[Option, ...]) -> Watch:
    return Watch(state.mouths, options, partial(_explain, state))


def _as_it_is(state: State, ends_turn: bool, odds: Odds) -> Facts:
    seen = likeliest(odds)
    return (Arranged({seal: seen[seal] for seal in state.rules.seals}, ends_turn),)


def _follow(state: State) -> Follow:
    """Every mouth is on the die, so none can move wrongly. The last fish goes unseen."""
    options = {
        seal: Option(state.mouths_after_sliding(seal), (Shifted(seal),))
        for seal in state.rules.seals
    }

    def one_at_a_time(seen: Layout) -> Legal:
        return Legal(next(options[seal] for seal in options if seen[seal] != state.mouths[seal]))

    watch = Watch(state.mouths, tuple(options.values()), one_at_a_time)
    return Follow(watch, on_tap=Choose((), (_ALL_GONE,), ()))


def _slide(state: State) -> Arrange:
    seal, slid = state.face, (Slid(state.face),)
    call = (lines.SHUT if state.mouths[seal] == OPEN else lines.OPEN)(seal=seal)
    return Arrange(
        (call, lines.FOR_ME() if _level(state) else lines.HOW_MOUTHS_WORK()),
        _watch(state, (Option(state.mouths_after_sliding(seal), slid),)),
        partial(_as_it_is, state, True),
        Choose((), (), slid),
    )


def _feed(state: State) -> Arrange:
    seals = state.open_seals
    if level := _level(state):
        # It knows no tile, not even its own. At its best it keeps any one seal from running away.
        by_hunger = sorted(seals, key=state.eaten.__getitem__)
        seals = [by_hunger[0] if level == BEST else seals[state.fish_left % len(seals)]]
    choices = tuple(Choice(seal, lines.THIS_SEAL(seal=seal), (Fed(seal),)) for seal in seals)
    if len(seals) == 1:
        call, unseen = lines.FEED_THIS(seal=seals[0]), Choose((), (), choices[0].facts)
    else:
        call, unseen = lines.FEED_ANY(), Choose((lines.WHICH_FED(),), choices)
    options = tuple(Option(state.mouths_after_sliding(seal), (Fed(seal),)) for seal in seals)

    def as_it_is(odds: Odds) -> Facts:
        """The fish has gone somewhere, most likely into an open mouth that is now shut."""
        fed = max(seals, key=lambda seal: odds[seal][SHUT])
        return (Fed(fed), *_as_it_is(state, False, odds))

    prompt = (call, lines.FOR_ME() if level else lines.MUST_FEED())
    return Arrange(prompt, _watch(state, options), as_it_is, unseen)


def restoring(state: State) -> Arrange:
    watch = Watch(state.mouths, (Option(state.mouths),), partial(out_of_place, state.mouths))
    playing = state.phase in _PLAYING
    adopt = partial(_as_it_is, state, False)
    return Arrange((), watch if playing else None, adopt, NOTHING_TO_ASK)


def _reveal(state: State) -> Choose:
    player = next(player for player in state.players if player not in state.tiles)
    choices = tuple(
        Choice(seal, lines.THIS_SEAL(seal=seal), (Revealed(player, seal),))
        for seal in state.rules.seals
        if seal not in state.tiles.values()
    )
    return Choose((lines.TURN_TILE(player=player),), choices)


def _compare(state: State) -> Choose:
    player = next(player for player in state.players if player not in state.ate_most)
    question = lines.ATE_MOST(player=player) if len(state.players) > 1 else lines.ATE_MORE()
    most = Choice("most", question, (Compared(player, most=True),))
    return Choose((), (most,), (Compared(player, most=False),))


def hint(state: State) -> Speech:
    return (lines.HINT(),) if state.phase is Phase.FEED and not _level(state) else ()


def excuses(state: State) -> tuple[Choice, ...]:
    if state.phase not in _PLAYING:
        return ()
    skip = Choice("skip", lines.SKIP(player=state.turn), (Skipped(state.turn),))
    leavers = sorted(state.players, key=lambda p: p != state.turn) * (len(state.players) > 1)
    # The fish may run out early, if they were miscounted.
    return (skip, *(Choice(p, lines.LEAVE(player=p), (Left(p),)) for p in leavers), _ALL_GONE)


def correct(state: State, given: Mapping[str, Any]) -> Facts:
    mouths = given.get("mouths")
    if not isinstance(mouths, Mapping) or set(mouths) != set(state.rules.seals):
        raise ValueError(f"a position gives the mouths of {', '.join(state.rules.seals)}")
    if any(mouth not in (OPEN, SHUT) for mouth in mouths.values()):
        raise ValueError("a mouth is either open or shut")
    return (Arranged(dict(mouths)),)
