"""The piranhas' own lines and the themes, which must cost no time and no safety."""

import re
from dataclasses import replace

import pytest

from piranha_firmware.games.registry import SCRIPTS
from piranha_firmware.store.writer import Store
from piranha_firmware.table import lines as table
from piranha_firmware.table.effects import Do, Say
from piranha_firmware.voice import espeak
from piranha_firmware.voice.audio import RATE_HZ
from piranha_firmware.voice.captions import length_s
from piranha_firmware.voice.catalogue import LANGUAGES, catalogue
from piranha_firmware.voice.character import in_character
from piranha_firmware.voice.phrasebook import Phrasebook, every_cue
from piranha_firmware.voice.sound_lengths import SOUND_LENGTH_S
from piranha_rules.cues import THEMES, Sound
from piranha_rules.river.story.lines import GRUMBLE, TAUNT
from tests.firmware.room import Room
from tests.firmware.table.remembering import rematch, win
from tests.needs import need_program

RIVER = "G.../..../..../..../...."
SUSPENSE_S = SOUND_LENGTH_S[Sound.SUSPENSE]
NEVER_SAID = {
    "en": r"hands?|fingers?|touch|tickle|catch|grab|feed|closer|lever|pull|tap|slots?"
    r"|(?<!thank )you|your",
    "de": r"hand|hände|finger|fass\w*|kitzel\w*|fang\w*|fütter\w*|komm|hebel|zieh\w*|drück\w*"
    r"|du|dich|dein\w*|ihr|euch|eure\w*",
}


def wordings(line, language):
    return Phrasebook(language).variants(line())


def attack(room, flipped, river=RIVER):
    """Up to the moment at which the players are told what it did."""
    room.roll("piranha", "1")
    room.until(lambda: room.dialogue.scene == "attack" and room.dialogue.heard)
    room.set_out(river, flipped=flipped)
    room.until(lambda: "flip_back" in room.said[-4:])
    return room


def test_they_taunt_before_an_attack_and_grumble_while_the_spaces_are_flipped_back():
    room = attack(Room().start(river=RIVER), ["d1"])
    room.wait(3)
    in_order = ["piranha", "taunt", "roll_again", "load", "attack_theme", "all_missed", "flip_back"]
    assert [key for key in room.said if key in (*in_order, "grumble")] == [*in_order, "grumble"]


def test_they_never_gloat_over_a_catch():
    room = attack(Room().start(river=RIVER), ["a5"], river="..../..../..../..../....")
    room.wait(10)
    assert "eaten" in room.said
    assert "grumble" not in room.said


def test_a_remark_on_a_miss_takes_the_grumbles_place():
    room = attack(Room().start(river=RIVER), ["b5"])
    room.wait(5)
    assert "narrow_escape" in room.said
    assert "grumble" not in room.said


@pytest.mark.parametrize("language", LANGUAGES)
def test_three_games_of_eleven_taunts_and_five_grumbles_hardly_repeat(language, tmp_path):
    room = Room(store=lambda: Store.open(tmp_path), settings={"sound.language": language}).start()
    heard = []
    for _ in range(3):
        room.set_out(RIVER)
        room.correct(river=RIVER, safe={})
        for _ in range(5):
            attack(room, ["d1"]).wait(3)
            room.flip_back()
            room.said.clear()
        for _ in range(6):
            room.roll("piranha", "fish")
        heard += room.captions
        room.set_out("..../..../..../..../....")
        win(room, "green")
        room.power_on()
        rematch(room)
        room.captions.clear()
    room.store.close()
    for line, different in (TAUNT, 32), (GRUMBLE, 15):
        said = [p for p in wordings(line, language) if any(p.caption in text for text in heard)]
        assert len(said) == different


def seconds_for_a_turn(language, flipping_s, *, plain):
    """`plain` is the same game with no piranhas' lines, and a drum roll after their face."""
    room = Room(say_s=None, settings={"sound.language": language}).start(river=RIVER)
    record = room.game.record
    tell, swaps = record.game.tell, {TAUNT: (Sound.SUSPENSE,), GRUMBLE: ()}

    def tell_plainly(*step):
        return tuple(p for part in tell(*step) for p in swaps.get(line_of(part), (part,)))

    record.game = replace(record.game, tell=tell_plainly if plain else tell)
    began_s = room.clock.now_s()
    attack(room, ["d1"]).wait(flipping_s)
    room.flip_back()
    room.until(lambda: room.dialogue.asking == "roll" and room.dialogue.answerable)
    assert ("taunt" in room.said) != plain
    return room.clock.now_s() - began_s


def line_of(part):
    return getattr(part, "line", None)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("flipping_s", [1, 4, 5, 6, 9])
def test_a_turn_is_no_longer_however_soon_the_spaces_are_flipped_back(language, flipping_s):
    plain_s = seconds_for_a_turn(language, flipping_s, plain=True)
    assert seconds_for_a_turn(language, flipping_s, plain=False) <= plain_s + 0.01


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_taunt_is_longer_than_a_drum_roll(language):
    taunts = wordings(TAUNT, language)
    assert max(length_s([taunt]) for taunt in taunts) <= SUSPENSE_S
    need_program("espeak-ng")
    for taunt in taunts:
        spoken = in_character(espeak.render(" ".join(taunt.sentences), language))
        assert len(spoken) / RATE_HZ <= SUSPENSE_S, taunt.caption


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_creature_asks_anything_calls_a_child_or_names_a_colour_or_a_number(language):
    book = catalogue(language)
    colours = (f"{book.word(colour)}" for colour in ("yellow", "orange", "purple", "green"))
    words = "|".join((NEVER_SAID[language], *colours, *book.numbers[2:]))
    cues = [cue for cue in every_cue(SCRIPTS) if cue.line.in_character]
    sentences = [s for cue in cues for p in Phrasebook(language).variants(cue) for s in p.sentences]
    assert len(sentences) >= 48
    assert [s for s in sentences if re.search(rf"\?|\b({words})\b", s, re.I)] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_say_less_leaves_them_out_and_still_says_what_happened(language):
    room = Room(settings={"sound.language": language}).start(river=RIVER)
    room.voice.adjust(volume=70, brief=True, language=language)
    performed, perform = [], room.voice._perform
    room.voice._perform = lambda parts: (performed.extend(parts), perform(parts))
    attack(room, ["d1"]).wait(3)
    win(room, "green")
    assert {"taunt", "grumble", "attack_theme", "win_theme"} <= {*room.said}
    assert not THEMES & {part for part in performed if isinstance(part, Sound)}
    aloud = [part.cue.line for part in performed if getattr(part, "sentences", ())]
    assert not any(line.in_character for line in aloud)
    keys = {line.key.split(".")[1] for line in aloud}
    assert {"piranha", "roll_again", "load", "all_missed", "flip_back", "wins"} <= keys


class Listener:
    """Notes all that is heard, and the music still to be played, from a warning to its pull."""

    def __init__(self, room):
        self._room, self._music_until_s, self._since_warning = room, 0.0, None
        self.warnings, self.music_left_s, self.themes = [], [], 0
        room.loop.after_effect.append(self._note)

    def _note(self, effect):
        now_s = self._room.clock.now_s()
        if effect is Do.HUSH:
            self._music_until_s, self._since_warning = 0.0, None
        elif effect is Do.PULL_LEVER:
            self.warnings.append(list(self._since_warning))
        for part in effect.speech if isinstance(effect, Say) else ():
            if isinstance(part, Sound) and part in THEMES:
                self.themes += part is Sound.ATTACK_THEME
                self._music_until_s = float("inf")  # on a speaker that lags, for all we know
            if line_of(part) in (table.HANDS_BACK, table.COUNTDOWN):
                self.music_left_s.append(max(self._music_until_s - now_s, 0))
            if part == table.HANDS_BACK():
                self._since_warning = []
            if self._since_warning is not None:
                self._since_warning.append(part)


@pytest.mark.parametrize("camera", [True, False])
def test_only_the_plain_warning_and_its_countdown_come_before_each_pull(camera):
    room = Room(say_s=None, camera=camera)
    listener = Listener(room)
    room.start(die=["2", "2", "piranha"]).let_children_play()
    whole = [table.HANDS_BACK(), *(table.COUNTDOWN(count=n) for n in (3, 2, 1))]
    assert listener.themes >= len(listener.warnings) / 2 >= 1
    assert listener.warnings == [whole] * len(listener.warnings)
    assert not any(cue.line.in_character for cue in whole)
    assert not any(listener.music_left_s)


@pytest.mark.parametrize("camera", [True, False])
def test_the_music_stops_before_a_childs_countdown_too(camera):
    room = Room(say_s=None, camera=camera).start(pulled_by="children")
    listener = Listener(room)
    room.roll("piranha", "1")
    room.hear("load")
    room.load(1)
    room.hear("pull_now")
    assert (listener.themes, listener.music_left_s) == (1, [0, 0, 0])
