"""How many prompts it takes a child who knows only what they are told to put a wrong fish right.

python -m tests.bench.corrections [--cases 100]

Each case is a random position, at one of several moments of a game, in which one fish is put
anywhere: on another space, off the tray or in the safe area. Cases that are no foul are left out.
"""

import argparse
import random
from collections import Counter

from piranha_firmware.table.effects import CallFoul
from piranha_firmware.table.inputs import Seat
from tests.firmware.room import Room
from tests.firmware.told_child import SPACES, ToldChild, do_nothing, overshoot, wrong_brother
from tests.rules.positions import random_position

MOMENTS = ("swim", "before the roll", "after a move", "attack", "real die", "computer")
SLIPS = {"none": None, "wrong fish": wrong_brother, "overshoots": overshoot, "waits": do_nothing}


def set_up(chance, moment, make_room=Room):
    river, mover, roll, safe = random_position(chance)
    room = make_room(servo=False)
    first = Seat(mover, computer="best" * (moment == "computer"))
    others = [player for player in safe if player != mover]
    room.start(first, *others, river=river, safe=safe, real_die=moment == "real die")
    if moment == "computer":
        room.faces.append(str(roll))
        room.until(lambda: "rolled" in room.kinds)
    elif moment in ("swim", "after a move"):
        room.roll(str(roll))
    elif moment == "attack":
        room.roll("piranha", str(roll))
    if moment == "after a move" and room.view["turn"] == mover:
        moves = [move for move in room.game.record.state.moves if move.target != "safe"]
        if moves:
            room.move(*chance.choice(moves), mover)
    room.wait(1)
    room.until(lambda: not room.voice.speaking)
    return room


def misplace(room, chance):
    toy, fish = room.toy.state, dict(room.toy.state.fish)
    heaps = [
        *(("start", colour) for colour in sorted({*toy.start})),
        *(("safe", c) for c in toy.safe[:1]),
    ]
    origin, colour = chance.choice([*fish.items()] * 3 + heaps)
    places = [space for space in SPACES.values() if space not in fish]
    room.move(origin, chance.choice(places + ["start", "safe"] * 2 * (origin in fish)), colour)


def case(seed, moment, slip=None, make_room=Room):
    """The foul's reason and the child's prompts, or None if nothing was wrong or could slip."""
    chance = random.Random(f"{moment}/{seed}")
    room, reasons = set_up(chance, moment, make_room), []
    room.loop.after_effect.append(lambda e: isinstance(e, CallFoul) and reasons.append(e.reason))
    misplace(room, chance)
    child = ToldChild(room, chance, slip)
    room.wait(2)
    if not reasons:
        return None
    child.obey_until(child.is_told_yes)
    assert room.children.habits.agrees(room.game.record), room.captions[-12:]
    return (reasons[0], child.prompts) if child.has_slipped or not slip else None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=100, help="for each moment and each slip")
    seeds = range(parser.parse_args().cases)
    for name, slip in SLIPS.items():
        cases = [each for m in MOMENTS for seed in seeds if (each := case(seed, m, slip))]
        counts = sorted(Counter(len(prompts) for _, prompts in cases).items())
        spread = ", ".join(f"{prompts}: {times}" for prompts, times in counts)
        print(f"Slip: {name:11} {len(cases):5} fouls, by prompts needed: {spread}")


if __name__ == "__main__":
    main()
