"""An attack: the servo pulls the lever or a player does, and the camera sees what it did."""

from piranha_firmware.table import lines
from piranha_firmware.table.countdown import (
    Stop,
    can_pull,
    countdown,
    hands_are_away,
    may_move_blind,
    stroke,
)
from piranha_firmware.table.effects import Do
from piranha_firmware.table.host import Attacking, Host, Scene
from piranha_firmware.table.inputs import View
from piranha_firmware.table.loading import AGREE, SETTLE_S, Loading, Zone, may_be_touched
from piranha_firmware.table.vigil import CANNOT_SEE, CANNOT_SEE_S, Offer, Steady
from piranha_firmware.table.waiting import Patience, until_heard, wait_for_tap
from piranha_rules.game import Facts, Release

UNSEEN_RUN_S = 2.5
SERVO_TRIES = 2
MOST_COUNTDOWNS = 5


def release(host: Host, ask: Release, *, expected: bool) -> Scene[Facts]:
    """`expected` is false after a resume, an undo or the menu: the servo then needs a tap."""
    host.enter("attack")
    attack = Attack(host, ask)
    if host.attack in (Attacking.LOADING, Attacking.PLAYER_ASKED):
        host.say(*ask.prompt)
    if host.attack is Attacking.LOADING and (
        yield from attack.by_servo(needs_consent=not expected)
    ):
        host.attack = Attacking.PULLED
    if host.attack is not Attacking.PULLED:
        yield from attack.by_hand()
        host.attack = Attacking.PULLED
    host.lever_tipped |= not host.house.lever_springs_back
    return (yield from attack.aftermath())


class Attack:
    def __init__(self, host: Host, ask: Release) -> None:
        self._host, self._ask = host, ask
        self._loading = Loading(host, ask)
        self._loading_is_over = False
        self._touched = True  # a hand may have been in since the pull

    def by_servo(self, *, needs_consent: bool) -> Scene[bool]:
        """Returns whether the lever has been pulled, by anyone."""
        host, loading, pulls = self._host, self._loading, 0
        if not can_pull(host):
            return False
        if may_move_blind(host):
            return (yield from self._by_servo_unwatched())
        self._loading_is_over = True
        for _ in range(MOST_COUNTDOWNS):
            zone = yield from loading.until_ready(needs_consent=needs_consent, for_servo=True)
            if zone is Zone.UNSEEN:
                host.say(lines.CANNOT_SEE_TO_PULL())
            if zone is not Zone.LOADED or not can_pull(host):
                return zone is Zone.PULLED
            stop = yield from countdown(
                host, self._is_safe, watched=True, is_ready=lambda: loading.is_right
            )
            needs_consent = stop is Stop.PRESS
            if stop:
                continue
            pulls += 1
            completed = yield from self._pull()
            loading.hand_seen = not completed
            left_behind = yield from loading.count_left_behind()
            self._touched = loading.hand_seen
            if left_behind == 0:
                return True
            if not completed:
                return False
            # After a hand has been in, these may be the same marbles, loaded again for fun.
            if left_behind != self._ask.count or pulls == SERVO_TRIES or self._touched:
                break
            host.say(lines.TRY_AGAIN())
        if pulls and loading.load:
            host.say(lines.STUCK())
        return False

    def _is_safe(self) -> bool:
        """A shadow that blurs the count for a moment is no reason to stop."""
        self._loading.look()
        return not self._loading.is_wrong and hands_are_away(self._host) and can_pull(self._host)

    def _by_servo_unwatched(self) -> Scene[bool]:
        host = self._host

        def is_safe() -> bool:
            return can_pull(host) and may_move_blind(host)

        while is_safe():
            yield from wait_for_tap(host, self._ask.question, AGREE)
            if is_safe() and not (yield from countdown(host, is_safe, watched=False)):
                completed = yield from self._pull()
                yield from until_heard(host, UNSEEN_RUN_S)
                return completed
        return False

    def _pull(self) -> Scene[bool]:
        host = self._host
        # Set first, in case the menu drops this scene in mid-stroke.
        host.attack, host.lever_tipped = Attacking.SERVO_MOVED, True
        completed = yield from stroke(host, Do.PULL_LEVER)
        host.enter("attack")
        host.lever_tipped = not completed
        return completed

    def by_hand(self) -> Scene[None]:
        """Once a player has been asked, the servo stays still for the rest of this attack."""
        host, loading = self._host, self._loading
        self._touched = True
        if host.attack is Attacking.SERVO_MOVED:
            loading.seen_loaded = True
        else:
            host.attack = Attacking.PLAYER_ASKED
        if not self._loading_is_over:
            zone = yield from loading.until_ready(needs_consent=False)
            if zone is Zone.PULLED:
                return
        question = lines.PULLED()
        # While the camera can tell, there is no need to ask, and a tap is no answer.
        host.offer({} if loading.is_right else {"pulled": question})
        host.say(lines.YOU_PULL(), *host.choices.values())
        patience = Patience(host)
        while True:
            yield
            loading.look()
            if loading.was_pulled or host.answer:
                host.hush()
                return
            if not host.asking and (patience.run_out or host.tapped or not host.can_watch):
                host.offer({"pulled": question})
                host.say(lines.YOU_PULL(), question)
            elif patience.run_out:
                yield from patience.nudge(lines.YOU_PULL(), question)

    def aftermath(self) -> Scene[Facts]:
        host = self._host
        host.enter("attack")
        steady, patience = Steady(host), Patience(host)
        while host.can_watch:
            yield
            view = host.sight.view
            self._touched |= may_be_touched(host.sight)
            clear = view is View.CLEAR
            facts = self._ask.aftermath(host.sight.odds, self._touched) if clear else None
            steady_s = steady.for_s((view, facts), lapse=not facts and host.sight.hands_away)
            if facts and steady_s >= SETTLE_S / 2:
                host.hush()
                return host.witness(facts)
            trouble = lines.UNSURE if clear else CANNOT_SEE.get(view)
            if not host.asking and ((trouble and steady_s >= CANNOT_SEE_S) or patience.run_out):
                host.offer({Offer.CARRY_ON: lines.TAP_TO_CARRY_ON()})
                host.say((trouble or lines.HANDS_AWAY)(), lines.TAP_TO_CARRY_ON())
            elif host.answer:
                host.carrying_on = True
            elif patience.run_out:
                yield from patience.nudge(lines.STILL_THERE(), lines.TAP_TO_CARRY_ON())
        return self._ask.unseen
