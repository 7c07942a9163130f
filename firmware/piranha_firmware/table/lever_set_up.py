"""Finding the servo's rest and release positions by small nudges."""

from piranha_firmware.table import lines
from piranha_firmware.table.countdown import (
    can_warn,
    countdown,
    hands_are_away,
    may_move_blind,
    stroke,
)
from piranha_firmware.table.effects import MoveServo, SaveLever
from piranha_firmware.table.host import Host, Scene
from piranha_firmware.table.inputs import Health
from piranha_firmware.table.loading import SETTLE_S
from piranha_firmware.table.vigil import CANNOT_SEE
from piranha_firmware.table.waiting import insist, wait_for_chore
from piranha_rules.cues import Cue
from piranha_rules.game import Roll

NUDGE_US = 40


def may_set_up_lever(host: Host) -> bool:
    """Never as a way to fire in the middle of a turn, or in a game that has no lever."""
    record = host.record if host.playing else None
    return not record or (record.game.has_lever and isinstance(record.ask, Roll))


def set_up_lever(host: Host) -> Scene[bool]:
    """Returns whether new positions were saved. Every movement needs its own tap."""
    shelf = host.house.shelf
    if not shelf[host.toy].game.has_lever:
        host.use_toy(next((name for name in shelf if shelf[name].game.has_lever), host.toy))
        yield
    if lack := _lack(host):
        host.say(lack)
        return False
    limits = host.house.servo_range
    middle_us = (limits.min_us + limits.max_us) // 2
    host.lever_tipped = True
    host.enter("lever", "unhook")
    # Nobody knows where a servo stands until it is told, so its first move may be a jump.
    yield from _swing(host, lines.LEVER_UNHOOK(), middle_us)
    host.enter("lever", "hook")
    yield from wait_for_chore(host, lines.LEVER_HOOK())

    host.enter("lever", "rest")
    host.say(lines.LEVER_FIND_REST())
    rest_us = yield from _nudge(host, middle_us, limits.min_us, limits.max_us)

    host.enter("lever", "release")
    host.say(lines.LEVER_FIND_RELEASE())
    low_us = max(limits.min_us, rest_us - limits.max_travel_us)
    high_us = min(limits.max_us, rest_us + limits.max_travel_us)
    release_us = yield from _nudge(host, rest_us, low_us, high_us)
    while abs(release_us - rest_us) < limits.min_travel_us:
        host.say(lines.LEVER_TOO_CLOSE())
        release_us = yield from _nudge(host, release_us, low_us, high_us)

    host.enter("lever", "back")
    yield from _swing(host, lines.LEVER_GO_BACK(), rest_us)
    outcomes = {"came_back": lines.LEVER_CAME_BACK(), "stayed": lines.LEVER_STAYED()}
    springs_back = (yield from insist(host, outcomes)) == "came_back"
    host.house.lever_springs_back, host.lever_tipped = springs_back, not springs_back
    host.do(SaveLever(rest_us, release_us, springs_back))
    host.say(lines.LEVER_SAVED())
    return True


def _lack(host: Host) -> Cue | None:
    """What keeps the servo from moving at all. An untaught camera cannot tell a hand."""
    if host.parts.lever not in (Health.WORKING, Health.UNTAUGHT):
        return lines.LEVER_NEEDS_SERVO()
    if host.parts.camera is Health.UNTAUGHT:
        return lines.LEVER_NEEDS_TEACHING()
    if host.parts.camera is not Health.WORKING and not may_move_blind(host):
        return lines.LEVER_NEEDS_CAMERA()
    return None


def _looks_safe(host: Host) -> bool:
    return may_move_blind(host) or hands_are_away(host)


def _until_safe(host: Host) -> Scene[bool]:
    """The hand that tapped may still be in the picture."""
    began_s = host.now_s
    while not _looks_safe(host):
        if host.now_s - began_s > SETTLE_S:
            host.say(CANNOT_SEE.get(host.sight.view, lines.HAND_SEEN)())
            return False
        yield
    return True


def _swing(host: Host, question: Cue, width_us: int) -> Scene[None]:
    """A long movement, so it gets a countdown."""
    step = host.step
    while True:
        yield from wait_for_chore(host, question)
        if lack := _lack(host):
            host.say(lack)
        elif not can_warn(host):
            host.say(lines.TOO_QUIET() if host.moment.too_quiet else lines.SPEAKER_GONE())
        elif (yield from _until_safe(host)) and not (
            yield from countdown(host, lambda: _looks_safe(host), watched=not may_move_blind(host))
        ):
            arrived = yield from stroke(host, MoveServo(width_us))
            host.enter("lever", step)
            if arrived:
                return


def _nudge(host: Host, width_us: int, low_us: int, high_us: int) -> Scene[int]:
    ways = {"on": lines.NUDGE_ON(), "back": lines.NUDGE_BACK(), "done": lines.NUDGE_DONE()}
    while (way := (yield from insist(host, ways))) != "done":
        # The way just taken is offered first, so that tap, tap, tap keeps going.
        ways = {way: ways[way], "done": ways["done"]} | ways
        target_us = width_us + (NUDGE_US if way == "on" else -NUDGE_US)
        if not low_us <= target_us <= high_us:
            host.say(lines.LEVER_LIMIT())
        elif lack := _lack(host):
            host.say(lack)
        elif (yield from _until_safe(host)) and (yield from stroke(host, MoveServo(target_us))):
            width_us = target_us
    return width_us
