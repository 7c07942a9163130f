"""The story of a game: remarks while it goes on, and a recap and praise at its end.

A game says what is true and worth telling. How seldom to tell it is decided here.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from typing import Generic, TypeVar

from piranha_rules.cues import Cue, Line, Script, Sound, Speech
from piranha_rules.facts import Fact, Joined, Rolled, Started

State = TypeVar("State")

FACTS_BETWEEN_REMARKS = 14  # about six turns
WORDINGS_A_GAME = 11  # about as many as a creature gets through, and a prime

_CHIMES = {3: Sound.NEAR, 2: Sound.NEARER, 1: Sound.NEAREST}


@dataclass(frozen=True)
class Step(Generic[State]):
    before: State
    fact: Fact
    after: State


@dataclass(frozen=True)
class Story(Generic[State]):
    """Each function is given the steps that stand, and returns what is true of them, best first.

    A function leaves out whatever the steps do not prove, such as a move that nobody watched.
    """

    script: Script
    remarks: Callable[[Sequence[Step[State]]], Iterable[Cue]]  # on the last step
    recap: Callable[[Sequence[Step[State]]], Sequence[Sequence[Cue]]]  # for each of two sentences
    praise: Callable[[Sequence[Step[State]], str], Sequence[Cue]]  # for one who lost


class Teller(Generic[State]):
    """Chooses what to tell of one game, so that it does not sound like the game before.

    Undo does not unsay a remark, and a resumed game comes to the same ones from its stored facts.
    """

    def __init__(self, story: Story[State] | None, started: Started) -> None:
        self._story, self._number = story, started.number or 0
        self._told_last = started.told_last or ()
        self._facts_to_wait = 0
        self._dealt: Counter[Line] = Counter()
        self.remarked: list[str] = []  # the keys of those lines

    def remark(self, steps: Sequence[Step[State]]) -> Cue | None:
        """To be called once for each step, as it is taken. Remarks come well apart."""
        self._facts_to_wait -= 1
        if not self._story or self._facts_to_wait > 0:
            return None
        for cue in self._story.remarks(steps):
            if cue.line.key not in (*self.remarked, *self._told_last):
                self.remarked.append(cue.line.key)
                self._facts_to_wait = FACTS_BETWEEN_REMARKS
                return replace(cue, wording=self._number)
        return None

    def dealt(self, speech: Speech) -> Speech:
        """The creatures take their wordings in turn, from where the last game about left off."""
        return tuple(part if isinstance(part, Sound) else self._deal(part) for part in speech)

    def _deal(self, cue: Cue) -> Cue:
        if not cue.line.in_character:
            return cue
        wording = self._number * WORDINGS_A_GAME + self._dealt[cue.line]
        self._dealt[cue.line] += 1
        return replace(cue, wording=wording)

    def afterword(self, steps: Sequence[Step[State]], losers: Iterable[str]) -> Iterator[Cue]:
        """The recap, and one thing for each loser: something different, where there is a choice."""
        if not self._story:
            return
        praise = (self._story.praise(steps, player) for player in losers)
        used: Counter[Line] = Counter()
        for choices in filter(None, (*self._story.recap(steps), *praise)):
            cue = min(choices, key=lambda cue: (used[cue.line], cue.line.key in self._told_last))
            yield replace(cue, wording=self._number + used[cue.line])
            used[cue.line] += 1


def chime(to_go: int) -> Sound:
    """The usual chime, or a higher one when a game has only three, two or one more to go."""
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
