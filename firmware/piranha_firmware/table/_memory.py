"""What the companion remembers from earlier games, as it is told at the end of one."""

from collections.abc import Iterator, Sequence
from typing import Any

from piranha_firmware.table import lines
from piranha_firmware.table._firsts import Deed, firsts_of
from piranha_rules._match import TOGETHER, is_decided, match_score, scored
from piranha_rules._who import child_called, childrens_names
from piranha_rules.cues import ME, Cue, together
from piranha_rules.record import Record


def cheer_firsts(record: Record[Any], deeds: Sequence[Deed]) -> Iterator[Cue]:
    """One sentence for each kind. A seat that has changed hands has another name by now."""
    names = childrens_names(record.seating)
    seated = [d for d in deeds if child_called(names.get(d.player, "")) == child_called(d.name)]
    for first in firsts_of(record.game):
        match sorted({deed.player for deed in seated if deed.first is first}):
            case [player]:
                yield first.for_one(player=player)
            case [_, *_] as players:
                yield first.for_several(players=together(players))


def tell_match(record: Record[Any]) -> Iterator[Cue]:
    """Only once there is more to tell than the verdict has told, and never who has none."""
    scorers, score = scored(record), match_score(record)
    as_a_team = TOGETHER in scorers
    told = {scorer: wins for scorer, wins in score.items() if (scorer == TOGETHER) == as_a_team}
    if not scorers or sum(told.values()) <= len(scorers):
        return
    for scorer, wins in told.items():
        if scorer == TOGETHER:
            yield lines.WINS_TOGETHER(count=wins)
        elif scorer == ME:
            yield lines.I_HAVE_WINS(count=wins)
        else:
            yield lines.HAS_WINS(player=scorer, count=wins)
    if is_decided(score):
        yield lines.MATCH_OVER()
