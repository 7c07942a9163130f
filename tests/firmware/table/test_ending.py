"""The verdict, and what follows it."""

from dataclasses import replace

import pytest

from piranha_firmware.table.inputs import Seat
from piranha_rules.facts import Won
from piranha_rules.game import Over
from piranha_rules.river import lines as river
from tests.firmware.room import Room

ANN, BEN = Seat("green", "Ann"), Seat("yellow", "Ben")
COMPUTER = Seat("orange", computer="best")


def all_home(*winners, seats, language="en"):
    room = Room(camera=False, settings={"sound.language": language}).start(*seats)
    room.correct(river="..../..../..../..../....", safe=dict.fromkeys(winners, 3))
    room.until(lambda: "win_theme" in room.said)
    assert isinstance(room.game.record.facts[-1], Won)
    return room


@pytest.mark.parametrize(
    ("winners", "english", "german"),
    [
        ("green", "Ann wins! Hooray!", "Ann hat gewonnen! Hurra!"),
        ("yellow green", "Ann and Ben win together!", "Ann und Ben haben zusammen gewonnen!"),
        ("orange purple", "Purple and I win together!", "Lila und ich haben zusammen gewonnen!"),
        (
            "green purple yellow",
            "Ann, Purple, and Ben win together!",
            "Ann, Lila und Ben haben zusammen gewonnen!",
        ),
        (
            "green orange purple yellow",
            "Ann, Purple, Ben, and I win together!",
            "Ann, Lila, Ben und ich haben zusammen gewonnen!",
        ),
    ],
)
def test_one_sentence_names_every_winner(winners, english, german):
    for language, verdict in ("en", english), ("de", german):
        room = all_home(*winners.split(), seats=(ANN, COMPUTER, BEN, "purple"), language=language)
        assert room.captions[-1] == verdict


def test_the_computer_is_one_voice_however_many_seats_it_has():
    room = all_home("orange", "purple", seats=(ANN, COMPUTER, Seat("purple", computer="gentle")))
    assert room.said[-2:] == ["win_theme", "i_win"]


@pytest.mark.parametrize("winners", [(), ("green", "yellow")])
def test_a_game_may_word_its_own_verdict(winners):
    room = Room(camera=False).start()
    record = room.game.record
    record.game = replace(record.game, ask=lambda _state: Over(winners, (river.ALL_MISSED(),)))
    room.correct(river="..../..../..../..../....", safe={})
    room.until(lambda: room.dialogue.scene == "over")
    assert room.said[1:] == ["win_theme"] * bool(winners) + ["all_missed"]


def test_a_tap_moves_on_but_never_before_the_winner_is_named():
    room = all_home("green", seats=(ANN, BEN))
    room.press()
    assert room.dialogue.scene == "over"
    room.until(lambda: room.dialogue.heard)
    room.wait(0.5)
    assert room.dialogue.scene == "over"
    assert room.voice.speaking
    room.press()
    assert room.dialogue.scene == "lobby"
    assert room.dialogue.asking == "same"


def test_the_theme_plays_out_before_the_recap_unless_somebody_taps():
    room = all_home("green", seats=("green", "yellow"))
    room.until(lambda: room.dialogue.heard)
    room.wait(1.2)
    assert (room.dialogue.scene, room.said[-1]) == ("over", "wins")
    room.press()
    assert room.dialogue.asking == "same"
