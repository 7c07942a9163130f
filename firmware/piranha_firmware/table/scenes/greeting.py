"""Saying which parts are missing, at power-on and whenever that changes."""

from collections.abc import Iterator

from piranha_firmware.table import lines
from piranha_firmware.table.inputs import Health, Moment, Veto
from piranha_firmware.table.scenes.set_up import next_to_set_up, set_up_what_is_left
from piranha_firmware.table.scenes.waiting import confirm
from piranha_firmware.table.state import Scene, Senses, TableState
from piranha_rules.cues import Cue

LONGEST_START_S = 8.0

_THERE = (Health.WORKING, Health.UNTAUGHT)
_CAMERA = {
    Health.WORKING: lines.CAN_SEE,
    Health.UNTAUGHT: lines.CAMERA_UNTAUGHT,
    Health.FAULTY: lines.CAMERA_MISSING,
}
_NEWS = {
    "camera": (lines.CAMERA_GONE, lines.CAMERA_BACK),
    "lever": (lines.LEVER_GONE, lines.LEVER_BACK),
    "speaker": (lines.SPEAKER_GONE, lines.SPEAKER_BACK),
    "storage": (lines.STORAGE_GONE, lines.STORAGE_BACK),
}


def until_parts_have_started(senses: Senses) -> Scene[None]:
    began_s = senses.now_s
    yield
    while Health.STARTING in vars(senses.parts).values():
        if senses.now_s - began_s >= LONGEST_START_S:
            return
        yield


def greet(table: TableState) -> Scene[None]:
    senses, dialogue, game, lever = table.senses, table.dialogue, table.game, table.lever
    dialogue.say(lines.HELLO())
    yield from until_parts_have_started(senses)
    if Veto.BUTTON_STUCK in senses.moment.vetoes:
        dialogue.say(lines.BUTTON_STUCK())
    if table.config.moves_may_be_lost:
        dialogue.say(lines.MOVES_LOST())
    chosen = table.config.games[game.toy]
    is_new = next_to_set_up(table) and not game.record
    # Only the grown-up who has just set it up hears what works. Children want to play.
    if was_set_up := is_new and (yield from confirm(dialogue, lines.FIRST_BOOT())):
        yield from set_up_what_is_left(table)
    if game.can_teach and (was_set_up or senses.parts.camera is not Health.WORKING):
        lapse = senses.moment.lapse
        told = lines.LAPSES[lapse] if lapse else _CAMERA.get(senses.parts.camera, lines.NO_CAMERA)
        dialogue.say(told())
    if chosen.game.has_lever:
        veto = lever.veto if lever.fault or lever.veto is Veto.OUT_OF_VIEW else None
        if veto and lever.has_servo:
            dialogue.say(lines.VETOES[veto]())
        if veto or not (lever.can_pull and lever.can_guard):
            dialogue.say(lines.NO_LEVER())
        elif was_set_up:
            dialogue.say(lines.CAN_PULL())
    if senses.parts.storage is Health.FAULTY:
        dialogue.say(lines.STORAGE_GONE())


def news(before: Moment, now: Moment) -> Iterator[Cue]:
    if Veto.BUTTON_STUCK in now.vetoes and Veto.BUTTON_STUCK not in before.vetoes:
        yield lines.BUTTON_STUCK()
    for part, (gone, back) in _NEWS.items():
        was, is_now = getattr(before.parts, part), getattr(now.parts, part)
        if part == "camera" and now.lapse:
            # At power-on the greeting tells of it.
            if now.lapse is not before.lapse and was is not Health.STARTING:
                yield lines.LAPSES[now.lapse]()
        elif part == "camera" and is_now in _THERE and (before.lapse or was is Health.ABSENT):
            yield lines.CAMERA_HERE()
        elif was in _THERE and is_now in (Health.FAULTY, Health.ABSENT):
            yield gone()
        elif part == "lever" and is_now is Health.UNTAUGHT:
            continue  # a servo has been fitted, but cannot pull yet
        elif was in (Health.FAULTY, Health.ABSENT) and is_now in _THERE:
            yield back()
