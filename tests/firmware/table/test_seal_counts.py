"""Whatever happens to the fish, the counts and the winner are those of the lifted piles."""

import random
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import Phase as Stage
from hypothesis import given, settings
from hypothesis import strategies as st

from piranha_firmware.table.inputs import Command, Seat
from piranha_rules.seals.house import KEEPERS
from piranha_rules.seals.state import Phase
from tests.firmware.seal_family import SealFamily
from tests.rules.seal_rulebook import check_i_want_fish

# Slips that shut a mouth out of turn


def _unexpected(family):
    """The open mouths whose shutting would be no part of this turn."""
    state = family.game.record.state
    family.until(lambda: family.dialogue.heard)
    family.wait(0.5)
    at_rest = family.dialogue.scene in ("roll", "move") and family.toy.state.mouths == state.mouths
    if not at_rest or family.game.record.state is not state or family.toy.state.lifted:
        return []
    return [s for s in family.open_seals if state.phase is not Phase.SLIDE or s != state.face]


def feed_the_wrong_seal(family, chance, count=1):
    """Also on a seal roll, between turns, or against the computer's wish."""
    seals = _unexpected(family)
    family.feed(*chance.sample(seals, min(count, len(seals), family.toy.state.fish_left)))
    family.wait(2)


def feed_two(family, chance):
    feed_the_wrong_seal(family, chance, count=2)


def shut_a_mouth(family, chance):
    seals = _unexpected(family)
    if seals and family.game.record.state.phase is not Phase.FEED:
        family.toy.slide(chance.choice(seals))
        family.wait(2)


# Slips that no camera can see


def slip_a_fish_in(family, chance):
    if family.open_seals and family.toy.state.fish_left and not family.toy.state.lifted:
        family.toy.feed(chance.choice(family.open_seals))


def slide_any_mouth(family, chance):
    """On a fish roll, this passes for a feeding."""
    if not family.toy.state.lifted:
        family.toy.slide(chance.choice(family.toy.rules.seals))


# The grown-ups


def undo(family, chance):
    family.wait(1)
    toy = family.toy.secrets()
    for _ in range(chance.choice([1, 1, 2, 4])):
        family.press(Command.UNDO)
    assert family.toy.secrets() == toy


def correct(family, _chance):
    family.wait(1)
    toy = family.toy.state
    family.correct(mouths=toy.mouths, counts=toy.counts, fish_left=toy.fish_left)


def correct_wrongly(family, chance):
    if not family.game.record.state.is_lifted:
        extra = {chance.choice(family.toy.rules.seals): chance.choice([-1, 1, 2])}
        family.correct(mouths=family.toy.state.mouths, extra=extra, fish_left=chance.randrange(4))


def restart(family, _chance):
    family.wait(1)
    if family.game.playing:
        toy = family.toy.secrets()
        family.power_on()
        assert family.toy.secrets() == toy
        family.answer("carry_on")


def feed_in_the_dark(family, chance):
    """The power goes before the slip has been seen."""
    seals = _unexpected(family)
    if seals and family.toy.state.fish_left:
        family.feed(chance.choice(seals))
        family.step()
        family.power_on()
        family.answer("carry_on")
        family.wait(8)


SEEN = [feed_the_wrong_seal, feed_two, shut_a_mouth, undo, correct, restart, feed_in_the_dark]
UNSEEN = [slip_a_fish_in, slide_any_mouth, correct_wrongly]


def mischief(deeds):
    """Each deed comes after so many steps of honest play."""
    return st.lists(st.tuples(st.integers(0, 7), st.sampled_from(deeds)), min_size=4, max_size=14)


def play(seed, deeds, *, camera=True, real_die=False):
    chance = random.Random(seed)
    seats = [Seat(keeper) for keeper in KEEPERS[: chance.randint(1, 4)]]
    if len(seats) > 1 and not real_die and chance.random() < 0.4:
        seats[-1] = Seat(seats[-1].player, computer="best")
    with (
        TemporaryDirectory() as folder,
        closing(SealFamily(Path(folder), seed=seed, camera=camera)) as family,
    ):
        family.begin(*seats, fish=chance.randint(2, 6), real_die=real_die)
        for steps, deed in deeds:
            for _ in range(steps):
                if not family.game.record.over:
                    family.go_along()
            if family.game.playing or deed is undo:
                deed(family, chance)
        family.play_to_the_end()

        assert family.toy.state.lifted
        assert family.events[-1]["winners"] == family.true_winners
        if not real_die:
            assert family.view["counts"] == family.toy.state.counts
            assert {seal for seal, _, _ in family.announced} == set(family.toy.rules.seals)
            assert all(said == pile for _, said, pile in family.announced)
            assert check_i_want_fish(family.events, miscounted=True) == family.toy.state.counts
    return family


EXAMPLES = [10, pytest.param(200, marks=pytest.mark.soak)]


def for_random_games(examples, deeds):
    repeatable = settings(
        max_examples=examples, deadline=None, derandomize=True, phases=[Stage.generate]
    )
    return lambda test: repeatable(given(st.integers(0, 9999), mischief(deeds))(test))()


@pytest.mark.parametrize("examples", EXAMPLES)
@pytest.mark.parametrize(
    "table", [{}, {"camera": False}, {"real_die": True}], ids=["camera", "no camera", "real die"]
)
def test_the_counts_and_the_winner_match_the_piles(table, examples):
    @for_random_games(examples, SEEN + UNSEEN)
    def _(seed, deeds):
        play(seed, deeds, **table)


@pytest.mark.parametrize("examples", EXAMPLES)
def test_slips_that_the_camera_saw_need_no_recount(examples):
    @for_random_games(examples, SEEN)
    def _(seed, deeds):
        pairs = pairwise(play(seed, deeds).kinds)
        assert all(before == "arranged" for before, kind in pairs if kind == "recounted")
