"""Watching what waits behind the lever, before and after it is pulled."""

from enum import Enum, auto

from piranha_firmware.table import lines
from piranha_firmware.table.host import Host, Scene
from piranha_firmware.table.inputs import Sight, View
from piranha_firmware.table.vigil import (
    CANNOT_SEE,
    CANNOT_SEE_S,
    FOUL_S,
    Looks,
    Offer,
    Steady,
    Vigil,
)
from piranha_rules.cues import Speech
from piranha_rules.game import Load, Release
from piranha_rules.referee import Foul, Partial

SETTLE_S = 1.0  # of a still tray, for marbles to stop rolling
EMPTIED_S = 3.0  # longer than it takes to move a marble to another slot
UNSURE_S = 6.0
BLOCKED_S = 20.0
QUICKEST_ATTACK_S = 1.5  # under a hand, to load, pull and flip the spaces back
NUDGES_BEFORE_GIVING_IN = 2

AGREE, GIVE_IN = "loaded", "by_hand"


class Zone(Enum):
    LOADED = auto()
    PULLED = auto()
    UNSEEN = auto()


def may_be_touched(sight: Sight) -> bool:
    return sight.view is not View.CLEAR and not sight.hands_away


class Loading:
    def __init__(self, host: Host, ask: Release) -> None:
        self._host, self._ask = host, ask
        self._steady = Steady(host)
        self._steady_s = 0.0
        self._told: Speech = ()
        self._hands = Steady(host)
        self._hands_s = 0.0  # for which hands have stayed away, or stayed near
        self._looked_s = host.now_s
        self._was_whole = True  # no fish was missing at the last clear look
        self._hidden_s = 0.0  # under hands, between such a look and the next
        self._struck = Looks(host)
        self._seen_struck = False
        self.load: Load | None = None  # None while the tray is not in clear view
        self.seen_loaded = False
        self.hand_seen = False

    def look(self) -> None:
        host, ask = self._host, self._ask
        view = host.sight.view if host.can_watch else View.NONE
        load = ask.load(host.sight.odds) if view in (View.CLEAR, View.HAND) else None
        self.load = load if view is View.CLEAR else None
        self.seen_loaded |= load is not None and load.count == ask.count
        self.hand_seen |= may_be_touched(host.sight)
        self._note_signs_of_a_pull()
        lapse = host.sight.hands_away and (not self.load or self.load.count is None)
        self._steady_s = self._steady.for_s(self.load or view in CANNOT_SEE, lapse=lapse)
        self._hands_s = self._hands.for_s(host.sight.hands_away)

    def _note_signs_of_a_pull(self) -> None:
        """Children may flip the spaces back before the tray has been still for long, or at all."""
        host, load = self._host, self.load
        struck = load is not None and load.struck
        self._seen_struck |= self._struck.agree(struck) and struck
        if load and load.count:
            self._seen_struck = False
        if load and load.count is not None:
            self._was_whole = not load.bitten
            if self._was_whole:
                self._hidden_s = 0.0
        elif self._was_whole and may_be_touched(host.sight):
            self._hidden_s += host.now_s - self._looked_s
        self._looked_s = host.now_s

    @property
    def is_right(self) -> bool:
        return self.load is not None and self.load.count == self._ask.count

    @property
    def is_wrong(self) -> bool:
        return self.load is not None and self.load.count not in (None, self._ask.count)

    @property
    def was_pulled(self) -> bool:
        if not self.load or not self._looks_pulled:
            return False
        plain = self.load.struck or self._seen_struck or (self.seen_loaded and self.load.bitten)
        return self._steady_s >= (SETTLE_S if plain else EMPTIED_S)

    @property
    def _looks_pulled(self) -> bool:
        if not self.load or self.load.count != 0:
            return False
        unseen = self.load.bitten and self._hidden_s >= QUICKEST_ATTACK_S
        return self.load.struck or self._seen_struck or self.seen_loaded or unseen

    @property
    def _is_hopeless(self) -> bool:
        """Whether the view has been useless for too long to wait any more."""
        if self.load:
            return self.load.count is None and self._steady_s >= UNSURE_S
        lost = self._host.sight.view in CANNOT_SEE
        return not self._host.can_watch or self._steady_s >= (CANNOT_SEE_S if lost else BLOCKED_S)

    def until_ready(self, *, needs_consent: bool, for_servo: bool = False) -> Scene[Zone]:
        """Wait for the right load, on a tray that stands right. The servo needs hands away too."""
        host, ask = self._host, self._ask
        host.offer({})
        vigil = Vigil(host, ask.watch, ask.prompt)
        self.look()
        while not self._is_hopeless:
            yield
            self.look()
            if self.was_pulled:
                return Zone.PULLED
            if self._looks_pulled:
                continue  # fish are missing and spaces flipped, but that is no foul
            yield from vigil.tend(needs_sight=False)
            if host.answer in (Offer.PLAY_ON, GIVE_IN):
                break
            if host.answer == AGREE:
                needs_consent = False
                host.offer({})
            elif host.tapped and not host.speaking:
                host.say_again()
            if host.speaking or host.pressed or isinstance(vigil.verdict, Foul):
                continue
            if isinstance(vigil.verdict, Partial):
                self._put_right(vigil.verdict.nudge, vigil.nudges)
            elif not self.is_right:
                self._put_right(
                    self.load.fix if self.load and self.load.count else (), vigil.nudges
                )
            elif for_servo and not needs_consent and not host.sight.hands_away:
                if min(self._hands_s, self._steady_s) >= BLOCKED_S:
                    break
                self._put_right((lines.HANDS_OFF(),), 0)
            elif self._steady_s >= SETTLE_S and not needs_consent:
                if not for_servo or self._hands_s >= SETTLE_S / 2:
                    return Zone.LOADED
            elif self._steady_s >= SETTLE_S and host.asking != AGREE:
                host.offer({AGREE: ask.question})
                host.say(ask.question)
        host.offer({})
        return Zone.UNSEEN

    def _put_right(self, fix: Speech, nudges: int) -> None:
        host = self._host
        if fix and fix != self._told and self._steady_s >= FOUL_S:
            self._told = fix
            host.say(*fix)
        elif nudges >= NUDGES_BEFORE_GIVING_IN and not host.asking:
            # A marble may be lost, or misread: the players have the last word.
            host.offer({GIVE_IN: lines.TAP_TO_CARRY_ON()})
            host.say(lines.TAP_TO_CARRY_ON())

    def count_left_behind(self) -> Scene[int | None]:
        """How many are still loaded once the tray has settled. None if that cannot be seen."""
        self._steady, since_s = Steady(self._host), self._host.now_s
        self.look()
        while not self._is_hopeless:
            yield
            self.look()
            settled = self._steady_s >= SETTLE_S and self._host.sight.taken_s > since_s
            if self.load and self.load.count is not None and settled:
                return self.load.count
        return None
