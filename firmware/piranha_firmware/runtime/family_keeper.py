"""What is remembered of each named child. It belongs to the loop's thread."""

from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Any

from piranha_firmware.errors import UserError
from piranha_firmware.games.events import to_record
from piranha_firmware.runtime.family import (
    VERSION,
    Family,
    catch_up,
    discard_family,
    load_family,
    save_family,
)
from piranha_firmware.runtime.known_children import KnownChildren
from piranha_firmware.runtime.storage import Storage
from piranha_firmware.store.renaming import Renaming
from piranha_firmware.store.rows import WON, StoreFault
from piranha_firmware.table.firsts import Deed, deeds_in
from piranha_firmware.table.state import CurrentGame
from piranha_firmware.text import reason
from piranha_firmware.voice.cache import owe_purge
from piranha_rules.record import Record
from piranha_rules.text import Text
from piranha_rules.who import child_called, childrens_names


class FamilyKeeper:
    """Nothing is read until a named child has a game to finish, or the page asks."""

    def __init__(self, storage: Storage, game: CurrentGame, known: KnownChildren) -> None:
        self._storage, self._store, self._game = storage, storage.store, game
        self._known = known
        self._family = Family(VERSION)  # as of the games before the one on the table
        self._reading: Iterator[None] | None = None
        self._read_for: Record[Any] | None = None
        self._is_whole = True

    @property
    def is_reading(self) -> bool:
        return self._reading is not None

    def tend(self) -> None:
        record = self._game.record
        is_unread = record is not self._read_for
        if record and is_unread and not record.over and childrens_names(record.seating):
            self._begin_reading()
        self._read_on()

    def new_firsts(self) -> list[Deed]:
        """Those of the game on the table. In any doubt about earlier games, none."""
        record = self._game.record
        if not record or not childrens_names(record.seating) or not self._has_read_all():
            return []
        # An undo can give one game several endings, and each has told its own.
        events = self._store.last_game()
        endings = (events[:n] for n, event in enumerate(events[:-1], 1) if event["event"] == WON)
        told = {_gist(deed) for ending in endings for deed in deeds_in(to_record(ending))}
        return [
            deed
            for deed in deeds_in(record)
            if _gist(deed) not in told and not self._family.has_done(deed.name, deed.first.key)
        ]

    def family(self) -> Family:
        """A copy, with the game on the table as it stands. It lacks some while `is_reading`."""
        is_whole = self._has_read_all()
        family = deepcopy(self._family)
        if is_whole:
            with suppress(StoreFault):
                if game := self._store.game_after(family.read_to[0]):
                    family.add(game)
        return family

    def rename(self, renaming: Renaming) -> bool:
        """In the store, and here. Returns whether any game changed. Raises UserError."""
        if self._storage.is_behind:
            raise UserError(Text("Names cannot be changed while games cannot be saved."))
        try:
            family = load_family(self._store, self._family).renamed(renaming)
            discard_family(self._store)  # first, so that no kill can leave an old name in it
            if self._store.folder:
                owe_purge(self._store.folder)
            changed = self._store.rename(renaming)
        except StoreFault as fault:
            raise UserError(str(fault)) from None
        except OSError as error:
            raise UserError(
                Text("Names cannot be changed: {reason}.", reason=reason(error))
            ) from None
        save_family(family, self._store)
        self._family, self._reading, self._read_for = family, None, None
        self._known.reread()
        return changed

    def _has_read_all(self) -> bool:
        """Makes a start if need be, which is enough unless many games are new to it."""
        if self._game.record is not self._read_for:
            self._begin_reading()
            self._read_on()
        return self._is_whole

    def _begin_reading(self) -> None:
        self._read_for, self._is_whole, self._reading = self._game.record, False, self._read()

    def _read(self) -> Iterator[None]:
        while self._storage.is_behind:  # or the store's last game may not be the table's
            yield
        self._family = load_family(self._store, self._family)
        yield from catch_up(self._family, self._store)
        self._is_whole = True

    def _read_on(self) -> None:
        try:
            if self._reading:
                next(self._reading)
        except (StopIteration, StoreFault):
            self._reading = None


def _gist(deed: Deed) -> tuple[str, str]:
    return child_called(deed.name), deed.first.key
