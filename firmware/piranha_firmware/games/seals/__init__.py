"""The seal game, "I want fish!"."""

from pathlib import Path

from piranha_firmware.games.entry import GameEntry, Simulator, Spots
from piranha_rules.cues import Script
from piranha_rules.seals import lines
from piranha_rules.seals.game import I_WANT_FISH
from piranha_rules.seals.house import SEAL_COLOURS
from piranha_rules.text import Text

_TEACH = Script("teach")
MOUTHS_OPEN = _TEACH.line("mouths_open")
MOUTH_SHUT = _TEACH.line("mouth_shut", seal=SEAL_COLOURS)  # only this one shut, the rest open


def _spots() -> Spots:
    from piranha_vision.seals import check_step, describe, teach

    return Spots("mouths", check_step, lambda pictures, _corners: teach(pictures), describe, "open")


def _simulator() -> Simulator:
    from piranha_firmware.games.seals import habits, hand, paint, toy

    return Simulator(toy.SealToy, paint.paint_seals, habits.SealHabits, hand.SealHand)


SEALS = GameEntry(
    I_WANT_FISH,
    title=Text("the seal game"),
    folder=Path(__file__).parent,
    notes={
        "": '"I want fish!": what is in your box.',
        "seals": "The four seals' colours.",
        "fish": "How many fish there are to feed.",
        "die": "The die's faces. Empty means each seal once and fish twice.",
    },
    position=("mouths",),
    to_record={lines.FEED_ANY: Text("A fish is rolled"), lines.YUM: Text("A seal is fed")},
    teaching_script=_TEACH,
    teaching=lambda rules: (
        {"open": MOUTHS_OPEN()} | {s: MOUTH_SHUT(seal=s) for s in rules["seals"]}
    ),
    spots=_spots,
    simulator=_simulator,
)
