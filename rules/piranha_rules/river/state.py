"""How a game of Piranha Panic stands, and what each fact does to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from piranha_rules.facts import REAL, Fact, Joined, Left, Rolled, Skipped, Started, Won
from piranha_rules.game import GENTLE, Facts, as_fields, next_after, with_player
from piranha_rules.river.board import SAFE, SLOTS, START, Move, Position, parse_river, row_of
from piranha_rules.river.chooser import best_move, gentle_move
from piranha_rules.river.facts import (
    Amended,
    Attacked,
    Blocked,
    Caught,
    Claimed,
    Moved,
    Placed,
    Recognised,
    Spotted,
    Swam,
    Tidied,
    Wondered,
)
from piranha_rules.river.house import FISH, PIRANHA, HouseRules
from piranha_rules.river.moves import Path, legal_moves
from piranha_rules.river.variants import Goal, goal_of


class Phase(Enum):
    ROLL = auto()
    SWIM = auto()
    ROLL_AGAIN = auto()
    ATTACK = auto()
    TIDY = auto()
    OVER = auto()


@dataclass(frozen=True)
class State:
    started: Started
    rules: HouseRules
    players: tuple[str, ...]
    turn: str
    position: Position  # while unknown, its river is the last one known
    phase: Phase = Phase.ROLL
    face: str = ""
    turns_played: int = 0
    # While the position is unknown: the most steps that each player can have swum unseen.
    unseen_steps: Mapping[str, int] | None = None
    # Marbles found in the safe area when the camera saw again, and who may have swum that far.
    unclaimed: int = 0
    may_be_home: tuple[str, ...] = ()
    # The state in which the last move was made, for as long as that move may be changed.
    before_move: "State | None" = None
    furthest_behind: Mapping[str, int] = field(default_factory=dict)
    winners: tuple[str, ...] = ()
    before_throw: "State | None" = None  # as `before_move`, for a move with an unseen die
    goal: Goal = field(default_factory=Goal)
    eaten: int = 0  # in the whole game, as far as the camera saw or a team has told
    # After an unseen attack on a team: how many fish the players have said were caught.
    told_caught: int | None = None
    # For each fish whose owner is only a guess, by its space: the chance of each player.
    guessed: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    wondering: str | None = None  # the space of a guessed fish that the players are asked about
    turn_is_guessed: bool = False  # after an attack on an unseen throw
    vouched_for: bool = False  # the players gave this position, and no fish has moved since
    attacks: int = 0
    leavers_home: int = 0  # nobody's own any more, but they still count towards a shared goal
    may_have_swum: bool = False  # a correction has shifted the fish of the player whose move is due

    @property
    def home(self) -> int:
        """Everyone's fish together."""
        return sum(self.position.safe.values()) + self.leavers_home

    def needs(self, player: str) -> int:
        """The fish that must get home to end the game: this player's, unless the goal is shared."""
        goal, position = self.goal, self.position
        if not goal.is_shared:
            return min(goal.fish, position.fish_each) - (player == goal.head_start)
        still_out = sum(position.fish_each - position.safe[each] for each in self.players)
        return min(goal.fish, self.home + still_out)

    def to_go(self, player: str) -> int:
        safe = self.position.safe
        return self.needs(player) - (self.home if self.goal.is_shared else safe[player])

    def has_finished(self, player: str) -> bool:
        return self.position.safe[player] >= self.position.fish_each

    @property
    def known(self) -> bool:
        return self.unseen_steps is None

    @property
    def has_real_die(self) -> bool:
        return self.started.die == REAL

    @property
    def in_turn(self) -> tuple[str, ...]:
        seat = self.players.index(self.turn)
        return self.players[seat:] + self.players[:seat]

    @property
    def last_thrown(self) -> str | None:
        """The space of the fish that may still swim on, with an unseen die."""
        before = (self.before_throw or self).position.fish
        return next((space for space in self.position.fish if space not in before), None)

    @property
    def roll(self) -> int:
        return int(self.face)

    @property
    def piranhas(self) -> int:
        return min(len(SLOTS) if self.face == PIRANHA else self.roll, self.rules.piranhas)

    @property
    def moves(self) -> dict[Move, Path]:
        return legal_moves(self.position, self.turn, self.roll, self.rules)

    @property
    def allowed_moves(self) -> list[Move]:
        """A child may make any legal move; the computer's fish go where the computer says."""
        level, moves = self.started.computers.get(self.turn), self.moves
        if not level:
            return list(moves)
        move = gentle_move(moves, self.turns_played) if level == GENTLE else best_move(moves)
        # A lane is hard to name, so a new fish may come on in any.
        alike = (m for m in moves if m.origin == START and row_of(m.target) == row_of(move.target))
        return [move, *(other for other in alike if other != move and move.origin == START)]

    @property
    def could_get_home(self) -> bool:
        """Whether this roll can bring a fish to safety, as far as anyone can tell."""
        if self.has_finished(self.turn):
            return False
        if self.unseen_steps is None:
            return any(move.target == SAFE for move in self.moves)
        return _reaches_home(self, self.turn, self.unseen_steps.get(self.turn, 0) + self.roll)

    @property
    def claimants(self) -> tuple[str, ...]:
        """The players to ask about an unclaimed marble: those with a fish not accounted for."""
        asked = self.may_be_home if self.unclaimed > 0 else ()
        return tuple(p for p in asked if p in self.players and self.position.waiting(p) > 0)


def begin(started: Started) -> State:
    rules = HouseRules(**as_fields(started.rules))
    players = started.players
    position = Position({}, dict.fromkeys(players, 0), rules.fish_each(players))
    goal = goal_of(started, position.fish_each)
    return State(started, rules, players, players[0], position, goal=goal)


def apply(state: State, fact: Fact) -> State:
    state = _recognised(state, fact) if isinstance(fact, Recognised) else _played(state, fact)
    # A guess ends with its fish.
    guessed = {s: owners for s, owners in state.guessed.items() if s in state.position.fish}
    return replace(
        state, guessed=guessed, wondering=fact.space if isinstance(fact, Wondered) else None
    )


def _played(state: State, fact: Fact) -> State:
    last_throw, state = state.before_throw, replace(state, before_throw=None)
    match fact:
        case Moved(unseen_die=True):
            return _thrown(last_throw if last_throw and isinstance(fact, Amended) else state, fact)
        case Rolled(face=face):
            return _rolled(replace(state, face=face, before_move=None, unclaimed=0))
        case Moved():
            return _moved(state.before_move or state, Move(fact.origin, fact.target))
        case Wondered():
            return state
        case Swam(home=home):
            return _next_turn(_swam_unseen(state, home))
        case Attacked():
            return _attacked(state, fact)
        case Caught():
            return replace(state, eaten=state.eaten + 1, told_caught=(state.told_caught or 0) + 1)
        case Blocked() | Skipped() | Tidied():
            return _next_turn(state)
        case Spotted(unclaimed=unclaimed):
            return replace(_placed(state, fact), unclaimed=unclaimed, may_be_home=_far_on(state))
        case Claimed(player=None):
            return replace(state, unclaimed=0)
        case Claimed(player=str(player)):
            position = state.position.after(player, Move(START, SAFE))
            return replace(state, position=position, unclaimed=state.unclaimed - 1)
        case Placed():
            return _corrected(state, _placed(state, fact))
        case Joined():
            return _joined(state, fact)
        case Left(player=player):
            return _left(state, player)
        case Won(winners=winners):
            return replace(state, phase=Phase.OVER, winners=winners, before_move=None)
    raise ValueError(f"Piranha Panic has no fact like {fact}")


def sequel(state: State) -> Facts:
    if state.phase is Phase.OVER:
        return ()
    if home := tuple(player for player in state.players if _has_won(state, player)):
        return (Won(home),)
    if state.goal.is_team and state.eaten >= state.goal.appetite:
        return (Won(()),)
    if len(state.players) == 1 and not state.goal.is_team:
        return (Won(state.players),)
    if state.phase is Phase.SWIM and state.known and not state.moves:
        return (Blocked(state.turn),)
    return ()


def _has_won(state: State, player: str) -> bool:
    has_a_share = state.goal.is_team or state.position.safe[player] > 0
    return has_a_share and state.to_go(player) <= 0


def _next_turn(state: State) -> State:
    """With a shared goal, a player whose fish are all home has no more turns."""
    swimmers = tuple(p for p in state.players if p == state.turn or not state.has_finished(p))
    return replace(
        state,
        turn=next_after(state.turn, swimmers if state.goal.is_shared else state.players),
        turns_played=state.turns_played + 1,
        phase=Phase.ROLL,
        before_move=None,
        told_caught=None,
        may_have_swum=False,
    )


def _attacked(state: State, fact: Attacked) -> State:
    position, eaten = state.position.without(fact.eaten), state.eaten + len(fact.eaten)
    state = replace(state, position=position, eaten=eaten, phase=Phase.TIDY)
    state = replace(state, attacks=state.attacks + 1, turn_is_guessed=bool(fact.unseen_die))
    if fact.seen:
        return _note_standings(state)
    may_have_caught = position.fish or any((state.unseen_steps or {}).values())
    must_ask = state.goal.is_team and may_have_caught
    return replace(_unknown(state), told_caught=0 if must_ask else None)


def _rolled(state: State) -> State:
    if state.face == FISH:
        return _next_turn(state)
    if state.phase is Phase.ROLL_AGAIN:
        return replace(state, phase=Phase.ATTACK)
    return replace(state, phase=Phase.ROLL_AGAIN if state.face == PIRANHA else Phase.SWIM)


def _moved(state: State, move: Move) -> State:
    after = replace(state, position=state.position.after(state.turn, move))
    after = replace(after, turn_is_guessed=False, vouched_for=False)
    return replace(_next_turn(_note_standings(after)), before_move=state)


def _thrown(state: State, fact: Moved) -> State:
    """With their own die, whoever moved had the turn. Anyone passed over threw no number."""
    state = replace(state, turn=fact.player, face="", before_move=None)
    after = _moved(state, Move(fact.origin, fact.target))
    if fact.owners:
        after = replace(after, guessed={**after.guessed, fact.target: fact.owners})
    return replace(after, before_move=None, before_throw=None if fact.target == SAFE else state)


def _recognised(state: State, fact: Recognised) -> State:
    space, player, fish = fact.space, fact.player, state.position.fish
    guessed = {other: owners for other, owners in state.guessed.items() if other != space}
    state = replace(state, guessed=guessed | ({space: fact.owners} if fact.owners else {}))
    if fish.get(space, player) == player:
        return state
    turn = next_after(player, state.players) if space == state.last_thrown else state.turn
    position = replace(state.position, fish={**fish, space: player})
    state = replace(state, position=position, turn=turn, furthest_behind={})
    return replace(state, before_move=None, before_throw=None)


def _note_standings(state: State) -> State:
    """Remember how far each player has trailed since they last led, to notice a comeback."""
    progress = {player: state.position.progress(player) for player in state.players}
    behind = {}
    for player, own in progress.items():
        gap = max((other for rival, other in progress.items() if rival != player), default=0) - own
        behind[player] = 0 if gap < 0 else max(gap, state.furthest_behind.get(player, 0))
    return replace(state, furthest_behind=behind)


def _unknown(state: State) -> State:
    return replace(state, unseen_steps=state.unseen_steps or {})


def _leading_fish(state: State, player: str) -> str:
    return next(iter(state.position.swimming(player)), START)


def _far_on(state: State) -> tuple[str, ...]:
    """The players who have swum far enough, unseen, to have brought a fish home."""
    unseen = state.unseen_steps or {}
    return tuple(player for player, steps in unseen.items() if _reaches_home(state, player, steps))


def _reaches_home(state: State, player: str, steps: int) -> bool:
    return steps >= _steps_home(state, _leading_fish(state, player))


def _steps_home(state: State, place: str) -> int:
    return row_of(SAFE) - row_of(place) + state.rules.piranha_row_costs_a_step


def _swam_unseen(state: State, home: bool) -> State:
    """Assumes that the leading fish swam straight on, so a possible arrival is always asked."""
    unseen = dict(state.unseen_steps or {})
    steps, position = unseen.get(state.turn, 0) + state.roll, state.position
    if home:
        leader = _leading_fish(state, state.turn)
        steps -= _steps_home(state, leader)
        position = position.after(state.turn, Move(leader, SAFE))
    return replace(state, position=position, unseen_steps=unseen | {state.turn: max(steps, 0)})


def _placed(state: State, fact: Placed) -> State:
    state = replace(state, before_move=None, unclaimed=0, furthest_behind={}, guessed={})
    state = replace(state, vouched_for=not isinstance(fact, Spotted))
    # Games stored by earlier releases give a leaver's fish here too.
    safe = {p: fish if p in state.players else 0 for p, fish in fact.safe.items()}
    if fact.river is None:
        # The fish may be anywhere, so any roll may bring one home.
        anywhere = dict.fromkeys(state.players, _steps_home(state, START) * 3)
        position = replace(state.position, fish={}, safe=safe)
        state = replace(state, position=position, unseen_steps=anywhere)
    else:
        position = replace(state.position, fish=parse_river(fact.river), safe=safe)
        state = replace(state, position=position, unseen_steps=None)
    return _next_turn(state) if fact.ends_turn else state


def _corrected(before: State, after: State) -> State:
    """The mover's fish may stand elsewhere because of this roll, or because of a misreading."""
    player = before.turn
    then, now = ((s.position.swimming(player), s.position.safe[player]) for s in (before, after))
    return replace(after, may_have_swum=after.phase is Phase.SWIM and after.known and then != now)


def free_seats(state: State) -> tuple[str, ...]:
    """Colours with enough fish for this race. Nobody joins while the piranhas are out."""
    if state.phase not in (Phase.ROLL, Phase.SWIM):
        return ()
    enough = (c for c in state.rules.colours if state.rules.marbles(c) >= state.position.fish_each)
    return tuple(colour for colour in enough if colour not in state.players)


def _joined(state: State, fact: Joined) -> State:
    """They start from nothing, so any marble that a leaver of this colour got home is needed."""
    spare = {c: fish for c, fish in state.position.left_behind.items() if c != fact.player}
    position = replace(
        state.position, safe={**state.position.safe, fact.player: 0}, left_behind=spare
    )
    started, players = with_player(state.started, fact), (*state.players, fact.player)
    return replace(state, started=started, players=players, position=position, before_move=None)


def _left(state: State, player: str) -> State:
    if player == state.turn:
        state = _next_turn(state)
    if player == state.turn:  # the rest of the team is home already
        state = replace(state, turn=next_after(player, state.players))
    position = state.position.without(tuple(state.position.swimming(player)))
    home, goal = position.safe[player], state.goal
    return replace(
        state,
        players=tuple(other for other in state.players if other != player),
        position=replace(
            position,
            safe={**position.safe, player: 0},
            left_behind={**position.left_behind, player: home},
        ),
        leavers_home=state.leavers_home + home,
        goal=replace(goal, head_start="") if goal.head_start == player else goal,
        before_move=None,
    )
