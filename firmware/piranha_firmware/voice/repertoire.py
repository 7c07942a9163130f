"""Every sentence that could be said, in the order in which a family will need them."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from piranha_firmware.games.registry import DEFAULT_GAME, GAMES
from piranha_firmware.table import lines as table
from piranha_firmware.voice.names import RecordedName, sayable
from piranha_firmware.voice.phrasebook import Phrasebook, every_cue
from piranha_rules.cues import ME, Cue, Line, Script

_FEW = 8  # ways to fill a line's slots

# A gap in a warning would make it stale, and the rest are the first minute of any game.
_FIRST = (
    *(table.HELLO, table.CAN_SEE, table.CAN_PULL, table.NO_CAMERA, table.NO_LEVER),
    *(table.HANDS_BACK, table.COUNTDOWN, table.HAND_SEEN, table.THING_SEEN),
    *(table.TAP_FOR_YES, table.CARRY_ON_GAME, table.SAME_PLAYERS, table.WHO_PLAYS, table.WHO),
    *(table.YOU_ARE, table.WHO_IS_NEXT, table.JOINED, table.EVERYONE_IN, table.USUAL_GAME),
    *(table.STARTS, table.ROLL),
)


@dataclass(frozen=True)
class Audience:
    """Who is listening, and to what."""

    language: str
    game: str = DEFAULT_GAME
    seated: Mapping[str, str] = field(default_factory=dict)  # each with a name, or ""
    known: tuple[str, ...] = ()


def repertoire(
    scripts: Sequence[Script], audience: Audience, pronounce: Callable[[str], str] = sayable
) -> list[str]:
    books = [Phrasebook(audience.language, brief, pronounce=pronounce) for brief in (False, True)]
    for book in books:
        book.seat(audience.seated)
    need = _Need(audience, books[0])
    sentences = (
        sentence
        for cue in sorted(_cues(scripts, audience), key=need)
        for book in books
        for phrase in book.variants(cue)
        for sentence in phrase.sentences
    )
    return list(dict.fromkeys(s for s in sentences if not isinstance(s, RecordedName)))


def _cues(scripts: Sequence[Script], audience: Audience) -> Iterator[Cue]:
    for cue in every_cue(scripts):
        yield cue
        if cue.line in (table.WHO, table.WHO_IS_NEXT, table.EVERYONE_IN):
            yield from (replace(cue, name=name) for name in audience.known)


class _Need:
    """A cue's sort key: the smaller, the sooner it is likely to be said."""

    def __init__(self, audience: Audience, phrasebook: Phrasebook) -> None:
        self._phrasebook = phrasebook
        openings = {name: entry.game.opening({}) for name, entry in GAMES.items()}
        opening = openings.get(audience.game, openings[DEFAULT_GAME])
        self._seats = {*opening.players, ME}
        self._seated = {*audience.seated, ME} if audience.seated else self._seats
        said_first = (*(each.title for each in openings.values()), opening.join, *opening.briefing)
        self._first = {*_FIRST, *(cue.line for cue in (*said_first, *opening.contests))}
        self._for_another_time: set[Line] = set()
        for name, entry in GAMES.items():
            others = [entry.teaching_script]
            if name != audience.game:
                others += [
                    entry.game.script,
                    *([story.script] if (story := entry.game.story) else []),
                ]
            self._for_another_time.update(line for script in others for line in script.lines)

    def __call__(self, cue: Cue) -> tuple[bool, ...]:
        line = cue.line
        named = str(cue.values.get("player") or cue.values.get("players") or ME).split("-")
        has_no_seat = not self._seats.issuperset(named)
        return (
            has_no_seat or line not in self._first,
            has_no_seat or line in self._for_another_time,
            not self._seated.issuperset(named),
            len(self._phrasebook.variants(cue)) == 1 or line.is_flourish,  # so seldom heard
            math.prod(len(values) or _FEW for values in line.slots.values()) > _FEW,
            line.is_flourish and not line.in_character,
            line in table.SCRIPT.lines,
        )
