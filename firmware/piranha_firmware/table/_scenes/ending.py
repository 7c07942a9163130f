"""The end of a game: the verdict, and then a few words that a tap may cut short."""

from collections.abc import Iterator

from piranha_firmware.table import lines
from piranha_firmware.table._memory import cheer_firsts, tell_match
from piranha_firmware.table._names import SceneName
from piranha_firmware.table._scenes.waiting import until_heard
from piranha_firmware.table._state import Scene, TableState
from piranha_rules.cues import ME, Cue, Sound, together
from piranha_rules.facts import Started
from piranha_rules.game import Over

APPLAUSE_S = 4.0


def ending(table: TableState, over: Over) -> Scene[None]:
    dialogue, game = table.dialogue, table.game
    assert game.record
    dialogue.enter(SceneName.OVER)
    game.finish()
    dialogue.say(*_verdict(over, game.record.seating))
    yield from until_heard(dialogue)
    dialogue.remind(*_afterword(table))
    end_s = dialogue.now_s + APPLAUSE_S
    while dialogue.speaking or dialogue.now_s < end_s:
        yield
        if dialogue.tapped:
            dialogue.hush()
            return


def _verdict(over: Over, seating: Started) -> Iterator[Cue | Sound]:
    if over.winners:
        yield Sound.FANFARE
    if over.verdict:
        yield from over.verdict
    elif over.winners:
        yield _winners(over.winners, seating)


def _winners(winners: tuple[str, ...], seating: Started) -> Cue:
    """One sentence names them all. The computer is one voice, however many seats it has."""
    children = [player for player in winners if player not in seating.computers]
    if not children:
        return lines.I_WIN()
    if len(winners) == 1:
        return lines.WINS(player=children[0])
    everyone = children if len(children) == len(winners) else [*children, ME]
    return lines.TIE(players=together(everyone))


def _afterword(table: TableState) -> Iterator[Cue | Sound]:
    record = table.game.record
    assert record
    yield from cheer_firsts(record, table.config.new_firsts())  # before a tap can cut them off
    yield from record.afterword or (lines.WELL_PLAYED(),)
    yield from tell_match(record)
