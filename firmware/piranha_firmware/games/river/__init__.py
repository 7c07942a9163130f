"""Piranha Panic."""

from pathlib import Path

from piranha_firmware.games.entry import GameEntry, Simulator, Spots
from piranha_rules.cues import Script
from piranha_rules.river import lines
from piranha_rules.river.game import PIRANHA_PANIC
from piranha_rules.text import Text

_TEACH = Script("teach")
# One line for each teaching picture. The lever side is on the right, looking upstream.
RIVER_STEPS = {
    step: _TEACH.line(f"river_{step}") for step in ("empty", "corners", "school", "safe", "flipped")
}
CORNERS = ("a1", "d1", "a5", "d5")


def _spots() -> Spots:
    from piranha_vision.river import check_step, describe, find_tray, guess_corners, teach

    return Spots("river", check_step, teach, describe, "school", guess_corners, find_tray, CORNERS)


def _simulator() -> Simulator:
    from piranha_firmware.games.river import habits, hand, paint, toy

    return Simulator(toy.RiverToy, paint.paint_river, habits.RiverHabits, hand.RiverHand)


RIVER = GameEntry(
    PIRANHA_PANIC,
    title=Text("Piranha Panic"),
    folder=Path(__file__).parent,
    notes={
        "": "Piranha Panic: house rules for new games, and what is in your box.",
        "die": "The die's faces, from 1, 2, fish and piranha.",
        "piranha_row_costs_a_step": "Crossing the piranha row takes a step of its own.",
        "short_moves": "A 2 may be swum as a 1.",
        "passing": "A player who could move may pass.",
        "forward_only": "Fish keep to their lane, and never swim sideways.",
        "yellow_fish": "How many yellow fish you still have, 0 to 3.",
        "orange_fish": "How many orange fish you still have, 0 to 3.",
        "purple_fish": "How many purple fish you still have, 0 to 3.",
        "green_fish": "How many green fish you still have, 0 to 3.",
        "piranhas": "How many piranhas you still have, 1 to 4.",
    },
    position=("river", "safe"),
    to_record={
        lines.PIRANHA: Text("A piranha is rolled"),
        lines.ROLL_AGAIN: Text("The roll after a piranha"),
        lines.PANIC: Text("A second piranha"),
        lines.LITTLE_FISH: Text("The little fish is rolled"),
        lines.ALL_MISSED: Text("The piranhas miss"),
        lines.TEAM_WINS: Text("The team wins"),
    },
    teaching_script=_TEACH,
    teaching=lambda _rules: {step: line() for step, line in RIVER_STEPS.items()},
    spots=_spots,
    simulator=_simulator,
)
