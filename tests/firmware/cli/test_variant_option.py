"""`piranha play --variant`"""

import pytest

from tests.firmware.cli.test_play import AUTO, soak
from tests.rules.rulebook import check_piranha_panic

SOAKED = [soak(variant, seed) for variant in ("team", "team-hard", "quick") for seed in (1, 2, 4)]


@pytest.mark.parametrize(("variant", "seed"), [("team", 3), ("quick", 3), *SOAKED])
def test_simulated_children_finish_it(piranha, variant, seed):
    events = piranha(*AUTO, "--variant", variant, "--seed", seed, "--players", 2 + seed % 3).lines
    assert events[0]["variant"] == variant
    check_piranha_panic(events)


def test_a_variant_that_the_game_lacks_is_refused(piranha):
    assert "has no variants" in piranha(*AUTO, "--game", "seals", "--variant", "team").refusal
    assert "one of team, quick, team-hard" in piranha(*AUTO, "--variant", "long").refusal


def test_simulated_children_play_the_published_rules_unless_they_are_told(piranha, tmp_path):
    one_each = "yellow_fish = 1\ngreen_fish = 0\norange_fish = 0\n"
    (tmp_path / "settings.toml").write_text(f"[piranha]\ndie = [2]\n{one_each}")
    assert piranha(*AUTO, "--seed", 1, "--data", tmp_path, "--variant", " Team").lines[0]["variant"]
    assert "variant" not in piranha(*AUTO, "--seed", 1, "--data", tmp_path).lines[0]
