"""How simulated children play Piranha Panic: they dawdle, hover, cheat, miscount and mend it."""

from collections import Counter
from dataclasses import replace
from itertools import cycle
from typing import Any

from piranha_firmware.games.river.toy import LEVER, RiverToy
from piranha_firmware.games.simulator import Doing, Habits
from piranha_firmware.table import lines
from piranha_firmware.table.names import Answer
from piranha_rules.game import Arrange, Roll
from piranha_rules.record import Record
from piranha_rules.referee import Foul
from piranha_rules.river import lines as river_lines
from piranha_rules.river.board import SLOTS, SPACES, START, Move, Position
from piranha_rules.river.chooser import best_move
from piranha_rules.river.evidence import layout_of
from piranha_rules.river.facts import Moved
from piranha_rules.river.house import FISH, PIRANHA
from piranha_rules.river.moves import legal_moves
from piranha_rules.river.state import Phase, State

_CALLS_TO_PULL = (
    lines.YOU_PULL,
    river_lines.YOUR_PULL,
    river_lines.PULL_FOR_ME,
    river_lines.THROWER_PULLS,
)


class RiverHabits(Habits[RiverToy]):
    _done: object = None  # the turn whose move or loading has been made
    _lifted_from = START
    _fish_at_loading = 0  # in the river

    def set_out(self, record: Record[State] | None) -> None:
        if record:
            self._toy.rules = record.state.rules
        position = record.state.position if record else Position({}, {})
        self._toy.arrange(position.fish, position.safe)
        self._done = None

    def take_back(self, record: Record[State]) -> None:
        self._done = None

    def agrees(self, record: Record[State]) -> bool:
        real, believed = self._position(record.state), record.state.position
        return real.safe == believed.safe and (not record.state.known or real.fish == believed.fish)

    def act(self, record: Record[State]) -> Doing:
        state = record.state
        turn = state.turns_played, state.phase
        if isinstance(record.ask, Roll) and record.ask.follow and self._notice().camera_watches:
            yield from self._throw(record)
        elif state.phase is Phase.SWIM and self._done != turn:
            self._done = turn
            yield from self._swim(record)
        elif state.phase is Phase.ATTACK and self._done != turn:
            self._done = turn
            yield from self._load(state.piranhas)
        elif state.phase is Phase.ATTACK:
            if self._toy.state.slots and self._asked_to_pull:
                yield from self._pull()
        elif self._toy.state.flipped:
            self._toy.reach(min(self._toy.state.flipped))
            yield 0.3 * len(self._toy.state.flipped)
            for space in self._toy.state.flipped:
                self._toy.flip_back(space)
            self._toy.withdraw()

    def says_yes(self, record: Record[State], key: str) -> bool:
        state, toy = record.state, self._toy.state
        match key:
            case Answer.CONFIRM | Answer.LOADED if state.has_real_die and state.phase is Phase.ROLL:
                return True
            case _ if key in ("home", Answer.CONFIRM, *state.players):
                player = key if key in state.players else state.turn
                return toy.safe.count(player) > state.position.safe[player]
            case Answer.LOADED:
                return len(toy.slots) in (0, state.piranhas)
            case Answer.PULLED:
                return not toy.slots
            case "caught":
                return self._fish_at_loading - len(toy.fish) > (state.told_caught or 0)
            case "tidied":
                return not toy.flipped
        return key != "pass"

    def let_go(self) -> None:
        if self._toy.state.held:
            self._toy.drop(self._lifted_from)
        self._toy.withdraw()
        self._toy.rest_hand(False)
        self._done = None

    @property
    def _asked_to_pull(self) -> bool:
        return any(map(self._notice().was_told, _CALLS_TO_PULL))

    def _position(self, state: State) -> Position:
        toy = self._toy.state
        safe = {player: Counter(toy.safe)[player] for player in state.position.safe}
        return Position(dict(toy.fish), safe, state.position.fish_each)

    def _sometimes(self, chance: float) -> bool:
        """Nobody fools about when the camera is not there to sort it out."""
        return self._chance.random() < chance and self._notice().camera_watches

    def _throw(self, record: Record[State]) -> Doing:
        """Throw their own die in turn, until a throw does something to the tray."""
        state = record.state
        if self._toy.state.slots and self._asked_to_pull:
            yield from self._pull()
        is_tidy = not (self._toy.state.slots or self._toy.state.flipped)
        if not self._notice().time_to_roll or not is_tidy or not self.agrees(record):
            return
        seat = state.players.index(state.turn)
        for colour in cycle(state.players[seat:] + state.players[:seat]):
            yield self._chance.uniform(1, 3)
            face = self._chance.choice(state.rules.die)
            if face == PIRANHA and (again := self._chance.choice(state.rules.die)) != FISH:
                count = replace(state, face=again).piranhas
                yield from self._fill_slots(count, count)
                return
            if face.isdecimal() and (moves := replace(state, turn=colour, face=face).moves):
                yield from self._carry(colour, best_move(moves))
                return

    def _swim(self, record: Record[State]) -> Doing:
        state, colour = record.state, record.state.turn
        position = self._position(state)
        moves = legal_moves(position, colour, state.roll, state.rules)
        if not moves:
            return
        move = best_move(moves) if self._chance.random() < 0.8 else self._chance.choice([*moves])
        if state.known and colour in state.started.computers:
            move = _moves_asked(record.ask)[0]
        path, fooling = moves.get(move, move), state.known and len(_moves_asked(record.ask)) > 1
        if fooling and self._sometimes(0.15):
            self._toy.reach(self._chance.choice(SPACES))
            yield self._chance.uniform(1, 4)
        if fooling and self._sometimes(0.1):
            yield from self._blunder(record, position)
        if fooling and len(path) > 2 and self._sometimes(0.2):
            yield from self._carry(colour, Move(move.origin, path[1]))
            yield self._chance.uniform(1, 3)
            move = Move(path[1], move.target)
        in_the_air_s = self._chance.uniform(2, 4) if fooling and self._sometimes(0.1) else 0.0
        resting = fooling and self._sometimes(0.1)
        self._toy.rest_hand(resting)
        yield from self._carry(colour, move, in_the_air_s)
        if resting:
            yield 1.0
            self._toy.rest_hand(False)

    def _blunder(self, record: Record[State], position: Position) -> Doing:
        """Put a fish where it may not go, hear about it, and put it back."""
        ask, mover = record.ask, record.state.turn
        assert isinstance(ask, Arrange)
        assert ask.watch
        origins = [*position.fish, START] if position.waiting(mover) > 0 else [*position.fish]
        origin = self._chance.choice(origins)
        colour = position.fish.get(origin, mover)
        move = Move(origin, self._chance.choice([s for s in SPACES if s not in position.fish]))
        seen = layout_of(position.after(colour, move).fish)
        legal = any(option.layout == seen for option in ask.watch.options)
        if not legal and isinstance(ask.watch.explain(seen), Foul):
            yield from self._carry(colour, move)
            for wait_s in (3.0, 1.0):  # for the reason, and then for the step
                yield wait_s
                while not self._notice().heard_it_all:
                    yield 0.2
            yield from self._carry(colour, Move(move.target, move.origin))
            yield self._chance.uniform(0, 2)

    def _carry(self, colour: str, move: Move, in_the_air_s: float = 0.0) -> Doing:
        toy = self._toy
        toy.reach(move.origin)
        yield 0.05
        toy.lift(move.origin, colour)
        self._lifted_from = move.origin
        if in_the_air_s:
            toy.withdraw()
            yield in_the_air_s
        toy.reach(move.target)
        yield 0.7
        toy.drop(move.target)
        toy.withdraw()

    def _load(self, count: int) -> Doing:
        toy = self._toy
        if toy.state.flipped:  # the lever has been pulled already
            return
        toy.tip_lever(0.0)  # a link that slipped may have left it tipped
        if self._sometimes(0.2):
            yield from self._fill_slots(self._chance.randint(1, toy.rules.piranhas), count)
        yield from self._fill_slots(count, count)
        if self._sometimes(0.1):
            yield from self._pull()
        elif self._sometimes(0.2):
            yield self._chance.uniform(1.5, 3)
            toy.reach(self._chance.choice(SPACES))  # in the middle of the countdown
            yield 1.5
            toy.withdraw()
        elif self._sometimes(0.3):
            yield from self._dart()

    def _dart(self) -> Doing:
        """Grab at the toy once the servo has started."""
        for _ in range(150):
            if self._notice().lever_moving:
                yield self._chance.uniform(0, 0.8)
                for place in self._chance.sample((*SPACES, LEVER), 3):
                    self._toy.reach(place)
                    yield 0.15
                self._toy.withdraw()
                return
            yield 0.1

    def _fill_slots(self, count: int, wanted: int) -> Doing:
        toy = self._toy
        self._fish_at_loading = len(toy.state.fish)
        while (loaded := len(toy.state.slots)) != count:
            more = loaded < count
            slot = self._chance.choice([s for s in SLOTS if (s in toy.state.slots) != more])
            toy.reach(slot)
            yield 0.4
            (toy.load if more else toy.unload)(slot)
        toy.withdraw()
        yield 0.5 if count == wanted else 5.0

    def _pull(self) -> Doing:
        self._toy.reach(LEVER)
        yield 0.6
        self._toy.pull_by_hand()
        yield 0.3
        self._toy.withdraw()


def _moves_asked(ask: Any) -> list[Move]:
    facts = (option.facts[0] for option in ask.watch.options)
    return [Move(fact.origin, fact.target) for fact in facts if isinstance(fact, Moved)]
