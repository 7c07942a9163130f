"""The one writer of a data folder's games."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import (
    AbstractContextManager,
    ExitStack,
    closing,
    contextmanager,
    nullcontext,
    suppress,
)
from datetime import datetime
from gettext import ngettext
from itertools import chain, takewhile
from pathlib import Path
from typing import Any, Self, TypeVar

from piranha_firmware.store import mending, rows, swap, twin
from piranha_firmware.store.lock import FolderInUse, take_lock
from piranha_firmware.store.readers import game_after, last_seatings
from piranha_firmware.store.renaming import NameTaken, Renaming, renamed_rows, rewrite
from piranha_firmware.store.rows import STARTED, WON, Event, Row, StoreFault
from piranha_firmware.text import reason, translatable
from piranha_rules.facts import Started
from piranha_rules.text import Text

T = TypeVar("T")
_TROUBLE = (OSError, sqlite3.Error, UnicodeDecodeError)
_FOR_WRITING = (
    "journal_mode = WAL",
    "synchronous = FULL",
    "wal_autocheckpoint = 100",  # pages
    "wal_checkpoint(TRUNCATE)",  # which also finds out whether the disk can be written
)
_FINISHED = f"""
SELECT 1 FROM events AS win WHERE kind = '{WON}' AND game = ?
AND NOT EXISTS (SELECT 1 FROM events WHERE id = win.id + 1 AND kind != '{STARTED}') LIMIT 1
"""
# Only so far back, or start-up would read every start to find that a game was never played.
_LAST_START = f"""
SELECT * FROM ({rows.SELECT} WHERE kind = '{STARTED}' ORDER BY id DESC LIMIT 100)
WHERE game = ? ORDER BY id DESC LIMIT 1
"""


class Store:
    """Use `open` or `in_memory`, from one thread at a time."""

    def __init__(self, path: Path | None) -> None:
        self.notices: list[str] = []  # what the owner should be told, as sentences
        self.fault: StoreFault | None = None  # why the disk last refused, until it works again
        self.was_damaged = False  # beyond mending since it was opened, so moves may be lost
        self._path = path
        self._lock: ExitStack | None = None
        self._database: sqlite3.Connection | None = None
        self._files = ["main"]  # and the twin, once it is attached
        # The last game, kept so that damage in mid-game cannot take it. None until it is read
        # under the lock.
        self._game: list[Row] | None = None

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Raises UserError for a second copy or a newer format. A bad disk only sets `fault`."""
        store = cls(folder / rows.NAME)
        try:
            store._write([])
        except _TROUBLE as error:
            store.notices.append(str(store._fail(error)))
        except BaseException:
            store.close()
            raise
        return store

    @classmethod
    def in_memory(cls) -> Self:
        store = cls(None)
        store._database = sqlite3.connect(":memory:", check_same_thread=False)
        store._database.executescript(rows.SCHEMA)
        store._game = []
        return store

    def append(self, events: Iterable[Event]) -> None:
        """All are on disk when this returns. After a StoreFault none is: offer them again."""
        try:
            self._write(list(events))
        except (*_TROUBLE, FolderInUse) as error:
            raise self._fail(error) from error
        self.fault = None

    def last_game(self) -> list[dict[str, Any]]:
        game = self._game
        if game is None:
            with suppress(*_TROUBLE), self._reader() as database:
                game = rows.last_game_rows(database)
        return [json.loads(row.line) for row in game] if game and game[0].kind == STARTED else []

    def has_finished(self, game: str) -> bool:
        with suppress(*_TROUBLE), self._reader() as database:
            return database.execute(_FINISHED, [game]).fetchone() is not None
        return False

    def last_start(self, game: str) -> dict[str, Any] | None:
        """The event that began the last game of this kind."""
        with suppress(*_TROUBLE), self._reader() as database:
            if stored := database.execute(_LAST_START, [game]).fetchone():
                return dict(json.loads(rows.checked(stored).line))
        return None

    def last_seatings(self, games: int) -> list[Started]:
        """Who sat where in the last games, newest first, as far back as they can be read."""
        seatings: list[Started] = []
        with suppress(*_TROUBLE), self._reader() as database:
            seatings += last_seatings(database, games)
        return seatings

    @property
    def folder(self) -> Path | None:
        return self._path and self._path.parent

    def game_after(self, game_id: int) -> list[Row]:
        """The next game's rows, if there is one. Raises StoreFault."""
        with self._refusing(Text("The saved games cannot be read")), self._reader() as database:
            return game_after(database, game_id)

    def rename(self, renaming: Renaming) -> bool:
        """Returns whether any game changed. After a StoreFault or a UserError, none here has."""
        with self._refusing(Text("Names cannot be changed")):
            database = self._mending(self._compared)
            renamed = list(renamed_rows(database, renaming))
            if self._path:
                for kept in swap.kept_folders(self._path.parent):
                    _rename_in_kept(kept, renaming)
                self._disconnect()
                rewrite(self._path, renamed, renaming)
            else:
                rows.insert(database, renamed)
            self._game = rows.last_game_rows(self._connection())
        return bool(renamed)

    def set_aside(self) -> None:
        """The last game makes no sense: keep the file aside, and go on with the earlier games."""
        if self._path is None or not self._game:
            return
        first_id = self._game[0].id
        try:
            self._rebuild(self._path, first_id, [], loses=True)
            self._game = None
            self._write([])
        except _TROUBLE as error:
            self.notices.append(str(self._fail(error)))

    def close(self) -> None:
        self._disconnect()
        if self._lock:
            self._lock.close()
        self._lock = self._game = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _write(self, events: list[Event]) -> None:
        self._mending(lambda: self._insert(events))

    def _mending(self, work: Callable[[], T]) -> T:
        """Does the work, and again after mending any damage that it meets."""
        path = self._path
        try:
            return work()
        except _TROUBLE as error:
            if not (path and (rows.is_damage(error) or _calls_itself_read_only(error, path))):
                raise
        mending.suspect(path)  # in case the plug is pulled before this is done
        self._mend(path)
        return work()

    def _insert(self, events: list[Event]) -> None:
        database = self._connection()
        game = self._game or []
        new = list(_numbered(events, game[-1] if game else Row(0, "", "", "", "")))
        rows.insert(database, new, self._files)
        for row in new:
            if row.kind == STARTED:
                game = []
            game.append(row)
        self._game = game

    def _connection(self) -> sqlite3.Connection:
        path = self._path
        if self._database and (path is None or path.exists()):
            return self._database
        if path is None:
            raise sqlite3.ProgrammingError("the store is closed")
        self._disconnect()
        path.parent.mkdir(parents=True, exist_ok=True)
        self._lock = self._lock or take_lock(path.parent)
        mending.finish_rebuilding(path)
        if not path.exists():
            self._mend(path)
        # Reading it all would make start-up slower with every game, so that needs a reason.
        if mending.suspicion_of(path).exists():
            for file in filter(Path.exists, (path, twin.twin_of(path))):
                rows.verify(file)
            mending.suspicion_of(path).unlink()
        # Read-only first: a writer tidies up as it closes, which would alter a damaged file.
        with closing(rows.connect_to_read(path)) as database:
            rows.last_game_rows(database)
        with ExitStack() as unless_sound:
            database = rows.connect(path, "mode=rw", *_FOR_WRITING)
            unless_sound.callback(database.close)
            self._files = ["main", "twin"] if twin.attach(database, path) else ["main"]
            stored = rows.last_game_rows(database)
            if self._game and (not stored or stored[-1].id < self._game[-1].id):
                raise rows.Damage("events that were stored have gone")
            unless_sound.pop_all()
        if self._game is None:
            self._game = stored
        self._database = database
        return database

    def _compared(self) -> sqlite3.Connection:
        """Before a rewrite, which drops the twin, and so any event that is whole only there."""
        database = self._connection()
        if "twin" in self._files:
            twin.compare(database)
        return database

    def _mend(self, path: Path) -> None:
        game = self._game or []
        self._disconnect()
        loses = not mending.has_a_sound_file(path)
        self._rebuild(path, game[0].id if game else None, game, loses=loses)

    def _rebuild(self, path: Path, before_id: int | None, then: list[Row], *, loses: bool) -> None:
        self._disconnect()
        games = 0

        def kept() -> Iterator[Row]:
            nonlocal games
            with closing(mending.salvage(path)) as saved:
                earlier = takewhile(lambda row: before_id is None or row.id < before_id, saved)
                for row in chain(earlier, then):
                    games += row.kind == STARTED
                    yield row

        aside = mending.rebuild(path, kept())
        mending.suspicion_of(path).unlink(missing_ok=True)
        if aside:
            self.was_damaged |= loses
            rescued = ngettext("game was", "games were", games)
            self.notices.append(
                f"The saved games were damaged, so the file was set aside as {aside}, and "
                f"{games} {rescued} rescued. "
                + ("Some moves may be lost." if loses else "Nothing was lost.")
            )

    @contextmanager
    def _refusing(self, what: str) -> Iterator[None]:
        """For trouble that does not keep the game in play from being saved."""
        try:
            yield
        except _TROUBLE as error:
            if self._path and rows.is_damage(error):
                mending.suspect(self._path)
                raise StoreFault(
                    Text("{what}: the file is damaged.", what=what), Text("Restart to mend it.")
                ) from None
            raise StoreFault(Text("{what}: {reason}.", what=what, reason=_said(error))) from None

    def _reader(self) -> AbstractContextManager[sqlite3.Connection]:
        if self._database:
            return nullcontext(self._database)
        if self._path is None:
            raise sqlite3.ProgrammingError("the store is closed")
        return closing(rows.connect_to_read(self._path))

    def _disconnect(self) -> None:
        if self._database:
            with suppress(sqlite3.Error):
                self._database.close()
        self._database = None

    def _fail(self, error: Exception) -> StoreFault:
        if self._path:
            self._disconnect()  # a connection opened on a read-only disk stays read-only
        place = self._path.parent if self._path else Text("memory")
        self.fault = StoreFault(
            Text("Games cannot be saved in {place}: {reason}.", place=place, reason=_said(error)),
            Text("Free some space, or check that the folder can be written to."),
        )
        return self.fault


def _rename_in_kept(folder: Path, renaming: Renaming) -> None:
    """What a restore replaced follows a new spelling too, or Forget would later miss the old."""
    (folder / swap.FIRSTS).unlink(missing_ok=True)
    if any(map(Path.exists, mending.all_files(folder / rows.NAME))):
        # Two children who played each other only there keep their names there.
        with suppress(NameTaken), Store.open(folder) as store:
            store.rename(renaming)


def _calls_itself_read_only(error: Exception, path: Path) -> bool:
    """One wrong bit in a file's header is enough for that."""
    refused = getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_READONLY
    return refused and all(os.access(each, os.W_OK) for each in (path, path.parent))


def _said(error: Exception) -> str:
    return reason(error) if isinstance(error, OSError) else translatable(str(error).rstrip("."))


def _numbered(events: list[Event], last: Row) -> Iterator[Row]:
    game = last.game
    for number, event in enumerate(events, last.id + 1):
        at = ""
        if event["event"] == STARTED:
            game = str(event.get("game", ""))
            at = datetime.now().astimezone().isoformat(timespec="seconds")
        yield Row(number, str(event["event"]), game, at, rows.to_line(event))
