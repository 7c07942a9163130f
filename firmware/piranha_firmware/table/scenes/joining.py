"""Who plays: each child taps for their name, if it is known, and then for a seat."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from piranha_firmware.table import lines
from piranha_firmware.table.effects import Introduce
from piranha_firmware.table.inputs import Seat
from piranha_firmware.table.look_up import KnownChild, LookUp
from piranha_firmware.table.names import Answer
from piranha_firmware.table.scenes.waiting import choose, insist
from piranha_firmware.table.state import CurrentGame, Dialogue, Scene
from piranha_rules.cues import Cue, Sound
from piranha_rules.facts import Joined
from piranha_rules.game import BEST, GENTLE, Opening
from piranha_rules.who import child_called

NAMES_AT_FIRST = 4  # the rest wait behind "Someone else?"
VISITOR = KnownChild("", {})

Guests = Mapping[str, KnownChild]  # by the key of their choice


def gather(
    dialogue: Dialogue, game: CurrentGame, opening: Opening, seated: Sequence[Seat] = ()
) -> Scene[None]:
    """Fills `game.coming`, in seating order."""
    seats = list(seated)
    while True:
        game.gather(seats)
        dialogue.do(Introduce(game.names))
        free = [player for player in opening.players if player not in game.names]
        if not free or any(seat.computer for seat in seats):
            break
        if not (seat := (yield from _next_seat(dialogue, game.toy, opening, seats, free))):
            break
        seats.append(seat)
    game.expect(seats)


def _next_seat(
    dialogue: Dialogue, toy: str, opening: Opening, seats: Sequence[Seat], free: Sequence[str]
) -> Scene[Seat | None]:
    """Nothing, once everyone is in."""
    guests = yield from _without_a_seat(dialogue, [seat.name for seat in seats])
    choices = _first_names(guests, toy) or _seats(free)
    lead: tuple[Cue, ...] = (lines.WHO_PLAYS(),) if guests else (opening.join,)
    if len(seats) >= opening.fewest_players:
        choices = {Answer.EVERYONE: lines.EVERYONE_IN(player=seats[-1].player), **choices}
        lead = ()
    elif seats:
        lead = (lines.WHO_IS_NEXT(player=seats[-1].player),)
    if seats:
        choices[Answer.COMPUTER] = lines.COMPUTER_JOIN()
    while True:
        key = yield from insist(dialogue, choices, lead)
        if key == Answer.EVERYONE:
            return None
        if key == Answer.COMPUTER:
            return (yield from _computer(dialogue, free[0]))
        if key in free:
            # The next question names this player, so only the last seat needs a hello.
            dialogue.say(Sound.CHIME, *((lines.JOINED(player=key),) if len(free) == 1 else ()))
            return Seat(key)
        child = yield from _whoever(dialogue, key, guests, toy)
        if child and (player := (yield from _take_seat(dialogue, child, toy, opening, free))):
            dialogue.say(Sound.CHIME, lines.YOU_ARE(player=player))
            return Seat(player, child.name)


def join_late(dialogue: Dialogue, game: CurrentGame, opening: Opening) -> Scene[None]:
    """From the menu, so each list is named only once."""
    free, names = game.free_seats, game.names
    staying = {player: name for player, name in names.items() if player not in free}
    dialogue.do(Introduce(staying))  # so that no free seat goes by a leaver's name
    guests = yield from _without_a_seat(dialogue, staying.values())
    child: KnownChild | None = VISITOR
    if guests:
        key = yield from choose(dialogue, _first_names(guests, game.toy))
        child = yield from _whoever(dialogue, key, guests, game.toy)
    if not child:
        return
    # One name cannot be in two seats of a game, so a leaver comes back to their own.
    called = child_called(child.name)
    own = [player for player in free if called and child_called(names.get(player, "")) == called]
    if player := (yield from _take_seat(dialogue, child, game.toy, opening, own or free)):
        game.welcome(Joined(player, child.name))


def _without_a_seat(dialogue: Dialogue, seated: Collection[str]) -> Scene[Guests]:
    found = yield from dialogue.look_up(LookUp.CHILDREN)
    taken = set(map(child_called, seated))
    children = (child for child in found.children if child_called(child.name) not in taken)
    return {f"{Answer.CHILD}-{number}": child for number, child in enumerate(children, 1)}


def _seats(free: Sequence[str]) -> dict[str, Cue]:
    return {player: lines.WHO(player=player) for player in free}


def _names(guests: Guests, toy: str) -> list[tuple[str, Cue]]:
    """For a name that it cannot say, the voice says the seat: the one by which it knew them."""
    return [
        (key, replace(lines.WHO(player=child.last_seat(toy)), name=child.name))
        for key, child in guests.items()
    ]


def _first_names(guests: Guests, toy: str) -> dict[str, Cue]:
    names = dict(_names(guests, toy)[:NAMES_AT_FIRST])
    return names and {**names, Answer.SOMEONE_ELSE: lines.SOMEONE_ELSE()}


def _whoever(dialogue: Dialogue, key: str, guests: Guests, toy: str) -> Scene[KnownChild | None]:
    """The child who gave this answer to the first names."""
    if key == Answer.SOMEONE_ELSE:
        key = Answer.VISITOR
        if others := _names(guests, toy)[NAMES_AT_FIRST:]:
            key = yield from choose(dialogue, {key: lines.SOMEONE_NEW(), **dict(others)})
    return VISITOR if key == Answer.VISITOR else guests.get(key)


def _take_seat(
    dialogue: Dialogue, child: KnownChild, toy: str, opening: Opening, free: Sequence[str]
) -> Scene[str]:
    """Their own seat of last time comes first. Nothing, if the tap for their name was a slip."""
    dialogue.say(opening.join)
    own_first = sorted(free, key=lambda player: player != child.seats.get(toy))
    return (yield from choose(dialogue, _seats(own_first)))


def _computer(dialogue: Dialogue, player: str) -> Scene[Seat]:
    levels = {GENTLE: lines.COMPUTER_GENTLE(), BEST: lines.COMPUTER_BEST()}
    level = yield from insist(dialogue, levels)
    dialogue.say(lines.COMPUTER_JOINED(player=player))
    return Seat(player, computer=level)
