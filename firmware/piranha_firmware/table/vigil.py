"""Watching the tray over time: when to wait, when to speak up, and what a tap would mean."""

from enum import StrEnum

from piranha_firmware.table import lines
from piranha_firmware.table.effects import CallFoul, Do
from piranha_firmware.table.host import Host, Scene
from piranha_firmware.table.inputs import View
from piranha_firmware.table.waiting import Patience
from piranha_rules.cues import Cue, Speech
from piranha_rules.referee import Foul, Legal, Odds, Partial, Quiet, Unproven, Verdict, Watch, judge

# How long something must stay the same before it is spoken of.
FOUL_S = 2.0
CANNOT_SEE_S = 3.0
UNSURE_S = 5.0
UNPROVEN_S = 5.0
LAPSE_S = 0.5  # a shadow or a flicker may cloud the view for this long, and change nothing
# A view is clear only once the picture has settled, so a legal layout needs just a second look.
LOOKS_TO_AGREE = 2

FAILED_CORRECTIONS = 2
SPILL_WRONGS = 3

CANNOT_SEE = {
    View.DARK: lines.TOO_DARK,
    View.COVERED: lines.COVERED,
    View.NO_TRAY: lines.NO_TRAY,
    View.NONE: lines.NO_TRAY,
}


class Offer(StrEnum):
    PLAY_ON = "play_on"  # from the tray as it is
    CARRY_ON = "carry_on"  # without seeing it
    CONFIRM = "confirm"  # what the camera could not prove


class Steady:
    """How long a value has stayed the same."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._value: object = self
        self._since_s = host.now_s
        self._held_s = float("-inf")

    def for_s(self, value: object, *, lapse: bool = False) -> float:
        """A `lapse` says nothing against the value before it, so a short one is passed over."""
        now_s = self._host.now_s
        if value != self._value:
            if lapse and now_s - self._held_s <= LAPSE_S:
                return 0.0
            self._value, self._since_s = value, now_s
        self._held_s = now_s
        return now_s - self._since_s


class Looks:
    """Whether enough frames in a row have given the same value. One alone may be misread."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._value: object = self
        self._taken_s: float | None = None
        self._count = 0

    def agree(self, value: object) -> bool:
        taken_s = self._host.sight.taken_s
        if value != self._value:
            self._value, self._count = value, 1
        elif taken_s != self._taken_s:
            self._count += 1
        self._taken_s = taken_s
        return self._count >= LOOKS_TO_AGREE


class Vigil:
    """Call `tend` at every moment. `verdict` is None while the tray is not in clear view."""

    def __init__(self, host: Host, watch: Watch | None, prompt: Speech, hint: Speech = ()) -> None:
        self._host, self._watch, self._prompt, self._hint = host, watch, prompt, hint
        self._usual_choices = host.choices
        self._steady = Steady(host)
        self._patience = Patience(host)
        self._called: Foul | None = None
        self._failures = 0
        self._steady_s = 0.0
        self.odds: Odds = {}  # of the last clear view
        self.judged: Verdict | None = None  # likewise
        self.verdict: Verdict | None = None
        self.confirmed = False  # by a second look
        self._looks = Looks(host)
        self._last_sure: Verdict | None = None
        self._accepted: Odds | None = None
        self.look()

    @property
    def nudges(self) -> int:
        return self._patience.nudges

    def look(self) -> None:
        host, sight = self._host, self._host.sight
        self.verdict = None
        if self._watch and host.can_watch and sight.view is View.CLEAR:
            if sight.odds is not self.odds:
                verdict = judge(self._watch, sight.odds, host.earlier)
                if verdict not in (self._last_sure, Quiet.UNSURE):
                    self._patience.nudges, self._last_sure = 0, verdict
                self.odds, self.judged = sight.odds, verdict
            self.verdict = self.judged
        lapse = sight.hands_away and self.verdict in (None, Quiet.UNSURE)
        self._steady_s = self._steady.for_s(self.verdict or sight.view, lapse=lapse)
        self.confirmed = self._looks.agree(self.verdict)
        stands_right = self.verdict is Quiet.NOTHING_YET or isinstance(self.verdict, Legal)
        if stands_right and self.confirmed and self.odds is not self._accepted:
            self._accepted = self.odds
            host.do(Do.ACCEPT_SIGHT)

    def tend(self, *, needs_sight: bool) -> Scene[None]:
        self.look()
        if not self._host.pressed:
            self._speak_up(needs_sight)
        if self._patience.run_out:
            yield from self._patience.nudge(*self._nudge(needs_sight))
            self.look()

    def _speak_up(self, needs_sight: bool) -> None:
        host, verdict, steady_s = self._host, self.verdict, self._steady_s
        if isinstance(verdict, Foul):
            if steady_s >= FOUL_S and verdict != self._called and not host.speaking:
                host.say(*self._call(verdict))
        elif verdict is None or verdict is Quiet.UNSURE:
            trouble = lines.UNSURE if verdict else CANNOT_SEE.get(host.sight.view)
            long_enough = steady_s >= (UNSURE_S if verdict else CANNOT_SEE_S)
            if needs_sight and trouble and long_enough and host.asking != Offer.CARRY_ON:
                host.say(trouble(), self._offer(Offer.CARRY_ON, lines.TAP_TO_CARRY_ON()))
        elif isinstance(verdict, Unproven) and steady_s >= UNPROVEN_S:
            if host.asking != Offer.CONFIRM and verdict.option.question:
                host.say(self._offer(Offer.CONFIRM, verdict.option.question))
        elif not (
            isinstance(verdict, Partial) and host.asking == Offer.PLAY_ON and not self._called
        ):
            self._all_is_well()

    def _all_is_well(self) -> None:
        """Withdraw whatever was said about a tray that has since changed."""
        host = self._host
        offered = host.asking in tuple(Offer)
        if offered:
            host.offer(self._usual_choices)
        if self._called or offered:
            host.hush()
            if self.verdict is Quiet.NOTHING_YET:
                thanks = (lines.PUT_RIGHT(),) if self._called else ()
                host.say(*thanks, *self._prompt)
        self._called = None

    def _call(self, foul: Foul) -> Speech:
        previous, self._called = self._called, foul
        self._host.do(CallFoul(foul.reason))
        self._host.offer(self._usual_choices)
        speech = foul.speech
        if previous and foul.wrongs < previous.wrongs:
            speech = speech[1:] or speech  # they are getting there: no need for the reason again
        elif previous:
            self._failures += 1
        elif foul.wrongs >= SPILL_WRONGS:
            self._failures = FAILED_CORRECTIONS
            speech = (lines.SPILL(), *(speech[1:] or speech))
        if self._failures >= FAILED_CORRECTIONS:
            speech += (self._offer(Offer.PLAY_ON, lines.PLAY_ON()),)
        return speech

    def _offer(self, offer: Offer, question: Cue) -> Cue:
        self._host.offer({offer.value: question})
        return question

    def _nudge(self, needs_sight: bool) -> Speech:
        host, verdict = self._host, self.verdict
        if isinstance(verdict, Foul):
            return self._ask_afresh(self._call(verdict))
        if host.asking and host.asking not in self._usual_choices:
            return (lines.STILL_THERE(), host.choices[host.asking])
        if isinstance(verdict, Partial):
            if not needs_sight:
                return (*verdict.nudge, *self._prompt)
            if self.nudges < FAILED_CORRECTIONS:
                return verdict.nudge
            return self._ask_afresh((*verdict.nudge, self._offer(Offer.PLAY_ON, lines.PLAY_ON())))
        if verdict is None and needs_sight:
            if not self._patience.nudges:
                return (lines.HANDS_AWAY(),)
            question = self._offer(Offer.CARRY_ON, lines.TAP_TO_CARRY_ON())
            return self._ask_afresh((lines.HANDS_AWAY(), question))
        return (lines.STILL_THERE(), *self._prompt, *self._hint * (self._patience.nudges > 0))

    def _ask_afresh(self, speech: Speech) -> Speech:
        """This nudge may ask something new, so a tap during it must not count."""
        self._host.heard = False
        return speech
