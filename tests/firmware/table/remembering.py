"""Short games, for stories about what is remembered from one to the next."""

import os
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from piranha_firmware.table.inputs import Seat
from piranha_firmware.web.api.children import ChildrenApi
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


def from_the_page(room, call):
    """The page's calls wait for the loop, which here goes on in the test's own thread."""
    voices = room.store.folder or Path(os.devnull)
    children = ChildrenApi(room.loop, room.game, room.host.take_renamed, voices, is_visiting=False)
    with ThreadPoolExecutor(1) as page:
        asked = page.submit(call, children)
        while wait([asked], 0.001).not_done:
            room.loop.turn()
    room.step()
    return asked.result()


def firsts(room):
    """By name, once every game has been read."""
    while (shown := from_the_page(room, ChildrenApi.children))["reading"]:
        room.until(lambda: not room.loop.family_keeper.is_reading, limit_s=3600)
    return {c["name"]: [first["key"] for first in c["firsts"]] for c in shown["children"]}
