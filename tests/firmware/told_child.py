"""A child who hears the English captions and sees the tray, and knows nothing else.

They are never shown the record, a cue or the right layout, and do not know what went wrong. They
remember only the fish that they last put down. Words that fit several fish or spaces give several
readings, and the child may act on any.
"""

import re
from typing import NamedTuple

COLOUR = "(yellow|orange|purple|green)"
NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4}
ROWS = {"bottom": 1, "second": 2, "middle": 3, "fourth": 4, "top": 5}
WAYS = {"forward": (0, 1), "back": (0, -1), "towards": (1, 0), "away": (-1, 0)}
SPACES = {(x, y): f"{'abcd'[x]}{y}" for x in range(4) for y in range(1, 6)}
AT = {space: at for at, space in SPACES.items()}


class Deed(NamedTuple):
    colour: str
    origin: str
    target: str


def _best(spaces, measure):
    return [s for s in spaces if measure(*AT[s]) == max(measure(*AT[other]) for other in spaces)]


def _in_the_middle(spaces):
    rows = sorted({AT[space][1] for space in spaces})
    if len(rows) == 3:
        return [space for space in spaces if AT[space][1] == rows[1]]
    return _best(spaces, lambda x, y: -sum(abs(x - AT[s][0]) + abs(y - AT[s][1]) for s in spaces))


def _which(words, fish, last):
    """Each fish that the words could mean, as its colour and where it is."""
    if found := re.search(f"(missing|new) {COLOUR} fish", words):
        return [(found[2], "start")]
    if found := re.search(f"{COLOUR} fish out of the safe area", words):
        return [(found[1], "safe")]
    if not (found := re.match(rf"(?:find the |the )?(\w+ )?{COLOUR} fish( \w+)?", words)):
        return [(fish[last], last)] if last in fish else []
    spaces = [space for space, colour in fish.items() if colour == found[2]]
    match (found[1] or found[3] or "").strip():
        case "top":
            spaces = _best(spaces, lambda _x, y: y)
        case "bottom":
            spaces = _best(spaces, lambda _x, y: -y)
        case "nearest":
            spaces = _best(spaces, lambda x, _y: x)
        case "furthest":
            spaces = _best(spaces, lambda x, _y: -x)
        case "middle":
            spaces = _in_the_middle(spaces)
    return [(found[2], space) for space in spaces]


def _where(words, fish, origin):
    if "off the river" in words or "out of the safe area" in words:
        return ["start"]
    if "into the safe area" in words:
        return ["safe"]
    if found := re.search(r"(?:in|on) the (\w+) row", words):
        return [space for (_, y), space in SPACES.items() if y == ROWS[found[1]]]
    if found := re.search(f"just behind the {COLOUR}", words):
        ahead = [AT[space] for space, colour in fish.items() if colour == found[1]]
        return [SPACES.get((x, y - 1)) for x, y in ahead]
    way, number = re.search("|".join(WAYS), words), re.search(r"(\w+) spaces?\b", words)
    if not (way and number):
        return []
    (across, up), count = WAYS[way[0]], NUMBERS[number[1]]
    starts = (
        [AT[origin]] if origin in AT else [(x, 0) for x in range(4) if f"{'abcd'[x]}1" not in fish]
    )
    return [SPACES.get((x + across * count, y + up * count)) for x, y in starts]


def readings(caption, fish, last=None):
    """Every deed that would be doing as these words say. None, if they ask for nothing."""
    words = caption.lower()
    return [
        Deed(colour, origin, target)
        for colour, origin in _which(words, fish, last)
        for target in _where(words, fish, origin)
        if target and target not in fish
    ]


def wrong_brother(deed, fish, chance):
    """The same move, made with another fish of that colour."""
    if deed.origin not in AT or deed.target not in AT:
        return None
    across, up = (b - a for a, b in zip(AT[deed.origin], AT[deed.target], strict=True))
    others = [s for s, colour in fish.items() if colour == deed.colour and s != deed.origin]
    deeds = [Deed(deed.colour, s, SPACES.get((AT[s][0] + across, AT[s][1] + up))) for s in others]
    return _any_free(deeds, fish, chance)


def overshoot(deed, fish, chance):
    """One space further than was asked."""
    if deed.origin not in AT or deed.target not in AT:
        return None
    ends = zip(AT[deed.origin], AT[deed.target], strict=True)
    beyond = SPACES.get(tuple(b + (b > a) - (b < a) for a, b in ends))
    return _any_free([deed._replace(target=beyond)], fish, chance)


def do_nothing(deed, _fish, _chance):
    return deed._replace(target=deed.origin)


def _any_free(deeds, fish, chance):
    possible = [deed for deed in deeds if deed.target and deed.target not in fish]
    return chance.choice(possible) if possible else None


class ToldChild:
    """Takes any reading, by `chance`. With a `slip`, gets the first step wrong that it fits."""

    def __init__(self, room, chance, slip=None):
        self._room, self._chance, self._slip = room, chance, slip
        self._heard, self._last = len(room.captions), None
        self.prompts, self.has_slipped = [], False

    def obey_until(self, done, limit_s=90):
        room = self._room
        end_s = room.clock.now_s() + limit_s
        while not done():
            assert room.clock.now_s() < end_s, (dict(room.toy.state.fish), room.captions[-12:])
            room.step()
            if not room.voice.speaking and self._heard < len(room.captions):
                self._heard = len(room.captions)
                self._act_on(room.captions[-1])

    def is_told_yes(self):
        return any(caption.startswith("Yes") for caption in self._room.captions[self._heard :])

    def _act_on(self, caption):
        fish = dict(self._room.toy.state.fish)
        if caption.startswith("Oop") or not (deeds := readings(caption, fish, self._last)):
            return
        self.prompts.append(caption)
        deed = self._chance.choice(deeds)
        if self._slip and not self.has_slipped and (slip := self._slip(deed, fish, self._chance)):
            deed, self.has_slipped = slip, True
        if deed.origin != deed.target:
            self._room.move(deed.origin, deed.target, deed.colour)
            self._last = deed.target
