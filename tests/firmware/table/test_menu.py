import pytest

from piranha_firmware.errors import UserError
from piranha_firmware.runtime.loop import TICK_S, Ending
from piranha_firmware.table.inputs import Command, Correct, EnterFace, NewGame, Press, Seat, Teach
from piranha_firmware.table.orders import Situation, check
from tests.firmware.room import Room
from tests.rules.positions import BARE


@pytest.fixture
def room():
    return Room().start("green", "yellow", "purple")


def test_the_menu_opens_once_and_times_out_harmlessly(room):
    room.roll("2")
    room.said.clear()
    for _ in range(3):
        room.press(Press.HOLD)
    room.until(lambda: "swim" in room.said)
    assert room.said[: room.said.index("swim") + 1] == [
        *("help", "switch_off", "quieter", "louder", "skip_or_leave", "join_in", "new_game"),
        *("grown_ups", "menu_closed", "swim"),
    ]
    assert room.kinds == ["started", "rolled"]


REACTION_S = 0.5  # from the end of the words
NEEDS = {
    "undo": (["help", "undo"], lambda room: room.kinds[-1] == "undone"),
    "say again": (["help", "say_again"], lambda room: "swim" in room.said),
    "quieter": (["quieter"], lambda room: room.voice.volume < room.settings.sound.volume),
    "switch off": (["switch_off", "yes"], lambda room: room.loop.ending is Ending.SWITCHED_OFF),
}


def seconds_to(need, language):
    """From the moment that the hold is recognised, until the choice has taken effect."""
    room = Room(say_s=None, settings={"sound.language": language}).start("green", "yellow")
    room.step_s = TICK_S
    room.roll("2")
    room.wait(8)
    room.said.clear()
    (keys, is_done), began_s = NEEDS[need], room.clock.now_s()
    room.press(Press.HOLD)
    for key in keys:
        room.until(lambda key=key: room.dialogue.asking == key and room.dialogue.answerable)
        room.wait(REACTION_S - TICK_S)
        assert not is_done(room)
        room.press()
    room.until(lambda: is_done(room))
    return room.clock.now_s() - began_s


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("need", NEEDS)
def test_what_is_needed_most_is_at_most_ten_seconds_away(need, language):
    assert seconds_to(need, language) <= 10


@pytest.mark.parametrize("key", ["help", "switch_off", "skip_or_leave", "join", "new_game"])
def test_one_stray_tap_costs_the_players_nothing(room, key):
    room.roll("fish")
    room.menu(key)
    room.until(lambda: room.dialogue.asking == "roll")
    assert (room.kinds, room.loop.ending) == (["started", "rolled"], None)


def test_what_is_said_again_is_said_in_full(room):
    room.roll(*["fish"] * 6)
    assert room.captions[-1] == "Go Green!"
    room.menu("say_again")
    assert "Green" in room.captions[-1].replace("Go Green!", "")


def test_undo_talks_the_fish_back_and_does_not_take_the_same_move_again(room):
    room.roll("2")
    room.move("start", "a2")
    room.menu("undo")
    room.hear("take_off")
    assert (room.kinds[-1], room.view["river"]) == ("undone", BARE)
    room.move("a2", "start")
    room.hear("swim")
    room.move("start", "d2")
    assert room.view["river"] == "..../..../..../...G/...."


def test_several_steps_back_every_roll_returns_with_its_face(room):
    room.roll("fish", "piranha", "2")
    room.menu("undo", "yes", "yes")
    for _ in range(3):
        room.answer("roll")
    assert [e["face"] for e in room.events if "face" in e] == ["fish", "piranha", "2"] * 2


def test_undo_works_in_every_scene_of_a_whole_game():
    room, tried = Room(seed=2), set()

    def undo_somewhere_new():
        table = room.table
        where = (
            table.dialogue.scene,
            table.game.record and table.game.record.state.phase,
            bool(room.toy.state.hand),
        )
        if (
            table.game.record
            and table.game.record.can_undo
            and where not in tried
            and table.dialogue.scene != "menu"
        ):
            tried.add(where)
            room.children.go_away()
            facts = len(table.game.record.facts)
            room.menu("undo")
            assert room.kinds[-1] == "undone"
            assert len(table.game.record.facts) < facts
            room.children.habits.set_out(table.game.record)

    room.let_children_play(each_step=undo_somewhere_new)
    room.let_children_play(each_step=undo_somewhere_new)
    assert {scene for scene, _, _ in tried} >= {"roll", "move", "attack", "countdown", "over"}


def test_undo_wakes_it_from_a_nap(room):
    room.roll("fish")
    room.hear("sleeping")
    room.menu("undo")
    assert room.view["turn"] == "green"


def test_a_hint_comes_in_place_of_the_call_to_swim(room):
    room.roll("2")
    room.menu("hint")
    room.hear("hint")
    assert room.said[0] == "pick_new"


def test_skipping_and_leaving(room):
    room.roll("1")
    room.move("start", "a1")
    room.menu("skip_or_leave", "skip")
    assert room.view["turn"] == "purple"
    room.menu("skip_or_leave", "green")
    room.hear("take_off")
    room.move("a1", "start")
    room.roll("fish")
    assert room.view["turn"] == "yellow"


def test_nobody_skips_a_piranha(room):
    room.roll("piranha")
    room.press(Press.HOLD)
    assert "skip_or_leave" not in room.dialogue.choices


def test_a_new_game_must_be_confirmed(room):
    room.menu("new_game")
    room.roll("fish")
    room.menu("new_game", "yes", "seals")
    assert room.game.toy == "seals"


def test_switch_off_says_goodbye_first(room):
    room.menu("switch_off", "yes")
    assert (room.said[-1], room.loop.ending) == ("goodbye", None)
    room.wait(1.5)
    assert room.loop.ending is Ending.SWITCHED_OFF


def test_the_volume_goes_down_but_never_to_silence(room):
    room.menu(*["quieter"] * 7)
    assert room.loop.settings.current.sound.volume == 10
    room.answer("louder")
    assert room.loop.settings.current.sound.volume == 25


def test_it_speaks_the_pages_address_and_code(room):
    room.loop.pairing_code = lambda: "048 151"
    room.loop.page_address = lambda: "192.0.2.7:8080"
    room.menu("grown_ups", "address")
    assert "192.0.2.7:8080. The code is 048 151." in room.captions[-1]


GREEN, YELLOW = Seat("green"), Seat("yellow")


@pytest.mark.parametrize(
    ("order", "why"),
    [
        (NewGame("chess", (GREEN, YELLOW)), "games are"),
        (NewGame("piranha", (GREEN,)), "2 or more"),
        (NewGame("piranha", (GREEN, GREEN)), "different"),
        (NewGame("piranha", (GREEN, YELLOW), {"green_fish": 0}), "different"),
        (NewGame("piranha", (GREEN, YELLOW), {"passing": "yes"}), "passing"),
        (NewGame("piranha", (GREEN, YELLOW), {"die": [1]}), "die"),
        (NewGame("piranha", (GREEN, YELLOW), {"die": ["fish"]}), "die needs"),
        (NewGame("piranha", (GREEN, YELLOW), {"flying": True}), "flying"),
        (NewGame("piranha", (GREEN, Seat("yellow", "x" * 25))), "24"),
        (NewGame("piranha", (GREEN, Seat("yellow", "\x1b[2J"))), "control"),
        (NewGame("piranha", (GREEN, Seat("yellow", computer="cruel"))), "levels"),
        (Correct({"river": "O.../..../..../..../...."}, revision=1), "not playing"),
        (Correct({"river": "G.../..../..../..../...."}, revision=0), "moved on"),
        (EnterFace("6"), "shows only"),
        (Teach("chess"), "games are"),
        (Command.UNDO, "nothing to undo"),
        (Command.HINT, "hint needs"),
    ],
)
def test_an_order_that_makes_no_sense_is_refused_and_changes_nothing(room, order, why):
    with pytest.raises(UserError, match=why):
        check(Situation.of(room.table), order)
    room.press(order)
    assert (room.kinds, room.dialogue.scene) == (["started"], "roll")


def test_with_no_camera_an_undo_still_asks_for_the_fish_back():
    room = Room(camera=False).start()
    room.roll("2")
    room.until(lambda: room.kinds[-1] == "swam")
    room.menu("undo")
    assert room.said[-3:] == ["undone", "put_back", "undo_more"]


def test_a_win_can_be_undone_until_the_next_game_is_being_set_up():
    room = Room().start(river="G.../..../..../..../....", safe={"green": 2})
    room.roll("1")
    room.move("a5", "safe")
    room.hear("same_players")
    check(Situation.of(room.table), Command.UNDO)
    room.answer("new")
    room.menu("help")
    assert "undo" not in room.dialogue.choices


def test_leaving_the_other_toys_teaching_returns_to_the_games_own(room):
    room.press(Teach("seals"))
    room.press(Press.HOLD)
    room.roll("1")
    room.move("start", "a1")
    assert room.kinds[-1] == "moved"
