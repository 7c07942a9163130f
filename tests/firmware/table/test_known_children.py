"""A new game by button offers the children who have played, by name."""

import pytest

from piranha_firmware.store.writer import Store
from piranha_firmware.table.inputs import Join, Seat
from tests.firmware.room import Room, Speaker
from tests.firmware.table.remembering import BEN, MIA, from_the_page, win

CLASS = [f"Child {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"]


@pytest.fixture
def room(tmp_path):
    """Mia has beaten Ben."""
    room = Room(camera=False, servo=False, store=lambda: Store.open(tmp_path)).start(MIA, BEN)
    win(room, "green")
    yield room
    room.store.close()


def new_game(room, game="piranha"):
    room.power_on()
    room.answer("new")
    room.answer(game)
    room.until(lambda: room.game.is_gathering)


def offered(room):
    return [room.voice.label(cue) for cue in room.dialogue.choices.values()]


def tap_at(room, *questions):
    """As a child does, by the words alone."""
    for question in questions:
        room.until(lambda q=question: room.dialogue.asking and room.captions[-1] == q)
        room.answer(room.dialogue.asking)


def seated(room):
    while not room.game.playing:
        room.until(lambda: room.game.playing or room.dialogue.asking)
        if not room.game.playing:
            room.answer(room.dialogue.asking)
    started = room.game.record.started
    return [(player, started.names.get(player, "")) for player in started.players]


def test_after_a_restart_they_swap_colours_and_keep_their_match(room):
    new_game(room)
    tap_at(room, "Mia?", "Yellow?")
    assert room.captions[-3:] == ["You're Yellow!", "Who's after Mia?", "Ben?"]
    tap_at(room, "Ben?", "Green?", "Is that everyone, Ben?")
    assert seated(room) == [("yellow", "Mia"), ("green", "Ben")]
    assert "Mia has two wins." in win(room, "yellow")


def test_they_are_known_in_the_other_game_too(room):
    new_game(room, "seals")
    tap_at(room, "Ben?", "Turtle?", "Mia?", "Otter?", "Is that everyone, Mia?")
    assert seated(room) == [("turtle", "Ben"), ("otter", "Mia")]


def test_the_most_recent_come_first_and_each_hears_their_own_colour_first(room):
    room.start(Seat("purple", "Cy"), Seat("orange", "BEN"))
    room.press(Join("green", "Di"))
    room.start()
    new_game(room)
    assert offered(room) == ["Cy?", "BEN?", "Di?", "Mia?", "Someone else?"]
    tap_at(room, "BEN?")
    assert offered(room)[:4] == ["Orange?", "Yellow?", "Purple?", "Green?"]


def test_a_name_that_cannot_be_said_falls_back_to_the_childs_last_seat_in_this_game(room):
    room.start(Seat("otter", "Mia"), game="seals")
    for game, seats in ("piranha", ["green", "yellow"]), ("seals", ["otter", "yellow"]):
        new_game(room, game)
        names = [cue for cue in room.dialogue.choices.values() if cue.name]
        assert [cue.values["player"] for cue in names] == seats


def test_a_visitor_joins_with_no_name(room):
    new_game(room)
    tap_at(room, "Someone else?", "Green?", "Mia?", "Purple?", "Is that everyone, Mia?")
    assert seated(room) == [("green", ""), ("purple", "Mia")]


def test_once_every_known_child_has_a_seat_the_colours_are_named(room):
    new_game(room)
    tap_at(room, "Mia?", "Green?", "Ben?", "Yellow?")
    assert offered(room) == ["Is that everyone, Ben?", "Orange?", "Purple?", "Shall I play too?"]


def test_a_tap_at_the_wrong_name_is_undone_by_waiting(room):
    new_game(room)
    tap_at(room, "Mia?")
    room.hear("who_plays")
    tap_at(room, "Ben?", "Green?", "Shall I play too?", "Shall I play gently?")
    assert seated(room) == [("green", "Ben"), ("yellow", "")]


def test_a_whole_class_makes_two_short_lists(room):
    for first, second in zip(CLASS[-2::-2], CLASS[::-2], strict=True):
        room.start(Seat("green", first), Seat("yellow", second))
    new_game(room)
    assert offered(room) == [*(f"{name}?" for name in CLASS[:4]), "Someone else?"]
    tap_at(room, "Someone else?")
    assert offered(room)[:-1] == ["Someone new?", *(f"{name}?" for name in CLASS[4:12])]
    tap_at(room, "Child L?", "Purple?", "Someone else?", "Someone new?", "Orange?")
    assert seated(room) == [("purple", "Child L"), ("orange", "")]


def test_the_computer_is_no_child(room):
    room.start(MIA, Seat("yellow", "Hal", "best"))
    new_game(room)
    assert offered(room) == ["Mia?", "Ben?", "Someone else?"]


def test_a_renaming_reaches_the_list_that_is_being_read_out_and_those_who_are_seated(room):
    room.start(MIA, BEN, Seat("purple", "Cy"))
    new_game(room)
    tap_at(room, "Mia?", "Orange?")
    from_the_page(room, lambda page: page.forget("Ben"))
    assert offered(room) == ["Cy?", "Someone else?", "Shall I play too?"]
    from_the_page(room, lambda page: page.rename("Mia", "Mina"))
    from_the_page(room, lambda page: page.rename("Cy", "Cyrus"))
    tap_at(room, "Cyrus?", "Green?", "Is that everyone, Cyrus?")
    from_the_page(room, lambda page: page.forget("Cyrus"))
    assert seated(room) == [("orange", "Mina"), ("green", "")]
    new_game(room)
    assert offered(room) == ["Mina?", "Someone else?"]


def test_the_voice_is_told_whom_to_expect_and_drops_a_name_before_its_speech_is_purged(
    room, monkeypatch
):
    told = []
    monkeypatch.setattr(Speaker, "know", lambda _voice, names: told.append(list(names)))
    monkeypatch.setattr(Speaker, "forget_other_names", lambda _voice: told.append("purge"))
    room.power_on()
    room.start(MIA, BEN)
    room.press(Join("purple", "Cy"))
    from_the_page(room, lambda page: page.forget("Ben"))
    assert told == [["Mia", "Ben"], ["Mia", "Ben", "Cy"], ["Mia", "Cy"], "purge"]


def test_a_latecomer_joins_by_name_from_the_menu(room):
    room.start(MIA, "orange")
    room.menu("join")
    assert offered(room)[:2] == ["Ben?", "Someone else?"]
    tap_at(room, "Ben?", "Purple?")
    assert room.events[-1] == {"event": "joined", "player": "purple", "name": "Ben"}


def test_a_leaver_comes_back_by_name_to_their_own_colour(room):
    room.start(MIA, BEN, "purple")
    room.menu("skip_or_leave", "yellow")
    room.menu("join")
    tap_at(room, "Ben?", "Yellow?")
    assert room.events[-1] == {"event": "joined", "player": "yellow", "name": "Ben"}


def test_turning_it_down_while_they_join_unseats_nobody(room):
    new_game(room)
    tap_at(room, "Ben?", "Purple?")
    room.menu("quieter")
    tap_at(room, "Mia?", "Green?", "Is that everyone, Mia?")
    assert seated(room) == [("purple", "Ben"), ("green", "Mia")]


def test_a_head_start_goes_with_the_child_to_another_colour(room):
    room.start(MIA, BEN, head_start="green")
    new_game(room)
    tap_at(room, "Mia?", "Yellow?", "Ben?", "Green?", "Is that everyone, Ben?")
    tap_at(room, "Play like last time?")
    seated(room)
    assert room.game.record.started.head_start == "yellow"


def test_simulated_children_play_under_no_real_childs_name(room):
    room.power_on()
    room.until(lambda: room.children.tend(room.clock.now_s()) or room.game.playing, 600)
    started = room.game.record.started
    assert (len(started.players), started.names) == (2, {})
