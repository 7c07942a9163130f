"""Other ways to play Piranha Panic. Each changes only what it takes to win."""

from collections.abc import Sequence
from dataclasses import dataclass

from piranha_rules.facts import Started
from piranha_rules.river import lines
from piranha_rules.river.house import HouseRules

TEAM, HARD_TEAM, QUICK = "team", "team-hard", "quick"
QUESTIONS = {TEAM: lines.TEAM_GAME(), QUICK: lines.QUICK_GAME(), HARD_TEAM: lines.HARD_TEAM_GAME()}
CONFIRMATIONS = {
    TEAM: lines.TEAM_CHOSEN(),
    QUICK: lines.QUICK_CHOSEN(),
    HARD_TEAM: lines.HARD_TEAM_CHOSEN(),
}
WHOLE_SET = 3


@dataclass(frozen=True)
class Goal:
    """What it takes to win. It is fixed at the start, so a player coming or going ends no game."""

    fish: int = WHOLE_SET  # to bring home
    appetite: int = 0  # in a team game, the piranhas win once they have eaten so many
    head_start: str = ""  # the player who needs one fish fewer
    any_colour: bool = False  # outside a team: those who brought one of these fish home all win

    @property
    def is_shared(self) -> bool:
        """Whether every player's fish count towards it."""
        return self.is_team or self.any_colour

    @property
    def is_team(self) -> bool:
        return self.appetite > 0


# By the number of players. tests/bench/variants.py gives the odds and lengths behind these.
GOALS = {
    TEAM: {2: Goal(3, 4), 3: Goal(4, 8), 4: Goal(4, 12)},
    HARD_TEAM: {2: Goal(4, 3), 3: Goal(4, 5), 4: Goal(4, 8)},
    QUICK: {2: Goal(2), 3: Goal(2, any_colour=True), 4: Goal(2, any_colour=True)},
}


def allows_head_start(rules: HouseRules, variant: str, players: Sequence[str]) -> bool:
    return variant not in (TEAM, HARD_TEAM) and rules.fish_each(players) > 1


def goal_of(started: Started, fish_each: int) -> Goal:
    goal = GOALS[started.variant][len(started.players)] if started.variant else Goal()
    if started.head_start and fish_each > 1 and not goal.is_team:
        return Goal(min(goal.fish, fish_each), head_start=started.head_start)
    return goal if goal.is_shared else Goal(min(goal.fish, fish_each))
