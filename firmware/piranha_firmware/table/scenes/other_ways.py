"""The other ways to play. One tap passes them all by, and left alone nothing changes."""

from collections.abc import Sequence

from msgspec.structs import replace

from piranha_firmware.table import lines
from piranha_firmware.table.config import GameConfig
from piranha_firmware.table.inputs import USUAL_WAY, Health, Seat, Way
from piranha_firmware.table.names import Answer
from piranha_firmware.table.scenes.waiting import choose
from piranha_firmware.table.seats import fitted, may_have_head_start
from piranha_firmware.table.state import CurrentGame, Dialogue, Scene, TableState
from piranha_rules.cues import Cue, Sound
from piranha_rules.facts import CHILDREN, REAL, SURPRISE
from piranha_rules.game import Opening
from piranha_rules.who import child_called

ASK = "ask"
# The question, and what is said once it has been chosen.
_PULLERS = {
    CHILDREN: (lines.CHILDREN_PULL, lines.CHILDREN_PULL_CHOSEN),
    SURPRISE: (lines.SURPRISE_PULL, lines.SURPRISE_PULL_CHOSEN),
    Answer.SERVO: (lines.SERVO_PULLS, lines.SERVO_PULLS_CHOSEN),
}


def has_other_ways(table: TableState, chosen: GameConfig, seats: Sequence[Seat]) -> bool:
    return bool(_changes(table, chosen, seats, USUAL_WAY, set()))


def offer_other_ways(
    table: TableState, chosen: GameConfig, seats: Sequence[Seat], *, asked_for: bool = False
) -> Scene[Way]:
    """Returns the way of last time, with whatever the players change."""
    dialogue, opening = table.dialogue, chosen.opening()
    way = fitted(_as_last_time(table.game, chosen, seats), opening, seats)
    can_follow, which_die = _can_follow(table, chosen, seats), table.config.which_die
    way = replace(way, real_die=way.real_die and can_follow and which_die == ASK)
    begin = lines.USUAL_GAME() if way == USUAL_WAY else lines.LIKE_LAST_TIME()
    way = with_die_as_set(table, chosen, seats, way)
    settled: set[str] = set()  # so that no list comes round for ever
    while changes := _changes(table, chosen, seats, way, settled):
        # A lone change holds nobody up, so it needs no way past it.
        if len(changes) > 1 and (settled or not asked_for):
            changes = {Answer.BEGIN: begin, **changes}
        key = yield from choose(dialogue, changes, brisk=len(changes) == 1)
        if key in ("", Answer.BEGIN):
            break
        way = yield from _change(dialogue, chosen, seats, way, key)
        settled |= _settled_by(key, opening)
        begin = lines.READY()
    return way


def _as_last_time(game: CurrentGame, chosen: GameConfig, seats: Sequence[Seat]) -> Way:
    """A head start is the child's, in whichever seat. In any doubt, nobody has it."""
    way, last = game.last_way(chosen.game.name), game.record
    names = {seat.player: child_called(seat.name) for seat in seats}
    had = last.seating.names if last and last.game.name == chosen.game.name else {}
    child = child_called(had.get(way.head_start, ""))
    seat = next((p for p in names if names[p] == child and (child or p == way.head_start)), "")
    return replace(way, head_start=seat)


def with_die_as_set(table: TableState, chosen: GameConfig, seats: Sequence[Seat], way: Way) -> Way:
    """A die that the settings name comes before the one of last time."""
    if (which_die := table.config.which_die) == ASK:
        return way
    return replace(way, real_die=which_die == REAL and _can_follow(table, chosen, seats))


def _settled_by(key: str, opening: Opening) -> set[str]:
    matters: tuple[set[str], ...] = (
        {Answer.USUAL_GAME, *opening.variants},
        {Answer.USUAL_GAME, Answer.HEAD_START},
        {Answer.REAL_DIE, Answer.BUTTON_DIE},
    )
    return next((keys for keys in matters if key in keys), {key})


def _can_follow(table: TableState, chosen: GameConfig, seats: Sequence[Seat]) -> bool:
    """With the real die, the computer could not tell when its turn had come."""
    sees = table.senses.parts.camera is Health.WORKING
    return sees and chosen.game.follows_real_die and not any(seat.computer for seat in seats)


def _changes(
    table: TableState, chosen: GameConfig, seats: Sequence[Seat], way: Way, settled: set[str]
) -> dict[str, Cue]:
    opening = chosen.opening()
    changes: dict[str, Cue] = {}
    if way.variant or way.head_start:
        changes[Answer.USUAL_GAME] = lines.USUAL_GAME()
    changes |= {key: cue for key, cue in opening.variants.items() if key != way.variant}
    if may_have_head_start(opening, way.variant, seats):
        changes[Answer.HEAD_START] = lines.HEAD_START()
    if table.config.which_die == ASK and _can_follow(table, chosen, seats):
        if way.real_die:
            changes[Answer.BUTTON_DIE] = lines.BUTTON_DIE()
        else:
            changes[Answer.REAL_DIE] = lines.REAL_DIE()
    if chosen.game.has_lever and table.lever.can_pull and table.lever.can_guard:
        changes[Answer.WHO_PULLS] = lines.WHO_PULLS()
    return {key: cue for key, cue in changes.items() if key not in settled}


def _change(
    dialogue: Dialogue, chosen: GameConfig, seats: Sequence[Seat], way: Way, key: str
) -> Scene[Way]:
    """Says what has been chosen, so that a tap at the wrong moment is noticed."""
    opening = chosen.opening()
    match key:
        case Answer.USUAL_GAME:
            way, told = replace(way, variant="", head_start=""), lines.USUAL_CHOSEN()
        case Answer.HEAD_START:
            children = may_have_head_start(opening, way.variant, seats)
            dialogue.say(lines.WHOSE_HEAD_START())
            child = yield from choose(dialogue, {p: lines.WHO(player=p) for p in children})
            way = replace(way, head_start=child)
            told = lines.HEAD_START_CHOSEN(player=child) if child else lines.NO_HEAD_START()
        case Answer.REAL_DIE:
            way, told = replace(way, real_die=True), lines.REAL_DIE_CHOSEN()
        case Answer.BUTTON_DIE:
            way, told = replace(way, real_die=False), lines.BUTTON_DIE_CHOSEN()
        case Answer.WHO_PULLS:
            questions = {key: question() for key, (question, _) in _PULLERS.items()}
            puller = (yield from choose(dialogue, questions)) or way.pulled_by or Answer.SERVO
            way = replace(way, pulled_by="" if puller == Answer.SERVO else puller)
            told = _PULLERS[puller][1]()
        case _:
            way = fitted(replace(way, variant=key), opening, seats)
            told = opening.confirmations.get(key) or lines.ALL_RIGHT()
    dialogue.say(Sound.CHIME, told)
    return way
