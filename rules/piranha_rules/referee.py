"""From the camera's odds to a verdict, for any board of spots."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from piranha_rules.cues import Cue, Speech
from piranha_rules.facts import Fact

Odds = Mapping[str, Mapping[str, float]]  # spot -> content -> probability
Layout = Mapping[str, str]  # spot -> content

# A layout must be this many times likelier than any rival.
MARGIN = 9.0
# How often the tray is in no legal layout at all, before looking.
SOMETHING_ELSE = 0.01
# Each spot that a move changes, or that a foul rests on, must be at least this clear.
CERTAIN = 0.9
# A lower chance, which is enough where it only confirms the record or the players' word.
SEEN = 0.7
# To call a foul, what is seen must be this many times likelier than any legal layout.
FOUL_MARGIN = 50.0
_LEAST_ODDS = 1e-6


@dataclass(frozen=True)
class Option:
    """One way the tray may legally end up, and what it would mean."""

    layout: Layout
    facts: tuple[Fact, ...] = ()
    # Must be seen as well, or else a player is asked `question`.
    proof: Layout | None = None
    question: Cue | None = None


class Quiet(Enum):
    NOTHING_YET = auto()
    UNSURE = auto()


@dataclass(frozen=True)
class Partial:
    """On the way to a legal layout. `nudge` is for when it has stayed so too long."""

    nudge: Speech
    step: Speech = ()  # the one next thing to do, for a child who is being led
    spot: str = ""  # as for a foul


@dataclass(frozen=True)
class Unproven:
    option: Option


@dataclass(frozen=True)
class Legal:
    option: Option
    is_whole: bool = True  # false if the tray shows more than this, which is judged next


@dataclass(frozen=True)
class Foul:
    reason: str
    speech: Speech  # the one next thing to do
    wrongs: int = 1  # how many things there are to put right
    doubts: tuple[Fact, ...] = ()  # kept in place of the call, where the game must ask first
    why: Speech = ()  # said once, before the first step
    # Where the piece lies that the first cue points out. One that was just put there needs no cue.
    spot: str = ""
    distance: int = 0  # from a right layout. A step that lessens it, or `wrongs`, was done well.


Verdict = Quiet | Partial | Unproven | Legal | Foul


@dataclass(frozen=True)
class Recall:
    """What the camera showed before. It tells what was plainly seen from what was not."""

    earlier: Odds = field(default_factory=dict)  # standing right, since the record last changed
    right: Odds = field(default_factory=dict)  # the last view that agreed with a legal layout
    layout: Layout = field(default_factory=dict)  # that layout
    previous: Odds = field(default_factory=dict)  # the last view before a hand came, right or not


def _as_read(odds: Odds, _earlier: object) -> Odds:
    return odds


def _no_remark(_odds: Odds) -> Speech | None:
    return None


@dataclass(frozen=True)
class Watch:
    """What the referee is looking for."""

    standing: Layout
    options: tuple[Option, ...]
    # Legal, for a move that was made while something else went wrong.
    explain: Callable[[Layout], Partial | Foul | Legal]
    # Brings in what the game knows, given the odds now and when the tray last stood right.
    interpret: Callable[[Odds, Odds], Odds] = _as_read
    # What is amiss outside the layout, and holds up no move. Empty if nothing is; None if unsure.
    remark: Callable[[Odds], Speech | None] = _no_remark
    # What is wrong even if the layout is a legal one, given the same two odds as `interpret`.
    objection: Callable[[Odds, Odds], Foul | None] = lambda _odds, _earlier: None
    # Adds the pieces that are known to be there, and too faint to see.
    fill_in: Callable[[Odds, Recall], Odds] = _as_read
    # In place of `judge`, for a game that may doubt its own record.
    hindsight: "Callable[[Watch, Odds, Recall], Verdict] | None" = None


def likeliest(odds: Odds) -> dict[str, str]:
    return {spot: max(contents, key=contents.__getitem__) for spot, contents in odds.items()}


def _chance(odds: Odds, spot: str, content: str) -> float:
    return max(odds[spot].get(content, 0.0), _LEAST_ODDS)


def _fit(odds: Odds, layout: Layout) -> float:
    return math.prod(_chance(odds, spot, content) for spot, content in layout.items())


def judge(watch: Watch, read: Odds, earlier: Odds | None = None) -> Verdict:
    """Judge one reading alone: odds from near-identical frames would only feign certainty."""
    if not watch.standing.keys() <= read.keys():
        return Quiet.UNSURE
    if foul := watch.objection(read, earlier or {}):
        return foul
    odds = watch.interpret(read, earlier or {})
    rivals = list(watch.options)
    if all(option.layout != watch.standing for option in rivals):
        rivals.append(Option(watch.standing))
    ranked = sorted(((_fit(odds, o.layout), i) for i, o in enumerate(rivals)), reverse=True)
    best_fit, index = ranked[0]
    best = rivals[index]
    seen = likeliest(odds)
    free_fit = _fit(odds, {spot: seen[spot] for spot in watch.standing})
    next_fit = max([free_fit * SOMETHING_ELSE, *(fit for fit, _ in ranked[1:2])])

    changes = {spot: now for spot, now in best.layout.items() if now != watch.standing[spot]}
    if best_fit >= MARGIN * next_fit and _shows(odds, changes, CERTAIN):
        if index == len(watch.options):
            return Quiet.NOTHING_YET
        return Legal(best) if _shows(odds, best.proof or {}, CERTAIN) else Unproven(best)
    if free_fit < FOUL_MARGIN * best_fit:
        return Quiet.UNSURE
    return _explain(watch, odds, seen)


def judge_in_hindsight(watch: Watch, read: Odds, recall: Recall) -> Verdict:
    if watch.hindsight and watch.standing.keys() <= read.keys():
        return watch.hindsight(watch, read, recall)
    return judge(watch, read, recall.earlier)


def _shows(odds: Odds, layout: Layout, chance: float) -> bool:
    return all(spot in odds and _chance(odds, spot, now) >= chance for spot, now in layout.items())


def _explain(watch: Watch, odds: Odds, seen: Layout) -> Verdict:
    """Only what is certain counts against anyone; a doubtful change means no call."""
    certain = {spot: now for spot, now in seen.items() if odds[spot][now] >= CERTAIN}
    doubtful = (spot for spot in watch.standing if spot not in certain)
    if any(seen[spot] != watch.standing[spot] for spot in doubtful):
        return Quiet.UNSURE
    verdict = watch.explain({**watch.standing, **certain})
    return replace(verdict, is_whole=False) if isinstance(verdict, Legal) else verdict
