"""What it takes to win in each variant."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from piranha_firmware.games.events import to_event
from piranha_rules.cues import Cue
from piranha_rules.facts import Joined, Left, Rolled, Started, Won
from piranha_rules.game import Choose, Release, Roll
from piranha_rules.record import Record
from piranha_rules.river import lines
from piranha_rules.river.board import COLOURS
from piranha_rules.river.facts import Attacked, Caught, Moved, Placed, Swam, Tidied
from piranha_rules.river.game import PIRANHA_PANIC
from tests.rules.race import like_a_child, turns
from tests.rules.rulebook import check_ending, check_piranha_panic

EMPTY = "..../..../..../..../...."
TWO = ("yellow", "green")


def game(variant=None, players=TWO, **started):
    return Record(PIRANHA_PANIC, Started(players, "piranha", variant=variant, **started))


def told(added):
    return [part for part in added[1] if isinstance(part, Cue)]


def place(record, river=EMPTY, **safe):
    return record.add((Placed(river, {**record.state.position.safe, **safe}),))


def attack(record, *eaten, seen=True):
    turn = record.state.turn
    return record.add((Rolled(turn, "piranha"), Rolled(turn, "2"), Attacked(eaten, seen=seen)))


def swim_home(record, river="YG../..../..../..../....", origin="a5", **safe):
    """Yellow's turn."""
    place(record, river, **safe)
    return record.add((Rolled("yellow", "1"), Moved("yellow", origin, "safe")))


def played_out(record, seed):
    """The benchmark's game, told to the rules until they call it over. Returns its events."""
    facts = [record.started]
    choosers = dict.fromkeys(record.started.players, like_a_child)
    for player, faces, move, eaten, _ in turns(choosers, 0, random.Random(seed)):
        turn = [Rolled(player, face) for face in faces]
        turn += [Moved(player, *move)] if move else []
        turn += [] if eaten is None else [Attacked(eaten), Tidied()]
        for fact in turn:
            facts += record.add((fact,))[0]
            if record.over:
                return [to_event(fact) for fact in facts]
    raise AssertionError("every fish is home, and the game goes on")


@pytest.mark.parametrize(
    ("variant", "head_start"),
    [("team", None), ("team-hard", None), ("quick", None), ("quick", "orange"), (None, "orange")],
)
@settings(max_examples=15, deadline=None, derandomize=True)
@given(players=st.integers(2, 4), seed=st.integers(0, 10_000))
def test_whole_games_agree_with_the_second_reading(variant, head_start, players, seed):
    check_piranha_panic(played_out(game(variant, COLOURS[:players], head_start=head_start), seed))


@pytest.mark.parametrize("variant", [None, "team"])
def test_the_second_reading_objects_to_a_game_played_by_other_rules(variant):
    started, *rest = played_out(game("quick", COLOURS[:3]), seed=1)
    with pytest.raises(AssertionError):
        check_ending([started | {"variant": variant}, *rest])


@settings(max_examples=60, deadline=None, derandomize=True)
@given(variant=st.sampled_from(["team", "team-hard", "quick"]), seed=st.integers(0, 10_000))
def test_whoever_comes_or_goes_a_game_with_no_camera_ends_and_calls_only_those_who_can_swim(
    variant, seed
):
    chance = random.Random(seed)
    record = game(variant, COLOURS[: chance.randint(2, 4)], rules={"yellow_fish": 1 + seed % 3})
    place(record, None)
    for _ in range(2000):
        ask, state = record.ask, record.state
        if record.over:
            assert set(ask.winners) <= set(state.players)
            return
        assert state.turn in state.players
        upsets = [excuse.facts for excuse in record.game.excuses(state)]
        upsets += [(Joined(seat),) for seat in record.game.free_seats(state)]
        if upsets and chance.random() < 0.1:
            record.add(chance.choice(upsets))
        elif isinstance(ask, Roll):
            assert not state.has_finished(ask.player)
            record.add((Rolled(ask.player, chance.choice(ask.faces)),))
        elif isinstance(ask, Release):
            record.add(ask.unseen)
        else:
            asked = ask if isinstance(ask, Choose) else ask.unseen
            record.add(chance.choice([asked.otherwise, *(each.facts for each in asked.choices)]))
    raise AssertionError("the game did not end")


def test_a_team_wins_together():
    record = game("team")
    swim_home(record, green=2)
    assert record.facts[-1] == Won(TWO)
    assert record.ask.verdict == (lines.TEAM_WINS(),)


def test_a_team_loss_is_a_win_of_nobody_and_undo_takes_it_back():
    record = game("team-hard")
    place(record, "YYY./..../..../..../....")
    attack(record, "a5", "b5", "c5")
    assert record.facts[-1] == Won(())
    assert record.ask.verdict == (lines.PIRANHAS_FULL(),)
    record.undo()
    assert (record.over, record.state.eaten) == (False, 0)


def test_a_team_hears_how_both_sides_stand_whenever_that_changes():
    record = game("team")
    assert lines.TEAM_TO_GO(count=2) in told(swim_home(record))
    assert lines.PIRANHAS_TO_GO not in [cue.line for cue in told(attack(record))]
    record.add((Tidied(),))
    assert lines.PIRANHAS_TO_GO(count=3) in told(attack(record, "b5"))


def test_a_child_whose_fish_are_all_home_cheers_the_rest_of_the_team_on():
    record = game("team-hard")
    assert lines.CHEER_THEM_ON(player="yellow") in told(swim_home(record, yellow=2))
    record.add((Rolled("green", "fish"),))
    assert record.ask.player == "green"


def test_the_computer_does_not_tell_itself_to_cheer():
    record = game("team-hard", computers={"yellow": "best"})
    assert lines.CHEER_THEM_ON not in [cue.line for cue in told(swim_home(record, yellow=2))]


def test_with_no_camera_a_team_counts_the_catch_and_is_asked_twice_before_it_loses():
    record = game("team-hard")
    record.add((Rolled("yellow", "2"), Swam("yellow", home=False)))
    attack(record, seen=False)
    for question in lines.CAUGHT_ANY(), lines.CAUGHT_ANOTHER():
        (choice,) = record.ask.choices
        assert (choice.cue, choice.make_sure) == (question, None)
        record.add(choice.facts)
    assert record.ask.choices[0].make_sure == lines.REALLY_CAUGHT()
    assert told(record.add(record.ask.otherwise)) == [lines.PIRANHAS_TO_GO(count=1)]
    attack(record, seen=False)
    assert record.add((Caught(),))[0][-1] == Won(())


def test_nobody_is_asked_about_a_catch_in_an_empty_river():
    record = game("team")
    attack(record, seen=False)
    assert record.ask.unseen.choices == ()


@pytest.mark.parametrize(("variant", "safe"), [("team", {"green": 2}), ("quick", {"yellow": 1})])
def test_a_win_that_nobody_saw_is_asked_about_twice(variant, safe):
    record = game(variant)
    place(record, None, **safe)
    record.add((Rolled("yellow", "1"),))
    assert record.ask.unseen.choices[0].make_sure == lines.REALLY_HOME(colour="yellow")


def test_coming_and_going_does_not_move_the_goal():
    record = game("team", COLOURS[:3])
    goal = record.state.goal
    record.add((Joined("green"), Left("yellow"), Left("orange")))
    assert (record.state.goal, record.over) == (goal, False)


def test_the_last_of_a_team_plays_on_for_a_goal_within_reach():
    record = game("team-hard")
    record.add((Left("yellow"),))
    assert not record.over
    assert [excuse.key for excuse in record.game.excuses(record.state)] == ["skip"]
    place(record, green=3)
    assert record.facts[-1] == Won(("green",))


def test_in_a_quick_game_of_three_the_first_two_fish_home_both_win():
    record = game("quick", ("yellow", "orange", "green"))
    swim_home(record, green=1)
    assert record.facts[-1] == Won(("yellow", "green"))


@pytest.mark.parametrize("variant", [None, "team", "quick"])
def test_every_variant_can_be_won_with_one_marble_each(variant):
    record = game(variant, COLOURS[:3], rules={"yellow_fish": 1}, head_start="orange")
    assert not record.over
    place(record, yellow=1, orange=1, purple=1)
    assert record.facts[-1] == Won(COLOURS[:3])


@pytest.mark.parametrize("players", [2, 3, 4])
def test_even_in_a_short_game_a_surprise_falls_to_every_child_about_half_the_time(players):
    record = game(players=COLOURS[:players], pulled_by="surprise")
    pulls = dict.fromkeys(COLOURS[:players], 0)
    for player in COLOURS[:players] * 12:
        record.add((Rolled(player, "piranha"), Rolled(player, "1")))
        pulls[player] += record.ask.by_hand == lines.YOUR_PULL(player=player)
        record.add((Attacked(()), Tidied()))
    assert all(4 <= count <= 8 for count in pulls.values()), pulls


def test_a_beaten_team_is_not_told_that_its_fish_just_start_again():
    record = game("team-hard")
    place(record, "..../..../..../..../YG..")
    assert lines.HOW_TO_START_AGAIN() in told(attack(record, "a1", "b1"))
    record.add((Tidied(),))
    place(record, "..../..../..../..../Y...")
    assert lines.HOW_TO_START_AGAIN() not in told(attack(record, "a1"))
