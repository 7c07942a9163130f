"""The scenes of a turn: a roll, a move, a choice."""

from piranha_firmware.table import lines
from piranha_firmware.table.inputs import Visibility
from piranha_firmware.table.names import Answer, SceneName
from piranha_firmware.table.scenes.tray import Steady, TrayMonitor
from piranha_firmware.table.scenes.waiting import (
    allow_time_to_move,
    choose,
    insist,
    nap,
    until_heard,
)
from piranha_firmware.table.state import CurrentGame, Dialogue, Scene, Senses
from piranha_rules.cues import Sound, Speech
from piranha_rules.game import Arrange, Choice, Choose, Facts, Roll
from piranha_rules.referee import Foul, Legal, Quiet, Unproven

PICK_UP_S = 1.0  # of a still tray, before an unknown position is read afresh
COMPUTER_WAITS_S = 2.5  # so that a child who pauses can still swim on
DESERTED_S = 300.0


def roll(senses: Senses, dialogue: Dialogue, game: CurrentGame, ask: Roll) -> Scene[Facts]:
    """Wait for the roll. Returns early if the last mover changes their mind."""
    dialogue.enter(SceneName.ROLL)
    prompt = lines.MY_ROLL() if ask.by_computer else ask.prompt or lines.ROLL(player=ask.player)
    dialogue.offer({} if ask.by_computer else {Answer.ROLL: prompt})
    dialogue.say(prompt)
    tray = TrayMonitor(senses, dialogue, game, ask.watch, (prompt,))
    view, rattled = Steady(senses), False
    while True:
        yield
        yield from tray.tend(needs_sight=False)
        answer = dialogue.answer
        clear = senses.sight.visibility is Visibility.CLEAR
        if tray.verdict is Quiet.NOTHING_YET and tray.confirmed:
            game.note_tray_right(tray.odds)
        if dialogue.about_to_tap and dialogue.asking == Answer.ROLL:
            rattled = _rattle(dialogue)
        elif answer == Answer.PLAY_ON:
            return _play_on(dialogue, ask.adopt(tray.odds) or ())
        elif answer == Answer.CONFIRM and isinstance(tray.judged, Unproven):
            return tray.judged.option.facts
        elif answer or (
            ask.by_computer and (yield from _computer_is_ready(senses, dialogue, tray))
        ):
            if not (rattled and dialogue.tapped):
                _rattle(dialogue)
            return game.roll(ask)
        elif dialogue.pressed:
            continue
        elif tray.doubts:
            dialogue.hush()
            return tray.doubts
        elif ask.follow and senses.can_watch:
            dialogue.hush()
            dialogue.say(lines.THROW())  # the camera is back, and so is their own die
            return ()
        elif isinstance(tray.verdict, Legal) and tray.confirmed:
            dialogue.hush()
            return tray.accept(tray.verdict)
        elif view.for_s(clear) >= PICK_UP_S and clear and (facts := _read_afresh(senses, ask)):
            dialogue.hush()
            dialogue.say(lines.SEE_AGAIN())
            return game.witness(facts)


def _read_afresh(senses: Senses, ask: Roll) -> Facts | None:
    """Only a position that is unknown."""
    return ask.adopt(senses.sight.odds) if senses.can_watch and not ask.watch else None


def _rattle(dialogue: Dialogue) -> bool:
    dialogue.hush()
    return dialogue.remind(Sound.RATTLE)


def _computer_is_ready(senses: Senses, dialogue: Dialogue, tray: TrayMonitor) -> Scene[bool]:
    if not senses.can_watch and senses.now_s - dialogue.last_press_s > DESERTED_S:
        yield from nap(dialogue)
    busy = senses.sight.visibility in (Visibility.HAND, Visibility.MOVING)
    waited = dialogue.heard_s >= COMPUTER_WAITS_S * (3 if busy else 1)
    return waited and not isinstance(tray.verdict, Foul | Legal)


def _play_on(dialogue: Dialogue, facts: Facts) -> Facts:
    dialogue.hush()
    dialogue.say(lines.PLAYING_ON())
    return facts


def arrange(
    senses: Senses, dialogue: Dialogue, game: CurrentGame, ask: Arrange, hint: Speech = ()
) -> Scene[Facts]:
    """Wait until the tray shows one of the legal layouts, or the players say that it does."""
    dialogue.enter(SceneName.MOVE)
    prompt = ask.prompt
    if game.hint_wanted and hint:
        prompt, hint = hint, ()  # said now, so not kept for a nudge
    if ask.watch and senses.can_watch:
        facts = yield from _watch(senses, dialogue, game, ask, prompt, hint)
        if facts is not None:
            return facts
    elif prompt:
        dialogue.say(*ask.news)
        dialogue.say(*prompt)
        for step in ask.then:
            yield from allow_time_to_move(dialogue)
            dialogue.say(step)
        if ask.unseen.otherwise is not None or len(ask.unseen.choices) > 1:
            yield from allow_time_to_move(dialogue, _share_to_wait(ask))
    # A question that is missed here comes again on that player's next move.
    return (yield from decide(dialogue, ask.unseen, brisk=True))


def _share_to_wait(ask: Arrange) -> float:
    """Where nobody keeps track of the pieces, what comes next is spoken as the move ends.

    A question comes later than a call to roll, so that a tap to move on does not answer it.
    """
    if ask.watch:
        return 1.0
    return 0.6 if ask.unseen.choices else 0.2


def _watch(
    senses: Senses,
    dialogue: Dialogue,
    game: CurrentGame,
    ask: Arrange,
    prompt: Speech,
    hint: Speech,
) -> Scene[Facts | None]:
    """Returns None when the camera is no more help."""
    assert ask.watch
    has_more_steps = bool(ask.then) or game.hint_wanted
    if ask.on_tap:
        dialogue.offer({ask.on_tap.key: ask.on_tap.cue})
        prompt += () if game.hint_wanted else (ask.on_tap.cue,)
    tray = TrayMonitor(
        senses,
        dialogue,
        game,
        ask.watch,
        prompt,
        hint,
        if_stuck=ask.if_stuck,
        has_more_steps=has_more_steps,
    )
    first = tray.verdict
    if isinstance(first, Legal) and first.option.layout == ask.watch.standing:
        return game.witness(first.option.facts)
    if not _came_with_the_story(dialogue, ask):
        dialogue.say(*ask.news)
        dialogue.say(*prompt)
    while senses.can_watch:
        yield
        yield from tray.tend(needs_sight=True)
        verdict, answer = tray.verdict, dialogue.answer
        # A move made before the roll was called must not cut the call short.
        called = dialogue.answerable or verdict != first
        if isinstance(verdict, Legal) and tray.confirmed and called:
            dialogue.hush()
            return tray.accept(verdict)
        if tray.doubts:
            dialogue.hush()
            return tray.doubts
        if answer == Answer.CONFIRM and isinstance(tray.judged, Unproven):
            return tray.judged.option.facts
        if answer == Answer.PLAY_ON:
            return _play_on(dialogue, ask.adopt(tray.odds))
        if answer == Answer.CARRY_ON:
            senses.do_without_camera()
            return None
        if ask.on_tap and answer == ask.on_tap.key and tray.judged is Quiet.NOTHING_YET:
            return ask.on_tap.facts
        if ask.if_stuck and answer == ask.if_stuck.key:
            dialogue.hush()
            return ask.if_stuck.facts if (yield from _is_meant(dialogue, ask.if_stuck)) else ()
        if dialogue.tapped and not dialogue.speaking:
            dialogue.say_again()
    yield from until_heard(dialogue, dialogue.timing.move_s)
    return None


def _came_with_the_story(dialogue: Dialogue, ask: Arrange) -> bool:
    return ask.in_story and all(
        isinstance(part, Sound) or dialogue.prompted(part.line) for part in ask.prompt
    )


def decide(dialogue: Dialogue, ask: Choose, *, brisk: bool = False) -> Scene[Facts]:
    dialogue.enter(SceneName.QUESTION)
    cues = {choice.key: choice.cue for choice in ask.choices}
    if ask.otherwise is None:
        key = yield from insist(dialogue, cues, ask.prompt)
    else:
        dialogue.say(*ask.prompt)
        key = yield from choose(dialogue, cues, brisk=brisk)
    taken = next((choice for choice in ask.choices if choice.key == key), None)
    if taken and (yield from _is_meant(dialogue, taken)):
        return taken.facts
    return ask.otherwise or ()


def _is_meant(dialogue: Dialogue, taken: Choice) -> Scene[bool]:
    """A button on the page names its answer, but a tap may have been meant for something else."""
    if taken.make_sure and dialogue.tapped:
        return bool((yield from choose(dialogue, {taken.key: taken.make_sure})))
    return True
