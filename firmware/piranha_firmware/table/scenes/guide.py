"""Leading a child one step at a time, with a new step each time the tray has changed."""

from piranha_firmware.table import lines
from piranha_firmware.table.effects import CallFoul
from piranha_firmware.table.state import Dialogue
from piranha_rules.cues import Speech
from piranha_rules.referee import CERTAIN, SEEN, Foul, Odds, Partial, Quiet, Verdict

# How long the tray must stay the same before it is spoken of.
FOUL_S = 2.0
NEXT_STEP_S = 0.5
BEAT_S = 0.5  # between a reason and its step, so that the step is heard on its own
MISHEARD_S = 6.0  # of silence after a correction, before it is said once more

FAILED_CORRECTIONS = 2
SPILL_WRONGS = 3


def _changed(then: Odds, now: Odds, spot: str) -> bool:
    before, after = then.get(spot, {}), now.get(spot, {})
    return any(was >= SEEN and after.get(it, 0.0) <= 1 - CERTAIN for it, was in before.items())


def _step_of(verdict: Foul | Partial) -> Speech:
    return verdict.speech if isinstance(verdict, Foul) else verdict.step


class Guide:
    def __init__(self, dialogue: Dialogue, spots: tuple[str, ...]) -> None:
        self._dialogue, self._spots = dialogue, spots
        self._foul: Foul | None = None  # the last that was called, until all is well
        self._told: Foul | Partial | None = None
        self._told_at: Odds = {}  # how the tray looked then
        self._waiting: Speech = ()  # the step, until its reason has been heard
        self._directions: Speech = ()
        self._failures = 0

    @property
    def is_correcting(self) -> bool:
        return self._foul is not None

    @property
    def is_stuck(self) -> bool:
        """The step has been said, and enough has gone wrong to offer another way out."""
        return self.is_correcting and not self._waiting and self._failures >= FAILED_CORRECTIONS

    def direct(self, first_step: Speech) -> None:
        """This has been asked for. What is left of the move follows, as soon as it is done."""
        self._directions = first_step

    def all_is_well(self, odds: Odds) -> None:
        self._foul = self._told = None
        self._waiting, self._told_at = (), odds

    def leads(self, verdict: Verdict | None) -> bool:
        if isinstance(verdict, Partial) and verdict.step:
            is_directed = bool(self._directions and verdict.spot)
            return self.is_correcting or (is_directed and verdict.step != self._directions)
        return isinstance(verdict, Foul)

    def follow(
        self, verdict: Foul | Partial, odds: Odds, steady_s: float, *, may_begin: bool
    ) -> bool:
        """Returns whether a new step has been begun."""
        dialogue = self._dialogue
        if verdict == self._told:
            if self.is_correcting and not self._failures and dialogue.quiet_s >= MISHEARD_S:
                dialogue.remind(*self.again(verdict))
            return False
        if isinstance(verdict, Foul) and not self.is_correcting:
            if steady_s < FOUL_S or not may_begin:
                return False
        # A piece that is nowhere to be seen may only be on its way.
        elif steady_s < (NEXT_STEP_S if verdict.spot else FOUL_S / 2):
            return False
        else:
            dialogue.hush()  # the last step is out of date
        self._begin(verdict, odds)
        return True

    def again(self, verdict: Foul | Partial) -> Speech:
        """The whole step, for a child who has done nothing."""
        if isinstance(verdict, Foul):
            self._dialogue.do(CallFoul(verdict.reason))
        self._failures += 1
        self._waiting = ()
        return _step_of(verdict)

    def tend(self, verdict: Verdict | None) -> None:
        """A hand that hovers over the tray is waiting for the step, so it holds nothing up."""
        dialogue = self._dialogue
        is_due = not dialogue.speaking and dialogue.heard_s >= BEAT_S
        if self._waiting and is_due and verdict in (self._told, None, Quiet.UNSURE):
            dialogue.say(*self._waiting)
            self._waiting = ()

    def _begin(self, verdict: Foul | Partial, odds: Odds) -> None:
        step = _step_of(verdict)
        is_under_way = self.is_correcting or isinstance(verdict, Partial)
        if is_under_way and self._was_just_put_down(verdict.spot, odds):
            step = step[1:] or step  # it needs no finding
        if isinstance(verdict, Foul):
            lead = self._call(verdict)
        else:
            lead = (lines.NEARER(),) if verdict.spot else ()
        self._told, self._told_at = verdict, odds
        self._dialogue.say(*(lead or step))
        self._waiting = step if lead else ()

    def _was_just_put_down(self, spot: str, odds: Odds) -> bool:
        changes = [each for each in self._spots if _changed(self._told_at, odds, each)]
        return spot in changes and len(changes) <= 2

    def _call(self, foul: Foul) -> Speech:
        """What is said before the step: the reason, or how the last step went."""
        before, self._foul = self._foul, foul
        self._dialogue.do(CallFoul(foul.reason))
        if before is None and foul.wrongs >= SPILL_WRONGS:
            self._failures = FAILED_CORRECTIONS
            return (lines.SPILL(),)
        if before is None:
            return foul.why
        if (foul.distance, foul.wrongs) < (before.distance, before.wrongs):
            return (lines.NEARER(),)
        self._failures += 1
        return (lines.NOT_QUITE(),)
