"""What a browser may know: a frozen copy of how things stand."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from piranha_firmware.runtime.reporter import Caption
from piranha_firmware.table.button import TapMeans
from piranha_firmware.table.inputs import Seat, Veto
from piranha_firmware.table.names import SceneName
from piranha_firmware.web.api.household import Household


@dataclass(frozen=True)
class Snapshot:
    """How things stand. `board` is the game's own view of itself and holds no secret.

    Any game: players (each with player, name, computer), turn, face, die, winners (null until
    the end), rules. Each game adds its position.
    """

    serial: int = 0
    game: str = ""  # the toy in use, even before anyone is seated
    board: Mapping[str, Any] | None = None
    scene: SceneName = SceneName.LOBBY
    step: str = ""  # a LeverStep, or the teaching picture that is wanted
    choices: Mapping[str, str] = field(default_factory=dict)  # key for Pick -> label
    glow: str = "off"
    view: str = "none"
    captions: tuple[Caption, ...] = ()
    parts: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # health and detail
    language: str = "en"
    volume: int = 85
    brief: bool = False
    voice: str = "auto"
    speed: int = 100
    free_seats: tuple[str, ...] = ()  # that a late player may take
    answers: Mapping[str, str] = field(default_factory=dict)  # key for Pick -> what that does
    asking: str = ""  # the key that a tap takes
    tap: TapMeans = TapMeans.NOTHING
    occasion: int = 0  # for a Click to name
    is_fresh: bool = False  # things have only just changed, so no answer counts yet
    coming: tuple[Seat, ...] = ()  # the players of a game that is being set up
    revision: int = 0  # of the position, for a Correct to name
    renamings: int = 0  # when it changes, a form may hold a name that is gone
    roll_is_owed: bool = False  # it was undone, and comes back with the same face
    to_set_up: SceneName | None = None  # the teaching, and then the lever, until each is done
    is_demonstration: bool = False  # the family's own game is out of sight, and takes no orders
    match: Mapping[str, int] = field(default_factory=dict)  # wins by seat, "me" or "together"
    moves_may_be_lost: bool = False  # the saved games have been mended since power-on
    button_is_stuck: bool = False
    why_by_hand: Veto | None = None  # a player pulls in the servo's place, or was last asked to
    household: Household = field(default_factory=Household)
    offered: tuple[str, ...] = ()  # the games of the toys that the family owns
