"""Nothing in the story of "I want fish!" is ever false, and no remark tells a secret."""

import random
from dataclasses import replace

from piranha_rules.cues import Cue, Sound
from piranha_rules.facts import REAL, Joined, Rolled, Started
from piranha_rules.game import Arrange, Roll
from piranha_rules.record import Record
from piranha_rules.seals.facts import Checked, Slid
from piranha_rules.seals.game import I_WANT_FISH
from piranha_rules.seals.story import STORY
from piranha_rules.story import Step
from tests.rules.positions import keys

SEALS = ("red", "yellow", "green", "blue")
KEEPERS = ("penguin", "otter", "turtle", "dolphin")


class Witness:
    """Someone at the table, who sees the facts that stand and hears the piles counted."""

    def __init__(self, record, piles):
        self.rolls, self.open, self.tiles, self.winners = [], set(SEALS), {}, ()
        self.piles = piles
        for fact in record.facts:
            match type(fact).__name__:
                case "Rolled":
                    self.rolls.append((fact.player, fact.face))
                case "Slid" | "Shifted":
                    self.open ^= {fact.seal}
                case "Fed":
                    self.open -= {fact.seal}
                case "Arranged":
                    self.open = {seal for seal in SEALS if fact.mouths[seal] == "open"}
                case "Revealed":
                    self.tiles[fact.player] = fact.seal
                case "Won":
                    self.winners = fact.winners

    def last_three(self):
        return [face for _, face in self.rolls[-3:]]

    def ate_most(self, seal):
        return all(self.piles[seal] > self.piles[other] for other in SEALS if other != seal)

    def margin(self, player):
        others = [self.piles[seal] for other, seal in self.tiles.items() if other != player]
        return self.piles[self.tiles[player]] - max(others)

    def rolled_most_fish(self, player):
        most = self.rolls.count((player, "fish"))
        return all(most > self.rolls.count((other, "fish")) for other in set(KEEPERS) - {player})


CLAIMS = {
    "all_shut": lambda w: not w.open,
    "all_open": lambda w: len(w.open) == 4,
    "same_seal": lambda w, seal: w.last_three() == [seal] * 3,
    "three_fish": lambda w: w.last_three() == ["fish"] * 3,
    "nobodys_seal": lambda w, seal: w.ate_most(seal) and seal not in w.tiles.values(),
    "hungriest": Witness.ate_most,
    "all_eaten": lambda _w: True,
    "won_by": lambda w, player, count: w.winners == (player,) and w.margin(player) == count,
    "won_by_lots": lambda w, player: w.winners == (player,) and w.margin(player) > 3,
    "well_fed": lambda _w: True,
    "one_short": lambda w, player: w.margin(player) == -1,
    "most_fish_rolled": Witness.rolled_most_fish,
    "seal_fed": lambda w, player, count: w.piles[w.tiles[player]] == count,
    "stayed": lambda w, player: player not in w.winners,
}


def next_facts(record, chance):
    ask, state = record.ask, record.state
    if isinstance(ask, Roll):
        free, upset = record.game.free_seats(state), chance.random()
        if upset < 0.02:
            mouths = {seal: chance.choice(["open", "shut"]) for seal in SEALS}
            return record.game.correct(state, {"mouths": mouths})
        if upset < 0.025 and free:
            return (Joined(chance.choice(free)),)
        if upset < 0.035:
            return chance.choice(record.game.excuses(state)).facts
        if ask.follow and upset < 0.2:
            return (Checked(all_gone=True),)
        if ask.follow:
            return chance.choice(ask.follow.watch.options).facts
        return (Rolled(ask.player, chance.choice(ask.faces)),)
    if isinstance(ask, Arrange):
        return chance.choice(ask.watch.options).facts
    # Mostly the first answer, or no pile would ever be agreed.
    first = ask.choices[0].facts
    return first if chance.random() < 0.6 else ask.otherwise or chance.choice(ask.choices).facts


def with_other_piles(step, chance):
    piles = {seal: chance.randrange(9) for seal in SEALS}
    return Step(replace(step.before, eaten=piles), step.fact, replace(step.after, eaten=piles))


def checked_game(seed):
    chance, piles, made, checked = random.Random(seed), {}, [], set()
    players, die = KEEPERS[: chance.randint(1, 4)], REAL if chance.random() < 0.1 else None
    record = Record(
        I_WANT_FISH, Started(players, "seals", {"fish": chance.randint(3, 12)}, die=die)
    )

    def check(cues):
        for cue, key in zip(cues, keys(cues), strict=True):
            assert CLAIMS[key](Witness(record, piles), **cue.values), f"{cue} in game {seed}"
            checked.add(key)

    while not record.over:
        if record.can_undo and chance.random() < 0.03 and not piles:
            record.undo()
            continue
        cues = [part for part in record.add(next_facts(record, chance))[1] if isinstance(part, Cue)]
        for cue, key in zip(cues, keys(cues), strict=True):
            if key in ("seal_ate", "seal_ate_none"):
                piles[cue.values["seal"]] = cue.values.get("count", 0)
        made += [cue for cue in cues if cue.line.is_flourish and not cue.line.in_character]
        if possible := list(STORY.remarks(record.steps)):
            check(possible)
            unknowing = [with_other_piles(step, chance) for step in record.steps]
            assert list(STORY.remarks(unknowing)) == possible
    assert len(made) == len(set(keys(made)))
    check(record.afterword())
    losers = [player for player in record.state.players if player not in record.state.winners]
    assert {cue.values["player"] for cue in record.afterword()[2:]} == set(losers)
    for player in losers:
        check(STORY.praise(record.steps, player))
    return checked


def test_no_remark_recap_or_praise_is_ever_false_or_tells_a_count():
    checked = set().union(*map(checked_game, range(120)))
    assert checked == {line.key.split(".")[1] for line in STORY.script.lines}


def test_the_chime_climbs_as_the_fish_run_out():
    sounds = []
    for fish in (4, 3, 2, 1):
        record = Record(I_WANT_FISH, Started(KEEPERS, "seals", {"fish": fish}))
        sounds += record.add((Rolled("penguin", "red"), Slid("red")))[1]
    assert sounds == [Sound.CHIME, Sound.NEAR, Sound.NEARER, Sound.NEAREST]
