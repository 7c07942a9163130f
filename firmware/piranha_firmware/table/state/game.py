"""The game on the table: its record, and what is remembered between one fact and the next."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import Any

from msgspec import structs

from piranha_firmware.table import lines
from piranha_firmware.table.config import TableConfig
from piranha_firmware.table.effects import Introduce, Keep, UseToy
from piranha_firmware.table.inputs import USUAL_WAY, Seat, Way
from piranha_firmware.table.seats import told_apart
from piranha_firmware.table.state.dialogue import Dialogue
from piranha_rules.cues import Cue, Sound, Speech
from piranha_rules.facts import Joined, Rolled, Started
from piranha_rules.game import Facts, Roll, with_player
from piranha_rules.record import Record
from piranha_rules.referee import Layout, Odds, Recall
from piranha_rules.who import childrens_names


class Attacking(Enum):
    """How far an attack has got, which the menu must not make the table forget."""

    LOADING = auto()
    PLAYER_ASKED = auto()
    SERVO_MOVED = auto()
    PULLED = auto()


class CurrentGame:
    def __init__(self, dialogue: Dialogue, config: TableConfig, last: Record[Any] | None) -> None:
        self._dialogue, self._config = dialogue, config
        self.record = last  # of the game under way, or else of the one before
        self.toy = ""  # the name of the game whose toy is under the camera
        self._owned = config.toys
        self.playing = False
        self.coming: Sequence[Seat] | None = None  # while a game is being set up: its seats so far
        self.is_gathering = False  # more may be added to those
        self.attack = Attacking.LOADING
        self.recall = Recall()
        self._in_view: Odds = {}
        self.tray_was_cleared = False  # for teaching, perhaps of the other toy
        self.hint_wanted = False
        self.remarked: Speech = ()  # said once, and not again until it has been put right
        self.last_ways = config.last_ways  # replaced and never changed, as the page reads it
        self.played = set(config.played)  # games whose rules need no explaining
        self.raises_doubts = config.raises_doubts
        self.revision = 0  # grows whenever the position may have changed
        self._just_won = False
        self._witnessed: Facts = ()
        dialogue.explain_rules(bool(last and last.started.first_game))

    @property
    def under_way(self) -> Record[Any] | None:
        return self.record if self.playing else None

    @property
    def names(self) -> dict[str, str]:
        if self.coming is not None:
            return {seat.player: seat.name for seat in self.coming}
        return _names_of(self.record.seating) if self.record else {}

    @property
    def offered(self) -> tuple[str, ...]:
        """The games that a tap may start."""
        if only_game := self._config.only_game:
            return (only_game,)
        return tuple(filter(self.is_at_hand, self._config.games))

    def is_at_hand(self, name: str) -> bool:
        return name in (*self._owned, self._config.only_game) or not self._owned

    @property
    def can_teach(self) -> bool:
        """A game that no camera watches has no teaching pictures."""
        return bool(self._config.games[self.toy].teaching)

    @property
    def can_undo(self) -> bool:
        """Also just after a win, which may have been a misreading."""
        return bool(self.record and self.record.can_undo and (self.playing or self._just_won))

    @property
    def free_seats(self) -> tuple[str, ...]:
        """None during a pull, of which the record knows nothing yet if the die is real."""
        record = self.under_way
        pulling = self.attack is not Attacking.LOADING
        return record.game.free_seats(record.state) if record and not pulling else ()

    @property
    def may_set_up_lever(self) -> bool:
        """Never as a way to fire in the middle of a turn, or in a game that has no lever."""
        record = self.under_way
        return not record or (record.game.has_lever and isinstance(record.ask, Roll))

    def last_way(self, name: str) -> Way:
        return self.last_ways.get(name, USUAL_WAY)

    @property
    def pull_is_unread(self) -> bool:
        """The lever has moved, and the record does not know yet what that did."""
        return self.attack in (Attacking.SERVO_MOVED, Attacking.PULLED)

    @property
    def owed_face(self) -> str | None:
        """An undone roll keeps its face, unless that was itself entered, perhaps by mistake."""
        owed = self.record.owed_roll if self.record else None
        return owed.face if owed and not owed.real_die else None

    def own(self, toys: tuple[str, ...]) -> None:
        self._owned = toys

    def use_toy(self, name: str) -> None:
        if name != self.toy:
            self.toy = name
            self._dialogue.do(UseToy(name))

    def take_up(self, record: Record[Any]) -> None:
        self.record, self.playing = record, True
        self.recall, self._in_view = Recall(), {}
        self.attack, self.tray_was_cleared = Attacking.LOADING, False
        self.remarked, self.coming = (), None
        self.last_ways = {**self.last_ways, record.game.name: Way.of(record.started)}
        self.revision += 1
        self._dialogue.explain_rules(record.started.first_game)
        self.use_toy(record.game.name)
        self._introduce(record.seating)

    def welcome(self, joined: Joined) -> None:
        """A late player hears the lines in full, as they have not learned them yet."""
        assert self.record
        self._introduce(with_player(self.record.seating, joined))
        self._dialogue.forget_lines()
        self.keep((joined,), lead=(Sound.CHIME, lines.JOINED(player=joined.player)))

    def expect(self, seats: Sequence[Seat] | None) -> None:
        """The names are kept here rather than in the scene, so that a renaming reaches them."""
        self.coming = None if seats is None else told_apart(seats)
        self.is_gathering = False

    def gather(self, seats: Sequence[Seat]) -> None:
        self.coming, self.is_gathering = tuple(seats), True

    def take_renamed(self, record: Record[Any] | None, renamed: Callable[[str], str]) -> None:
        self.record = record
        if self.coming:
            seats = [structs.replace(seat, name=renamed(seat.name)) for seat in self.coming]
            self.coming = told_apart(seats)

    def _introduce(self, seating: Started) -> None:
        self._dialogue.do(Introduce(_names_of(seating)))

    def finish(self) -> None:
        assert self.record
        self.playing, self._just_won = False, True
        self.played.add(self.record.game.name)

    def put_away(self) -> None:
        self.playing = self._just_won = False

    def roll(self, ask: Roll, entered: str = "") -> Facts:
        assert self.record
        owed = self.record.owed_roll
        if entered and self.owed_face is None:
            return (Rolled(ask.player, entered, real_die=True),)
        return (Rolled(ask.player, owed.face if owed else self._config.die(ask.faces)),)

    def witness(self, facts: Facts) -> Facts:
        """Mark these facts as seen by the camera, rather than told by the players."""
        self._witnessed = facts
        return facts

    def keep(self, facts: Facts, lead: Speech = ()) -> None:
        """Store these facts and what follows from them, and only then tell of them."""
        assert self.record
        if facts:
            kept, story = self.record.add(facts)
            self.attack, self.hint_wanted = Attacking.LOADING, False
            if not isinstance(facts[0], Rolled):
                self.recall = replace(self.recall, earlier={})
                self.revision += 1
                if facts is not self._witnessed:  # the players' word outranks what was seen before
                    self.recall, self._in_view = replace(self.recall, previous={}), {}
            self._dialogue.do(Keep(kept, witnessed=facts is self._witnessed))
            if story and isinstance(last := story[-1], Cue) and last.line.is_flourish:
                story = story[:-1]
                self._dialogue.put_aside(last)
            self._dialogue.say(*lead, *story)

    def undo(self) -> None:
        assert self.record
        stood = self.record.facts
        undone, story = self.record.undo()
        doubts = self.record.game.after_undo(stood[-undone.facts :]) if self.raises_doubts else ()
        kept, more = self.record.add(doubts)
        self._dialogue.do(Keep((undone, *kept)))
        self.take_up(self.record)
        self._dialogue.say(lines.UNDONE(), *story, *more)

    def want_hint(self) -> None:
        self.hint_wanted = True

    def note_attack(self, reached: Attacking) -> None:
        self.attack = reached

    def note_tray_right(self, odds: Odds) -> None:
        self.recall = replace(self.recall, earlier=odds)

    def note_view(self, odds: Odds, agrees_with: Layout | None) -> None:
        self._in_view = odds
        if agrees_with:
            self.recall = replace(self.recall, right=odds, layout=agrees_with)

    def note_hand(self) -> None:
        self.recall = replace(self.recall, previous=self._in_view)

    def note_remark(self, remark: Speech) -> None:
        self.remarked = remark

    def note_tray_cleared(self) -> None:
        self.tray_was_cleared = True


def _names_of(seating: Started) -> dict[str, str]:
    """Every seat, as the voice takes them."""
    return dict.fromkeys(seating.players, "") | dict(childrens_names(seating))
