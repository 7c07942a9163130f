"""Watching the tray over time: when to wait, when to speak up, and what a tap would mean."""

from piranha_firmware.table import lines
from piranha_firmware.table.effects import Do
from piranha_firmware.table.inputs import Visibility
from piranha_firmware.table.names import Answer
from piranha_firmware.table.scenes.gone import ask_why_it_has_gone
from piranha_firmware.table.scenes.guide import FAILED_CORRECTIONS, Guide
from piranha_firmware.table.scenes.guide import FOUL_S as FOUL_S
from piranha_firmware.table.scenes.waiting import Nudger
from piranha_firmware.table.state import CurrentGame, Dialogue, Scene, Senses
from piranha_rules.cues import Cue, Speech
from piranha_rules.game import Choice, Facts
from piranha_rules.referee import (
    CERTAIN,
    Foul,
    Layout,
    Legal,
    Odds,
    Partial,
    Quiet,
    Unproven,
    Verdict,
    Watch,
    judge_in_hindsight,
)

# How long something must stay the same before it is spoken of.
DOUBT_S = 1.0  # sooner than a foul, since it is asked in the call's place
CANNOT_SEE_S = 3.0
UNSURE_S = 5.0
UNPROVEN_S = 5.0
REMARK_S = 3.0
PAUSE_S = 1.0  # of silence before anything new, so that two instructions never run together
OFFER_S = 2.5  # of silence after an instruction, before another way out is offered
LAPSE_S = 0.5  # a shadow or a flicker may cloud the view for this long, and change nothing
# A view is clear only once the picture has settled, so a legal layout needs just a second look.
LOOKS_TO_AGREE = 2

CANNOT_SEE = {
    Visibility.DARK: lines.TOO_DARK,
    Visibility.COVERED: lines.COVERED,
    Visibility.NO_TRAY: lines.NO_TRAY,
    Visibility.NONE: lines.NO_TRAY,
}
# What the monitor itself may offer, in place of the scene's own question.
_OFFERS = (Answer.PLAY_ON, Answer.CARRY_ON, Answer.CONFIRM)
_NO_VALUE = object()  # unlike any value that could be given


class Steady:
    """How long a value has stayed the same."""

    def __init__(self, senses: Senses) -> None:
        self._senses = senses
        self._value: object = _NO_VALUE
        self._since_s = senses.now_s
        self._held_s = float("-inf")

    def for_s(self, value: object, *, lapse: bool = False) -> float:
        """A `lapse` says nothing against the value before it, so a short one is passed over."""
        now_s = self._senses.now_s
        if value != self._value:
            if lapse and now_s - self._held_s <= LAPSE_S:
                return 0.0
            self._value, self._since_s = value, now_s
        self._held_s = now_s
        return now_s - self._since_s


class Looks:
    """Whether enough frames in a row have given the same value. One alone may be misread."""

    def __init__(self, senses: Senses) -> None:
        self._senses = senses
        self._value: object = _NO_VALUE
        self._taken_s: float | None = None
        self._count = 0

    def agree(self, value: object) -> bool:
        taken_s = self._senses.sight.taken_s
        if value != self._value:
            self._value, self._count = value, 1
        elif taken_s != self._taken_s:
            self._count += 1
        self._taken_s = taken_s
        return self._count >= LOOKS_TO_AGREE


def _has_only_faded(then: Odds, now: Odds, layout: Layout) -> bool:
    """Whether a spot that was surely wrong for this layout is now merely in doubt."""
    return any(
        then[spot].get(content, 0.0) <= 1 - CERTAIN and now[spot].get(content, 0.0) < CERTAIN
        for spot, content in layout.items()
    )


class TrayMonitor:
    """Call `tend` at every moment. `verdict` is None while the tray is not in clear view."""

    def __init__(
        self,
        senses: Senses,
        dialogue: Dialogue,
        game: CurrentGame,
        watch: Watch | None,
        prompt: Speech,
        hint: Speech = (),
        *,
        patience_times: int = 1,
        if_stuck: Choice | None = None,
        has_more_steps: bool = False,
    ) -> None:
        self._senses, self._dialogue, self._game = senses, dialogue, game
        self._watch, self._prompt, self._hint = watch, prompt, hint
        self._if_stuck = if_stuck
        self._usual_choices = dialogue.choices
        self._steady, self._silence = Steady(senses), Steady(senses)
        self._may_speak = False
        self._nudger = Nudger(dialogue, patience_times)
        self._guide = Guide(dialogue, tuple(watch.standing) if watch else ())
        if has_more_steps:
            self._guide.direct(prompt)
        self._was_mended = False  # into a move, which the scene has yet to accept
        self._way_out: tuple[str, Cue, Verdict | None] | None = None  # for as long as that verdict
        self._steady_s = 0.0
        self.odds: Odds = {}  # of the last clear view
        self.judged: Verdict | None = None  # likewise
        self.verdict: Verdict | None = None
        self.confirmed = False  # by a second look
        self._looks = Looks(senses)
        self._last_sure: Verdict | None = None
        self._accepted: Odds | None = None
        self._fouled: Odds = {}  # of a wrong position in which nothing has moved since
        self._told: Facts = ()  # why the toy has gone, by the players' word
        self._remark: Speech | None = None
        self._steady_remark = Steady(senses)
        self.look()

    @property
    def nudges(self) -> int:
        return self._nudger.nudges

    @property
    def doubts(self) -> Facts:
        """What the game must ask about, before a wrong position is put right."""
        is_due = self._steady_s >= DOUBT_S and self._game.raises_doubts
        return self.verdict.doubts if is_due and isinstance(self.verdict, Foul) else self._told

    @property
    def shows_only_a_move(self) -> bool:
        return isinstance(self.verdict, Legal) and self.verdict.is_whole and self.confirmed

    def accept(self, move: Legal) -> Facts:
        """The move's facts, with a word of praise if it ends a correction."""
        if self._was_mended and move.is_whole:
            self._dialogue.say(lines.PUT_RIGHT())
        return self._game.witness(move.option.facts)

    def look(self) -> None:
        sight = self._senses.sight
        self.verdict = None
        if self._watch and self._senses.can_watch and sight.visibility is Visibility.CLEAR:
            if sight.odds is not self.odds:
                verdict = self._judge(self._watch, sight.odds)
                if verdict not in (self._last_sure, Quiet.UNSURE):
                    self._last_sure = verdict
                    self._nudger.start_over()
                self.odds, self.judged = sight.odds, verdict
                self._remark = self._watch.remark(sight.odds)
            self.verdict = self.judged
        lapse = sight.no_hand_seen and self.verdict in (None, Quiet.UNSURE)
        self._steady_s = self._steady.for_s(self.verdict or sight.visibility, lapse=lapse)
        self.confirmed = self._looks.agree(self.verdict)
        if sight.visibility is not Visibility.CLEAR:
            self._fouled = {}
        elif isinstance(self.verdict, Foul) and self.confirmed:
            self._fouled = self.odds
        stands_right = self.verdict is Quiet.NOTHING_YET or isinstance(self.verdict, Legal)
        if stands_right and self.confirmed and self.odds is not self._accepted:
            self._accepted = self.odds
            self._dialogue.do(Do.ACCEPT_SIGHT)
        if sight.visibility is Visibility.HAND:
            self._game.note_hand()
        elif self.verdict and self.confirmed:
            self._game.note_view(self.odds, self._agreed_layout())

    def _agreed_layout(self) -> Layout | None:
        if isinstance(self.verdict, Legal) and self.verdict.is_whole:
            return self.verdict.option.layout
        return self._watch.standing if self._watch and self.verdict is Quiet.NOTHING_YET else None

    def _judge(self, watch: Watch, odds: Odds) -> Verdict:
        recall = self._game.recall
        verdict = judge_in_hindsight(watch, odds, recall)
        if isinstance(verdict, Legal) and self._fouled:
            then, now = (watch.interpret(each, recall.earlier) for each in (self._fouled, odds))
            if _has_only_faded(then, now, verdict.option.layout):
                return Quiet.UNSURE
        return verdict

    def tend(self, *, needs_sight: bool) -> Scene[None]:
        self.look()
        if self._watch and self._steady_s >= CANNOT_SEE_S and not self._told:
            asked = self._senses, self._dialogue, self._game
            self._told = yield from ask_why_it_has_gone(*asked, self._prompt, needs_sight)
            self.look()
        speaking = self._dialogue.speaking
        self._may_speak = self._silence.for_s(speaking) >= PAUSE_S and not speaking
        if not self._dialogue.pressed and not self._told and self._senses.can_watch:
            self._speak_up(needs_sight)
            self._guide.tend(self.verdict)
            self._offer_way_out()
            self._pass_remark()
        if self._nudger.is_due:
            yield from self._nudger.nudge(*self._nudge(needs_sight))
            self.look()

    def _speak_up(self, needs_sight: bool) -> None:
        dialogue, verdict, steady_s = self._dialogue, self.verdict, self._steady_s
        offers_play_on = dialogue.asking == Answer.PLAY_ON
        if isinstance(verdict, Foul | Partial) and self._guide.leads(verdict):
            if self._guide.follow(verdict, self.odds, steady_s, may_begin=self._may_speak):
                dialogue.offer(self._usual_choices)
            if self._guide.is_stuck and dialogue.asking != Answer.PLAY_ON:
                self._way_out = Answer.PLAY_ON, lines.PLAY_ON(), verdict
        elif verdict is None or verdict is Quiet.UNSURE:
            trouble = lines.UNSURE if verdict else CANNOT_SEE.get(self._senses.sight.visibility)
            long_enough = self._may_speak and steady_s >= (UNSURE_S if verdict else CANNOT_SEE_S)
            if needs_sight and trouble and long_enough and dialogue.asking != Answer.CARRY_ON:
                dialogue.ask(Answer.CARRY_ON, lines.TAP_TO_CARRY_ON(), trouble())
        elif isinstance(verdict, Unproven) and steady_s >= UNPROVEN_S:
            if self._may_speak and dialogue.asking != Answer.CONFIRM and verdict.option.question:
                dialogue.ask(Answer.CONFIRM, verdict.option.question)
        elif isinstance(verdict, Partial) and offers_play_on and not self._guide.is_correcting:
            return  # an offer to play on from half a move stays open
        else:
            self._all_is_well()

    def _pass_remark(self) -> None:
        """It changes no question and is no foul, so a miscount costs the players nothing."""
        dialogue, game = self._dialogue, self._game
        remark = None if self.verdict is None or isinstance(self.verdict, Foul) else self._remark
        lapse = remark is None and self._senses.sight.no_hand_seen
        steady_s = self._steady_remark.for_s(remark, lapse=lapse)
        if remark is None or remark == game.remarked or not self._may_speak:
            return
        if steady_s >= (REMARK_S if remark else LAPSE_S):
            game.note_remark(remark)
            dialogue.remind(*(remark or (lines.PUT_RIGHT(),)))

    def _all_is_well(self) -> None:
        """Withdraw whatever was said about a tray that has since changed."""
        dialogue, was_wrong = self._dialogue, self._guide.is_correcting
        offered = dialogue.asking in _OFFERS
        if offered:
            dialogue.offer(self._usual_choices)
        if was_wrong or offered:
            dialogue.hush()
            self._was_mended = was_wrong and self.verdict is not Quiet.NOTHING_YET
            if self.verdict is Quiet.NOTHING_YET:
                dialogue.say(*((lines.PUT_RIGHT(),) if was_wrong else ()))
                dialogue.unlearn(self._prompt)  # the short form does not say which piece
                dialogue.say(*self._prompt)
        self._guide.all_is_well(self.odds)

    def _offer_way_out(self) -> None:
        """After a silence, so that a child is asked only one thing at a time."""
        dialogue = self._dialogue
        if not self._way_out or self.verdict in (None, Quiet.UNSURE):
            return
        answer, question, verdict = self._way_out
        if self.verdict != verdict:
            self._way_out = None
        elif not dialogue.speaking and dialogue.quiet_s >= OFFER_S:
            self._way_out = None
            dialogue.mark_unheard()
            dialogue.remind(self._offer(answer, question))

    def _offer(self, answer: str, question: Cue) -> Cue:
        self._dialogue.offer({answer: question})
        return question

    def _nudge(self, needs_sight: bool) -> Speech:
        dialogue, verdict = self._dialogue, self.verdict
        if isinstance(verdict, Foul | Partial) and self._guide.is_correcting:
            dialogue.offer(self._usual_choices)
            return self._guide.again(verdict)
        if (stuck := self._if_stuck) and verdict is Quiet.NOTHING_YET:
            self._way_out = stuck.key, stuck.cue, verdict
            return self._hint_or_prompt()
        if dialogue.asking and dialogue.asking not in self._usual_choices:
            return (lines.STILL_THERE(), dialogue.choices[dialogue.asking])
        if isinstance(verdict, Partial):
            if self.nudges < FAILED_CORRECTIONS:
                return verdict.step if self.nudges and verdict.step else verdict.nudge
            if not needs_sight:
                return self._prompt
            self._way_out = Answer.PLAY_ON, lines.PLAY_ON(), verdict
            return verdict.nudge
        if verdict is None and needs_sight:
            if not self.nudges:
                return (lines.HANDS_AWAY(),)
            dialogue.mark_unheard()
            return (lines.HANDS_AWAY(), self._offer(Answer.CARRY_ON, lines.TAP_TO_CARRY_ON()))
        speech = self._hint_or_prompt()
        return speech if speech is self._hint else (lines.STILL_THERE(), *speech)

    def _hint_or_prompt(self) -> Speech:
        if not (self.nudges and self._hint):
            return self._prompt
        self._guide.direct(self._hint)
        return self._hint
