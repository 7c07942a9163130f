"""How simulated children play "I want fish!": they favour their own seal, and sometimes slip."""

from piranha_firmware.games.seals.toy import POOL, SealToy
from piranha_firmware.games.simulator import Doing, Habits
from piranha_rules.game import Arrange, Roll
from piranha_rules.record import Record
from piranha_rules.seals.facts import Fed
from piranha_rules.seals.state import SHUT, Phase, State


class SealHabits(Habits[SealToy]):
    def set_out(self, record: Record[State] | None) -> None:
        toy = self._toy
        if not record:
            toy.arrange()
            toy.collect_tiles()
            return
        state = record.state
        toy.rules = state.rules
        toy.arrange(state.mouths, state.eaten, state.fish_left)
        if state.is_lifted:
            toy.lift_board()
        # A tile that was peeked at in the set-up, or has been turned over, stays as it was.
        players, seals = state.started.players, state.rules.seals
        if toy.tiles and all(p in players and seal in seals for p, seal in toy.tiles.items()):
            toy.deal_late(players)
        else:
            toy.deal(players)
        while not state.tiles.items() <= toy.tiles.items():
            toy.deal(players)

    def take_back(self, record: Record[State]) -> None:
        """A fed fish cannot come back, and a lifted board stays off."""
        self._toy.deal_late(record.state.players)

    def agrees(self, record: Record[State]) -> bool:
        toy, state = self._toy.state, record.state
        return toy.mouths == state.mouths and toy.counts == state.eaten

    def act(self, record: Record[State]) -> Doing:
        state, ask, toy = record.state, record.ask, self._toy
        if state.phase is Phase.LIFT:
            toy.lift_board()
        if isinstance(ask, Roll) and ask.follow and self._notice().camera_watches:
            yield from self._throw(state)
        if not isinstance(ask, Arrange) or not ask.watch:
            return
        if state.astray:
            for seal in state.mouths:
                if toy.state.mouths[seal] != state.mouths[seal]:
                    yield from self._slide(seal)
            return
        if toy.state.mouths != state.mouths:
            return
        if self._chance.random() < 0.1 and self._notice().camera_watches:
            yield from self._slip(state)
            return
        if state.phase is Phase.SLIDE:
            yield from self._slide(state.face)
            return
        if not toy.state.fish_left:
            return
        fed = [fact.seal for o in ask.watch.options for fact in o.facts if isinstance(fact, Fed)]
        own = toy.tile(state.turn)
        seal = own if own in fed else self._chance.choice(fed)
        toy.reach(POOL)
        yield 0.4
        yield from self._slide(seal, feeding=True)

    def says_yes(self, record: Record[State], key: str) -> bool:
        state, toy = record.state, self._toy
        unrecorded = {seal: fish - state.eaten[seal] for seal, fish in toy.state.counts.items()}
        if state.doubted:
            return (key == "ate") == (unrecorded[state.doubted[0]] > 0)
        if state.phase is Phase.FEED and key in state.eaten:
            return unrecorded[key] > 0
        if key in ("all_gone", "some_left"):
            return (key == "some_left") == bool(toy.state.fish_left)
        if state.phase is Phase.COUNT:
            fish = unrecorded[state.rules.seals[len(state.counted)]]
            return key == ("more" if fish > 0 else "fewer" if fish < 0 else "count")
        if state.phase is Phase.COMPARE:
            return (key == "most") == self._ate_most(state)
        if state.phase is Phase.REVEAL:
            return key == toy.tile(next(p for p in state.players if p not in state.tiles))
        return True

    def _throw(self, state: State) -> Doing:
        """Throw their own die once. If it shows a fish while every mouth is shut, nothing moves."""
        if self._toy.state.mouths != state.mouths or not self._toy.state.fish_left:
            return
        yield self._chance.uniform(1, 3)
        face = self._chance.choice(state.rules.faces)
        if face in state.mouths:
            yield from self._slide(face)
        elif state.open_seals:
            yield from self._slide(self._chance.choice(state.open_seals), feeding=True)

    def _ate_most(self, state: State) -> bool:
        counts, tiles = self._toy.state.counts, self._toy.tiles
        own = tiles[next(player for player in state.players if player not in state.ate_most)]
        if len(state.players) == 1:
            return all(counts[own] > count for seal, count in counts.items() if seal != own)
        return all(counts[own] >= counts[tiles[player]] for player in state.players)

    def _slip(self, state: State) -> Doing:
        """Slide a mouth that cannot be mistaken for the move, hear about it, and slide it back."""
        shut = [seal for seal, mouth in state.mouths.items() if mouth == SHUT]
        others = [seal for seal in state.mouths if seal != state.face]
        if wrong := others if state.phase is Phase.SLIDE else shut:
            seal = self._chance.choice(wrong)
            yield from self._slide(seal)
            for wait_s in (3.0, 1.0):  # for the reason, and then for the step
                yield wait_s
                while not self._notice().heard_it_all:
                    yield 0.2
            if not self._is_asked_about(seal):
                yield from self._slide(seal)

    def _is_asked_about(self, seal: str) -> bool:
        record = self._notice().record
        return bool(record and seal in record.state.astray)

    def _slide(self, seal: str, *, feeding: bool = False) -> Doing:
        self._toy.reach(seal)
        yield self._chance.uniform(0.4, 1.2)
        if feeding:
            self._toy.feed(seal)
        self._toy.slide(seal)
        self._toy.withdraw()
