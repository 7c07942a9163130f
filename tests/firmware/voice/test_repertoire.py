"""What is prepared ahead, in what order, and whether there is room for it."""

import numpy as np
import pytest

from piranha_firmware.games.registry import GAMES, SCRIPTS
from piranha_firmware.table import lines as table
from piranha_firmware.voice.audio import RATE_HZ
from piranha_firmware.voice.cache import MAX_BYTES, compressed
from piranha_firmware.voice.catalogue import LANGUAGES
from piranha_firmware.voice.phrasebook import Phrase, Phrasebook
from piranha_firmware.voice.repertoire import Audience, repertoire
from tests.firmware.room import Room, Speaker


def first_game(game, monkeypatch):
    """Each sentence of it, with the second at which it is first needed."""
    needed = {}

    def perform(voice, parts, perform=Speaker._perform):
        for phrase in (part for part in parts if isinstance(part, Phrase)):
            for sentence in phrase.sentences:
                needed.setdefault(sentence, voice._clock.now_s())
        perform(voice, parts)

    monkeypatch.setattr(Speaker, "_perform", perform)
    room = Room(seed=1, say_s=None, game=game)
    room.until(lambda: room.children.tend(room.clock.now_s()) or room.game.playing, 600)
    room.children.habits.set_out(room.game.record)
    room.let_children_play()
    return needed


@pytest.mark.parametrize("game", GAMES)
def test_a_first_game_needs_what_is_prepared_first(game, monkeypatch):
    order = repertoire(SCRIPTS, Audience("en", game))
    places = {order.index(text): at_s for text, at_s in first_game(game, monkeypatch).items()}
    assert max(place for place, at_s in places.items() if at_s < 15) < 120
    assert np.median(list(places)) < len(order) / 7


def test_the_warning_and_every_games_name_come_before_any_turn():
    order, book = repertoire(SCRIPTS, Audience("en")), Phrasebook()
    titles = [entry.game.opening({}).title for entry in GAMES.values()]
    for cue in (table.HANDS_BACK(), table.COUNTDOWN(count=1), *titles):
        assert max(map(order.index, book.phrase(cue).sentences)) < 100


def test_those_who_are_seated_come_before_those_who_are_not():
    order = repertoire(SCRIPTS, Audience("en", seated={"green": "Mia", "yellow": ""})).index
    assert order("Mia, tap to roll.") < order("Orange, tap to roll.") < order("Otter, tap to roll.")


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_cache_has_room_for_twice_as_many_games_and_four_names(language):
    names = {colour: f"Alexandra {colour}" for colour in ("yellow", "orange", "purple", "green")}
    audiences = Audience(language), Audience(language, seated=names)
    sentences = {sentence for each in audiences for sentence in repertoire(SCRIPTS, each)}
    mean_s = np.mean([len(sentence) / 12 + 0.35 for sentence in sentences])
    hiss = np.random.default_rng(0).normal(0, 6000, round(mean_s * RATE_HZ)).astype(np.int16)
    assert 2 * len(sentences) * len(compressed(hiss)) < MAX_BYTES
