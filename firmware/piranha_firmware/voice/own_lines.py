"""The lines that the page offers for a family to record."""

from collections.abc import Iterable, Mapping

from piranha_firmware.games.registry import GAMES
from piranha_firmware.table import lines
from piranha_firmware.voice.phrasebook import Phrasebook
from piranha_rules.cues import Cue, Line
from piranha_rules.text import Text

SOMEONE = "…"

# None has a slot but `player`, whose name is said before the recording, and none is about safety.
_AT_ANY_TABLE = {
    lines.ROLL: Text("The call to roll"),
    lines.WINS: Text("The win"),
    lines.HELLO: Text("The greeting"),
    lines.STARTS: Text("Who goes first"),
    lines.PUT_RIGHT: Text("A mistake is put right"),
    lines.GOODBYE: Text("Switching off"),
}


def to_record(games: Iterable[str] = GAMES) -> Mapping[Line, str]:
    """Each with its title."""
    own = {line: title for game in games for line, title in GAMES[game].to_record.items()}
    return _AT_ANY_TABLE | own


def words_to_say(line: Line, language: str) -> str:
    """Its plainest wording that one recording can stand for, such as "… tap to roll"."""
    cue = Cue(line, dict.fromkeys(line.slots, ""), name=SOMEONE)
    captions = [phrase.caption for phrase in Phrasebook(language).variants(cue)]
    fitting = next((caption for caption in captions if caption.startswith(SOMEONE)), captions[0])
    return fitting.replace(f"{SOMEONE},", SOMEONE)
