"""The end of a game: the verdict, any firsts, and then a few words that a tap may cut short."""

from collections.abc import Iterator
from dataclasses import replace

from piranha_firmware.table import lines
from piranha_firmware.table.carry_over import cheer_firsts, in_their_seats, tell_match
from piranha_firmware.table.look_up import LookUp
from piranha_firmware.table.names import SceneName
from piranha_firmware.table.scenes.waiting import until_heard
from piranha_firmware.table.state import CurrentGame, Dialogue, Scene
from piranha_rules.cues import ME, Cue, Sound, together
from piranha_rules.facts import Started
from piranha_rules.game import Over

CHEERING_S = 1.8  # after the winner's name, while the theme plays out
APPLAUSE_S = 4.0


def ending(dialogue: Dialogue, game: CurrentGame, over: Over) -> Scene[None]:
    record = game.record
    assert record
    dialogue.enter(SceneName.OVER)
    game.finish()
    dialogue.say(*_verdict(over, record.seating))
    yield from until_heard(dialogue)
    found = yield from dialogue.look_up(LookUp.FIRSTS)
    firsts = in_their_seats(found.firsts, record.seating)
    dialogue.say(*cheer_firsts(record.game, firsts))  # they come only once, so no tap cuts them
    yield from until_heard(dialogue)
    if over.winners and not firsts and (yield from _is_cut_short(dialogue, CHEERING_S)):
        return
    afterword = record.afterword(cheered=[deed.player for deed in firsts]) or (lines.WELL_PLAYED(),)
    dialogue.remind(*afterword, *tell_match(record))
    yield from _is_cut_short(dialogue, APPLAUSE_S)


def _is_cut_short(dialogue: Dialogue, seconds: float) -> Scene[bool]:
    """Wait at least this long, and for the speech to end, unless somebody taps."""
    end_s = dialogue.now_s + seconds
    while dialogue.speaking or dialogue.now_s < end_s:
        yield
        if dialogue.tapped:
            dialogue.hush()
            return True
    return False


def _verdict(over: Over, seating: Started) -> Iterator[Cue | Sound]:
    verdict = over.verdict
    if over.winners:
        verdict = (Sound.WIN_THEME, *(verdict or [_winners(over.winners, seating)]))
    for part in verdict:
        yield replace(part, wording=seating.number) if isinstance(part, Cue) else part


def _winners(winners: tuple[str, ...], seating: Started) -> Cue:
    """One sentence names them all. The computer is one voice, however many seats it has."""
    children = [player for player in winners if player not in seating.computers]
    if not children:
        return lines.I_WIN()
    if len(winners) == 1:
        return lines.WINS(player=children[0])
    everyone = children if len(children) == len(winners) else [*children, ME]
    return lines.TIE(players=together(everyone))
