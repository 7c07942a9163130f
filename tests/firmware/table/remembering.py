"""Short games, for stories about what is remembered from one to the next."""

from piranha_firmware.table.inputs import Seat
from tests.rules.positions import BARE

MIA, BEN = Seat("green", "Mia"), Seat("yellow", "Ben")


def win(room, *winners):
    """Ends the game under way on a grown-up's word. Returns all that is said at the end."""
    room.until(lambda: room.game.playing)
    safe = dict.fromkeys(room.view["safe"], 0) | dict.fromkeys(winners, room.view["fish_each"])
    room.correct(river=BARE, safe=safe)
    return ending(room)


def ending(room):
    room.until(lambda: room.game.record.over)
    room.captions.clear()
    room.until(lambda: room.dialogue.scene == "lobby")
    return " ".join(room.captions)


def rematch(room):
    room.answer("same")
    room.until(lambda: room.game.playing)
