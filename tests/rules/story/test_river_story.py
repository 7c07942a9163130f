"""Nothing in the story of Piranha Panic is ever false, and little enough is said."""

import random
from collections import Counter
from itertools import chain
from statistics import mean

import pytest

from piranha_rules.cues import Cue, Sound
from piranha_rules.facts import Rolled, Won
from piranha_rules.record import Record
from piranha_rules.river import lines as river
from piranha_rules.river.facts import Amended, Attacked, Moved, Swam, Tidied
from piranha_rules.river.story import STORY
from tests.rules.positions import BARE, game, keys
from tests.rules.story.family import RiverFamily, any_river_family
from tests.rules.story.river_truth import PRAISE, RECAPS, REMARKS


def flourishes(speech):
    """The narrator's, since the piranhas claim nothing."""
    cues = [part for part in speech if isinstance(part, Cue)]
    return [cue for cue in cues if cue.line.is_flourish and not cue.line.in_character]


def check(claims, truth, cue):
    (key,) = keys([cue])
    assert claims[key](truth, **cue.values), f"{cue} is false"
    assert all(value in cue.line.slots[slot] for slot, value in cue.values.items())
    return key


def checked_game(seed):
    """Everything that the story could have said is checked, and not only what it chose."""
    made, could_say = [], set()

    def hear(story, truth):
        made.extend(keys(flourishes(story)))
        if truth and family.record.state.phase.name != "OVER":
            possible = [*flourishes(story), *STORY.remarks(family.record.steps)]
            could_say.update(check(REMARKS, truth, cue) for cue in possible)

    family = any_river_family(random.Random(seed), hear)
    record, truth = family.play(), family.truth
    assert len(made) == len(set(made))
    _first, _second, *praise = record.afterword()
    could_say.update(check(RECAPS, truth, cue) for cue in chain(*STORY.recap(record.steps)))
    losers = set(truth.now.players) - {*truth.winners, *record.seating.computers}
    assert sorted(cue.values["player"] for cue in praise) == (
        [] if truth.is_team else sorted(losers)
    )
    for player in losers:
        could_say.update(check(PRAISE, truth, cue) for cue in STORY.praise(record.steps, player))
    return could_say


def test_no_remark_recap_or_praise_is_ever_false():
    checked = set()
    for seed in range(300):
        try:
            checked |= checked_game(seed)
        except AssertionError as error:
            raise AssertionError(f"in game {seed}") from error
    every_line = [*STORY.script.lines, river.COMEBACK, river.NARROW_ESCAPE]
    assert checked == {line.key.split(".")[1] for line in every_line if not line.in_character}


def test_remarks_are_rare_and_differ_from_game_to_game():
    games, turns = [], []
    for seed in range(30):
        made = []
        family = RiverFamily(
            random.Random(seed),
            lambda story, _truth, made=made: made.extend(keys(flourishes(story))),
            trouble=0,
            players=("green", "yellow"),
        )
        turns.append(family.play().state.turns_played)
        games.append(tuple(made))
    assert 10 < sum(turns) / sum(map(len, games)) < 25
    assert max(Counter(games).values()) <= 2
    assert mean(map(len, games)) >= 2


def narrow_escape(record):
    return keys(flourishes(record.add((Attacked((), ("a4",)),))[1]))


def test_a_remark_is_not_made_again_after_an_undo_or_a_power_cut():
    record = game("..../.G../..../..../....", "piranha", "1")
    stored = [*record.facts, Attacked((), ("a4",))]
    assert narrow_escape(record) == ["narrow_escape"]
    stored += [record.undo()[0]]
    for _ in range(10):  # long enough for another remark to be due
        stored += record.add((Attacked(()),))[0]
        stored += [record.undo()[0]]
    assert narrow_escape(Record(record.game, record.started, stored)) == []
    assert narrow_escape(record) == []


@pytest.mark.parametrize(("safe", "remarks"), [(2, ["caught_again"]), (1, [])])
def test_it_is_the_same_fish_only_if_no_other_was_waiting(safe, remarks):
    record = game("..../..../..../..../G...", "piranha", "1", safe={"green": safe})
    record.add((Attacked(("a1",)), Tidied(), Rolled("yellow", "fish"), Rolled("green", "1")))
    record.add((Moved("green", "start", "b1"), Rolled("yellow", "piranha"), Rolled("yellow", "1")))
    assert keys(flourishes(record.add((Attacked(("b1",)),))[1])) == remarks


def test_a_move_that_was_changed_is_not_part_of_the_story():
    record = game("Y.../..../.G../..../....", "2")
    record.add((Moved("green", "b3", "b5"), Amended("green", "b3", "c4"), Won(("yellow",))))
    assert keys(record.afterword())[0] == "no_attack"


@pytest.mark.parametrize(
    ("river", "safe", "was_close"),
    [
        ("..../Y.../..../..../....", 2, True),
        ("G.../Y.../..../..../....", 2, False),  # the way is barred
        ("YY../..../..../..../....", 1, False),  # one roll moves one fish
    ],
)
def test_it_was_close_only_if_one_roll_could_have_won(river, safe, was_close):
    record = game(river, safe={"yellow": safe})
    record.add((Won(("green",)),))
    assert ("so_close" in keys(STORY.praise(record.steps, "yellow"))) is was_close


def test_a_team_that_lost_does_not_hear_how_well_the_piranhas_ate():
    told = set()
    for seed in range(20):
        way = {"players": ("green", "yellow"), "variant": "team-hard"}
        record = RiverFamily(random.Random(seed), lambda *_: None, trouble=0, **way).play()
        if not record.state.winners:
            told.update(keys(record.afterword()))
    assert "home_together" in told
    assert not told & {"caught_in_all", "had_a_feast", "was_caught_again"}


@pytest.mark.parametrize(
    ("target", "safe", "sound"),
    [
        ("a5", 1, Sound.CHIME),
        ("a1", 2, Sound.NEAR),
        ("a3", 2, Sound.NEARER),
        ("a5", 2, Sound.NEAREST),
    ],
)
def test_the_chime_climbs_as_the_mover_nears_the_win(target, safe, sound):
    record = game(BARE, "1", safe={"green": safe, "yellow": 2})
    assert record.add((Moved("green", "start", target),))[1] == (sound,)


@pytest.mark.parametrize(("safe", "sound"), [(0, Sound.SPLASH), (1, Sound.BIG_SPLASH)])
def test_the_splash_grows_with_no_camera_too(safe, sound):
    record = game("G.../..../..../..../....", "1", safe={"green": safe})
    assert record.add((Swam("green", home=True),))[1][0] is sound
