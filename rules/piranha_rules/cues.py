"""What there is to say, without the words. Wording and language live in the firmware."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

Value = str | int
ME = "me"  # the computer, among the players of a `players` slot


def together(players: Iterable[str]) -> str:
    """The value of a `players` slot. Always in one order, so that a recording of it is found."""
    return "-".join(sorted(players, key=lambda player: (player == ME, player)))


class Sound(StrEnum):
    RATTLE = "rattle"
    CHIME = "chime"
    SPLASH = "splash"
    CHOMP = "chomp"
    SUSPENSE = "suspense"
    BLIP = "blip"
    TAP_NOW = "tap_now"  # after a question, and never otherwise
    # In place of the chime and the splash, and just as long, as the end comes nearer.
    NEAR = "near"
    NEARER = "nearer"
    NEAREST = "nearest"
    BIG_SPLASH = "big_splash"
    OPENING_THEME = "opening_theme"
    ATTACK_THEME = "attack_theme"
    WIN_THEME = "win_theme"


# A theme takes no time: it plays beneath whatever is said next, until it ends or a hush comes.
THEMES = frozenset({Sound.OPENING_THEME, Sound.ATTACK_THEME, Sound.WIN_THEME})


@dataclass(frozen=True, eq=False)
class Line:
    """One thing the companion can say. Calling it fills in its slots.

    `slots` lists the values that each slot usually takes, so that phrases can be rendered ahead
    of time. A string is the key of a word, except in the slots named `player` (a seat, called by
    its name if it has one), `players` (several, put `together`) and `text` (spoken as it is). The
    slot `count` picks the plural form.
    """

    key: str
    slots: Mapping[str, Sequence[Value]] = field(repr=False)
    explains_rule: bool = field(default=False, repr=False)
    is_flourish: bool = field(default=False, repr=False)
    in_character: bool = field(default=False, repr=False)

    def __call__(self, **values: Value) -> "Cue":
        if values.keys() != self.slots.keys():
            raise TypeError(f"{self.key} takes {sorted(self.slots)}, not {sorted(values)}")
        return Cue(self, values)


@dataclass(frozen=True)
class Cue:
    line: Line
    values: Mapping[str, Value]
    familiar: bool = field(default=False, compare=False, repr=False)  # so it may be said shortly
    # Picks one of the line's wordings, modulo their number. None leaves the choice to the voice.
    wording: int | None = field(default=None, compare=False, repr=False)
    # Calls the `player` slot by this name, for a child who has no seat yet.
    name: str = field(default="", repr=False)


Speech = tuple[Cue | Sound, ...]


class Script:
    """The lines of one game, or of the table."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.lines: list[Line] = []

    def line(self, key: str, **slots: Sequence[Value]) -> Line:
        return self._add(Line(f"{self.name}.{key}", slots))

    def rule(self, key: str, **slots: Sequence[Value]) -> Line:
        """A line that is spoken once, and only in a first game."""
        return self._add(Line(f"{self.name}.{key}", slots, explains_rule=True))

    def flourish(self, key: str, **slots: Sequence[Value]) -> Line:
        """A line that play can do without. It is silent for a family that wants less said."""
        return self._add(Line(f"{self.name}.{key}", slots, is_flourish=True))

    def character(self, key: str, **slots: Sequence[Value]) -> Line:
        """A flourish that the game's own creatures speak, in a voice that is not the narrator's."""
        return self._add(Line(f"{self.name}.{key}", slots, is_flourish=True, in_character=True))

    def _add(self, line: Line) -> Line:
        self.lines.append(line)
        return line
