"""The players throw the toy's own die, and the table follows from the tray."""

from piranha_firmware.table import lines
from piranha_firmware.table.names import Answer, SceneName
from piranha_firmware.table.scenes.attack.release import release
from piranha_firmware.table.scenes.tray import Looks, TrayMonitor
from piranha_firmware.table.scenes.turn import decide
from piranha_firmware.table.state import Scene, TableState
from piranha_firmware.table.state.game import Attacking
from piranha_rules.game import Facts, Follow, Roll
from piranha_rules.referee import Foul, Legal, Quiet, Unproven

# Throws that move nothing look like nobody playing, so it waits longer before a nudge.
PATIENCE_TIMES = 4


def follow(table: TableState, roll: Roll, ask: Follow) -> Scene[Facts]:
    """Wait for whatever the next throw brings. Returns nothing when the camera is no more help."""
    senses, dialogue, game = table.senses, table.dialogue, table.game
    if ask.release and game.attack is not Attacking.LOADING:
        return (yield from release(table, ask.release, expected=False))
    dialogue.enter(SceneName.ROLL)
    if ask.on_tap:
        dialogue.offer({choice.key: choice.cue for choice in ask.on_tap.choices})
    prompt = (lines.THROW(),)
    if game.record and not game.record.facts:
        dialogue.say(*prompt)
    tray = TrayMonitor(senses, dialogue, game, ask.watch, prompt, patience_times=PATIENCE_TIMES)
    attack_looks = Looks(senses)
    while senses.can_watch:
        yield
        yield from tray.tend(needs_sight=True)
        verdict, answer = tray.verdict, dialogue.answer
        attacking = _shows_attack(ask, tray)
        attacking &= attack_looks.agree(attacking)
        if verdict is Quiet.NOTHING_YET and tray.confirmed:
            game.note_tray_right(tray.odds)
        if tray.doubts:
            return tray.doubts
        if answer == Answer.CONFIRM and isinstance(tray.judged, Unproven):
            return tray.judged.option.facts
        if answer == Answer.PLAY_ON:
            dialogue.hush()
            dialogue.say(lines.PLAYING_ON())
            return roll.adopt(tray.odds) or ()
        if answer == Answer.CARRY_ON:
            senses.do_without_camera()
        elif answer and ask.on_tap:
            return (yield from decide(dialogue, ask.on_tap))
        elif dialogue.tapped and not dialogue.speaking:
            dialogue.remind(*(verdict.speech if isinstance(verdict, Foul) else prompt))
        elif isinstance(verdict, Legal):
            if tray.confirmed:
                return tray.accept(verdict)
        elif ask.release and attacking:
            # Nobody has been told that the lever is next, so the servo waits for a tap.
            return (yield from release(table, ask.release, expected=False))
    return ()


def _shows_attack(ask: Follow, tray: TrayMonitor) -> bool:
    """The lever is being loaded, or was loaded and pulled under one hand."""
    if not ask.release or tray.verdict is None:
        return False
    load = ask.release.load(tray.odds)
    return bool(load.count) or (load.struck and isinstance(tray.verdict, Foul))
