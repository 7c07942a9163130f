"""One game as its facts tell it, with undo."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import reduce
from typing import Generic

from piranha_rules.cues import Cue, Speech
from piranha_rules.facts import Fact, Joined, Left, Rolled, Started, Undone
from piranha_rules.game import Ask, Facts, Game, Over, State, with_player
from piranha_rules.story import Step, Teller


class Record(Generic[State]):
    def __init__(self, game: Game[State], started: Started, facts: Iterable[Fact] = ()) -> None:
        self.game = game
        self.started = started
        self._beginning = game.begin(started)
        self._steps: list[Step[State]] = []
        self._teller = Teller(game.story, started)
        self._remark: Cue | None = None  # on the last fact
        self._owed: list[Rolled] = []
        self._asked: tuple[State, Ask] | None = None
        for fact in facts:
            self._apply(fact)

    @property
    def state(self) -> State:
        return self._steps[-1].after if self._steps else self._beginning

    @property
    def facts(self) -> Facts:
        """Those that stand: none that were undone, and no undoing."""
        return tuple(step.fact for step in self._steps)

    @property
    def steps(self) -> tuple[Step[State], ...]:
        """The same facts, each with the state before and after it."""
        return tuple(self._steps)

    @property
    def seating(self) -> Started:
        """As the game started, but with everyone who has joined since."""
        joins = (fact for fact in self.facts if isinstance(fact, Joined))
        return reduce(with_player, joins, self.started)

    @property
    def stayers(self) -> Started:
        """The seating without anyone who has left."""
        seating = self.seating
        has_left = {f.player: type(f) is Left for f in self.facts if isinstance(f, Joined | Left)}
        return replace(seating, players=tuple(p for p in seating.players if not has_left.get(p)))

    @property
    def replaced(self) -> list[Started]:
        """Each leaver whose seat was taken again, as a seating of one."""
        seating, seats = self.started, []
        for joined in (fact for fact in self.facts if isinstance(fact, Joined)):
            if joined.player in seating.players:
                seats.append(replace(seating, players=(joined.player,)))
            seating = with_player(seating, joined)
        return seats

    @property
    def ask(self) -> Ask:
        state, asked = self.state, self._asked
        if not asked or asked[0] is not state:
            self._asked = asked = state, self.game.ask(state)
        return asked[1]

    @property
    def over(self) -> bool:
        return isinstance(self.ask, Over)

    @property
    def owed_roll(self) -> Rolled | None:
        """An undone roll comes back with the same face, so undo cannot dodge a piranha."""
        return self._owed[0] if self._owed else None

    @property
    def can_undo(self) -> bool:
        return any(not step.fact.follows for step in self._steps)

    @property
    def told(self) -> tuple[str, ...]:
        """The keys of the lines in this game's story."""
        afterword = (cue.line.key for cue in self.afterword())
        return tuple(dict.fromkeys((*self._teller.remarked, *afterword)))

    def afterword(self, cheered: Collection[str] = ()) -> tuple[Cue, ...]:
        """Once it is over: the recap, and praise for each child who lost and was not cheered."""
        if not isinstance(over := self.ask, Over):
            return ()
        needs_none = {*over.winners, *cheered, *self.seating.computers}
        losers = (p for p in self.stayers.players if p not in needs_none)
        return tuple(self._teller.afterword(self._steps, losers))

    def add(self, facts: Facts) -> tuple[Facts, Speech]:
        """Take these facts and all that follows from them. Returns those, and their story."""
        added: Facts = ()
        story: Speech = ()
        while facts:
            for fact in facts:
                before = self.state
                self._apply(fact)
                story += self.game.tell(before, fact, self.state)
            added += facts
            facts = self.game.sequel(self.state)
        if added and self._remark:
            # There is room for one flourish at the end, and a remark is the rarer.
            if story and isinstance(story[-1], Cue) and story[-1].line.is_flourish:
                story = story[:-1]
            story += (self._remark,)
        return added, self._teller.dealt(story)

    def undo(self) -> tuple[Undone, Speech]:
        """Take back the last thing that anyone did, with whatever followed from it."""
        undone = Undone(next(n for n, f in enumerate(self.facts[::-1], 1) if not f.follows))
        before = self.state
        self._apply(undone)
        return undone, self.game.tell(before, undone, self.state)

    def _apply(self, fact: Fact) -> None:
        if isinstance(fact, Undone):
            for _ in range(fact.facts):
                if isinstance(taken_back := self._steps.pop().fact, Rolled):
                    self._owed.insert(0, taken_back)
            return
        self._steps.append(Step(self.state, fact, self.game.apply(self.state, fact)))
        self._remark = self._teller.remark(self._steps)
        if isinstance(fact, Rolled):
            del self._owed[:1]
