"""The scenes of a turn: a roll, a move, a choice."""

from piranha_firmware.table import lines
from piranha_firmware.table.button import DOUBLE_S
from piranha_firmware.table.host import Host, Scene
from piranha_firmware.table.inputs import EnterFace, Pick, View
from piranha_firmware.table.vigil import Offer, Steady, Vigil
from piranha_firmware.table.waiting import choose, insist, nap, until_heard
from piranha_rules.cues import Sound, Speech
from piranha_rules.facts import Rolled
from piranha_rules.game import Arrange, Choose, Facts, Roll
from piranha_rules.referee import Foul, Legal, Quiet, Unproven

PICK_UP_S = 1.0  # of a still tray, before an unknown position is read afresh
COMPUTER_WAITS_S = 2.5  # so that a child who pauses can still swim on
DESERTED_S = 300.0


def roll(host: Host, ask: Roll) -> Scene[Facts]:
    """Wait for the roll. Returns early if the last mover changes their mind."""
    host.enter("roll")
    prompt = lines.MY_ROLL() if ask.by_computer else ask.prompt or lines.ROLL(player=ask.player)
    host.offer({} if ask.by_computer else {"roll": prompt})
    host.say(prompt)
    vigil, view, rattled = Vigil(host, ask.watch, (prompt,)), Steady(host), False
    while True:
        yield
        yield from vigil.tend(needs_sight=False)
        happened, clear = host.moment.happened, host.sight.view is View.CLEAR
        if vigil.verdict is Quiet.NOTHING_YET and vigil.confirmed:
            host.earlier = vigil.odds
        if host.about_to_tap and host.asking == "roll":
            rattled = _rattle(host)
        elif host.answer == Offer.PLAY_ON:
            return _play_on(host, ask.adopt(vigil.odds) or ())
        elif host.answer == Offer.CONFIRM and isinstance(vigil.judged, Unproven):
            return vigil.judged.option.facts
        elif isinstance(happened, Pick | EnterFace) and host.now_s < host.last_roll_s + DOUBLE_S:
            continue  # a double click must not roll for the next player too
        elif isinstance(happened, EnterFace) and happened.face in ask.faces:
            host.hush()
            return _rolled(host, ask, happened.face)
        elif host.answer or (ask.by_computer and (yield from _computer_is_ready(host, vigil))):
            if not (rattled and host.tapped):
                _rattle(host)
            return _rolled(host, ask)
        elif host.pressed:
            continue
        elif isinstance(vigil.verdict, Legal) and vigil.confirmed:
            host.hush()
            return host.witness(vigil.verdict.option.facts)
        elif view.for_s(clear) >= PICK_UP_S and clear and (facts := _pick_up(host, ask)):
            return facts


def _rolled(host: Host, ask: Roll, entered: str = "") -> Facts:
    """An undone roll keeps its face, unless that was itself entered, perhaps by mistake."""
    assert host.record
    host.last_roll_s, owed = host.now_s, host.record.owed_roll
    if entered and (not owed or owed.real_die):
        return (Rolled(ask.player, entered, real_die=True),)
    return (Rolled(ask.player, owed.face if owed else host.house.die(ask.faces)),)


def _pick_up(host: Host, ask: Roll) -> Facts | None:
    """Read an unknown position afresh."""
    if ask.watch or not host.can_watch or not (facts := ask.adopt(host.sight.odds)):
        return None
    host.hush()
    host.say(lines.SEE_AGAIN())
    return host.witness(facts)


def _rattle(host: Host) -> bool:
    host.hush()
    return host.remind(Sound.RATTLE)


def _computer_is_ready(host: Host, vigil: Vigil) -> Scene[bool]:
    if not host.can_watch and host.now_s - host.last_press_s > DESERTED_S:
        yield from nap(host)
    busy = host.sight.view in (View.HAND, View.MOVING)
    waited = host.heard_s >= COMPUTER_WAITS_S * (3 if busy else 1)
    return waited and not isinstance(vigil.verdict, Foul | Legal)


def _play_on(host: Host, facts: Facts) -> Facts:
    host.hush()
    host.say(lines.PLAYING_ON())
    return facts


def arrange(host: Host, ask: Arrange, hint: Speech = ()) -> Scene[Facts]:
    """Wait until the tray shows one of the legal layouts, or the players say that it does."""
    host.enter("move")
    prompt = (*ask.prompt, *hint * host.hint_wanted)
    if ask.watch and host.can_watch:
        facts = yield from _watch(host, ask, prompt, hint * (not host.hint_wanted))
        if facts is not None:
            return facts
    elif prompt:
        host.say(*prompt)
        if ask.unseen.otherwise is not None or len(ask.unseen.choices) > 1:
            yield from until_heard(host, host.house.move_s)
    return (yield from decide(host, ask.unseen))


def _watch(host: Host, ask: Arrange, prompt: Speech, hint: Speech) -> Scene[Facts | None]:
    """Returns None when the camera is no more help."""
    assert ask.watch
    if ask.on_tap:
        host.offer({ask.on_tap.key: ask.on_tap.cue})
        prompt += (ask.on_tap.cue,)
    vigil = Vigil(host, ask.watch, prompt, hint)
    first = vigil.verdict
    if isinstance(first, Legal) and first.option.layout == ask.watch.standing:
        return host.witness(first.option.facts)
    host.say(*prompt)
    while host.can_watch:
        yield
        yield from vigil.tend(needs_sight=True)
        verdict, answer = vigil.verdict, host.answer
        # A move made before the roll was called must not cut the call short.
        if isinstance(verdict, Legal) and vigil.confirmed and (host.heard or verdict != first):
            host.hush()
            return host.witness(verdict.option.facts)
        if answer == Offer.CONFIRM and isinstance(vigil.judged, Unproven):
            return vigil.judged.option.facts
        if answer == Offer.PLAY_ON:
            return _play_on(host, ask.adopt(vigil.odds))
        if answer == Offer.CARRY_ON:
            host.carrying_on = True
            return None
        if ask.on_tap and answer == ask.on_tap.key and vigil.judged is Quiet.NOTHING_YET:
            return ask.on_tap.facts
        if host.tapped and not host.speaking:
            host.say_again()
    yield from until_heard(host, host.house.move_s)
    return None


def decide(host: Host, ask: Choose) -> Scene[Facts]:
    host.enter("question")
    cues = {choice.key: choice.cue for choice in ask.choices}
    if ask.otherwise is None:
        key = yield from insist(host, cues, ask.prompt)
    else:
        host.say(*ask.prompt)
        key = yield from choose(host, cues)
    return next((choice.facts for choice in ask.choices if choice.key == key), ask.otherwise or ())
