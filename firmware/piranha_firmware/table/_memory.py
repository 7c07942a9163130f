"""What the companion remembers from earlier games, as it is told at the end of one."""

from collections.abc import Iterator
from typing import Any

from piranha_firmware.table import lines
from piranha_firmware.table._state import TableState
from piranha_rules._match import TOGETHER, is_decided, match_score, scored
from piranha_rules.cues import ME, Cue
from piranha_rules.record import Record


def remembered(table: TableState) -> Iterator[Cue]:
    assert table.game.record
    yield from _match(table.game.record)


def _match(record: Record[Any]) -> Iterator[Cue]:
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
