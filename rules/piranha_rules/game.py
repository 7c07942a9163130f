"""What a game is. It says what it is waiting for; the table does the waiting."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from piranha_rules.cues import Cue, Script, Speech
from piranha_rules.facts import Fact, Joined, Started
from piranha_rules.first import First
from piranha_rules.referee import Odds, Watch
from piranha_rules.story import Story
from piranha_rules.text import Refused, terms
from piranha_rules.who import childrens_names

State = TypeVar("State")
Facts = tuple[Fact, ...]
GENTLE, BEST = "gentle", "best"


@dataclass(frozen=True)
class Choice:
    key: str
    cue: Cue
    facts: Facts
    make_sure: Cue | None = None  # asked after a tap, where a stray one would cost too much


@dataclass(frozen=True)
class Choose:
    """The choices are named in turn, and a tap takes one. Without `otherwise` it asks again."""

    prompt: Speech
    choices: tuple[Choice, ...]
    otherwise: Facts | None = None


NOTHING_TO_ASK = Choose((), (), ())


@dataclass(frozen=True)
class Follow:
    """The players throw their own die, and only the tray tells what it showed."""

    watch: Watch  # its options are whatever any face allows, to any player
    release: "Release | None" = None  # begins when the players load the lever
    on_tap: Choose | None = None  # asked aloud after a tap, which may have been a stray one


@dataclass(frozen=True)
class Roll:
    player: str
    faces: tuple[str, ...]
    # None while the position is unknown. Its options are the changes that the last mover may
    # still make to their move.
    watch: Watch | None = None
    # The facts that take the tray as it is, or None if the odds are not clear enough.
    adopt: Callable[[Odds], Facts | None] = lambda _odds: None
    prompt: Cue | None = None  # in place of the table's usual call
    by_computer: bool = False
    follow: Follow | None = None  # in place of the roll, whenever the camera can watch


@dataclass(frozen=True)
class Arrange:
    """The players are to bring the tray into one of the watch's layouts."""

    prompt: Speech
    watch: Watch | None
    adopt: Callable[[Odds], Facts]
    unseen: Choose  # asked when the camera cannot help
    on_tap: Choice | None = None  # instead of moving anything
    in_story: bool = False  # the prompt is not said again if it was just told with the last fact
    if_stuck: Choice | None = None  # offered after a nudge, in case the move cannot be made
    news: Speech = ()  # said once, before the prompt
    # Further steps. With no camera they are said one by one, and with one the tray prompts them.
    then: Speech = ()


NOTHING_TO_ARRANGE = Arrange((), None, lambda _odds: (), NOTHING_TO_ASK)


@dataclass(frozen=True)
class Load:
    """What waits behind the lever."""

    count: int | None  # None when unsure
    fix: Speech = ()  # empty when the count is right
    struck: bool = False  # the tray shows that the lever has been pulled
    bitten: bool = False  # pieces are gone and none has moved, as after a pull that was tidied up
    # The count holds only because it is the one that was asked for.
    is_presumed: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Release:
    """`count` pieces are to be loaded, and the lever pulled."""

    prompt: Speech
    count: int
    question: Cue  # are they loaded, and all hands back?
    watch: Watch | None
    load: Callable[[Odds], Load]
    # Given the odds, and whether a hand has been in since the pull. None when unsure.
    aftermath: Callable[[Odds, bool], Facts | None]
    unseen: Facts
    miscounted: Callable[[int], Speech] = lambda _count: ()  # for a pull with so many loaded
    # With an unseen die: every load that some face allows. The players may also call it off.
    any_of: tuple[int, ...] = ()
    by_hand: Cue | None = None  # calls the child whose pull this is; the servo then stays still

    def allows(self, count: int | None) -> bool:
        return count in (self.any_of or (self.count,))


@dataclass(frozen=True)
class Over:
    winners: tuple[str, ...]
    verdict: Speech = ()  # in place of the table's own, which names the winners


Ask = Roll | Arrange | Choose | Release | Over


@dataclass(frozen=True)
class RollOff:
    cue: Cue
    faces: tuple[str, ...]
    winning_face: str


@dataclass(frozen=True)
class Opening:
    """How a game gets from the box to its first roll."""

    title: Cue
    join: Cue
    players: tuple[str, ...]
    fewest_players: int
    contests: tuple[Cue, ...] = ()  # ways to choose who starts, tried in turn
    preparation: Arrange = NOTHING_TO_ARRANGE
    briefing: tuple[Cue, ...] = ()
    roll_off: RollOff | None = None
    variants: Mapping[str, Cue] = field(default_factory=dict)  # each with its question
    confirmations: Mapping[str, Cue] = field(default_factory=dict)  # said once a variant is chosen
    # In this variant, or "" for the published rules, between these players.
    allows_head_start: Callable[[str, Sequence[str]], bool] = lambda _variant, _players: False

    def check_variant(self, variant: str) -> None:
        if variant and not self.variants:
            raise Refused("this game has no variants")
        if variant and variant not in self.variants:
            raise Refused("this game's variants are {choices}", choices=terms(self.variants))

    def check_players(self, players: Sequence[str]) -> None:
        if len(set(players)) < len(players) or not set(players) <= set(self.players):
            raise Refused(
                "each player needs a different one of {choices}", choices=terms(self.players)
            )
        if len(players) < self.fewest_players:
            raise Refused("this game needs {fewest} or more players", fewest=self.fewest_players)


def _cannot_correct(_state: object, _position: Mapping[str, Any]) -> Facts:
    raise Refused("this game has no position to correct")


@dataclass(frozen=True, kw_only=True)
class Game(Generic[State]):
    name: str
    script: Script
    facts: tuple[type[Fact], ...]  # besides those that every game has
    house_rules: type[Any]
    opening: Callable[[Mapping[str, Any]], Opening]
    begin: Callable[[Started], State]
    # Never rechecks a fact's legality, so that a changed rule cannot break an old game.
    apply: Callable[[State, Fact], State]
    sequel: Callable[[State], Facts]  # what follows with nobody doing anything
    ask: Callable[[State], Ask]
    view: Callable[[State], dict[str, Any]]  # JSON, with no secret in it
    has_lever: bool = False
    # Brings the tray back to the record, after an undo or a power cut.
    restoring: Callable[[State], Arrange] = lambda _state: NOTHING_TO_ARRANGE
    tell: Callable[[State, Fact, State], Speech] = lambda _before, _fact, _after: ()
    hint: Callable[[State], Speech] = lambda _state: ()
    excuses: Callable[[State], tuple[Choice, ...]] = lambda _state: ()  # the menu's skip or leave
    correct: Callable[[State, Mapping[str, Any]], Facts] = _cannot_correct  # raises ValueError
    free_seats: Callable[[State], tuple[str, ...]] = lambda _state: ()  # for a late player
    follows_real_die: bool = False
    has_secrets: bool = False  # which its facts would give away, until it is over
    # Asked when the toy goes out of sight. A choice with no facts plays on without the camera.
    if_gone: tuple[Choice, ...] = ()
    story: Story[State] | None = None  # its remarks and its recap
    # Given the facts that an undo took back, those that stand for what cannot be taken back.
    after_undo: Callable[[Facts], Facts] = lambda _taken_back: ()
    firsts: tuple[First[State], ...] = ()  # besides a first win


def as_fields(rules: Mapping[str, Any]) -> dict[str, Any]:
    """Stored house rules, with their lists as tuples again."""
    return {name: tuple(v) if isinstance(v, list) else v for name, v in rules.items()}


def next_after(player: str, players: tuple[str, ...]) -> str:
    return players[(players.index(player) + 1) % len(players)]


def with_player(started: Started, joined: Joined) -> Started:
    """A late player sits last. A seat that was left may be taken again, even the computer's."""
    player = joined.player
    names = {p: name for p, name in {**started.names, player: joined.name}.items() if name}
    return replace(
        started,
        players=(*(p for p in started.players if p != player), player),
        names=names,
        computers={p: level for p, level in started.computers.items() if p != player},
    )


def view_seats(started: Started, players: tuple[str, ...]) -> list[dict[str, str]]:
    names = childrens_names(started)
    return [
        {"player": p, "name": names.get(p, ""), "computer": started.computers.get(p, "")}
        for p in players
    ]
