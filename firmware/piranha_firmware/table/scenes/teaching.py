"""Guiding a grown-up through the pictures that teach a toy."""

from piranha_firmware.table import lines
from piranha_firmware.table.config import GameConfig
from piranha_firmware.table.effects import Do, Effect, TakePicture
from piranha_firmware.table.inputs import RINGS, Health, TeachingResult
from piranha_firmware.table.names import Answer, SceneName
from piranha_firmware.table.scenes.waiting import confirm, insist, wait_for_chore
from piranha_firmware.table.state import CurrentGame, Dialogue, Scene, Senses
from piranha_rules.cues import Cue, Sound

# The same picture failing this often points at an earlier one, or at a camera that has moved.
FAULTS_BEFORE_STARTING_OVER = 3
# Their cure moves the toy or the camera, which spoils the pictures so far.
BADLY_FRAMED = ("cropped", "close", "small")
LONGEST_CHECK_S = 120.0


def teach(senses: Senses, dialogue: Dialogue, game: CurrentGame, chosen: GameConfig) -> Scene[bool]:
    """Returns whether the toy was learned. Until then, the old profile stays."""
    if senses.parts.camera not in (Health.WORKING, Health.UNTAUGHT):
        dialogue.say(lines.TEACH_NEEDS_CAMERA())
        return False
    game.use_toy(chosen.game.name)
    game.note_tray_cleared()
    dialogue.say(lines.TEACH_INTRO())
    to_take, faults = list(chosen.teaching), 0
    try:
        while True:
            if to_take:
                result = yield from _take(senses, dialogue, chosen, to_take[0])
            else:
                dialogue.enter(SceneName.TEACH)
                dialogue.say(lines.TEACH_LEARNING())
                result = yield from check(senses, dialogue, Do.LEARN_TOY)
            if result.problem == RINGS:
                yield from _mend_rings(dialogue)
            elif result.problem:
                faults += 1
                dialogue.say(lines.PROBLEMS[result.problem]())
                if result.problem == "unsaved":
                    return False
                # Only the learning uses the rings, and that comes after the last picture.
                if result.rings_moved and not to_take and (yield from _doubt_rings(dialogue)):
                    continue
                again = {result.step, *to_take}
                start_over = faults % FAULTS_BEFORE_STARTING_OVER == 0
                start_over |= result.problem in BADLY_FRAMED
                if start_over:
                    dialogue.say(lines.TEACH_START_OVER())
                    dialogue.do(Do.FORGET_CORNERS)
                to_take = [step for step in chosen.teaching if step in again or start_over]
            elif to_take:
                del to_take[0]
                dialogue.say(Sound.CHIME, lines.TEACH_GOOD())
            else:
                dialogue.say(Sound.WIN_THEME, lines.TEACH_DONE())
                if result.lever_out_of_view:
                    dialogue.say(lines.TEACH_NO_LEVER())
                return True
    finally:
        dialogue.do(Do.FORGET_PICTURES)


def _mend_rings(dialogue: Dialogue) -> Scene[None]:
    cures: dict[str, Cue] = {
        Answer.RINGS_BACK: lines.RINGS_BACK(),
        Answer.RINGS_MOVED: lines.RINGS_MOVED(),
    }
    if (yield from insist(dialogue, cures, (lines.RINGS_WRONG(),))) == Answer.RINGS_BACK:
        dialogue.do(Do.FORGET_CORNERS)


def _doubt_rings(dialogue: Dialogue) -> Scene[bool]:
    """Returns whether they were put back."""
    dialogue.say(lines.RINGS_MAYBE())
    if put_back := (yield from confirm(dialogue, lines.RINGS_BACK())):
        dialogue.do(Do.FORGET_CORNERS)
    return put_back


def _take(
    senses: Senses, dialogue: Dialogue, chosen: GameConfig, step: str
) -> Scene[TeachingResult]:
    dialogue.enter(SceneName.TEACH, step)
    yield from wait_for_chore(dialogue, chosen.teaching[step], lines.TEACH_TAP())
    return (yield from check(senses, dialogue, TakePicture(step)))


def check(senses: Senses, dialogue: Dialogue, job: Effect) -> Scene[TeachingResult]:
    dialogue.do(job)
    began_s = senses.now_s
    while senses.now_s - began_s < LONGEST_CHECK_S:
        yield
        if isinstance(result := senses.moment.happened, TeachingResult):
            return result
    return TeachingResult("missing", dialogue.step)
