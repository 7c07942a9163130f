import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from piranha_rules.facts import Left, Rolled, Started, Won
from piranha_rules.game import Arrange, Release, Roll
from piranha_rules.record import Record
from piranha_rules.referee import Legal, judge
from piranha_rules.river.board import Move, write_river
from piranha_rules.river.facts import Amended, Attacked, Blocked, Moved, Swam, Tidied
from piranha_rules.river.game import PIRANHA_PANIC
from tests.rules.positions import BARE, COLOURS, game, keys, odds_of


def river(record):
    return record.game.view(record.state)["river"]


@pytest.mark.parametrize(("face", "count"), [("1", 1), ("2", 2), ("piranha", 4)])
def test_the_second_roll_says_how_many_attack(face, count):
    assert game(BARE, "piranha", face).ask.count == count


def test_no_more_attack_than_the_box_has():
    assert game(BARE, "piranha", "piranha", piranhas=3).ask.count == 3


@pytest.mark.parametrize("faces", [("fish",), ("piranha", "fish")])
def test_the_little_fish_passes_the_turn(faces):
    assert game(BARE, *faces).ask.player == "yellow"


def test_a_player_who_cannot_move_is_passed_over():
    record = game("..../..../..../..../YYPP", players=("green", "yellow", "purple"))
    kept, story = record.add((Rolled("green", "2"),))
    assert kept[-1] == Blocked("green")
    assert keys(story) == ["number", "blocked"]
    assert record.ask.player == "yellow"


def test_eaten_fish_start_again_and_the_turn_passes_once_the_river_is_blue():
    record = game("..../.GY./..../..../....", "piranha", "1")
    _, story = record.add((Attacked(("b4",), ("b4",)),))
    assert keys(story) == ["eaten", "flip_back", "how_to_start_again", "narrow_escape"]
    assert (record.state.turn, record.state.position.waiting("green")) == ("green", 3)
    record.add((Tidied(),))
    assert record.ask.player == "yellow"


def test_the_third_fish_wins():
    record = game("G.../..../..../..../....", "2", safe={"green": 2})
    assert record.add((Moved("green", "a5", "safe"),))[0][-1] == Won(("green",))


def test_with_a_marble_lost_everyone_races_two():
    record = game("G.../..../..../..../....", "1", safe={"green": 1}, yellow_fish=2)
    record.add((Moved("green", "a5", "safe"),))
    assert record.over


def test_the_last_player_left_wins():
    record = game("Y.../..../..../..../....")
    record.add((Left("yellow"),))
    assert (record.ask.winners, river(record)) == (("green",), BARE)


def test_the_last_fish_and_a_comeback_are_noticed():
    record = game("GY../..../..../..../....", "1", safe={"green": 1})
    assert "last_fish" in keys(record.add((Moved("green", "a5", "safe"),))[1])
    record = game("Y.../..../..../..../....", "1")
    told = []
    for origin, target in [("start", "d1"), ("d1", "d3"), ("d3", "d5"), ("start", "b1")]:
        told.append(keys(record.add((Moved("green", origin, target),))[1]))
        record.add((Rolled("yellow", "fish"), Rolled("green", "2")))
    assert told == [[], [], ["all_at_the_top"], []]
    record = game("Y.../..../..../..../....", "piranha", "1", players=("yellow", "green"))
    record.add((Attacked(()), Tidied(), Rolled("green", "piranha"), Rolled("green", "1")))
    record.add((Attacked(("a5",)), Tidied(), Rolled("yellow", "fish"), Rolled("green", "1")))
    assert keys(record.add((Moved("green", "start", "a1"),))[1]) == ["comeback"]


def test_unseen_it_asks_about_home_exactly_when_a_fish_could_be_there():
    record, asked = game(BARE), []
    for home in [False, False, True, False, False, False]:
        record.add((Rolled("green", "2"),))
        asked.append(bool(record.ask.unseen.choices))
        record.add((Swam("green", home), Rolled("yellow", "fish")))
    assert asked == [False, False, True, False, False, True]
    assert river(record) is None


def test_an_unknown_position_is_picked_up_only_when_it_is_plain():
    record = game(BARE, "1")
    record.add((Swam("green", home=False),))
    assert record.ask.adopt(odds_of("..../..../..../..../.*..")) is None
    assert record.ask.adopt(odds_of("..../..../..../..../GGGG")) is None
    record.add(record.ask.adopt(odds_of("..../..../..../..../.G..")))
    assert river(record) == "..../..../..../..../.G.."


def test_unclaimed_marbles_are_offered_to_those_who_swam_far_enough_and_miss_a_fish():
    record = game("GY../..../..../..../....", "1")
    record.add((Swam("green", home=False), Rolled("yellow", "1"), Swam("yellow", home=False)))
    record.add(record.ask.adopt({**odds_of(BARE), "safe": {"2": 1.0}}))
    for player in ("yellow", "green"):
        choices = {choice.key: choice.facts for choice in record.ask.choices}
        assert list(choices) == ["green", "yellow"]
        record.add(choices[player])
    assert record.state.position.safe == {"green": 1, "yellow": 1}
    assert record.ask.player == "green"


def test_a_spare_marble_is_not_asked_about_when_no_fish_can_have_got_home():
    record = game(BARE, "1")
    record.add((Swam("green", home=False),))
    record.add(record.ask.adopt({**odds_of("..../..../..../..../.G.."), "safe": {"1": 1.0}}))
    assert record.ask.player == "yellow"


def test_undo_takes_back_a_move_with_its_amendment_and_the_roll_keeps_its_face():
    record = game(BARE, "2")
    record.add((Moved("green", "start", "b1"), Amended("green", "start", "b2")))
    record.add((Rolled("yellow", "piranha"),))
    assert river(record) == "..../..../..../.G../...."
    undone = [record.undo()[0].facts for _ in range(3)]
    assert (undone, river(record), record.owed_roll.face) == ([1, 2, 1], BARE, "2")
    record.add((Rolled("green", "2"), Moved("green", "start", "a2")))
    assert record.owed_roll.face == "piranha"


@pytest.mark.parametrize(
    "position",
    [
        {"river": "GGGG/..../..../..../...."},
        {"river": "P.../..../..../..../...."},
        {"river": BARE, "safe": {"green": -1}},
        {"river": BARE, "safe": {"green": "1"}},
        {},
    ],
)
def test_an_impossible_correction_is_refused(position):
    with pytest.raises(ValueError, match=r"fish|playing|position"):
        PIRANHA_PANIC.correct(game().state, position)


house_rules = st.fixed_dictionaries(
    {
        "piranha_row_costs_a_step": st.booleans(),
        "short_moves": st.booleans(),
        "forward_only": st.booleans(),
        "green_fish": st.integers(1, 3),
    }
)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(house_rules, st.integers(2, 4), st.integers(0, 2**32))
def test_every_game_ends_with_every_legal_move_accepted_and_no_fish_lost(rules, count, seed):
    chance, players = random.Random(seed), tuple(COLOURS.values())[-count:]
    record = Record(PIRANHA_PANIC, Started(players, "piranha", rules))
    for _ in range(5000):
        state, ask = record.state, record.ask
        before = state.position
        if record.over:
            assert before.safe[ask.winners[0]] == before.fish_each
            return
        if isinstance(ask, Roll):
            record.add((Rolled(ask.player, chance.choice(ask.faces)),))
        elif isinstance(ask, Release):
            record.add(
                (Attacked(tuple(s for s in before.fish if chance.random() < 0.15)), Tidied())
            )
        else:
            assert isinstance(ask, Arrange)
            move = max(state.moves, key=lambda m: (m.target > m.origin[:1]) + chance.random() * 3)
            after = before.after(state.turn, move)
            found = judge(ask.watch, odds_of(write_river(after.fish), sum(after.safe.values())))
            assert found == Legal(found.option)
            assert found.option.facts == (Moved(state.turn, *move),)
            record.add(found.option.facts)
            # A fish that landed on another would have wiped it out.
            arrived, entered = move.target == "safe", move.origin == "start"
            assert len(record.state.position.fish) == len(before.fish) + entered - arrived
        record.state.position.check()
    pytest.fail("the game did not end")


def test_a_hint_is_the_best_move_in_words():
    record = game("..../..Y./..../..G./G...", "2")
    assert Move("c2", "c4") not in record.state.moves
    hint = record.game.hint(record.state)
    assert (keys(hint), hint[1].values) == (["pick_back", "step"], {"count": 2})
