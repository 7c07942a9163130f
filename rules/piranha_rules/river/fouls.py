"""Why a position is wrong, and the one next thing to put right."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import StrEnum

from piranha_rules.cues import Cue
from piranha_rules.referee import Foul, Layout, Legal, Option, Partial
from piranha_rules.river import lines, safe_area, steps
from piranha_rules.river.board import FLIPPED, SAFE, START, Fish, Move, lane_of, row_of
from piranha_rules.river.chooser import best_move
from piranha_rules.river.evidence import MORE, fish_of
from piranha_rules.river.facts import Moved
from piranha_rules.river.house import FISH
from piranha_rules.river.landmarks import directions
from piranha_rules.river.moves import paths
from piranha_rules.river.state import Phase, State
from piranha_rules.river.steps import Step

# With more marbles than this out of place, a move that looks legal is just part of the spill.
_MOST_STRAYS = 2
_A_WRONG_FISH = 100  # further from right than any one step


class Reason(StrEnum):
    DIAGONAL = "diagonal"
    BACKWARD = "backward"
    SIDEWAYS = "sideways"
    JUMPED = "jumped"
    TOO_FAR = "too far"
    SOMEONE_ELSES = "someone else's fish"
    TWO_FISH = "two fish moved"
    MISSING = "another player's fish missing"
    ROLL_FIRST = "moved before the roll"
    NOT_MY_MOVE = "not the computer's move"
    FLIPPED = "a space is flipped"
    OUT_OF_PLACE = "out of place"
    NOT_PLAYING = "a marble that is not in the game"
    NO_NUMBER = "moved on a roll with no number"
    OUT_OF_TURN = "moved out of turn"


@dataclass(frozen=True)
class Change:
    """The difference between the record and the tray."""

    recorded: Fish
    seen: Fish
    arrival: bool  # the safe area has gained a marble
    extra: str | None = None  # the colour of one that is plainly there, whoever is to move
    swims: steps.Swims = field(default_factory=dict)

    @classmethod
    def between(cls, recorded: Fish, seen: Layout) -> "Change":
        return cls(recorded, fish_of(seen), seen.get(SAFE) == MORE, seen.get(safe_area.EXTRA))

    def while_swimming(self, state: State, *colours: str) -> "Change":
        """These players' fish would be taken to have swum the roll, if a step led them there."""
        swims = {
            space: {way[-1] for way in paths(self.recorded, space, state.roll, state.rules)}
            for space, colour in self.recorded.items()
            if colour in colours
        }
        return replace(self, swims=swims)

    @property
    def gone(self) -> Fish:
        return {s: colour for s, colour in self.recorded.items() if self.seen.get(s) != colour}

    @property
    def come(self) -> Fish:
        return {s: colour for s, colour in self.seen.items() if self.recorded.get(s) != colour}

    @property
    def colours(self) -> set[str]:
        return {*self.gone.values(), *self.come.values()}

    def is_one_lifted(self, *colours: str) -> bool:
        return not self.come and len(self.gone) == 1 and self.colours <= set(colours)

    @property
    def swimmer(self) -> str | None:
        """Whose fish it is, if the whole change is one fish on a new space."""
        is_one_swim = len(self.colours) == len(self.come) == 1 and len(self.gone) <= 1
        return min(self.colours) if is_one_swim else None

    @property
    def in_safety(self) -> set[str]:
        """The colours whose missing fish are to be looked for in the safe area."""
        return {self.extra} if self.extra else self.colours if self.arrival else set()

    @property
    def wrongs(self) -> int:
        gone, come = list(self.gone.values()), list(self.come.values())
        return sum(max(gone.count(colour), come.count(colour)) for colour in self.colours)

    def foul(self, reason: Reason, why: Cue, step: Step | None = None) -> Foul:
        speech, spot, distance = step or self.step()
        distance += _A_WRONG_FISH * self.wrongs
        return Foul(reason, speech, self.wrongs, why=(why,), spot=spot, distance=distance)

    def missing(self, colour: str, mover: str = "") -> Foul:
        why = lines.NOT_HOME_YET if colour in self.in_safety else lines.MISSING
        return self.foul(Reason.MISSING, why(colour=colour), self.step(mover))

    def lifted(self) -> Partial:
        return Partial((lines.PUT_DOWN(),), self.step().speech)

    def step(self, mover: str = "") -> Step:
        """The `mover`'s fish are put right last, since they may be half way through a good move."""
        for spared in (mover, ""):
            gone = {space: colour for space, colour in self.gone.items() if colour != spared}
            come = {space: colour for space, colour in self.come.items() if colour != spared}
            if step := steps.next_step(self.seen, gone, come, self.swims, self.in_safety):
                return step
        # Fish have swapped places, or one is hemmed in. It comes off, and is fetched again later.
        in_the_way = max(self.come, key=lambda space: space in self.gone)
        return steps.take_off(self.seen, in_the_way, steps.IN_THE_WAY)


def legal_part_first(
    options: tuple[Option, ...], explain: Callable[[Layout], Partial | Foul], seen: Layout
) -> Partial | Foul | Legal:
    """Accepts a legal move though other marbles were knocked too. Those are put right next."""
    for option in options:
        move = option.facts[0]
        rest = Change.between(fish_of(option.layout), seen)
        is_proven = (option.proof or {}).items() <= seen.items()
        is_made = isinstance(move, Moved) and move.player not in rest.colours
        if is_made and is_proven and rest.wrongs <= _MOST_STRAYS:
            return Legal(option)
    return explain(seen)


def _stranger(state: State, change: Change) -> Foul | None:
    strays = {s: colour for s, colour in change.come.items() if colour not in state.players}
    if len(strays) != 1 or change.wrongs > _MOST_STRAYS:
        return None
    ((space, colour),) = strays.items()
    step = steps.take_off(change.seen, space)
    return change.foul(Reason.NOT_PLAYING, lines.NOT_PLAYING(colour=colour), step)


def _flipped(seen: Layout) -> Foul | None:
    if not (flipped := [*seen.values()].count(FLIPPED)):
        return None
    return Foul(Reason.FLIPPED, (lines.FLIP_BACK(),), distance=steps.COMES_FIRST + flipped)


def explain_move(state: State, seen: Layout) -> Partial | Foul:
    """A tray that shows no legal result of the mover's roll."""
    if flipped := _flipped(seen):
        return flipped
    mover = state.turn
    change = Change.between(state.position.fish, seen).while_swimming(state, mover)
    gone, come = change.gone, change.come
    if len(gone) + len(come) > 4:
        return change.foul(Reason.OUT_OF_PLACE, lines.OUT_OF_PLACE())
    if stranger := _stranger(state, change):
        return stranger
    if set(come.values()) - {mover}:
        why = lines.SOMEONE_ELSES(colour=mover)
        return change.foul(Reason.SOMEONE_ELSES, why, change.step(mover))
    if others := sorted(change.colours - {mover}):
        return change.missing(others[0], mover)
    if change.is_one_lifted(mover) and change.arrival:
        return _wrong_way(state, change, Move(next(iter(gone)), SAFE))
    if len(come) <= 1 and len(gone) == len(come) + 1:
        return change.lifted()
    if len(come) != 1 or len(gone) > 1:
        return change.foul(Reason.TWO_FISH, lines.TWO_FISH())
    if not gone and not state.position.waiting(mover):
        return change.foul(Reason.OUT_OF_PLACE, lines.OUT_OF_PLACE())
    return _one_fish(state, change, Move(next(iter(gone), START), *come))


def _one_fish(state: State, change: Change, move: Move) -> Partial | Foul:
    ways = list(paths(state.position.fish, move.origin, state.roll, state.rules))
    onward = {
        Move(move.origin, way[-1]): way[way.index(move.target) :]
        for way in ways
        if move.target in way[:-1] and Move(move.origin, way[-1]) in state.allowed_moves
    }
    if onward:
        step, _ = directions(change.seen, state.turn, onward[best_move(onward)])
        return Partial((lines.ONE_MORE(),), step, move.target)
    if move in state.moves or all(way[-1] != move.target for way in ways):
        return _wrong_way(state, change, move)
    return Partial((lines.OTHER_WAY(),), *_nearest_good_place(state, change, move)[:2])


def _nearest_good_place(state: State, change: Change, move: Move) -> Step:
    """Where the fish could have swum, or else where it came from, whichever is sooner reached."""
    ends = [end for origin, end in state.allowed_moves if origin == move.origin]
    good = {move.origin, *ends} - {START, SAFE, move.target}
    places = sorted(good, key=lambda place: (-row_of(place), place))
    ways = (steps.towards(change.seen, move.target, place) for place in places)
    nearest = min(filter(None, ways), key=lambda step: step.distance, default=None)
    return nearest or change.step()


def _wrong_way(state: State, change: Change, move: Move) -> Foul:
    step = change.step() if move.target == SAFE else _nearest_good_place(state, change, move)
    return change.foul(*_why_not(state, move), step)


def _why_not(state: State, move: Move) -> tuple[Reason, Cue]:
    origin, target = move
    rows = row_of(target) - row_of(origin)
    lanes = 0 if START in move or SAFE in move else abs(lane_of(target) - lane_of(origin))
    if move in state.moves:
        return Reason.NOT_MY_MOVE, lines.NOT_MY_MOVE()
    if rows < 0:
        return Reason.BACKWARD, lines.BACKWARD()
    if rows == lanes == 1:
        return Reason.DIAGONAL, lines.DIAGONAL()
    if lanes and state.rules.forward_only:
        return Reason.SIDEWAYS, lines.SIDEWAYS()
    if origin == START and rows == state.roll + 1:
        return Reason.TOO_FAR, lines.BOTTOM_ROW_COUNTS()
    if rows + lanes + (target == SAFE and state.rules.piranha_row_costs_a_step) > state.roll:
        return Reason.TOO_FAR, lines.TOO_FAR(count=state.roll)
    return Reason.JUMPED, lines.JUMPED()


def explain_between_turns(state: State, seen: Layout) -> Partial | Foul:
    """A tray that has changed although no move is due."""
    if flipped := _flipped(seen):
        return flipped
    change, last = Change.between(state.position.fish, seen), state.before_move
    if change.is_one_lifted(state.turn, last.turn if last else ""):
        return change.lifted()
    if last and change.colours <= {last.turn}:
        return _explain_second_thoughts(last, change, seen)
    return _stranger(state, change) or _uncalled_for(state, change) or _out_of_place(change)


def _uncalled_for(state: State, change: Change) -> Foul | None:
    """Why one fish may not swim just now."""
    if not (swimmer := change.swimmer):
        return None
    if swimmer == state.turn and state.phase is Phase.ROLL:
        return change.foul(Reason.ROLL_FIRST, lines.ROLL_FIRST())
    if swimmer == state.turn:
        return change.foul(Reason.NO_NUMBER, lines.PIRANHAS_FIRST())
    rolled_last = state.players[state.players.index(state.turn) - 1]
    if swimmer == rolled_last and state.face == FISH:
        return change.foul(Reason.NO_NUMBER, lines.FISH_MEANS_REST())
    return change.foul(Reason.OUT_OF_TURN, lines.NOT_YOUR_TURN(player=state.turn))


def _explain_second_thoughts(last: State, change: Change, seen: Layout) -> Partial | Foul:
    """The last mover has moved again, wrongly.

    The reason is judged against their roll, but they are led back to the move that was accepted.
    """
    if change.seen == last.position.fish:
        swim = (lines.SWIM(colour=last.turn, count=last.roll),)
        return Partial(swim, swim)
    verdict = explain_move(last, seen)
    if isinstance(verdict, Partial):
        return verdict
    (why,) = verdict.why
    assert isinstance(why, Cue)
    return change.foul(Reason(verdict.reason), why)


def explain_attack(state: State, seen: Layout) -> Partial | Foul:
    """Flipped spaces are to be expected here; fish out of place are not."""
    if FLIPPED in seen.values():
        return Partial((lines.FLIP_BACK(),))
    change = Change.between(state.position.fish, seen)
    if change.is_one_lifted(state.turn):
        step = change.step().speech
        return Partial(step, step)
    # Once the lever has been pulled, a fish on a new space has more likely been knocked there.
    swum = _uncalled_for(state, change) if state.phase is Phase.ATTACK else None
    return _stranger(state, change) or swum or _out_of_place(change)


def explain_throw(state: State, seen: Layout) -> Partial | Foul:
    """A tray that no face of an unseen die allows."""
    if flipped := _flipped(seen):
        return flipped
    highest = replace(state, face=max(state.rules.numbers))
    change = Change.between(state.position.fish, seen).while_swimming(highest, *state.players)
    if stranger := _stranger(state, change):
        return stranger
    if len(change.colours) != 1:
        return _out_of_place(change)
    verdict = explain_move(replace(highest, turn=min(change.colours)), seen)
    if isinstance(verdict, Foul) and verdict.reason == Reason.TOO_FAR:
        return replace(verdict, why=(lines.NO_SUCH_THROW(),))
    return verdict


def explain_restoring(state: State, seen: Layout) -> Foul:
    """After an undo or a power cut, nothing is anybody's fault."""
    change = Change.between(state.position.fish, seen)
    return _flipped(seen) or change.foul(Reason.OUT_OF_PLACE, lines.OUT_OF_PLACE())


def _out_of_place(change: Change) -> Foul:
    if not change.come and len(change.gone) == 1:
        return change.missing(min(change.colours))
    return change.foul(Reason.OUT_OF_PLACE, lines.OUT_OF_PLACE())
