"""The spoken menu. Left alone, it closes and changes nothing."""

from collections.abc import Mapping

from piranha_firmware.table import lines
from piranha_firmware.table.effects import ChangeVolume, Do
from piranha_firmware.table.look_up import LookUp
from piranha_firmware.table.names import Answer, SceneName
from piranha_firmware.table.scenes.joining import join_late
from piranha_firmware.table.scenes.lever_set_up import set_up_lever
from piranha_firmware.table.scenes.lobby import new_game
from piranha_firmware.table.scenes.play import restore
from piranha_firmware.table.scenes.teaching import teach
from piranha_firmware.table.scenes.waiting import choose, confirm, until_heard
from piranha_firmware.table.state import Dialogue, Scene, TableState
from piranha_rules.cues import Cue, Line


def menu(table: TableState) -> Scene[None]:
    """In order of need. Whatever would cost the players something takes a second tap."""
    senses, dialogue, game = table.senses, table.dialogue, table.game
    dialogue.enter(SceneName.MENU)
    in_game, prompt = game.under_way, dialogue.prompt
    excuses = in_game.game.excuses(in_game.state) if in_game else ()
    items = {
        Answer.HELP: (lines.HELP, True),
        Answer.SWITCH_OFF: (lines.SWITCH_OFF, True),
        Answer.QUIETER: (lines.QUIETER, True),
        Answer.LOUDER: (lines.LOUDER, True),
        Answer.SKIP_OR_LEAVE: (lines.SKIP_OR_LEAVE, excuses),
        Answer.JOIN: (lines.JOIN_IN, game.free_seats),
        Answer.NEW_GAME: (lines.NEW_GAME, True),
        Answer.GROWN_UPS: (lines.GROWN_UPS, True),
    }
    key = yield from choose(dialogue, _those_due(items), brisk=True)
    if key == Answer.HELP:
        items = {
            Answer.UNDO: (lines.UNDO, game.can_undo),
            Answer.SAY_AGAIN: (lines.SAY_AGAIN, True),
            Answer.HINT: (lines.HINT, in_game and in_game.game.hint(in_game.state)),
        }
        key = yield from choose(dialogue, _those_due(items))
    match key:
        case Answer.UNDO:
            game.undo()
            while game.can_undo and (yield from confirm(dialogue, lines.UNDO_MORE())):
                game.undo()
            yield from restore(senses, dialogue, game)
        case Answer.SAY_AGAIN:
            dialogue.unlearn(prompt)
        case Answer.HINT:
            game.want_hint()
        case Answer.SWITCH_OFF:
            if (yield from confirm(dialogue, lines.REALLY_OFF())):
                yield from switch_off(dialogue)
        case Answer.QUIETER | Answer.LOUDER:
            yield from _set_volume(dialogue, key)
        case Answer.SKIP_OR_LEAVE:
            key = yield from choose(dialogue, {excuse.key: excuse.cue for excuse in excuses})
            if key:
                game.keep(next(excuse.facts for excuse in excuses if excuse.key == key))
                yield from restore(senses, dialogue, game)
        case Answer.JOIN:
            yield from join_late(dialogue, game, table.config.games[game.toy].opening())
        case Answer.NEW_GAME:
            if not in_game or (yield from confirm(dialogue, lines.REALLY_NEW())):
                yield from new_game(table)
        case Answer.GROWN_UPS:
            yield from _grown_ups(table)
        case "":
            dialogue.say(lines.MENU_CLOSED())


def _those_due(items: Mapping[Answer, tuple[Line, object]]) -> dict[str, Cue]:
    return {key: line() for key, (line, due) in items.items() if due}


def switch_off(dialogue: Dialogue) -> Scene[None]:
    dialogue.say(lines.GOODBYE())
    yield from until_heard(dialogue)
    dialogue.do(Do.SWITCH_OFF)
    while True:
        yield


def _set_volume(dialogue: Dialogue, key: str) -> Scene[None]:
    """A step a tap. The other way is on offer too, for a step too many."""
    ways: dict[str, Cue] = {Answer.QUIETER: lines.QUIETER(), Answer.LOUDER: lines.LOUDER()}
    while key:
        dialogue.do(ChangeVolume(1 if key == Answer.LOUDER else -1))
        dialogue.say(lines.VOLUME())
        key = yield from choose(dialogue, {key: ways[key]} | ways)


def _grown_ups(table: TableState) -> Scene[None]:
    dialogue, game = table.dialogue, table.game
    items = {
        Answer.ADDRESS: (lines.TELL_ADDRESS, True),
        Answer.TEACH: (lines.TEACH, game.can_teach),
        Answer.LEVER: (lines.SET_UP_LEVER, game.may_set_up_lever),
    }
    match (yield from choose(dialogue, _those_due(items))):
        case Answer.ADDRESS:
            page = yield from dialogue.look_up(LookUp.ADDRESS)
            dialogue.say(
                lines.ADDRESS(text=page.address) if page.address else lines.NO_ADDRESS(),
                *([lines.PAIRING_CODE(text=page.code)] if page.code else []),
            )
            yield from until_heard(dialogue, dialogue.timing.answer_s)
        case Answer.TEACH:
            yield from teach(table.senses, dialogue, game, table.config.games[game.toy])
        case Answer.LEVER:
            yield from set_up_lever(table)
