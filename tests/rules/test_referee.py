import pytest

from piranha_rules.referee import Foul, Legal, Partial, Quiet, Unproven, judge
from piranha_rules.river.facts import Amended, Attacked, Moved
from tests.rules.positions import BARE, game, keys, odds_of

RIVER = "..../..../.Y../.G../G..."


def verdict(record, river, earlier=None, **evidence):
    return judge(record.ask.watch, odds_of(river, **evidence), earlier)


def test_nothing_yet():
    assert verdict(game(RIVER, "1"), RIVER) is Quiet.NOTHING_YET


def test_a_legal_move_is_accepted_although_no_colour_can_be_read():
    found = verdict(game(RIVER, "1"), "..../..../.*../..*./*...")
    assert found.option.facts == (Moved("green", "b2", "c2"),)


def test_one_fish_that_seems_to_change_colour_is_no_foul():
    assert isinstance(verdict(game(RIVER, "1"), "..../..../.P../..G./G..."), Legal)


def test_between_attacks_what_may_be_a_flipped_space_or_a_fish_is_the_fish():
    odds = odds_of("..../..../.Y../..G./G...") | {"c2": {"flipped": 0.5, "green": 0.5}}
    assert judge(game(RIVER, "1").ask.watch, odds).option.facts == (Moved("green", "b2", "c2"),)


@pytest.mark.parametrize(("wanted", "count"), [("2", 2), ("1", None)])
def test_a_slot_that_is_probably_full_counts_only_towards_the_right_load(wanted, count):
    odds = odds_of(RIVER, zone="X...") | {"slot4": {"piranha": 0.7, "empty": 0.3}}
    assert game(RIVER, "piranha", wanted).ask.load(odds).count == count


@pytest.mark.parametrize(("chance", "kind"), [(0.85, Unproven), (0.88, Legal)])
def test_a_fish_is_home_only_when_the_count_has_all_but_surely_risen(chance, kind):
    odds = odds_of(BARE) | {"safe": {"0": 1 - chance, "1": chance}}
    assert isinstance(judge(game("G.../..../..../..../....", "1").ask.watch, odds), kind)


def test_a_doubtful_space_that_the_move_does_not_touch_is_no_obstacle():
    assert isinstance(verdict(game(RIVER, "1"), "?.../..../.Y../..G./G..."), Legal)


@pytest.mark.parametrize("seen", ["..../..../.Y../..?./G...", "..../..../.Y../.G../G.?."])
def test_a_doubtful_change_is_neither_a_move_nor_a_foul(seen):
    assert verdict(game(RIVER, "1"), seen) is Quiet.UNSURE


@pytest.mark.parametrize(
    ("roll", "seen", "nudge"),
    [
        ("2", "..../..../.Y../..G./G...", "one_more"),
        ("2", "..../..../.Y../..../G...", "put_down"),
        ("1", "..../..../.Y../.G../....", "put_down"),
    ],
)
def test_part_of_a_move(roll, seen, nudge):
    found = verdict(game(RIVER, roll), seen)
    assert isinstance(found, Partial)
    assert keys(found.nudge) == [nudge]


@pytest.mark.parametrize(
    ("roll", "seen", "reason", "fix"),
    [
        ("1", "..../..../.YG./..../G...", "diagonal", "pick_front step_back"),
        ("1", "..../..../.Y../..../GG..", "backward", "pick_by_lever step"),
        ("2", "..../.G../.Y../..../G...", "jumped", "pick_front step_back"),
        ("1", "..../..../.Y../...G/G...", "too far", "pick_front step_from_lever"),
        ("1", "..../..../.Y.G/.G../G...", "too far", "pick_front step_back"),
        ("1", "..../.Y../..../.G../G...", "someone else's fish", "pick_only step_back"),
        ("1", "..../..../.Y../.G../G..Y", "someone else's fish", "pick_back take_off"),
        ("1", "..../..../.G../.Y../G...", "someone else's fish", "pick_front take_off"),
        ("1", "..../..../.Y../..G./.G..", "two fish moved", "pick_front step_from_lever"),
        ("1", "..../..../..../.G../G...", "another player's fish missing", "fetch put_in_row"),
        ("1", "x.../..../.Y../.G../G...", "a space is flipped", "flip_back"),
    ],
)
def test_a_wrong_position_has_its_reason_and_one_thing_to_put_right(roll, seen, reason, fix):
    found = verdict(game(RIVER, roll), seen)
    assert (found.reason, keys(found.speech)) == (reason, fix.split())


def test_a_fallen_fish_is_put_back_by_a_landmark():
    put = verdict(game("..../.G../.Y../..../....", "1"), "..../.G../..../..../....").speech[-1]
    assert (keys([put]), put.values) == (["put_behind"], {"colour": "green"})


def test_no_step_leads_a_fish_to_where_it_would_seem_to_have_swum():
    put = verdict(game("..../..../.G../..../....", "1"), BARE).step[-1]
    assert put.values["row"] != "middle_row"


def test_a_new_fish_on_the_space_that_the_last_mover_left_is_not_taken_for_theirs():
    record = game("..../..../..G./..../....", "2")
    record.add((Moved("green", "c3", "c5"),))
    found = verdict(record, "..G./..../..Y./..../....")
    assert (found.reason, found.speech[0].values) == ("moved before the roll", {"colour": "yellow"})


def test_sideways_is_a_foul_when_the_house_says_forward_only():
    record = game(RIVER, "1", forward_only=True)
    assert verdict(record, "..../..../.Y../..G./G...").reason == "sideways"


def test_a_fish_is_safe_only_when_it_is_seen_to_arrive():
    record = game("G.../..../..../..../....", "1")
    assert isinstance(verdict(record, BARE, safe=0), Unproven)
    assert verdict(record, BARE, safe=1).option.facts == (Moved("green", "a5", "safe"),)


def test_an_arrival_that_is_only_likely_is_asked_about():
    odds = odds_of(BARE) | {"safe": {"0": 0.2, "1": 0.8}}
    assert isinstance(judge(game("G.../..../..../..../....", "1").ask.watch, odds), Unproven)


def test_a_spare_marble_in_the_safe_area_is_no_arrival():
    river = "G.../..../..../..../...."
    record, earlier = game(river, "1"), odds_of(river, safe=1)
    assert isinstance(verdict(record, BARE, earlier, safe=1), Unproven)
    assert isinstance(verdict(record, BARE, earlier, safe=2), Legal)


def test_an_earlier_undercount_neither_feigns_an_arrival_nor_hides_one():
    river = "G.../..../..../..../...."
    record, earlier = game(river, "1", safe={"yellow": 2}), odds_of(river, safe=1)
    assert isinstance(verdict(record, BARE, earlier, safe=2), Unproven)
    assert isinstance(verdict(record, BARE, earlier, safe=3), Legal)


def test_a_count_that_is_only_probably_higher_makes_no_foul_of_a_lifted_fish():
    odds = odds_of("..../..../.Y../..../G...") | {"safe": {"0": 0.05, "1": 0.95}}
    assert isinstance(judge(game(RIVER, "1").ask.watch, odds), Partial)


def test_a_count_that_shadows_had_already_raised_is_no_arrival():
    river, shadowed = "G.../..../..../..../....", {"safe": {"0": 0.05, "1": 0.5, "2": 0.45}}
    watch = game(river, "1").ask.watch
    assert isinstance(judge(watch, odds_of(BARE) | shadowed, odds_of(river) | shadowed), Unproven)


def test_a_leap_into_the_safe_area_is_fetched_back_from_there():
    found = verdict(game(RIVER, "1"), "..../..../.Y../..../G...", safe=1)
    assert keys((*found.why, *found.speech)) == ["too_far", "fetch_from_safe"]


def test_the_mover_may_change_to_another_result_until_the_next_roll():
    record = game(BARE, "2")
    record.add((Moved("green", "start", "b1"),))
    assert verdict(record, "..../..../..../..../.G..") is Quiet.NOTHING_YET
    assert isinstance(verdict(record, BARE), Partial)
    assert verdict(record, "..../..../..../.G../....").option.facts == (
        Amended("green", "start", "b2"),
    )
    assert verdict(record, "..../..../.G../..../....").reason == "too far"
    assert verdict(record, "..../..../..../..../.G.Y").reason == "moved before the roll"


def test_the_computers_fish_goes_only_where_the_computer_said():
    record = game("..../..../..../..../G...", "1", computers={"green": "best"})
    assert keys(record.ask.prompt) == ["pick_only", "step"]
    assert isinstance(verdict(record, "..../..../..../G.../...."), Legal)
    assert isinstance(verdict(record, "..../..../..../..../.G.."), Foul)


def test_a_fish_knocked_off_a_blue_space_is_not_eaten():
    aftermath, seen = game(RIVER, "piranha", "1").ask.aftermath, odds_of("..../..../.x../..../G...")
    assert aftermath(seen, False) == (Attacked(("b3",), ("b3",)),)
    assert aftermath(seen, True) == (Attacked(("b3", "b2"), ("b3",)),)


def test_odds_for_another_board_give_no_verdict():
    assert judge(game(RIVER, "1").ask.watch, {"red": {"open": 1.0}}) is Quiet.UNSURE
