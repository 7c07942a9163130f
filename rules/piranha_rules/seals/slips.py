"""Mouths that are not as they should be, and the fish that may have gone into them.

The camera sees mouths, not fish, and a swallowed fish cannot come back. So a mouth that shuts out
of turn and a feeding that is undone are treated alike: the seal is `Doubted`, the players say
whether it ate, and only then are the mouths put right.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from piranha_rules.cues import Speech
from piranha_rules.game import Arrange, Choice, Choose, Facts
from piranha_rules.referee import Foul, Layout, Odds, Option, Partial, Watch, likeliest
from piranha_rules.seals import lines
from piranha_rules.seals.facts import Arranged, Doubted, Fed, Mended, Settled, Slid
from piranha_rules.seals.state import OPEN, SHUT, Phase, State


def watch(state: State, options: tuple[Option, ...]) -> Watch:
    return Watch(state.mouths, options, partial(_explain, state))


def as_it_is(state: State, ends_turn: bool, odds: Odds) -> Facts:
    seen = likeliest(odds)
    return (Arranged({seal: seen[seal] for seal in state.rules.seals}, ends_turn),)


def out_of_place(wanted: Layout, seen: Layout) -> Foul:
    """Before a game, or after an undo or a power cut, nothing is anybody's fault."""
    wrong = [seal for seal, mouth in wanted.items() if seen[seal] != mouth]
    return Foul("out of place", _put_back(wanted, wrong[:1]), len(wrong))


def after_undo(taken_back: Facts) -> Facts:
    """A swallowed fish cannot be taken out, so an undone feeding or doubt is asked about again."""
    seals: tuple[str, ...] = ()
    for fact in taken_back:
        if isinstance(fact, Fed):
            seals += (fact.seal,)
        elif isinstance(fact, Doubted):
            seals += fact.seals
    return (Doubted(seals, after_undo=True),) if seals else ()


def settle(seal: str) -> Choose:
    """Silence is no answer here, since a guess could change the winner."""
    ate = Choice("ate", lines.WENT_IN(seal=seal), (Settled(seal, ate=True),))
    ate_none = Choice("ate_none", lines.NONE_WENT_IN(), (Settled(seal, ate=False),))
    return Choose((), (ate, ate_none))


def mend(state: State) -> Arrange:
    """Have the doubted mouths opened again, so that none is taken for this turn's feeding."""
    shut = [seal for seal in state.open_seals if seal in state.astray]
    options = [Option(state.mouths, (Mended(),))]
    if state.phase is Phase.SLIDE:
        options.append(Option(state.mouths_after_sliding(state.face), (Slid(state.face),)))

    def explain(seen: Layout) -> Partial | Foul:
        wrong = _wrong_mouths(state, seen)
        if set(wrong) <= set(shut):
            step = _put_back(state.mouths, wrong[:1])
            return Partial(step, step, min(wrong, default=""))
        return out_of_place(state.mouths, seen) if state.went_back else _explain(state, seen)

    return Arrange(
        _put_back(state.mouths, shut[:1]),
        Watch(state.mouths, tuple(options), explain),
        partial(as_it_is, state, False),
        Choose((), (), (Mended(),)),
        then=_put_back(state.mouths, shut[1:]),
    )


def _put_back(wanted: Layout, seals: Iterable[str]) -> Speech:
    again = {OPEN: lines.OPEN_AGAIN, SHUT: lines.SHUT_AGAIN}
    return tuple(again[wanted[seal]](seal=seal) for seal in seals)


def _wrong_mouths(state: State, seen: Layout) -> list[str]:
    moved = [seal for seal in state.rules.seals if seen[seal] != state.mouths[seal]]
    return [seal for seal in moved if state.phase is not Phase.SLIDE or seal != state.face]


def _explain(state: State, seen: Layout) -> Foul:
    # A mouth that has opened is put right first, since one that shut may be the right one.
    wrong = sorted(_wrong_mouths(state, seen), key=lambda seal: seen[seal] == SHUT)
    shut = tuple(seal for seal in wrong if seen[seal] == SHUT)
    fix = _put_back(state.mouths, wrong[:1])
    if state.phase is Phase.FEED and len(shut) == len(wrong) > 1:
        foul = Foul("two seals fed", fix, len(wrong), why=(lines.ONE_SEAL_ONLY(),))
    else:
        foul = Foul("wrong mouth", fix, len(wrong), why=(lines.WRONG_MOUTH(),))
    unasked = tuple(seal for seal in shut if seal not in state.astray)
    return replace(foul, doubts=(Doubted(unasked),)) if unasked else foul
