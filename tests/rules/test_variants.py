"""What it takes to win in each variant."""

from piranha_rules.facts import Left, Rolled, Started, Won
from piranha_rules.record import Record
from piranha_rules.river import lines
from piranha_rules.river.facts import Attacked, Placed
from piranha_rules.river.game import PIRANHA_PANIC

EMPTY = "..../..../..../..../...."
TWO = ("yellow", "green")


def game(variant=None, players=TWO, **started):
    return Record(PIRANHA_PANIC, Started(players, "piranha", variant=variant, **started))


def place(record, river=EMPTY, **safe):
    return record.add((Placed(river, {**record.state.position.safe, **safe}),))


def attack(record, *eaten, seen=True):
    turn = record.state.turn
    return record.add((Rolled(turn, "piranha"), Rolled(turn, "2"), Attacked(eaten, seen=seen)))


def test_a_team_wins_together():
    record = game("team-hard")
    place(record, yellow=3)
    assert not record.over
    place(record, green=record.state.goal.fish - 3)
    assert record.facts[-1] == Won(TWO)
    assert record.ask.verdict == (lines.TEAM_WINS(),)


def test_a_team_loss_is_a_win_of_nobody():
    record = game("team-hard")
    place(record, "YYY./GGG./..../..../....")
    attack(record, *("a5", "b5", "c5", "a4", "b4", "c4")[: record.state.goal.appetite])
    assert record.facts[-1] == Won(())
    assert record.ask.verdict == (lines.PIRANHAS_FULL(),)


def test_the_last_of_a_team_plays_on_for_a_goal_within_reach():
    record = game("team-hard")
    record.add((Left("yellow"),))
    assert not record.over
    assert [excuse.key for excuse in record.game.excuses(record.state)] == ["skip"]
    place(record, green=3)
    assert record.facts[-1] == Won(("green",))
