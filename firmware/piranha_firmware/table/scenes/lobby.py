"""From power-on to the first roll: which game, who plays and who starts."""

from collections.abc import Mapping, Sequence
from typing import Any

from piranha_firmware.table import lines
from piranha_firmware.table.carry_over import cheer_firsts, following, in_their_seats
from piranha_firmware.table.config import Die, GameConfig
from piranha_firmware.table.effects import Introduce, Keep
from piranha_firmware.table.inputs import USUAL_WAY, Health, Seat, Way
from piranha_firmware.table.look_up import LookUp
from piranha_firmware.table.names import Answer, SceneName
from piranha_firmware.table.scenes.joining import gather
from piranha_firmware.table.scenes.other_ways import (
    has_other_ways,
    offer_other_ways,
    with_die_as_set,
)
from piranha_firmware.table.scenes.play import resume
from piranha_firmware.table.scenes.set_up import insist_or_set_up
from piranha_firmware.table.scenes.teaching import teach
from piranha_firmware.table.scenes.turn import arrange
from piranha_firmware.table.scenes.waiting import (
    SINKING_IN_S,
    choose,
    confirm,
    until_heard,
    wait_for_chore,
    wait_for_tap,
)
from piranha_firmware.table.seats import fitted
from piranha_firmware.table.state import Dialogue, Scene, TableState
from piranha_rules.cues import Cue, Sound
from piranha_rules.facts import REAL, Started
from piranha_rules.game import Opening
from piranha_rules.record import Record


def lobby(table: TableState) -> Scene[None]:
    """Returns with a game under way."""
    dialogue, last = table.dialogue, table.game.record
    dialogue.enter(SceneName.LOBBY)
    choices: dict[str, Cue] = {}
    if last and last.game.name in table.game.offered:
        choices = {} if last.over else {Answer.CARRY_ON: lines.CARRY_ON_GAME()}
        choices |= {Answer.SAME: lines.SAME_PLAYERS(), Answer.NEW: lines.NEW_GAME()}
        if has_other_ways(table, table.config.games[last.game.name], _seats(last.stayers)):
            choices[Answer.SAME_OTHER_WAY] = lines.SAME_OTHER_WAY()
    choice = (yield from insist_or_set_up(table, choices)) if choices else Answer.NEW
    if last and choice == Answer.CARRY_ON:
        yield from resume(table)
    elif last and choice in (Answer.SAME, Answer.SAME_OTHER_WAY):
        yield from _same_again(table, last.stayers, other_way=choice == Answer.SAME_OTHER_WAY)
    else:
        yield from new_game(table)


def _seats(seating: Started) -> list[Seat]:
    names, computers = seating.names, seating.computers
    return [Seat(p, names.get(p, ""), computers.get(p, "")) for p in seating.players]


def _same_again(table: TableState, last: Started, *, other_way: bool) -> Scene[None]:
    chosen, seats = table.config.games[last.game], _seats(last)
    try:
        opening = chosen.opening(last.own_rules)
        opening.check_players(last.players)
    except ValueError:  # the settings have changed since
        yield from new_game(table)
        return
    way = with_die_as_set(table, chosen, seats, table.game.last_way(last.game))
    if other_way:
        table.game.expect(seats)
        table.dialogue.do(Introduce(table.game.names))
        way = yield from offer_other_ways(table, chosen, seats, asked_for=True)
        seats = list(table.game.coming or seats)
    # Nothing more is asked, so the children take turns to start.
    first = next((n for n, seat in enumerate(seats) if n and not seat.computer), 0)
    yield from set_up_game(
        table,
        chosen,
        [*seats[first:], *seats[:first]],
        last.own_rules,
        seating_is_order=True,
        asks_nothing=True,
        way=fitted(way, opening, seats),
    )


def new_game(table: TableState) -> Scene[None]:
    senses, dialogue, game = table.senses, table.dialogue, table.game
    dialogue.enter(SceneName.LOBBY)
    game.put_away()
    game.expect(())
    games, name = table.config.games, game.offered[0]
    dialogue.explain_questions()
    if len(game.offered) > 1:
        titles = {name: games[name].opening().title for name in game.offered}
        name = yield from insist_or_set_up(table, titles)
    elif dialogue.prompted(lines.TAP_FOR_YES):
        yield from until_heard(dialogue, SINKING_IN_S)
    chosen = games[name]
    game.use_toy(name)
    dialogue.do(Introduce({}))
    yield
    if senses.parts.camera is Health.UNTAUGHT and game.can_teach:
        dialogue.say(lines.CAMERA_UNTAUGHT())
        if (yield from confirm(dialogue, lines.TEACH())):
            yield from teach(senses, dialogue, game, chosen)
        dialogue.enter(SceneName.LOBBY)
    yield from with_new_players(table)


def with_new_players(table: TableState, seated: Sequence[Seat] = ()) -> Scene[None]:
    dialogue, game = table.dialogue, table.game
    chosen = table.config.games[game.toy]
    dialogue.enter(SceneName.LOBBY)
    yield from gather(dialogue, game, chosen.opening(), seated)
    way = yield from offer_other_ways(table, chosen, game.coming or ())
    yield from set_up_game(table, chosen, game.coming or (), {}, way=way)


def set_up_game(
    table: TableState,
    chosen: GameConfig,
    seats: Sequence[Seat],
    own_rules: Mapping[str, Any],
    *,
    seating_is_order: bool = False,
    asks_nothing: bool = False,
    way: Way = USUAL_WAY,
) -> Scene[None]:
    senses, dialogue, game, lever = table.senses, table.dialogue, table.game, table.lever
    opening = chosen.opening(own_rules)
    dialogue.enter(SceneName.LOBBY)
    game.put_away()
    game.expect(seats)
    game.use_toy(chosen.game.name)
    dialogue.do(Introduce(game.names))
    if (
        opening.briefing
        and not asks_nothing
        and (yield from confirm(dialogue, lines.WANT_BRIEFING()))
    ):
        for step in opening.briefing:
            yield from wait_for_chore(dialogue, step)
    yield from until_heard(dialogue)
    yield
    if asks_nothing and (opening.briefing or not senses.can_watch):
        dialogue.say(lines.SET_UP_AGAIN())
    if senses.can_watch or not asks_nothing:
        yield from arrange(senses, dialogue, game, opening.preparation)
    dialogue.enter(SceneName.LOBBY)
    if chosen.game.has_lever and (lever.may_be_tipped or not lever.springs_back):
        if asks_nothing:
            dialogue.say(lines.LEVER_UP())
        else:
            yield from wait_for_tap(dialogue, lines.LEVER_UPRIGHT())
        lever.note_upright()
    first = 0
    if not seating_is_order:
        first = yield from _who_starts(dialogue, table.config.die, opening, seats)
    seats = game.coming or seats  # a child may have been renamed meanwhile
    yield from start(table, chosen, [*seats[first:], *seats[:first]], own_rules, way=way)


def _who_starts(
    dialogue: Dialogue, die: Die, opening: Opening, seats: Sequence[Seat]
) -> Scene[int]:
    players = [seat.player for seat in seats]
    children = {seat.player: lines.WHO(player=seat.player) for seat in seats if not seat.computer}
    if len(children) < 2:
        return players.index(next(iter(children), players[0]))
    for contest in opening.contests:
        dialogue.say(contest)
        yield from until_heard(dialogue, dialogue.timing.answer_s / 4)
        if player := (yield from choose(dialogue, children)):
            return players.index(player)
    if not (roll_off := opening.roll_off):
        return 0
    dialogue.say(roll_off.cue)
    while True:
        for player in children:
            yield from wait_for_tap(dialogue, lines.ROLL(player=player), Answer.ROLL)
            dialogue.say(Sound.RATTLE)
            if die(roll_off.faces) == roll_off.winning_face:
                return players.index(player)
            dialogue.say(lines.NOT_THIS_TIME())


def start(
    table: TableState,
    chosen: GameConfig,
    seats: Sequence[Seat],
    own_rules: Mapping[str, Any],
    *,
    way: Way = USUAL_WAY,
) -> Scene[None]:
    game = chosen.game
    started = Started(
        players=tuple(seat.player for seat in seats),
        game=game.name,
        rules={**chosen.rules, **own_rules},
        own_rules={name: v for name, v in own_rules.items() if v != chosen.rules[name]},
        names={seat.player: seat.name for seat in seats if seat.name},
        computers={seat.player: seat.computer for seat in seats if seat.computer},
        first_game=game.name not in table.game.played,
        die=REAL if way.real_die else None,
        variant=way.variant or None,
        head_start=way.head_start or None,
        pulled_by=way.pulled_by or None,
    )
    started = following(table.game.record, started)
    cheers = yield from _cheers_still_owed(table, started)
    record = Record(game, started)
    table.dialogue.do(Keep((started,)))
    table.game.take_up(record)
    story = game.tell(record.state, started, record.state)
    table.dialogue.say(
        Sound.OPENING_THEME, *cheers, *story, lines.STARTS(player=started.players[0])
    )


def _cheers_still_owed(table: TableState, started: Started) -> Scene[list[Cue]]:
    """A game that is given up has no ending in which to cheer its firsts."""
    last = table.game.record
    if not last or last.over:
        return []
    found = yield from table.dialogue.look_up(LookUp.FIRSTS)
    cheers = list(cheer_firsts(last.game, in_their_seats(found.firsts, started)))
    return [lines.LAST_GAME(), *cheers] if cheers else []
