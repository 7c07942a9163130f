"""Families who play whole games by chance, while everything that can upset a story happens."""

from piranha_rules.facts import REAL, Joined, Left, Rolled, Started
from piranha_rules.record import Record
from piranha_rules.river.board import COLOURS, SPACES, Position, write_river
from piranha_rules.river.facts import (
    Amended,
    Attacked,
    Caught,
    Moved,
    Placed,
    Spotted,
    Swam,
    Tidied,
)
from piranha_rules.river.game import PIRANHA_PANIC
from piranha_rules.river.moves import legal_moves
from tests.rules.story.river_truth import Event, Truth, fish, row


class RiverFamily:
    """`trouble` is the chance, at each step, of a misreading, an undo, a power cut and so on."""

    def __init__(self, chance, hear, trouble, camera=True, **started):
        self.chance, self.hear, self.trouble, self.camera = chance, hear, trouble, camera
        self.record, self.stored = Record(PIRANHA_PANIC, Started(game="piranha", **started)), []
        state = self.record.state
        # Where any colour's fish ends the game, one fish would have been a share in the win.
        needs = {colour: 1 if state.goal.is_shared else state.needs(colour) for colour in COLOURS}
        self.truth = Truth(needs, state.rules.piranha_row_costs_a_step, state.goal.is_team)
        marbles = [(c, n) for c in COLOURS for n in range(state.position.fish_each)]
        self.truth.events.append(Event("meddle", dict.fromkeys(marbles, "start"), state.players))
        self.agreed = {0: [*self.truth.events]}  # the truth, by how many facts stood then

    def play(self):
        while not self.record.state.winners and self.record.state.phase.name != "OVER":
            state = self.record.state
            if state.phase.name == "ROLL" and self.chance.random() < self.trouble:
                self.chance.choice([self.undo, self.resume, self.spill, self.blink, self.swap])()
            elif state.phase.name == "ROLL" and state.has_real_die and state.known:
                self.throw()
            else:
                steps = {"SWIM": self.swim, "ATTACK": self.attack, "TIDY": self.tidy}
                steps.get(state.phase.name, self.roll)()
            self.agreed[len(self.record.facts)] = [*self.truth.events]
        self.truth.winners = self.record.state.winners
        return self.record

    def happen(self, kind, moved=None, **details):
        now = self.truth.now
        details = {"players": now.players, "marbles": tuple(moved or ()), **details}
        self.truth.events.append(Event(kind, now.places | (moved or {}), **details))

    def keep(self, *facts, is_true=True):
        added, story = self.record.add(facts)
        self.stored += added
        self.hear(story, self.truth if is_true else None)

    @property
    def position(self):
        safe = {colour: self.truth.home(colour) for colour in self.record.state.position.safe}
        return Position(fish(self.truth.now), safe, self.record.state.position.fish_each)

    def roll(self):
        state = self.record.state
        face = self.chance.choice(state.rules.die)
        self.happen("roll", player=state.turn, face=face)
        self.keep(Rolled(state.turn, face))

    def choose(self, player, steps):
        moves = legal_moves(self.position, player, steps, self.record.state.rules)
        keen = {
            move: row(move.target) - row(move.origin) + 1.2 * self.chance.random() for move in moves
        }
        return max(keen, key=keen.get, default=None)

    def move(self, player, move):
        there = [
            m for m, at in self.truth.now.places.items() if (m[0], at) == (player, move.origin)
        ]
        self.happen("move", {self.chance.choice(there): move.target}, player=player)

    def swim(self):
        state = self.record.state
        player, move = state.turn, self.choose(state.turn, state.roll)
        if not (self.camera and state.known):
            if move:
                self.move(player, move)
            return self.keep(Swam(player, home=bool(move) and move.target == "safe"))
        other = self.chance.choice([*state.moves])
        if self.chance.random() > 3 * self.trouble or other.target == "safe":
            self.move(player, move)
            return self.keep(Moved(player, *move))
        if self.chance.random() < 0.3:  # misread
            self.keep(Moved(player, *other), is_true=False)
            self.move(player, move)
            return self.correct()
        self.move(player, other)  # and then the child thinks again
        self.keep(Moved(player, *other))
        self.truth.events.pop()
        self.move(player, move)
        return self.keep(Amended(player, *move))

    def bite(self, face):
        flipped = tuple(self.chance.sample(SPACES, {"1": 2, "2": 4, "piranha": 7}[face]))
        eaten = {m: "start" for m, at in self.truth.now.places.items() if at in flipped}
        spaces = tuple(self.truth.now.places[marble] for marble in eaten)
        self.happen("attack", eaten, face=face, flipped=flipped)
        return spaces, flipped

    def attack(self):
        state = self.record.state
        eaten, flipped = self.bite(state.face)
        if not (self.camera and state.known):
            self.keep(Attacked((), seen=False))
            for _ in eaten * state.goal.is_team:
                if self.record.state.phase.name == "TIDY":
                    self.keep(Caught())
        elif self.chance.random() < 5 * self.trouble and not state.goal.is_team:
            self.keep(Attacked(() if eaten else tuple(state.position.fish), SPACES), is_true=False)
            self.correct()
        else:
            self.keep(Attacked(eaten, flipped))

    def tidy(self):
        self.keep(Tidied())

    def throw(self):
        """With their own die, the record hears of no roll, nor of every harmless attack."""
        players, die = self.record.state.players, self.record.state.rules.die
        player, face = self.chance.choice(players), self.chance.choice(die)
        self.happen("roll", player=player, face=face)
        if face == "piranha":
            eaten, flipped = self.bite(self.chance.choice(["1", "2", "piranha"]))
            if eaten or self.chance.random() < 0.5:
                self.keep(Attacked(eaten, flipped, unseen_die=True))
        elif face != "fish" and (move := self.choose(player, int(face))):
            self.move(player, move)
            self.keep(Moved(player, *move, unseen_die=True))

    def correct(self):
        self.keep(Placed(write_river(self.position.fish), self.position.safe))

    def undo(self):
        if self.record.can_undo:
            del self.agreed[len(self.record.facts)]
            while len(self.record.facts) not in self.agreed:
                self.stored.append(self.record.undo()[0])
            standing = len(self.record.facts)
            self.agreed = {n: events for n, events in self.agreed.items() if n <= standing}
            self.truth.events = [*self.agreed[standing]]

    def resume(self):
        self.record = Record(PIRANHA_PANIC, self.record.started, self.stored)

    def spill(self):
        marbles = [m for m, at in self.truth.now.places.items() if at in SPACES]
        self.happen("meddle", dict(zip(marbles, self.chance.sample(SPACES, 12), strict=False)))
        self.correct()

    def blink(self):
        self.camera = not self.camera
        if self.camera and not self.record.state.known:
            self.keep(Spotted(write_river(self.position.fish), self.position.safe))

    def swap(self):
        player, now = self.chance.choice(COLOURS), self.truth.now
        if player not in now.players:
            self.happen("meddle", players=(*now.players, player))
            self.keep(Joined(player))
        elif len(now.players) > 1:
            theirs = {m: "start" for m, at in now.places.items() if m[0] == player and at in SPACES}
            self.happen("meddle", theirs, players=tuple(p for p in now.players if p != player))
            self.keep(Left(player))


def any_river_family(chance, hear):
    players = tuple(chance.sample(COLOURS, chance.randint(2, 4)))
    variant = chance.choice([None, None, None, None, "team", "team-hard", "quick"])
    has_head_start = variant in (None, "quick") and chance.random() < 0.2
    real_die = chance.random() < 0.15
    rules = {"piranha_row_costs_a_step": chance.random() < 0.15}
    return RiverFamily(
        chance,
        hear,
        trouble=chance.choice([0, 0, 0.01, 0.1]),
        camera=real_die or chance.random() < 0.8,
        players=players,
        rules=rules
        | {
            f"{colour}_fish": 2
            for colour in COLOURS
            if chance.random() < 0.05 and colour in players
        },
        computers={players[-1]: "best"} if chance.random() < 0.2 and not real_die else {},
        die=REAL if real_die else None,
        variant=variant,
        head_start=players[0] if has_head_start else None,
    )
