"""What the table is given: the games on the shelf, the die, and this household's ways."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from piranha_rules.cues import Cue
from piranha_rules.game import Game


@dataclass(frozen=True)
class Box:
    game: Game[Any]
    rules: Mapping[str, Any]
    teaching: Mapping[str, Cue]  # each picture that teaches this toy, and how to set it up


@dataclass(frozen=True)
class ServoRange:
    min_us: int
    max_us: int
    min_travel_us: int
    max_travel_us: int


@dataclass
class House:
    shelf: Mapping[str, Box]
    die: Callable[[Sequence[str]], str]
    servo_range: ServoRange
    nudge_s: float
    answer_s: float
    move_s: float
    servo_pulls: bool = True
    lever_springs_back: bool = False
    # In the simulator a caption is as good as a voice. Beside a real lever it is no warning.
    captions_are_heard: bool = False
    only_game: str = ""
    address: Callable[[], str] = str  # of the page on the home network, if it is open to that
    played: set[str] = field(default_factory=set)  # games that need no explaining
    camera_is_off: bool = False  # by the owner's own setting, which alone allows a blind pull
