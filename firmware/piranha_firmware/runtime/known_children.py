"""The named children who have played lately, so that a new game can offer them a seat."""

from collections.abc import Callable, Iterable, Sequence

from piranha_firmware.store.writer import Store
from piranha_firmware.table.look_up import KnownChild
from piranha_rules.facts import Started
from piranha_rules.who import child_called, childrens_names

MOST_CHILDREN = 12
GAMES_LOOKED_BACK = 200  # so that years of games do not slow the start


class KnownChildren:
    """`tell` is given their names whenever those change."""

    def __init__(self, store: Store, tell: Callable[[Sequence[str]], None]) -> None:
        self._store, self._tell = store, tell
        self.recent: Sequence[KnownChild] = ()  # the most recent first
        self.reread()

    def reread(self) -> None:
        self._take(_with_children_of(self._store.last_seatings(GAMES_LOOKED_BACK), ()))

    def meet(self, seating: Started) -> None:
        self._take(_with_children_of([seating], self.recent))

    def _take(self, children: Sequence[KnownChild]) -> None:
        before, self.recent = self.recent, children[:MOST_CHILDREN]
        if (names := [child.name for child in self.recent]) != [child.name for child in before]:
            self._tell(names)


def _with_children_of(
    seatings: Iterable[Started], earlier: Sequence[KnownChild]
) -> list[KnownChild]:
    """The seatings come newest first. One game's children stay in the order in which they sat."""
    sittings = [
        KnownChild(names[player], {seating.game: player})
        for seating in seatings
        for names in [childrens_names(seating)]
        for player in seating.players
        if player in names
    ]
    children: dict[str, KnownChild] = {}
    for sitting in (*sittings, *earlier):
        key = child_called(sitting.name)
        later = children.get(key, sitting)
        children[key] = KnownChild(later.name, {**sitting.seats, **later.seats})
    return list(children.values())
