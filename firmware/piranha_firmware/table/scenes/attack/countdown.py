"""The countdowns to a pull, and the servo's movement. Nothing else may start the servo."""

import math
from collections.abc import Callable
from enum import Enum, auto

from piranha_firmware.table import lines
from piranha_firmware.table.effects import Do, MoveServo
from piranha_firmware.table.inputs import Ended, Outcome, Veto
from piranha_firmware.table.names import SceneName
from piranha_firmware.table.state import Dialogue, LeverState, Scene, Senses
from piranha_rules.cues import Cue, Sound

BEAT_S = 0.8
STALE_WARNING_S = 1.0  # of silence that the countdown did not intend
LONGEST_STROKE_S = 6.0

_ALARMS = {Veto.HAND: lines.HAND_SEEN, Veto.THING: lines.THING_SEEN}


class Stop(Enum):
    PRESS = auto()
    UNSAFE = auto()
    STALE = auto()


def countdown(
    senses: Senses,
    dialogue: Dialogue,
    lever: LeverState,
    *,
    is_wanted: Callable[[], bool] = lambda: True,
    is_ready: Callable[[], bool] = lambda: True,
) -> Scene[Stop | None]:
    """Returns None only at a moment when the servo may move.

    A veto stops it. `is_wanted` must hold throughout, and `is_ready` at the end.
    """

    def until(done: Callable[[float], bool], limit_s: float = math.inf) -> Scene[Stop | None]:
        since_s = senses.now_s
        while True:
            last_s = senses.now_s
            yield
            if dialogue.pressed:
                return Stop.PRESS
            if senses.now_s - last_s > STALE_WARNING_S or senses.now_s - since_s > limit_s:
                return Stop.STALE
            if not is_wanted() or lever.veto:
                return Stop.UNSAFE
            if done(since_s):
                return None

    def beat_is_over(since_s: float) -> bool:
        return dialogue.heard and senses.now_s - since_s >= BEAT_S

    def last_look(since_s: float) -> bool:
        """A frame from after "one", at a moment with no press still waiting in the queue."""
        fresh = lever.may_move_blind or senses.sight.taken_s >= since_s
        return senses.moment.happened is None and fresh and is_ready()

    shown = dialogue.scene, dialogue.step
    dialogue.enter(SceneName.COUNTDOWN, dialogue.step)
    dialogue.hush()  # no music plays over the warning, and no remark waits to break into it
    for cue in (lines.HANDS_BACK(), *(lines.COUNTDOWN(count=n) for n in (3, 2, 1))):
        dialogue.say(cue)
        if stop := (yield from until(beat_is_over)):
            break
    else:
        stop = yield from until(last_look, STALE_WARNING_S)
    if stop:
        dialogue.enter(*shown)
        dialogue.hush()
    if stop is Stop.PRESS:
        dialogue.say(lines.CANCELLED())
    elif stop is Stop.UNSAFE:
        dialogue.say(_alarm(lever.veto))
    return stop


class CountAlong:
    """The countdown for a child's pull. It is only for fun, so nothing waits for it to end."""

    def __init__(self, dialogue: Dialogue, after_s: float) -> None:
        self._dialogue, self._after_s = dialogue, after_s
        numbers = (lines.COUNTDOWN(count=n) for n in (3, 2, 1))
        self._beats: list[Cue | Sound] = [Sound.SUSPENSE, *numbers, lines.PULL_NOW()]
        self._due_s = -math.inf

    def tend(self) -> None:
        dialogue = self._dialogue
        is_quiet = not dialogue.speaking and dialogue.heard_s >= self._after_s
        if self._beats and is_quiet and dialogue.now_s >= self._due_s:
            self._due_s = dialogue.now_s + BEAT_S
            dialogue.remind(self._beats.pop(0))

    def stop(self) -> None:
        self._beats.clear()


def _alarm(veto: Veto | None) -> Cue:
    return _ALARMS[veto]() if veto in _ALARMS else lines.STOPPED()


def stroke(senses: Senses, dialogue: Dialogue, movement: Do | MoveServo) -> Scene[Outcome]:
    """Move the servo, unless a press or the interlock stops it."""
    dialogue.do(movement)
    began_s, finished = senses.now_s, False
    try:
        while not finished:
            yield
            if dialogue.pressed or senses.now_s - began_s > LONGEST_STROKE_S:
                return Ended.HALTED
            finished = not senses.moment.lever_moving
        if isinstance(outcome := senses.moment.lever_outcome, Veto):
            dialogue.say(_alarm(outcome))
        return outcome
    finally:
        if not finished:
            dialogue.do(Do.HALT_LEVER)
