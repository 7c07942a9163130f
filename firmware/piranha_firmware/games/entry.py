"""What a game registers."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

import msgspec

from piranha_firmware.errors import UserError
from piranha_firmware.table.config import GameConfig
from piranha_rules.cues import Cue, Line, Script
from piranha_rules.game import Game
from piranha_rules.text import Text

if TYPE_CHECKING:
    from piranha_firmware.games.simulator import Habits, Hand, Notice, SimulatedToy
    from piranha_vision import Board, Picture, Profile, Reading
    from piranha_vision.view import View

Pictures = Mapping[str, "Picture"]
Corners = Mapping[str, tuple[float, float]]


@dataclass(frozen=True)
class Spots:
    """How vision learns a toy's spots from the teaching pictures."""

    board: str  # what vision calls the toy
    check_step: Callable[[str, Pictures], object]
    learn: Callable[[Pictures, Corners | None], Profile]
    describe: Callable[[Reading], dict[str, object]]  # for `piranha read`
    showpiece: str  # the teaching picture on which to draw what was learned
    guess_corners: Callable[[Pictures], Corners | None] = lambda _pictures: None
    # For aiming the camera before the toy has been taught: a usual one and how it lies, if found.
    find_board: Callable[[Picture], tuple[Board, View] | None] | None = None
    corners: tuple[str, ...] = ()  # the spots that a grown-up may drag into place while teaching


@dataclass(frozen=True)
class Simulator:
    toy: Callable[[int, Any], SimulatedToy[Any, Any]]  # from a seed and the house rules
    paint: Callable[[Any, tuple[float, float]], Picture]  # a state, with its hand shifted
    habits: Callable[[Any, Random, Notice], Habits[Any]]
    hand: Callable[[Any], Hand[Any]]


def _bare_table() -> Simulator:
    """For a game with no toy: the simulated children only use the button."""
    from piranha_firmware.games.simulator import Habits, Hand, NoToy, SimulatedToy
    from piranha_firmware.games.sketch import table_top

    picture = table_top()
    return Simulator(
        lambda _, rules: SimulatedToy(NoToy(), rules), lambda *_: picture, Habits, Hand
    )


@dataclass(frozen=True)
class GameEntry:
    game: Game[Any]
    title: str  # as in "the toy for ..."
    folder: Path  # holds the wording in `lines/` and `words/`, and the drawing in `page/`
    # For `piranha config`: a note on each house rule, and under "" one on them all.
    notes: Mapping[str, str] = field(default_factory=dict)
    position: tuple[str, ...] = ()  # the keys of the game's view that `piranha replay` prints
    # The few lines that the page offers for a family to record, each with a title.
    to_record: Mapping[Line, str] = field(default_factory=dict)
    # A game that no camera watches leaves out the rest.
    teaching_script: Script = field(default_factory=lambda: Script("teach"))
    # Given the house rules: each teaching picture, and the line that says how to set it up.
    teaching: Callable[[Mapping[str, Any]], Mapping[str, Cue]] = lambda _rules: {}
    # Functions, because both load OpenCV, which reading the settings must not wait for.
    spots: Callable[[], Spots] | None = None
    simulator: Callable[[], Simulator] = _bare_table

    def __post_init__(self) -> None:
        if self.spots and self.simulator is _bare_table:
            raise TypeError(f"{self.game.name} has spots, so it needs a simulator to paint them")
        for line in self.to_record:
            if line.slots.keys() - {"player"}:
                raise TypeError(f"one recording of {line.key} would drop its colour or number")

    def spots_to_teach(self) -> Spots:
        if self.spots is None:
            raise UserError(
                Text("No camera watches {game}, so it has no toy to teach.", game=self.title)
            )
        return self.spots()

    def configured(self, house_rules: object) -> GameConfig:
        rules = msgspec.json.decode(msgspec.json.encode(house_rules))
        return GameConfig(self.game, rules, self.teaching(rules))
