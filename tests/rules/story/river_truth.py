"""What really happens on a river, marble by marble, and what each line of the story claims of it.

It shares nothing with the story's code. It also knows what the record cannot: which marble a
child picked up, and what went on while the camera was not looking.
"""

from dataclasses import dataclass, field

ROWS = {"start": 0, "safe": 6}


def row(place):
    return ROWS[place] if place in ROWS else int(place[1])


@dataclass(frozen=True)
class Event:
    kind: str  # roll, move, attack, or meddle
    places: dict  # of each marble, (colour, number), afterwards
    players: tuple
    player: str = ""
    face: str = ""  # rolled, or of the roll that sent the piranhas
    marbles: tuple = ()  # that moved, or were eaten
    flipped: tuple = ()


@dataclass
class Truth:
    needs: dict
    costs_a_step: bool
    is_team: bool
    events: list = field(default_factory=list)
    winners: tuple = ()

    @property
    def now(self):
        return self.events[-1]

    def all(self, kind):
        return [event for event in self.events if event.kind == kind]

    def faces(self, player=None):
        return [roll.face for roll in self.all("roll") if player in (None, roll.player)]

    def bites(self, colour=None):
        return [
            m for attack in self.all("attack") for m in attack.marbles if colour in (None, m[0])
        ]

    def home(self, colour=None):
        return sum(at == "safe" and colour in (None, c) for (c, _), at in self.now.places.items())

    def steps_short(self, player):
        rows = sorted((row(at) for (c, _), at in self.now.places.items() if c == player))[::-1]
        return sum(6 + self.costs_a_step - r for r in rows[: self.needs[player]] if r < 6)

    def was_far_behind(self, player):
        return not self.is_team and any(lead(event, player) <= -5 for event in self.events)

    def all_on_top(self, event):
        on_top = {colour for (colour, _), at in event.places.items() if row(at) == 5}
        return on_top == set(event.players) and not self.costs_a_step

    def swam_after_a_bite(self, player):
        bitten = False
        for event in self.events:
            bitten |= event.kind == "attack" and any(c == player for c, _ in event.marbles)
            if bitten and event.kind == "move" and event.player == player:
                return True
        return False


def fish(event):
    return {at: colour for (colour, _), at in event.places.items() if at not in ROWS}


def lead(event, player):
    swum = {p: sum(row(at) for (c, _), at in event.places.items() if c == p) for p in event.players}
    return swum.pop(player) - max(swum.values(), default=0) if player in swum else 0


def just_missed(event, colour):
    def apart(one, other):
        return abs(ord(one[0]) - ord(other[0])) + abs(row(one) - row(other))

    mine = [at for at, owner in fish(event).items() if owner == colour]
    return any(apart(at, flipped) == 1 for at in mine for flipped in event.flipped)


def panic_missed(event):
    return event.kind == "attack" and event.face == "piranha" and fish(event) and not event.marbles


def is_train(truth, colour):
    mine = {at for at, owner in fish(truth.now).items() if owner == colour}
    return any({f"{x}{y}", f"{x}{y + 1}", f"{x}{y + 2}"} == mine for x in "abcd" for y in (1, 2, 3))


def won_alone(truth, player):
    return truth.winners == (player,) and not truth.is_team


def rivals(truth, player):
    return [other for other in truth.now.players if other != player]


def has_full_row(event):
    return any(sum(row(at) == y for at in fish(event)) == 4 for y in range(1, 6))


def has_most_twos(truth, player):
    twos = truth.faces(player).count("2")
    return all(twos > truth.faces(other).count("2") for other in rivals(truth, player))


def arrivals(truth):
    return [move.player for move in truth.all("move") if move.places[move.marbles[0]] == "safe"]


REMARKS = {
    "narrow_escape": lambda t, colour: just_missed(t.now, colour),
    "comeback": lambda t, player: t.was_far_behind(player) and lead(t.now, player) > 0,
    "all_at_the_top": lambda t: t.all_on_top(t.now),
    "neck_and_neck": lambda t: (
        not t.is_team and all(t.home(p) == t.needs[p] - 1 for p in t.now.players)
    ),
    "caught_again": lambda t, colour: (
        t.now.kind == "attack" and any(t.bites(colour).count(m) > 1 for m in t.now.marbles)
    ),
    "home_at_last": lambda t, colour: any(
        t.now.places[m] == "safe" and m in t.bites(colour) for m in t.now.marbles
    ),
    "feast": lambda t: t.now.kind == "attack" and len(t.now.marbles) >= 3,
    "panic_missed": lambda t: panic_missed(t.now),
    "nobody_in": lambda t: t.now.kind == "attack" and not fish(t.now) and not t.now.marbles,
    "full_row": lambda t: has_full_row(t.now),
    "train": is_train,
    "three_twos": lambda t, player: t.faces(player)[-3:] == ["2"] * 3,
    "three_little_fish": lambda t: t.faces()[-3:] == ["fish"] * 3,
}
RECAPS = {
    "were_all_at_the_top": lambda t: any(map(t.all_on_top, t.events)),
    "was_caught_again": lambda t, colour: len(set(t.bites(colour))) < len(t.bites(colour)),
    "had_a_feast": lambda t: any(len(attack.marbles) >= 3 for attack in t.all("attack")),
    "panic_had_missed": lambda t: any(map(panic_missed, t.events)),
    "had_a_full_row": lambda t: any(map(has_full_row, t.events)),
    "had_a_panic": lambda t: any(attack.face == "piranha" for attack in t.all("attack")),
    "little_fish_in_all": lambda t, count: t.faces().count("fish") == count,
    "caught_in_all": lambda t, count: len(t.bites()) == count,
    "caught_none": lambda t: not t.bites(),
    "attacks_in_all": lambda t, count: len(t.all("attack")) == count,
    "no_attack": lambda t: not t.all("attack"),
    "what_a_game": lambda _t: True,
    "won_from_behind": lambda t, player: won_alone(t, player) and t.was_far_behind(player),
    "won_narrowly": lambda t, player: (
        won_alone(t, player) and any(t.steps_short(other) <= 2 for other in rivals(t, player))
    ),
    "won_uncaught": lambda t, player: (
        won_alone(t, player) and t.home(player) and not t.bites(player)
    ),
    "won_after_bites": lambda t, player: won_alone(t, player) and len(t.bites(player)) >= 2,
    "won_with_twos": lambda t, player: won_alone(t, player) and has_most_twos(t, player),
    "swam_home": lambda t, player: won_alone(t, player) and t.home(player),
    "home_together": lambda t, count: t.home() == count,
    "won_together": lambda t: len(t.winners) > 1 and all(map(t.home, t.winners)),
    "to_the_end": lambda _t: True,
}
PRAISE = {
    "so_close": lambda t, player: 0 < t.steps_short(player) <= 2,
    "first_home": lambda t, player: arrivals(t)[0] == player,
    "fish_home": lambda t, player, count: t.home(player) == count,
    "escaped": lambda t, player: any(just_missed(event, player) for event in t.events),
    "was_in_front": lambda t, player: any(lead(event, player) > 0 for event in t.events),
    "kept_going": Truth.swam_after_a_bite,
    "most_twos": has_most_twos,
    "stayed": lambda t, player: player in t.now.players,
}
