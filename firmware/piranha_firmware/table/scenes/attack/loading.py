"""Talking the players through the loading, until the lever may be pulled or has been."""

from enum import Enum, auto

from piranha_firmware.table import lines
from piranha_firmware.table.inputs import Veto
from piranha_firmware.table.names import Answer
from piranha_firmware.table.scenes.attack.slots import BLOCKED_S, SETTLE_S, Pull, Slots
from piranha_firmware.table.scenes.tray import CANNOT_SEE_S, FOUL_S, Steady, TrayMonitor
from piranha_firmware.table.scenes.waiting import SINKING_IN_S, Nudger
from piranha_firmware.table.state import CurrentGame, Dialogue, LeverState, Scene, Senses
from piranha_rules.cues import Speech
from piranha_rules.game import Release
from piranha_rules.referee import Foul, Legal, Partial

NUDGES_BEFORE_GIVING_IN = 2
LAST_CHANCE_S = 2.5  # between a nudge and the offer to do without

# The vetoes that a child can lift, and so the only ones worth a long wait.
_CLEAR_AWAY: dict[Veto | None, Speech] = {
    Veto.HAND: (lines.HANDS_OFF(),),
    Veto.THING: (lines.THING_OFF(),),
}


class Zone(Enum):
    LOADED = auto()
    PULLED = auto()
    UNSEEN = auto()  # the camera cannot prove it ready, or the players go on without it
    CALLED_OFF = auto()  # only with the real die, when no attack may have been due


def query_pull(dialogue: Dialogue, ask: Release) -> Zone | None:
    """For slots that a hand has emptied. With the real die, the attack is simply called off."""
    if ask.any_of:
        dialogue.say(lines.NO_PULL_SEEN())
        return Zone.CALLED_OFF
    if dialogue.choices.get(Answer.PULLED) != lines.DID_YOU_PULL():
        dialogue.ask(Answer.PULLED, lines.DID_YOU_PULL())
    return None


class Loading:
    """What to say and ask. All that the camera has shown is in `slots`."""

    def __init__(self, senses: Senses, dialogue: Dialogue, game: CurrentGame, ask: Release) -> None:
        self._senses, self._dialogue, self._game, self._ask = senses, dialogue, game, ask
        self.slots = Slots(senses, ask)
        self._told: Speech = ()  # the last correction, which is not said twice in a row

    def until_ready(self, *, needs_consent: bool, servo: LeverState | None = None) -> Scene[Zone]:
        """Wait for the right load, on a tray that stands right. A `servo` needs no veto too."""
        senses, dialogue, ask, slots = self._senses, self._dialogue, self._ask, self.slots
        dialogue.offer({})
        tray = TrayMonitor(senses, dialogue, self._game, ask.watch, ask.prompt)
        nudger, same_veto, consent = Nudger(dialogue), Steady(senses), Steady(senses)
        slots.look()
        while not slots.is_hopeless:
            yield
            slots.look()
            veto = servo.veto if servo else None
            veto_s, consent_s = same_veto.for_s(veto), consent.for_s(needs_consent)
            if zone := (yield from self._notice_a_pull(nudger)):
                return zone
            if slots.pull is not Pull.NO:
                tray.look()  # fish are missing and spaces flipped, but that is no foul
                if ask.any_of and tray.shows_only_a_move and not slots.was_struck:
                    return Zone.CALLED_OFF
                continue
            yield from tray.tend(needs_sight=False)
            if ask.any_of and isinstance(tray.verdict, Legal) and tray.confirmed:
                return Zone.CALLED_OFF  # they are swimming on, so no attack was due
            if dialogue.answer in (Answer.PLAY_ON, Answer.BY_HAND):
                break
            if dialogue.answer == Answer.LOADED:
                needs_consent, consent_s = False, 0.0
                dialogue.offer({})
            elif dialogue.tapped and not dialogue.speaking:
                dialogue.say_again()
            if dialogue.speaking or dialogue.pressed or isinstance(tray.verdict, Foul):
                continue
            if isinstance(tray.verdict, Partial):
                self._put_right(tray.verdict.nudge, tray.nudges)
            elif not slots.is_right:
                self._put_right(slots.load.fix if slots.load and slots.count else (), tray.nudges)
            elif needs_consent:
                is_settled = slots.steady_s >= SETTLE_S and dialogue.heard_s >= SINKING_IN_S
                if is_settled and dialogue.asking != Answer.LOADED:
                    dialogue.ask(Answer.LOADED, ask.question)
            elif veto:
                if self._is_stuck_on(veto, veto_s, consent_s):
                    break
                if veto_s >= SETTLE_S / 2:
                    self._put_right(_CLEAR_AWAY.get(veto, ()), 0)
            elif slots.steady_s >= SETTLE_S and (not servo or veto_s >= SETTLE_S / 2):
                return Zone.LOADED
        dialogue.offer({})
        return Zone.UNSEEN

    def _notice_a_pull(self, nudger: Nudger) -> Scene[Zone | None]:
        dialogue, slots = self._dialogue, self.slots
        if slots.pull is Pull.YES or dialogue.answer == Answer.PULLED:
            return Zone.PULLED
        if slots.pull is Pull.EMPTIED:
            if zone := query_pull(dialogue, self._ask):
                return zone
            if nudger.is_due:
                yield from nudger.nudge(lines.DID_YOU_PULL())
        elif dialogue.asking == Answer.PULLED and slots.count:
            dialogue.hush()  # they have loaded again, which answers the question
            dialogue.offer({})
        return None

    def _is_stuck_on(self, veto: Veto, veto_s: float, consent_s: float) -> bool:
        is_lasting = veto not in _CLEAR_AWAY and veto_s >= CANNOT_SEE_S
        return is_lasting or min(consent_s, self.slots.steady_s) >= BLOCKED_S

    def _put_right(self, fix: Speech, nudges: int) -> None:
        dialogue = self._dialogue
        gives_in = nudges >= NUDGES_BEFORE_GIVING_IN and dialogue.quiet_s >= LAST_CHANCE_S
        if fix and fix != self._told and self.slots.steady_s >= FOUL_S:
            self._told = fix
            dialogue.say(*fix)
        elif gives_in and not dialogue.asking:
            # A marble may be lost, or misread: the players have the last word.
            dialogue.ask(Answer.BY_HAND, lines.TAP_TO_CARRY_ON())
