"""Which lines the players have heard often enough to need only the short wording."""

from collections import Counter
from dataclasses import replace

from piranha_rules.cues import Cue, Line, Sound, Speech

HEARINGS_IN_A_FIRST_GAME = 2
HEARINGS_IN_A_LATER_GAME = 1


class Familiarity:
    def __init__(self, *, first_game: bool) -> None:
        self._needed = HEARINGS_IN_A_FIRST_GAME if first_game else HEARINGS_IN_A_LATER_GAME
        self._hearings: Counter[Line] = Counter()

    def hear(self, speech: Speech) -> Speech:
        """Count these lines as heard, and mark those that were known already."""
        return tuple(part if isinstance(part, Sound) else self._hear(part) for part in speech)

    def forget(self, speech: Speech) -> None:
        """Someone needed these again, so they come in full next time too."""
        for part in speech:
            if isinstance(part, Cue):
                self._hearings[part.line] = min(self._hearings[part.line], self._needed - 1)

    def _hear(self, cue: Cue) -> Cue:
        self._hearings[cue.line] += 1
        return replace(cue, familiar=self._hearings[cue.line] > self._needed)
