"""Waiting well: questions, nudges and naps."""

from collections.abc import Callable, Mapping

from piranha_firmware.table import lines
from piranha_firmware.table.names import Answer
from piranha_firmware.table.state import Dialogue, Scene
from piranha_rules.cues import Cue, Sound, Speech

NUDGES = 3
CHORE_PATIENCE = 3
BRISK = 0.82  # of the time for an answer, where it holds everyone up: 3 s with the whistle
SINKING_IN_S = 1.0  # between one instruction and the next


def until_heard(dialogue: Dialogue, then_s: float = 0.0) -> Scene[None]:
    """Wait for the speech to end, and a little more. No press can prolong this."""
    while not dialogue.heard:
        yield
    end_s = dialogue.now_s + then_s
    while dialogue.now_s < end_s:
        yield


def allow_time_to_move(dialogue: Dialogue, share: float = 1.0) -> Scene[None]:
    """For a move that nobody watches. A tap says that it has been made."""
    while not dialogue.heard or dialogue.heard_s < dialogue.timing.move_s * share:
        yield
        if dialogue.tapped:
            dialogue.hush()
            return


def nap(dialogue: Dialogue) -> Scene[None]:
    """Sleep, camera off, until any tap, or until a browser is paired."""
    dialogue.fall_asleep()
    dialogue.say(lines.SLEEPING())
    yield
    while not (dialogue.released or dialogue.just_paired):
        yield
    dialogue.wake()
    if dialogue.released:  # the news of a pairing is not cut off
        dialogue.hush()
    dialogue.say(lines.AWAKE())


class Nudger:
    """Nudges after each long silence, and naps when three go unanswered."""

    def __init__(self, dialogue: Dialogue, times: int = 1) -> None:
        self._dialogue, self._times = dialogue, times
        self.nudges = 0

    @property
    def is_due(self) -> bool:
        return self._dialogue.quiet_s >= self._dialogue.timing.nudge_s * self._times

    def start_over(self) -> None:
        self.nudges = 0

    def nudge(self, *speech: Cue | Sound) -> Scene[None]:
        self.nudges += 1
        if self.nudges > NUDGES:
            yield from nap(self._dialogue)
            self.start_over()
            self._dialogue.say(*(p for p in speech if p != lines.STILL_THERE()))
            yield
        else:
            self._dialogue.remind(*speech)


def choose(
    dialogue: Dialogue, choices: Mapping[str, Cue], *, declinable: bool = True, brisk: bool = False
) -> Scene[str]:
    """Name each choice once. Returns the key that was taken, or nothing."""
    # A lone question has no list to hold up, so it can wait for slower children.
    wait_s = dialogue.timing.answer_s * (BRISK if brisk else 2 if len(choices) == 1 else 1)
    decline = lines.NO() if len(choices) == 1 else lines.NONE_OF_THESE()
    declined = Answer.NEITHER if Answer.NO in choices else Answer.NO  # a game may have a "no" too
    shown = {**choices, declined: decline} if declinable else choices
    for key, cue in choices.items():
        dialogue.offer(shown, key)
        dialogue.say(cue)
        while dialogue.quiet_s < wait_s:
            yield
            if answer := dialogue.answer:
                return _taken(dialogue, answer if answer in choices else "")
    dialogue.offer({})
    return ""


def confirm(dialogue: Dialogue, question: Cue) -> Scene[bool]:
    return bool((yield from choose(dialogue, {Answer.YES: question})))


def wait_for_chore(dialogue: Dialogue, *speech: Cue) -> Scene[None]:
    """Wait for a tap after a job that takes a while, with fewer nudges."""
    return wait_for_tap(dialogue, speech[-1], lead=speech[:-1], patience_times=CHORE_PATIENCE)


def wait_for_tap(
    dialogue: Dialogue,
    question: Cue,
    key: str = Answer.YES,
    lead: Speech = (),
    patience_times: int = 1,
) -> Scene[None]:
    dialogue.order(key, question, *lead)
    nudger = Nudger(dialogue, patience_times)
    while True:
        yield
        if nudger.is_due:
            yield from nudger.nudge(lines.STILL_THERE(), *lead, question)
        if dialogue.answer:
            _taken(dialogue, key)
            return


def insist(
    dialogue: Dialogue,
    choices: Mapping[str, Cue],
    prompt: Speech = (),
    more: Callable[[], Mapping[str, Cue]] = dict,
) -> Scene[str]:
    """Ask until one of the choices is taken. `more` has those that may come and go meanwhile."""
    if len(choices) == 1:
        ((key, question),) = choices.items()
        yield from wait_for_tap(dialogue, question, key, prompt)
        return key
    while True:
        for unanswered in range(NUDGES + 1):
            if unanswered == 1:
                dialogue.say(lines.TAP_FOR_YES())
                yield from until_heard(dialogue, SINKING_IN_S)
            dialogue.say(*prompt)
            if key := (yield from choose(dialogue, {**choices, **more()}, declinable=False)):
                return key
        yield from nap(dialogue)


def _taken(dialogue: Dialogue, key: str) -> str:
    dialogue.hush()
    dialogue.offer({})
    return key
