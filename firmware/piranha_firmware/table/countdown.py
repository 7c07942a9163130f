"""The warning before the servo moves, and the movement. Nothing else may start the servo."""

import math
from collections.abc import Callable
from enum import Enum, auto

from piranha_firmware.table import lines
from piranha_firmware.table.effects import Do, MoveServo
from piranha_firmware.table.host import Host, Scene
from piranha_firmware.table.inputs import Health, View
from piranha_rules.cues import Cue

BEAT_S = 0.8
FRESH_S = 1.0
STALE_WARNING_S = 1.0  # of silence that the countdown did not intend
LONGEST_STROKE_S = 6.0


class Stop(Enum):
    PRESS = auto()
    UNSAFE = auto()
    STALE = auto()


def can_warn(host: Host) -> bool:
    """A countdown that nobody can hear is no warning."""
    audible = host.parts.speaker is Health.WORKING and not host.moment.too_quiet
    return audible or host.house.captions_are_heard


def can_pull(host: Host) -> bool:
    return host.house.servo_pulls and host.parts.lever is Health.WORKING and can_warn(host)


def may_move_blind(host: Host) -> bool:
    return host.house.camera_is_off and host.parts.camera is Health.ABSENT


def in_clear_view(host: Host) -> bool:
    return host.sight.view is View.CLEAR and hands_are_away(host)


def hands_are_away(host: Host) -> bool:
    """Enough to count down on. The interlock has the last word, and wants fresher frames."""
    sight = host.sight
    return sight.hands_away and host.now_s - sight.taken_s <= FRESH_S


def countdown(
    host: Host,
    is_safe: Callable[[], bool],
    *,
    watched: bool,
    is_ready: Callable[[], bool] = lambda: True,
) -> Scene[Stop | None]:
    """Returns None only at a moment when the servo may move.

    `is_safe` must hold throughout, and `is_ready` at the end.
    """
    shown = host.scene, host.step
    host.enter("countdown", host.step)
    stop = yield from _count(host, is_safe, is_ready, watched)
    if stop:
        host.enter(*shown)
        host.hush()
    if stop is Stop.PRESS:
        host.say(lines.CANCELLED())
    elif stop is Stop.UNSAFE:
        host.say(why_stopped(host))
    return stop


def why_stopped(host: Host) -> Cue:
    sight = host.sight
    saw_hand = sight.view in (View.CLEAR, View.MOVING, View.HAND) and not sight.hands_away
    return lines.HAND_SEEN() if saw_hand else lines.STOPPED()


def _count(
    host: Host, is_safe: Callable[[], bool], is_ready: Callable[[], bool], watched: bool
) -> Scene[Stop | None]:
    def until(done: Callable[[float], bool], limit_s: float = math.inf) -> Scene[Stop | None]:
        since_s = host.now_s
        while True:
            last_s = host.now_s
            yield
            if host.pressed:
                return Stop.PRESS
            if host.now_s - last_s > STALE_WARNING_S or host.now_s - since_s > limit_s:
                return Stop.STALE
            if not is_safe() or not can_warn(host):
                return Stop.UNSAFE
            if done(since_s):
                return None

    for cue in (lines.HANDS_BACK(), *(lines.COUNTDOWN(count=n) for n in (3, 2, 1))):
        host.say(cue)
        if stop := (yield from until(lambda since: host.heard and host.now_s - since >= BEAT_S)):
            return stop

    def last_look(since_s: float) -> bool:
        """A frame from after "one", at a moment with no press still waiting in the queue."""
        fresh = not watched or host.sight.taken_s >= since_s
        return host.moment.happened is None and fresh and is_ready()

    return (yield from until(last_look, STALE_WARNING_S))


def stroke(host: Host, movement: Do | MoveServo) -> Scene[bool]:
    """Move the servo, unless a press or the interlock stops it. Returns whether it got there."""
    host.do(movement)
    began, finished = host.moment, False
    try:
        while not finished:
            yield
            if host.moment.lever_refusals > began.lever_refusals:
                host.say(why_stopped(host))
                return False
            if host.pressed or host.now_s - began.now_s > LONGEST_STROKE_S:
                return False
            finished = not host.moment.lever_moving
        return host.parts.lever is not Health.FAULTY
    finally:
        if not finished:
            host.do(Do.HALT_LEVER)
