import pytest

from piranha_rules.facts import Rolled, Started, Undone
from piranha_rules.record import Record
from piranha_rules.referee import judge
from piranha_rules.seals.facts import Checked, Counted, Fed, Lifted, Revealed, Slid
from piranha_rules.seals.game import I_WANT_FISH
from piranha_rules.seals.house import KEEPERS, SEAL_COLOURS, HouseRules
from tests.rules.positions import keys

SEALS = HouseRules().seals


def game(players=2, **rules):
    return Record(I_WANT_FISH, Started(KEEPERS[:players], "seals", rules))


def roll(record, face, *then):
    return record.add((Rolled(record.state.turn, face), *then))


def feed(record, *seals):
    for seal in seals:
        if record.state.mouths[seal] == "shut":
            roll(record, seal, Slid(seal))
        roll(record, "fish", Fed(seal))


def mouths(*shut):
    return {
        s: {"shut": 0.999 if s in shut else 0.001, "open": 0.001 if s in shut else 0.999}
        for s in SEALS
    }


def finish(record, *tiles):
    record.add((Checked(all_gone=True), Lifted(), *map(Counted, SEALS)))
    record.add(tuple(map(Revealed, record.state.players, tiles)))
    return record.ask.winners


def test_with_every_mouth_shut_a_fish_does_nothing():
    record = game()
    feed(record, *SEALS)
    assert keys(roll(record, "fish")[1]) == ["none_open"]
    assert (record.ask.player, record.state.fish_left) == ("otter", 16)


def test_the_mouth_that_shuts_is_the_one_that_was_fed():
    record = game()
    roll(record, "fish")
    assert judge(record.ask.watch, mouths("green")).option.facts == (Fed("green"),)
    foul = judge(record.ask.watch, mouths("green", "red"))
    assert keys((*foul.why, *foul.speech)) == ["one_seal_only", "open_again"]


def test_only_the_wrong_mouth_is_to_be_put_back():
    record = game()
    roll(record, "red")
    assert judge(record.ask.watch, mouths("red", "blue")).speech[-1].values == {"seal": "blue"}


@pytest.mark.parametrize(
    ("tiles", "winners"),
    [
        (["red", "green"], ("penguin",)),
        (["red", "blue", "green"], ("penguin", "otter")),
        (["yellow", "green"], ("otter",)),  # the seals of no player do not count
    ],
)
def test_the_most_fish_among_the_players_wins(tiles, winners):
    record = game(len(tiles), fish=5)
    feed(record, "red", "red", "blue", "blue", "green")
    assert finish(record, *tiles) == winners


@pytest.mark.parametrize(("last", "winners"), [("blue", ()), ("green", ("penguin",))])
def test_alone_a_tie_is_not_enough(last, winners):
    record = game(1, fish=4)
    feed(record, "red", "red", "blue", last)
    assert finish(record, "red") == winners


def test_a_miscounted_fish_is_played_out():
    record = game(fish=1)
    feed(record, "red")
    assert [choice.key for choice in record.ask.choices] == ["all_gone", "some_left"]
    record.add((Checked(all_gone=False),))
    feed(record, "blue")
    assert record.ask.choices[0].key == "all_gone"


def test_a_feeding_that_the_release_undid_is_still_not_counted():
    facts = (Rolled("penguin", "fish"), Fed("blue"), Undone(1), Fed("red"))
    record = Record(I_WANT_FISH, Started(KEEPERS[:2], "seals", {"fish": 1}), facts)
    assert finish(record, "blue", "red") == ("otter",)


def test_nothing_shown_or_said_before_the_end_depends_on_who_ate_what():
    one, other = game(), game()
    feed(one, "red", "red", "red", "blue")
    feed(other, "blue", "blue", "blue", "red")
    assert I_WANT_FISH.view(one.state) == I_WANT_FISH.view(other.state)
    assert roll(one, "fish", Fed("green"))[1] == roll(other, "fish", Fed("green"))[1]


def test_no_player_is_called_by_a_colour():
    assert not set(KEEPERS) & set(SEAL_COLOURS)
