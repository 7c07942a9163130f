"""Games with no table. A piranha drifts a column a row, and flips 60% of what it passes."""

import random
from itertools import cycle

from piranha_rules.river.board import SAFE, Position, row_of
from piranha_rules.river.chooser import best_move
from piranha_rules.river.house import HouseRules
from piranha_rules.river.moves import legal_moves

RULES = HouseRules()
PIRANHAS = {"fish": 0, "1": 1, "2": 2, "piranha": 4}


def at_random(moves, chance, _turns):
    return chance.choice([*moves])


def most_rows_leading_fish_first(moves, chance, _turns):
    def worth(move):
        return row_of(move.target) - row_of(move.origin), row_of(move.origin), chance.random()

    return max(moves, key=worth)


def like_a_child(moves, chance, _turns):
    """As the simulator's children do: the best move four times in five, or else any."""
    return best_move(moves) if chance.random() < 0.8 else chance.choice([*moves])


def _flipped(count, chance):
    for lane in chance.sample(range(4), count):
        for row in (5, 4, 3, 2, 1):
            lane = min(3, max(0, lane + chance.choice((-1, 0, 1))))
            if chance.random() < 0.6:
                yield f"{'abcd'[lane]}{row}"


def turns(choosers, first, chance):
    """Each turn's player, faces, move, eaten spaces and position, until every fish is home."""
    position, players = Position({}, dict.fromkeys(choosers, 0)), [*choosers]
    for turn, colour in enumerate(cycle(players[first:] + players[:first]), first):
        if min(position.safe.values()) == 3:
            return
        if position.safe[colour] == 3:
            continue
        faces, move, eaten = [chance.choice(RULES.die)], None, None
        if faces == ["piranha"]:
            faces.append(chance.choice(RULES.die))
            if count := PIRANHAS[faces[1]]:
                eaten = tuple(sorted(position.fish.keys() & set(_flipped(count, chance))))
                position = position.without(eaten)
        elif faces != ["fish"] and (moves := legal_moves(position, colour, int(faces[0]), RULES)):
            move = choosers[colour](moves, chance, turn)
            position = position.after(colour, move)
        yield colour, faces, move, eaten, position


def _winner(choosers, first, chance):
    played = turns(choosers, first, chance)
    return next(colour for colour, *_, position in played if position.safe[colour] == 3)


def eaten_by_each_arrival(played):
    """How many fish the piranhas had eaten when the first got home, the second, and so on."""
    total = 0
    for _, _, move, eaten, _ in played:
        total += len(eaten or ())
        if move and move.target == SAFE:
            yield total


def win_share(chooser, rival, games, seed=0):
    """Each starts half of the games."""
    chance, choosers = random.Random(seed), {"green": chooser, "yellow": rival}
    return sum(_winner(choosers, game % 2, chance) == "green" for game in range(games)) / games
