"""Choosing another way to play with the button alone, and having it remembered."""

import pytest
from msgspec.structs import asdict, replace

from piranha_firmware.errors import UserError
from piranha_firmware.store.writer import Store
from piranha_firmware.table.inputs import NewGame, Seat, Way
from piranha_firmware.table.orders import Situation, check
from tests.firmware.room import Room
from tests.firmware.table.remembering import BEN, MIA, win

EVERYTHING = Way("quick", "orange", "surprise", real_die=True)
BUT_THE_DIE = replace(EVERYTHING, real_die=False)


def join(room, players=("yellow", "orange")):
    for key in *players, "everyone":
        room.answer(key)
    return room


def change(room, *changes):
    for keys in changes:
        for key in keys.split():
            room.answer(key)


def begin(room):
    """Lets the questions pass. Returns the way in which the game starts."""
    while not room.game.playing:
        room.until(lambda: room.game.playing or room.dialogue.asking in ("yes", "yellow"))
        if not room.game.playing:
            room.answer(room.dialogue.asking)
    return Way.of(room.game.record.started)


def switch_on_for_a_new_game(room, players=("yellow", "orange")):
    room.power_on()
    room.said.clear()
    room.answer("new")
    room.answer("piranha")
    join(room, players)


def test_an_ordinary_game_takes_one_tap():
    room = join(Room(game="piranha"))
    room.hear("everyone_in")
    room.answer("begin")
    assert begin(room) == Way()
    assert room.said[: room.said.index("meanest_face")] == ["usual_game"]
    assert not {"variant", "head_start", "pulled_by"} & room.events[0].keys()


@pytest.mark.parametrize(
    ("changes", "way", "told"),
    [
        (["team"], Way("team"), ["team_goal", "appetite"]),
        (["team-hard"], Way("team-hard"), ["team_goal", "appetite"]),
        (["quick"], Way("quick"), ["first_to"]),
        (["head_start orange"], Way(head_start="orange"), ["first_to", "head_start"]),
        (["head_start orange", "team"], Way("team"), ["team_goal", "appetite"]),
        (["who_pulls children"], Way(pulled_by="children"), []),
        (["quick", "head_start orange", "who_pulls surprise"], BUT_THE_DIE, []),
    ],
)
def test_the_button_alone_chooses(changes, way, told):
    room = join(Room(game="piranha"))
    change(room, *changes)
    assert begin(room) == way
    assert room.said[room.said.index("starts") - len(told) : room.said.index("starts")] == told


def test_every_choice_can_be_taken_back_next_time():
    room = Room().start("yellow", "orange", **asdict(EVERYTHING))
    switch_on_for_a_new_game(room)
    change(room, "usual_game", "button_die", "who_pulls servo")
    assert begin(room) == Way()


@pytest.mark.parametrize(
    ("keys", "told"),
    [
        ("team", "team game"),
        ("quick", "quick game"),
        ("team-hard", "hard team game"),
        ("head_start orange", "A head start for Orange!"),
        ("head_start", "No head start, then."),
        ("real_die", "You throw your own die!"),
        ("who_pulls children", "You get to pull the lever!"),
        ("who_pulls", "I'll pull the lever!"),
    ],
)
def test_a_choice_is_confirmed_aloud(keys, told):
    room = join(Room(game="piranha"))
    change(room, keys)
    room.hear("ready")
    assert told in room.captions[-2]
    assert "?" not in room.captions[-2]


def test_a_child_who_taps_at_everything_gets_the_usual_game():
    room = join(Room(game="piranha"))
    for _ in range(10):
        room.until(lambda: room.dialogue.asking or room.game.playing)
        if not room.game.playing:
            room.answer(room.dialogue.asking)
    assert Way.of(room.game.under_way.started) == Way()


def test_left_alone_nothing_changes():
    room = join(Room(game="piranha"))
    assert begin(room) == Way()


def test_it_offers_only_what_can_be_had():
    room = join(Room(game="piranha", camera=False, servo=False))
    assert " ".join(room.dialogue.choices) == "begin team quick team-hard head_start no"


def test_a_game_with_one_other_way_asks_for_it_directly():
    room = join(Room(game="seals"), ["otter"])
    room.answer("real_die")
    assert "usual_game" not in room.said


def test_the_choice_outlasts_switching_off_and_a_game_of_the_other_kind(tmp_path):
    room = Room(store=lambda: Store.open(tmp_path))
    room.start("yellow", "orange", **asdict(EVERYTHING))
    room.game.put_away()
    room.start("otter", game="seals")
    switch_on_for_a_new_game(room)
    assert begin(room) == EVERYTHING
    assert "like_last_time" in room.said
    room.store.close()


def test_a_head_start_is_not_kept_for_a_child_who_stays_away():
    room = Room().start("yellow", "orange", variant="quick", head_start="orange")
    switch_on_for_a_new_game(room, ["yellow", "green"])
    assert begin(room) == Way("quick")


def test_the_same_players_keep_their_way_and_are_asked_nothing():
    room = Room().start("yellow", "orange", **asdict(EVERYTHING))
    room.power_on()
    room.answer("same")
    room.until(lambda: room.game.playing, limit_s=5)
    assert Way.of(room.game.record.started) == EVERYTHING


def test_the_same_players_can_change_their_way_and_keep_their_names_and_match():
    room = Room(camera=False).start(MIA, BEN)
    win(room, "green")
    room.power_on()
    for key in "same_other_way", "quick", "head_start", "yellow":
        room.answer(key)
    assert "Ben?" in room.captions
    assert begin(room) == Way("quick", "yellow")
    assert "Mia has two wins." in win(room, "green")


def test_the_same_players_are_offered_no_other_way_where_there_is_none():
    room = Room(camera=False).start("otter", game="seals")
    room.power_on()
    room.until(lambda: room.dialogue.asking)
    assert list(room.dialogue.choices) == ["carry_on", "same", "new"]


@pytest.mark.parametrize(
    ("game", "way", "reason"),
    [
        ("piranha", {"variant": "long"}, "variants are team, quick, team-hard"),
        ("piranha", {"variant": "team", "head_start": "green"}, "Nobody can have a head start"),
        ("piranha", {"rules": {"green_fish": 1}, "head_start": "green"}, "Nobody can have"),
        ("piranha", {"head_start": "purple"}, "for a child who is playing"),
        ("piranha", {"head_start": "yellow"}, "for a child who is playing"),
        ("piranha", {"pulled_by": "cat"}, "children, surprise"),
        ("seals", {"variant": "team"}, "no variants"),
        ("seals", {"head_start": "otter"}, "Nobody can have a head start"),
        ("seals", {"pulled_by": "children"}, "no lever"),
    ],
)
def test_an_order_for_what_cannot_be_is_refused(game, way, reason):
    seats = (Seat("otter"),) if game == "seals" else (Seat("green"), Seat("yellow", "", "best"))
    with pytest.raises(UserError, match=reason):
        check(Situation.of(Room().table), NewGame(game, seats, way.pop("rules", {}), Way(**way)))
