"""Simulated children. They use the toy and the button, and nothing else."""

import random
from collections.abc import Callable
from typing import Any

from piranha_firmware.games.registry import GAMES
from piranha_firmware.games.simulator import Doing, Habits, Noticed
from piranha_firmware.sim.stage import Stage
from piranha_firmware.table.button import DRUMMING_S
from piranha_firmware.table.inputs import Press
from piranha_firmware.table.names import Answer, SceneName
from piranha_firmware.table.state import TableState
from piranha_rules.record import Record

GLANCE_S = 0.1
BETWEEN_TAPS_S = 1.2
# How often eager children do these, at each chance.
HURRIES, TAPS_TOO_EARLY, TALKS_OVER = 0.7, 0.1, 0.05


class Children:
    """`table` and `press` are asked afresh each time, so the children outlast a restart."""

    def __init__(
        self,
        stage: Stage,
        seed: int,
        players: int,
        table: Callable[[], TableState],
        press: Callable[[Press], None],
    ) -> None:
        self._stage, self._table, self._press = stage, table, press
        self._chance = chance = random.Random(f"children/{seed}")
        self._players = players
        self._habits = {
            game: GAMES[game].simulator().habits(toy, chance, self._notice)
            for game, toy in stage.toys.items()
        }
        self._doing: Doing | None = None
        self._due_s = 0.0
        self._hurrying = False  # they do not listen to the end
        self.eager = True  # or else they hear everything out
        self.disagreements = 0  # turns that began with the record and the toy apart

    @property
    def habits(self) -> Habits[Any]:
        return self._habits[self._stage.game]

    def tend(self, now_s: float) -> None:
        self._doing = self._doing or self._live()
        if now_s >= self._due_s:
            self._due_s = now_s + next(self._doing)

    def go_away(self) -> None:
        if self._doing:
            self._doing = None
            self.habits.let_go()

    def _notice(self) -> Noticed:
        table = self._table()
        return Noticed(
            record=table.game.under_way,
            camera_watches=table.senses.can_watch,
            heard_it_all=table.dialogue.heard,
            time_to_roll=table.dialogue.scene is SceneName.ROLL,
            lever_moving=table.senses.moment.lever_moving,
            was_told=table.dialogue.prompted,
        )

    def _live(self) -> Doing:
        while True:
            yield GLANCE_S
            dialogue, record = self._table().dialogue, self._table().game.under_way
            if dialogue.scene is SceneName.ASLEEP:
                yield from self._tap()
            elif self._has_heard_it_all() or self._hurrying:
                if record and dialogue.scene is not SceneName.MENU:
                    yield from self._act(record)
                yield from self._answer()

    def _act(self, record: Record[Any]) -> Doing:
        table, ask = self._table(), record.ask
        dialogue = table.dialogue
        yield from self.habits.act(record)
        unwatched = dialogue.scene is SceneName.MOVE and not table.senses.can_watch
        if self._hurrying and unwatched and record.ask is ask and dialogue.answerable:
            yield from self._tap()  # done, so on with it

    def _sometimes(self, chance: float) -> bool:
        return self.eager and self._chance.random() < chance

    def _has_heard_enough(self) -> bool:
        return self._table().dialogue.answerable if self._hurrying else self._has_heard_it_all()

    def _has_heard_it_all(self) -> bool:
        """The prompt, and in a turn any remark that follows it."""
        dialogue = self._table().dialogue
        in_a_turn = dialogue.scene in (SceneName.ROLL, SceneName.MOVE)
        return dialogue.heard and not (in_a_turn and dialogue.speaking)

    def _answer(self) -> Doing:
        table = self._table()
        dialogue, key = table.dialogue, table.dialogue.asking

        def is_still_asked() -> bool:
            return self._table() is table and dialogue.asking == key

        if not key or not self._has_heard_enough():
            return
        dawdle_s = 20.0 if key == Answer.ROLL and self._chance.random() < 0.02 else 1.0
        yield self._chance.uniform(0.2, dawdle_s)
        if not is_still_asked() or not self._has_heard_enough():
            return
        if not self._says_yes(table, key):
            while is_still_asked() and dialogue.scene is SceneName.LOBBY:
                yield GLANCE_S
            return
        record = table.game.under_way
        if key == Answer.ROLL and record and not self.habits.agrees(record):
            self.disagreements += 1
            self.habits.set_out(record)
            yield BETWEEN_TAPS_S
            return
        yield from self._tap()
        if key == Answer.ROLL and self._chance.random() < 0.08:
            yield from self._mash()
        elif key == Answer.ROLL and self._sometimes(TAPS_TOO_EARLY):
            yield from self._tap_too_early()
        elif key == Answer.ROLL and self._sometimes(TALKS_OVER):
            yield from self._talk_over()

    def _says_yes(self, table: TableState, key: str) -> bool:
        choices = table.dialogue.choices
        if table.dialogue.scene in (SceneName.MENU, SceneName.TEACH, SceneName.LEVER):
            return False
        if Answer.BEGIN in choices or key in (Answer.REAL_DIE, Answer.BUTTON_DIE):
            return key == Answer.BEGIN
        if record := table.game.under_way:
            return self.habits.says_yes(record, key)
        if key in table.config.games:
            return key == self._stage.game
        if table.game.is_gathering:
            if len(table.game.coming or ()) >= self._players:
                return key == Answer.EVERYONE
            # They are visitors, so that no real child is given their wins.
            if key in (Answer.SOMEONE_ELSE, Answer.VISITOR):
                return True
            seats = table.config.games[table.game.toy].opening().players
            return key in seats and self._chance.random() < 0.6
        if Answer.NEW in choices:
            return key == (Answer.CARRY_ON if Answer.CARRY_ON in choices else Answer.NEW)
        return len(choices) == 1 or self._chance.random() < 0.6

    def _tap(self) -> Doing:
        self._press(Press.DOWN)
        yield GLANCE_S
        self._press(Press.TAP)
        self._hurrying = self._sometimes(HURRIES)
        yield BETWEEN_TAPS_S

    def _tap_too_early(self) -> Doing:
        """Once they have moved, the next child presses before being called."""
        table = self._table()
        if record := table.game.under_way:
            yield from self.habits.act(record)
        for _ in range(round(BETWEEN_TAPS_S / GLANCE_S)):
            if table.dialogue.asking == Answer.ROLL and not table.dialogue.answerable:
                yield from self._tap()
                return
            yield GLANCE_S

    def _talk_over(self) -> Doing:
        """They miss the move that was called, and tap to hear it again."""
        table = self._table()
        while self._table() is table and not table.dialogue.heard:
            yield GLANCE_S
        watched = table.dialogue.scene is SceneName.MOVE and table.senses.can_watch
        if self._table() is table and watched and not table.dialogue.asking:
            yield from self._tap()

    def _mash(self) -> Doing:
        """Begun while the companion is speaking, as the excitement of a roll takes them."""
        if not self._table().dialogue.answerable:
            for _ in range(self._chance.randint(3, 8)):
                self._press(Press.TAP)
                yield 0.15
            yield DRUMMING_S
