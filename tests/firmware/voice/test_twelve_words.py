"""No child is asked more than twelve words in one go, in any language."""

import random
from itertools import product

import pytest

from piranha_firmware.games.registry import SCRIPTS
from piranha_firmware.table import lines as table
from piranha_firmware.table.inputs import Command, Seat
from piranha_firmware.voice.catalogue import LANGUAGES
from piranha_firmware.voice.phrasebook import Phrasebook, every_cue
from piranha_rules.river import lines as river
from piranha_vision import Trouble
from tests.firmware.instructions import MOST_WORDS, NEWS, Listener, longest_wording
from tests.firmware.room import Room

CUES = list(every_cue(SCRIPTS))


def too_long(texts):
    return sorted(text for text in texts if len(text.split()) > MOST_WORDS)


def said_to_children(cue):
    return not cue.line.key.startswith("teach.") and "text" not in cue.values


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("brief", [False, True])
def test_no_line_is_longer_whatever_it_says(language, brief):
    book = Phrasebook(language, brief)
    alone = (cue for cue in CUES if said_to_children(cue) and "players" not in cue.values)
    assert too_long({phrase.caption for cue in alone for phrase in book.variants(cue)}) == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_any_fish_can_be_named_and_sent_anywhere(language):
    picks = [river.PICK_ONLY, river.PICK_FRONT, river.PICK_BACK, river.PICK_MIDDLE]
    picks += [river.PICK_BY_LEVER, river.PICK_FAR_SIDE]
    moves = [river.STEP, river.STEP_BACK, river.STEP_TO_LEVER, river.STEP_FROM_LEVER]
    moves += [river.STEP_HOME, river.TAKE_OFF]
    rules = [river.HOW_TO_ENTER, river.HOW_TO_SWIM, river.NO_JUMPING, river.HOW_TO_GET_HOME]
    troubles = [table.TOO_DARK, table.COVERED, table.NO_TRAY, table.UNSURE, table.HANDS_AWAY]

    def worded(lines):
        return {longest_wording(cue, language) for cue in CUES if cue.line in lines}

    for first, second in [
        (picks, moves),
        ([river.FETCH], [river.PUT_IN_ROW, river.PUT_BEHIND]),
        ([river.SWIM], [*rules, river.MAY_PASS]),
        (troubles, [table.TAP_TO_CARRY_ON]),
    ]:
        assert too_long(map(" ".join, product(worded(first), worded(second)))) == []


def test_what_is_listed_as_news_exists():
    assert NEWS - {cue.line.key for cue in CUES} == set()


def listened_to(**room):
    room = Room(power_on=False, say_s=None, **room)
    listener = Listener(room)
    room.power_on()
    room.children.eager = False
    return room, listener


def check(listener, at_least):
    for language in LANGUAGES:
        instructions = listener.instructions(language)
        assert len(instructions) >= at_least
        assert too_long(instructions) == []


@pytest.mark.parametrize("game", ["piranha", "seals"])
@pytest.mark.parametrize("camera", [True, False])
def test_a_first_game_from_power_on_and_the_rematch(game, camera):
    room, listener = listened_to(game=game, camera=camera, servo=camera, seed=1)
    while not room.game.playing:
        room.children.tend(room.clock.now_s())
        room.step()
    room.children.habits.set_out(room.game.record)  # which deals the seals' tiles
    room.let_children_play()
    room.children.go_away()
    room.children.habits.set_out(None)
    room.answer("same")
    room.until(lambda: room.dialogue.scene == "roll")
    check(listener, 15)


def meddle(room, chance):
    """What brings out the nudges, the hints and the mending."""
    room.children.go_away()
    match chance.choice(["dawdle", "undo", "dark", "spill"]):
        case "dawdle":
            room.wait(70)
        case "undo":
            room.press(Command.UNDO)
            room.wait(30)
        case "dark":
            room.camera.trouble = Trouble.DARK
            room.wait(25)
            room.camera.trouble = None
        case "spill":
            room.children.habits.set_out(None)
            room.wait(40)
    room.children.habits.set_out(room.game.record)


@pytest.mark.parametrize(
    ("game", "camera", "way"),
    [
        ("piranha", True, {"variant": "team"}),
        ("piranha", True, {"real_die": True}),
        ("piranha", True, {"passing": True, "pulled_by": "children"}),
        ("piranha", False, {"variant": "team"}),
        ("seals", True, {}),
        ("seals", True, {"real_die": True}),
        ("seals", False, {}),
    ],
)
def test_a_game_in_which_much_goes_wrong(game, camera, way):
    room, listener = listened_to(camera=camera, seed=2)
    first, second = ("green", "yellow") if game == "piranha" else ("otter", "penguin")
    room.start(
        first, Seat(second, computer="" if "real_die" in way else "gentle"), game=game, **way
    )
    chance = random.Random(5)
    for _ in range(12):
        for _ in range(chance.randint(100, 300)):
            room.children.tend(room.clock.now_s())
            room.step()
        if room.game.playing:
            meddle(room, chance)
    check(listener, 5)
