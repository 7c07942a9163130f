"""Saying which parts there are, at power-on and whenever that changes."""

from collections.abc import Iterator

from piranha_firmware.table import lines
from piranha_firmware.table.countdown import can_pull, can_warn, may_move_blind
from piranha_firmware.table.host import Host, Scene
from piranha_firmware.table.inputs import Health, Parts
from piranha_firmware.table.lever_set_up import set_up_lever
from piranha_firmware.table.teaching import teach
from piranha_firmware.table.waiting import confirm, wait_for_chore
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


def until_parts_have_started(host: Host) -> Scene[None]:
    began_s = host.now_s
    yield
    while Health.STARTING in vars(host.parts).values() and host.now_s - began_s < LONGEST_START_S:
        yield


def greet(host: Host) -> Scene[None]:
    host.say(lines.HELLO())
    yield from until_parts_have_started(host)
    parts, box = host.parts, host.house.shelf[host.toy]
    lever_untaught = parts.lever is Health.UNTAUGHT and box.game.has_lever
    untaught = parts.camera is Health.UNTAUGHT or (lever_untaught and _can_guard(host))
    if untaught and not host.record and (yield from confirm(host, lines.FIRST_BOOT())):
        # The camera comes first, because it must watch for hands while the lever is set up.
        if parts.camera is Health.UNTAUGHT:
            host.enter("teach")
            yield from wait_for_chore(host, lines.AIM_CAMERA())
            yield from teach(host, box)
            yield
        if lever_untaught and _can_guard(host) and (yield from confirm(host, lines.SET_UP_LEVER())):
            yield from set_up_lever(host)
            yield
    host.say(_CAMERA.get(host.parts.camera, lines.NO_CAMERA)())
    if box.game.has_lever:
        if host.parts.lever is Health.WORKING and host.moment.too_quiet and not can_warn(host):
            host.say(lines.TOO_QUIET())
        host.say(lines.CAN_PULL() if can_pull(host) and _can_guard(host) else lines.NO_LEVER())
    if host.parts.storage is Health.FAULTY:
        host.say(lines.STORAGE_GONE())


def _can_guard(host: Host) -> bool:
    return host.parts.camera is Health.WORKING or may_move_blind(host)


def news(before: Parts, now: Parts) -> Iterator[Cue]:
    for part, (gone, back) in _NEWS.items():
        was, is_now = getattr(before, part), getattr(now, part)
        if was in _THERE and is_now in (Health.FAULTY, Health.ABSENT):
            yield gone()
        elif was in (Health.FAULTY, Health.ABSENT) and is_now in _THERE:
            yield back()
