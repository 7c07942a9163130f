"""A game, from its first roll to its winner."""

from dataclasses import replace

from piranha_firmware.table import lines
from piranha_firmware.table.names import SceneName
from piranha_firmware.table.scenes.attack.release import release
from piranha_firmware.table.scenes.ending import ending
from piranha_firmware.table.scenes.real_die import follow
from piranha_firmware.table.scenes.turn import arrange, decide, roll
from piranha_firmware.table.scenes.waiting import SINKING_IN_S, until_heard, wait_for_tap
from piranha_firmware.table.state import (
    CurrentGame,
    Dialogue,
    LeverState,
    Scene,
    Senses,
    TableState,
)
from piranha_firmware.table.state.game import Attacking
from piranha_rules.game import Arrange, Choose, Over, Release, Roll
from piranha_rules.referee import Foul, Layout, Legal, Option, Partial, Watch

FACTS_BEFORE_THE_MENU_IS_EXPLAINED = 8  # a few turns, so that it does not hold up the first roll


def play(table: TableState, *, players_are_with_us: bool = False) -> Scene[None]:
    senses, dialogue, game = table.senses, table.dialogue, table.game
    record = game.record
    assert record
    if game.tray_was_cleared:
        game.take_up(record)
        yield from restore(senses, dialogue, game)
    while True:
        ask = record.ask
        if isinstance(ask, Roll) and len(record.facts) >= FACTS_BEFORE_THE_MENU_IS_EXPLAINED:
            dialogue.say(lines.HOW_MENU_WORKS())
        match ask:
            case Roll() if ask.follow and senses.can_watch:
                facts = yield from follow(table, ask, ask.follow)
            case Roll():
                yield from stand_lever_up(dialogue, game, table.lever)
                facts = yield from roll(senses, dialogue, game, ask)
            case Arrange():
                # An instruction may be cut short once it is obeyed; the story before it may not.
                if ask.watch and any(o.layout == ask.watch.standing for o in ask.watch.options):
                    dialogue.enter(SceneName.MOVE)
                    yield from until_heard(dialogue)
                hint = record.game.hint(record.state)
                facts = yield from arrange(senses, dialogue, game, ask, hint)
            case Choose():
                facts = yield from decide(dialogue, ask)
            case Release():
                if game.attack is Attacking.LOADING:
                    yield from stand_lever_up(dialogue, game, table.lever)
                facts = yield from release(table, ask, expected=players_are_with_us)
            case Over():
                yield from ending(dialogue, game, ask)
                return
        players_are_with_us |= not (isinstance(ask, Roll) and ask.by_computer)
        game.keep(facts)


def stand_lever_up(dialogue: Dialogue, game: CurrentGame, lever: LeverState) -> Scene[None]:
    if lever.may_be_tipped and game.record and game.record.game.has_lever:
        dialogue.enter(SceneName.QUESTION)
        yield from wait_for_tap(dialogue, lines.LEVER_UPRIGHT())
        lever.note_upright()


def resume(table: TableState) -> Scene[None]:
    """Pick up a stored game. Whatever was legally done while the power was off still counts."""
    senses, dialogue, game = table.senses, table.dialogue, table.game
    record = game.record
    assert record
    game.take_up(record)
    dialogue.say(lines.WELCOME_BACK())
    table.lever.note_tipped()
    yield from stand_lever_up(dialogue, game, table.lever)
    ask = record.ask
    if isinstance(ask, Roll) and ask.follow:
        return  # following takes the tray as it finds it
    if isinstance(ask, Roll | Arrange) and ask.watch:
        yield from restore(senses, dialogue, game, ask.watch.options, ask.watch)


def restore(
    senses: Senses,
    dialogue: Dialogue,
    game: CurrentGame,
    also_fine: tuple[Option, ...] = (),
    doubts_of: Watch | None = None,
) -> Scene[None]:
    """Compare the tray with the record, and talk the players back to it."""
    record = game.record
    assert record
    ask = record.game.restoring(record.state)
    if ask.watch:
        others = (Option(o.layout) for o in also_fine if o.layout != ask.watch.standing)
        watch = replace(ask.watch, options=(*ask.watch.options, *others))
        ask = replace(ask, watch=_doubting(watch, doubts_of) if doubts_of else watch)
    dialogue.enter(SceneName.MOVE)
    # A camera must look at once, or a slip made in the pause would pass unasked about.
    pauses = dialogue.speaking and not (ask.watch and senses.can_watch)
    yield from until_heard(dialogue, SINKING_IN_S if pauses else 0.0)
    game.keep((yield from arrange(senses, dialogue, game, ask)))


def _doubting(watch: Watch, turn: Watch) -> Watch:
    """What the turn would have asked about is still asked, though it happened unwatched."""

    def explain(seen: Layout) -> Partial | Foul | Legal:
        verdict, in_turn = watch.explain(seen), turn.explain(seen)
        if isinstance(verdict, Foul) and isinstance(in_turn, Foul):
            return replace(verdict, doubts=in_turn.doubts)
        return verdict

    return replace(watch, explain=explain)
