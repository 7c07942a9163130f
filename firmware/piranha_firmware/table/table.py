"""The table: runs one scene at a time, and swaps it when a hold or a grown-up interrupts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from piranha_firmware.errors import UserError
from piranha_firmware.table import inputs, lines
from piranha_firmware.table.config import TableConfig
from piranha_firmware.table.effects import Do, Effect
from piranha_firmware.table.inputs import Click, Command, Moment, Order, Press, Seat
from piranha_firmware.table.look_up import Found
from piranha_firmware.table.names import SceneName
from piranha_firmware.table.orders import Situation, check
from piranha_firmware.table.scenes.greeting import greet, news, until_parts_have_started
from piranha_firmware.table.scenes.lever_set_up import set_up_lever
from piranha_firmware.table.scenes.lobby import lobby, set_up_game, with_new_players
from piranha_firmware.table.scenes.menu import menu
from piranha_firmware.table.scenes.play import play, restore
from piranha_firmware.table.scenes.teaching import teach
from piranha_firmware.table.scenes.waiting import until_heard
from piranha_firmware.table.state import CurrentGame, Dialogue, Scene, TableState
from piranha_rules.facts import Joined, Undone
from piranha_rules.game import Facts, Roll
from piranha_rules.record import Record

FirstScene = Callable[[TableState], Scene[Any]]

_CANCELLABLE = (SceneName.MENU, SceneName.TEACH, SceneName.LEVER, SceneName.COUNTDOWN)


class Table:
    def __init__(
        self, config: TableConfig, last: Record[Any] | None, opening: FirstScene = greet
    ) -> None:
        self.state = TableState(config, last)
        offered = self.state.game.offered
        self.state.game.use_toy(
            last.game.name if last and last.game.name in offered else offered[0]
        )
        self._scene = self._then_play(opening(self.state))
        self._before: Moment | None = None

    def step(self, moment: Moment) -> list[Effect]:
        dialogue, happened = self.state.dialogue, moment.happened
        if isinstance(happened, Click | Order):
            moment = replace(moment, happened=self._admit(happened))
        self.state.senses.begin(moment)
        dialogue.listen()
        is_answered = bool(dialogue.answer)
        if self._before and (told := tuple(news(self._before, moment))):
            dialogue.remind(*told)
        self._before = moment
        match moment.happened:
            case Press.HOLD if dialogue.scene is not SceneName.MENU:
                self._open_menu()
            case inputs.Paired():
                dialogue.remind(lines.PAIRED())
            case inputs.RecordedFacts(facts=facts):
                self._interrupt(_replay(self.state, facts))
            case order if isinstance(order, Order):
                self._obey(order)
        next(self._scene)
        record = self.state.game.record
        on_show = dialogue.scene, dialogue.choices, record and record.state
        self.state.occasions.note(moment, on_show, is_answered=is_answered)
        return dialogue.take_effects()

    def answer(self, found: Found) -> list[Effect]:
        """Goes on with the step that ended in a LookUp."""
        self.state.dialogue.take_found(found)
        next(self._scene)
        return self.state.dialogue.take_effects()

    def take_renamed(self, record: Record[Any] | None, renamed: Callable[[str], str]) -> None:
        """The same game under other names. Only a set-up whose players are in holds no old one."""
        game = self.state.game
        game.take_renamed(record, renamed)
        if game.is_gathering:
            self._interrupt(with_new_players(self.state, game.coming or ()))
        elif game.coming is None:
            self._interrupt(until_heard(self.state.dialogue))

    def take_toys(self, toys: tuple[str, ...]) -> None:
        """A game that is under way, or has its first player, goes on."""
        game, dialogue = self.state.game, self.state.dialogue
        before = game.offered
        game.own(toys)
        is_choosing = dialogue.scene_or_nap is SceneName.LOBBY and not (game.playing or game.coming)
        if is_choosing and game.offered != before:
            game.use_toy(game.toy if game.toy in game.offered else game.offered[0])
            self._interrupt(until_heard(dialogue))

    def _admit(self, given: Click | Order) -> Order | None:
        """The page has checked it, but the game may have moved on since."""
        try:
            check(Situation.of(self.state), given)
        except UserError:
            self.state.dialogue.do(Do.BLIP)
            return None
        return given.order if isinstance(given, Click) else given

    def _then_play(self, first: Scene[Any]) -> Scene[None]:
        yield from first
        while True:
            yield from play(self.state) if self.state.game.playing else lobby(self.state)

    def _interrupt(self, scene: Scene[Any]) -> None:
        self._scene.close()
        self.state.game.expect(None)
        self.state.dialogue.hush()
        self.state.dialogue.offer({})
        self._scene = self._then_play(scene)

    def _open_menu(self) -> None:
        game = self.state.game
        seated = game.coming if game.is_gathering else None
        self._interrupt(menu(self.state) if seated is None else _menu_in_lobby(self.state, seated))

    def _obey(self, order: Order) -> None:
        table = self.state
        dialogue, game, games = table.dialogue, table.game, table.config.games
        match order:
            case inputs.NewGame(name, seats, rules, way):
                self._interrupt(
                    set_up_game(table, games[name], seats, rules, seating_is_order=True, way=way)
                )
            case inputs.EnterFace(face):
                self._interrupt(_enter_face(table, face))
            case inputs.Join(player, name):
                self._interrupt(_join(dialogue, game, Joined(player, name)))
            case inputs.Correct():
                self._interrupt(_correct(dialogue, game, order))
            case inputs.Teach(name):
                self._interrupt(teach(table.senses, dialogue, game, games[name]))
            case Command.UNDO:
                self._interrupt(_undo(table))
            case Command.SET_UP_LEVER:
                self._interrupt(set_up_lever(table))
            case Command.CANCEL if dialogue.scene in _CANCELLABLE:
                self._interrupt(_cancel(dialogue))
            case Command.HINT:
                game.want_hint()
                self._interrupt(until_heard(dialogue))
            case Command.SAY_AGAIN if dialogue.scene is SceneName.COUNTDOWN:
                dialogue.do(Do.BLIP)  # nothing may cut the warning short
            case Command.SAY_AGAIN:
                dialogue.hush()
                dialogue.say_again()


def _menu_in_lobby(table: TableState, seated: Sequence[Seat]) -> Scene[None]:
    """Whoever has joined already keeps their seat."""
    game, toy = table.game, table.game.toy
    yield from menu(table)
    if not game.playing and game.toy == toy and toy in game.offered:
        yield from with_new_players(table, seated)


def _enter_face(table: TableState, face: str) -> Scene[None]:
    game = table.game
    ask = game.record and game.record.ask
    assert isinstance(ask, Roll)
    game.keep(game.roll(ask, face))
    yield from play(table, players_are_with_us=True)


def _join(dialogue: Dialogue, game: CurrentGame, joined: Joined) -> Scene[None]:
    game.welcome(joined)
    yield from until_heard(dialogue)


def _correct(dialogue: Dialogue, game: CurrentGame, order: inputs.Correct) -> Scene[None]:
    assert game.record
    game.keep(game.record.game.correct(game.record.state, order.position))
    dialogue.say(lines.CORRECTED())
    yield from until_heard(dialogue)


def _replay(table: TableState, facts: Facts) -> Scene[None]:
    record = table.game.record
    assert record
    if any(isinstance(fact, Undone) for fact in facts):
        if record.can_undo:
            yield from _undo(table, then=facts[1:])
    elif not record.over:
        table.game.keep(facts)


def _undo(table: TableState, then: Facts = ()) -> Scene[None]:
    table.game.undo()
    table.game.keep(then)
    yield from restore(table.senses, table.dialogue, table.game)


def _cancel(dialogue: Dialogue) -> Scene[None]:
    setting_up = dialogue.scene in (SceneName.TEACH, SceneName.LEVER)
    dialogue.say(lines.TEACH_KEPT() if setting_up else lines.MENU_CLOSED())
    yield from until_heard(dialogue)


def errand(job: Callable[[TableState], Scene[bool]], report: Callable[[bool], None]) -> FirstScene:
    """An opening that does one job, such as teaching, and then ends the program."""

    def run(table: TableState) -> Scene[None]:
        try:
            yield from until_parts_have_started(table.senses)
            report((yield from job(table)))
            yield from until_heard(table.dialogue)
        finally:
            table.dialogue.do(Do.FINISH)

    return run
