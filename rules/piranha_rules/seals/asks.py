"""What a game of "I want fish!" is waiting for."""

from dataclasses import replace
from functools import partial

from piranha_rules.cues import Speech
from piranha_rules.facts import Left, Skipped
from piranha_rules.game import (
    BEST,
    NOTHING_TO_ASK,
    Arrange,
    Ask,
    Choice,
    Choose,
    Follow,
    Over,
    Roll,
)
from piranha_rules.referee import Layout, Legal, Option, Watch
from piranha_rules.seals import ending, lines, slips
from piranha_rules.seals.facts import Checked, Fed, Lifted, Shifted, Slid
from piranha_rules.seals.state import OPEN, Phase, State

_ALL_GONE = Choice("all_gone", lines.ALL_GONE(), (Checked(all_gone=True),))
_SOME_LEFT = Choice("some_left", lines.SOME_LEFT(), (Checked(all_gone=False),))
# Offered when a feeding is due, since fish that were fed unseen leave fewer than the record has.
_RUN_OUT = replace(_ALL_GONE, cue=lines.RUN_OUT(), make_sure=lines.ALL_GONE())
IF_GONE = (_ALL_GONE, replace(_SOME_LEFT, facts=()))


def ask(state: State) -> Ask:
    if state.doubted:
        return slips.settle(state.doubted[0])
    if state.astray and state.is_playing:
        return slips.mend(state)
    match state.phase:
        case Phase.ROLL:
            watch, adopt = slips.watch(state, ()), partial(slips.as_it_is, state, False)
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
            return ending.count(state)
        case Phase.REVEAL:
            return ending.reveal(state)
        case Phase.COMPARE:
            return ending.compare(state)
        case Phase.OVER:
            return Over(state.winners)


def _level(state: State) -> str:
    return state.started.computers.get(state.turn, "")


def _asks_for_hands(state: State) -> Speech:
    return (lines.FOR_ME(),) if _level(state) else ()


def _follow(state: State) -> Follow:
    """With the players' own die, any mouth that moves is a legal turn: each seal is on the die.

    The camera cannot see the fish, so a tap asks whether the last one is gone.
    """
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
        (call,) if _level(state) else (call, lines.HOW_MOUTHS_WORK()),
        slips.watch(state, (Option(state.mouths_after_sliding(seal), slid),)),
        partial(slips.as_it_is, state, True),
        Choose((), (), slid),
        news=_asks_for_hands(state),
    )


def _feed(state: State) -> Arrange:
    seals = state.open_seals
    if level := _level(state):
        # The computer knows no tile, not even its own, so at its best it feeds the hungriest seal.
        by_hunger = sorted(seals, key=state.eaten.__getitem__)
        seals = [by_hunger[0] if level == BEST else seals[state.fish_left % len(seals)]]
    choices = tuple(Choice(seal, lines.THIS_SEAL(seal=seal), (Fed(seal),)) for seal in seals)
    if len(seals) == 1:
        call, unseen = lines.FEED_THIS(seal=seals[0]), Choose((), (), choices[0].facts)
    else:
        call, unseen = lines.FEED_ANY(), Choose((lines.WHICH_FED(),), (*choices, _RUN_OUT))
    options = tuple(Option(state.mouths_after_sliding(seal), (Fed(seal),)) for seal in seals)

    prompt = (call, lines.MUST_FEED()) if len(seals) > 1 else (call,)
    adopt = partial(slips.as_it_is, state, False)
    watch, news = slips.watch(state, options), _asks_for_hands(state)
    return Arrange(prompt, watch, adopt, unseen, if_stuck=_RUN_OUT, news=news)


def restoring(state: State) -> Arrange:
    """Does nothing while a seal is in doubt, since settling that ends by putting mouths right."""
    watch = Watch(state.mouths, (Option(state.mouths),), partial(slips.out_of_place, state.mouths))
    is_due = state.is_playing and not state.doubted and not state.astray
    adopt = partial(slips.as_it_is, state, False)
    return Arrange((), watch if is_due else None, adopt, NOTHING_TO_ASK)


def hint(state: State) -> Speech:
    is_choosing = state.phase is Phase.FEED and not state.astray and not _level(state)
    return (lines.HINT(),) if is_choosing else ()


def excuses(state: State) -> tuple[Choice, ...]:
    if not state.is_playing:
        return ()
    skip = Choice("skip", lines.SKIP(player=state.turn), (Skipped(state.turn),))
    leavers = sorted(state.players, key=lambda p: p != state.turn) * (len(state.players) > 1)
    return (skip, *(Choice(p, lines.LEAVE(player=p), (Left(p),)) for p in leavers), _ALL_GONE)
