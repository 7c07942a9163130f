"""The story of a game: remarks while it goes on, and a recap and praise at its end.

A game says what is true and worth telling. How seldom to tell it is decided here.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import Generic, TypeVar

from piranha_rules.cues import Cue, Line, Script, Sound
from piranha_rules.facts import Fact, Joined, Rolled

State = TypeVar("State")

FACTS_BETWEEN_REMARKS = 14  # about six turns

_CHIMES = {3: Sound.NEAR, 2: Sound.NEARER, 1: Sound.NEAREST}


@dataclass(frozen=True)
class Step(Generic[State]):
    before: State
    fact: Fact
    after: State


@dataclass(frozen=True)
class Story(Generic[State]):
    """Each function is given the steps that stand. Where they leave a doubt, it says nothing."""

    script: Script
    remarks: Callable[[Sequence[Step[State]]], Iterable[Cue]]  # on the last step, best first
    recap: Callable[[Sequence[Step[State]]], tuple[Cue, Cue]]  # two sentences
    praise: Callable[[Sequence[Step[State]], str], Sequence[Cue]]  # for one who lost, best first

    def console(self, steps: Sequence[Step[State]], losers: Iterable[str]) -> Iterator[Cue]:
        """One thing for each, and something different for each where there is a choice."""
        used: list[Line] = []
        for player in losers:
            if praise := self.praise(steps, player):
                cue = min(praise, key=lambda cue: used.count(cue.line))
                used.append(cue.line)
                yield cue


class Remarks(Generic[State]):
    """Keeps remarks a treat: well apart, and each only once in a game.

    Undo does not unsay one, and a resumed game comes to the same ones from its stored facts.
    """

    def __init__(self, story: Story[State] | None) -> None:
        self._story = story
        self._made: set[Line] = set()
        self._facts_to_wait = 0

    def on(self, steps: Sequence[Step[State]]) -> Cue | None:
        """To be called once for each step, as it is taken."""
        self._facts_to_wait -= 1
        if not self._story or self._facts_to_wait > 0:
            return None
        for cue in self._story.remarks(steps):
            if cue.line not in self._made:
                self._made.add(cue.line)
                self._facts_to_wait = FACTS_BETWEEN_REMARKS
                return cue
        return None


def chime(to_go: int) -> Sound:
    """It climbs over the last three of whatever a game counts down."""
    return _CHIMES.get(to_go, Sound.CHIME)


def rolled_most(steps: Sequence[Step[State]], face: str) -> str | None:
    """The one player who rolled this face most often, and more than once."""
    facts = [step.fact for step in steps]
    if any(isinstance(fact, Joined) for fact in facts):
        return None  # a seat may have changed hands
    rolls = Counter(fact.player for fact in facts if isinstance(fact, Rolled) and fact.face == face)
    most = max([2, *rolls.values()])
    leaders = [player for player, count in rolls.items() if count == most]
    return leaders[0] if len(leaders) == 1 else None


def last_rolls(steps: Sequence[Step[State]], count: int, player: str | None = None) -> list[str]:
    """The newest faces, of one player or of anyone, since anybody last joined."""
    facts = takewhile(lambda fact: not isinstance(fact, Joined), (s.fact for s in reversed(steps)))
    faces = (f.face for f in facts if isinstance(f, Rolled) and player in (None, f.player))
    return list(islice(faces, count))
