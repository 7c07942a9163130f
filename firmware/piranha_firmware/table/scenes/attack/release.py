"""An attack: the servo pulls the lever or a player does, and the camera sees what it did."""

from collections.abc import Callable

from piranha_firmware.table import lines
from piranha_firmware.table.effects import Do
from piranha_firmware.table.inputs import Ended, Veto, Visibility
from piranha_firmware.table.names import Answer, SceneName
from piranha_firmware.table.scenes.attack.countdown import CountAlong, Stop, countdown, stroke
from piranha_firmware.table.scenes.attack.loading import (
    NUDGES_BEFORE_GIVING_IN,
    Loading,
    Zone,
    query_pull,
)
from piranha_firmware.table.scenes.attack.slots import SETTLE_S, Pull, may_be_touched
from piranha_firmware.table.scenes.tray import CANNOT_SEE, CANNOT_SEE_S, Steady
from piranha_firmware.table.scenes.waiting import SINKING_IN_S, Nudger, until_heard, wait_for_tap
from piranha_firmware.table.state import Scene, TableState
from piranha_firmware.table.state.game import Attacking
from piranha_rules.cues import Sound, Speech
from piranha_rules.game import Facts, Release

UNSEEN_LOADING_S = 1.0  # before anything else is asked of the players
UNSEEN_RUN_S = 2.5
SERVO_TRIES = 2
MOST_COUNTDOWNS = 5

_BUSY = (Visibility.HAND, Visibility.MOVING)


def release(table: TableState, ask: Release, *, expected: bool) -> Scene[Facts]:
    """`expected` is false after a resume, an undo or the menu: the servo then needs a tap."""
    dialogue, game = table.dialogue, table.game
    dialogue.enter(SceneName.ATTACK)
    attack = Attack(table, ask)
    if game.attack in (Attacking.LOADING, Attacking.PLAYER_ASKED):
        yield from attack.begin()
    pulled = game.attack is Attacking.PULLED
    if game.attack is Attacking.LOADING and not ask.by_hand:
        pulled = yield from attack.by_servo(needs_consent=not expected)
    if not pulled and not attack.called_off:
        yield from attack.by_hand()
    if attack.called_off:
        game.note_attack(Attacking.LOADING)
        return ()
    game.note_attack(Attacking.PULLED)
    if not table.lever.springs_back:
        table.lever.note_tipped()
    return (yield from attack.aftermath())


class Attack:
    def __init__(self, table: TableState, ask: Release) -> None:
        self._senses, self._dialogue = table.senses, table.dialogue
        self._game, self._lever, self._ask = table.game, table.lever, ask
        self._loading = Loading(table.senses, table.dialogue, table.game, ask)
        self._slots = self._loading.slots
        self._loading_is_over = False
        self._time_to_load_s = table.dialogue.timing.move_s  # still owed, if the load is unseen
        self.called_off = False
        self._is_disputed = False  # the players go on, though the camera sees no pull
        self._veto: Veto | None = None  # that kept the servo from this pull
        self._touched = True  # a hand may have been in since the pull

    def begin(self) -> Scene[None]:
        """The theme fills the wait while the players load, and stops before anyone pulls."""
        self._dialogue.say(*self._ask.prompt, Sound.ATTACK_THEME)
        if not self._senses.can_watch:
            yield from until_heard(self._dialogue, UNSEEN_LOADING_S)
            self._time_to_load_s -= UNSEEN_LOADING_S

    def by_servo(self, *, needs_consent: bool) -> Scene[bool]:
        """Returns whether the lever has been pulled, by anyone."""
        dialogue, lever = self._dialogue, self._lever
        slots, pulls = self._slots, 0
        lever.note_veto(None)
        if not lever.can_pull:
            return False
        if lever.may_move_blind:
            return (yield from self._by_servo_unwatched())
        self._loading_is_over = True
        for _ in range(MOST_COUNTDOWNS):
            zone = yield from self._loading.until_ready(needs_consent=needs_consent, servo=lever)
            self.called_off = zone is Zone.CALLED_OFF
            if zone is Zone.UNSEEN:
                self._veto = lever.veto or Veto.UNSEEN
            if zone is not Zone.LOADED or not lever.can_pull:
                return zone is Zone.PULLED
            stop = yield from self._count_down(self._is_still_loaded, lambda: slots.is_right)
            needs_consent = stop is Stop.PRESS
            if stop:
                continue
            pulls += 1
            completed = yield from self._pull()
            left_behind, hand_seen = yield from slots.left_behind()
            self._touched = hand_seen or not completed  # a stroke cut short may have met a hand
            if left_behind == 0:
                return True
            if not completed:
                return False
            # After a hand has been in, these may be the same marbles, loaded again for fun.
            if not self._ask.allows(left_behind) or pulls == SERVO_TRIES or self._touched:
                break
            dialogue.say(lines.TRY_AGAIN())
        if pulls and slots.load:
            dialogue.say(lines.STUCK())
        return False

    def _count_down(
        self, is_wanted: Callable[[], bool], is_ready: Callable[[], bool] = lambda: True
    ) -> Scene[Stop | None]:
        stop = yield from countdown(
            self._senses, self._dialogue, self._lever, is_wanted=is_wanted, is_ready=is_ready
        )
        self._veto = self._lever.veto
        return stop

    def _is_still_loaded(self) -> bool:
        """A shadow that blurs the count for a moment is no reason to stop."""
        self._slots.look()
        return not self._slots.is_wrong and self._lever.can_pull

    def _by_servo_unwatched(self) -> Scene[bool]:
        dialogue, lever = self._dialogue, self._lever

        def may_pull() -> bool:
            return lever.can_pull and lever.may_move_blind

        while may_pull():
            yield from wait_for_tap(dialogue, self._ask.question, Answer.LOADED)
            if not may_pull():
                break
            if not (yield from self._count_down(may_pull)):
                completed = yield from self._pull()
                yield from until_heard(dialogue, UNSEEN_RUN_S)
                return completed
        return False

    def _pull(self) -> Scene[bool]:
        # Noted first, in case the menu drops this scene in mid-stroke.
        self._game.note_attack(Attacking.SERVO_MOVED)
        self._lever.note_tipped()
        outcome = yield from stroke(self._senses, self._dialogue, Do.PULL_LEVER)
        self._veto = outcome if isinstance(outcome, Veto) else None
        self._dialogue.enter(SceneName.ATTACK)
        if completed := outcome is Ended.ARRIVED:
            self._lever.note_upright()
        return completed

    def by_hand(self) -> Scene[None]:
        """Once a player has been asked, the servo stays still for the rest of this attack."""
        senses, dialogue, game, slots = self._senses, self._dialogue, self._game, self._slots
        self._touched = True
        if game.attack is Attacking.SERVO_MOVED:
            slots.note_loaded()  # an earlier scene saw it, before the menu or an order dropped it
        else:
            game.note_attack(Attacking.PLAYER_ASKED)
        if not self._loading_is_over:
            zone = yield from self._loading.until_ready(needs_consent=False)
            self.called_off = zone is Zone.CALLED_OFF
            if zone in (Zone.PULLED, Zone.CALLED_OFF):
                return
        if dialogue.speaking and dialogue.prompt == self._ask.prompt:
            yield from until_heard(dialogue, SINKING_IN_S)
        if not dialogue.speaking:
            dialogue.hush()  # the theme
        call, question = self._ask.by_hand or lines.YOU_PULL(), lines.PULLED()
        # While the camera can tell, there is no need to ask, and a tap is no answer.
        dialogue.offer({} if slots.is_right else {Answer.PULLED: question})
        dialogue.say(*self._explain(), call, *dialogue.choices.values())
        nudger = Nudger(dialogue)
        # A load that nobody has seen may still be going in.
        count = CountAlong(dialogue, 0.0 if slots.is_right else self._time_to_load_s)
        most, says_pulled = slots.count or 0, False
        while True:
            yield
            slots.look()
            most = max(most, slots.count or 0)
            is_unpulled = slots.count == most > 0
            self._is_disputed = dialogue.answer == Answer.CARRY_ON
            says_pulled |= dialogue.answer == Answer.PULLED
            # Their word waits for the hand to go, since the slots may turn out to be full.
            is_hidden = senses.can_watch and senses.sight.visibility in _BUSY and not nudger.is_due
            is_believed = says_pulled and not is_unpulled and not is_hidden
            if slots.pull is Pull.YES or is_believed or self._is_disputed:
                dialogue.hush()
                return
            if slots.pull is Pull.EMPTIED and query_pull(dialogue, self._ask):
                self.called_off = True
                return
            if slots.count == 0 or dialogue.pressed or game.attack is Attacking.SERVO_MOVED:
                count.stop()
            count.tend()
            if is_unpulled:
                if says_pulled or dialogue.tapped:
                    says_pulled = False
                    dialogue.offer({})
                    dialogue.hush()
                    dialogue.say(lines.STILL_LOADED(count=most), call)
                elif nudger.is_due and nudger.nudges == NUDGES_BEFORE_GIVING_IN:
                    # A marble may be jammed, or misread: the players have the last word.
                    dialogue.offer({Answer.CARRY_ON: lines.TAP_TO_CARRY_ON()})
                    dialogue.mark_unheard()
                    yield from nudger.nudge(call, *dialogue.choices.values())
                elif nudger.is_due:
                    yield from nudger.nudge(call, *dialogue.choices.values())
            elif not dialogue.asking and (nudger.is_due or dialogue.tapped or not senses.can_watch):
                dialogue.ask(Answer.PULLED, question, call)
            elif nudger.is_due:
                yield from nudger.nudge(call, question)

    def _explain(self) -> Speech:
        """Why a player is asked in the servo's place. The page shows it too."""
        lever = self._lever
        if self._ask.by_hand or not lever.has_servo or not (veto := lever.fault or self._veto):
            return ()
        lever.note_veto(veto)
        return (lines.VETOES[veto](),)

    def aftermath(self) -> Scene[Facts]:
        senses, dialogue = self._senses, self._dialogue
        dialogue.enter(SceneName.ATTACK)
        steady, nudger = Steady(senses), Nudger(dialogue)
        while senses.can_watch and not self._is_disputed:
            yield
            view = senses.sight.visibility
            self._touched |= may_be_touched(senses.sight)
            clear = view is Visibility.CLEAR
            odds, watch = senses.sight.odds, self._ask.watch
            odds = watch.fill_in(odds, self._game.recall) if watch else odds
            facts = self._ask.aftermath(odds, self._touched) if clear else None
            steady_s = steady.for_s((view, facts), lapse=not facts and senses.sight.no_hand_seen)
            if facts and steady_s >= SETTLE_S / 2:
                dialogue.hush()
                dialogue.say(*self._slots.miscount)
                return self._game.witness(facts)
            trouble = lines.UNSURE if clear else CANNOT_SEE.get(view)
            if not dialogue.asking and ((trouble and steady_s >= CANNOT_SEE_S) or nudger.is_due):
                cause = trouble or lines.HANDS_AWAY
                dialogue.ask(Answer.CARRY_ON, lines.TAP_TO_CARRY_ON(), cause())
            elif dialogue.answer:
                senses.do_without_camera()
            elif nudger.is_due:
                yield from nudger.nudge(lines.STILL_THERE(), lines.TAP_TO_CARRY_ON())
        return self._ask.unseen
