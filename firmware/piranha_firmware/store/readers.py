"""Reading the games from any thread or process. The writer never waits for these."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from piranha_firmware.errors import UserError
from piranha_firmware.games.events import InvalidEvents, to_record
from piranha_firmware.store import mending, rows, twin
from piranha_firmware.store.rows import JOINED, SELECT, STARTED, WON
from piranha_firmware.text import translatable
from piranha_rules.facts import Started
from piranha_rules.text import Text
from piranha_rules.who import childrens_names, who

# Between batches the read ends, so that a reader left in a pager does not pin the log.
_BATCH = 2000
_NO_END = 2**62


class GamesDamaged(UserError):
    pass


def read_history(folder: Path) -> Iterator[str]:
    return (row.line for row in read_rows(folder))


def read_rows(folder: Path) -> Iterator[rows.Row]:
    """Every event, oldest first. Damage raises GamesDamaged, after whatever still reads."""
    after, row = 0, None
    try:
        with _reading(folder) as database:
            while database and (batch := _batch_after(database, after)):
                for row in map(rows.checked, batch):
                    if row.kind != STARTED and row.id != after + 1:
                        raise rows.Damage(f"event {row.id - 1} is missing")
                    yield row
                    after = row.id
    except UserError:
        with suppress(OSError, sqlite3.Error):
            yield from (row for row in mending.salvage(folder / rows.NAME) if row.id > after)
        raise
    yield from twin.rows_after(folder / rows.NAME, row)


def past_games(folder: Path, limit: int) -> list[dict[str, Any]]:
    """Newest first: id, game, started_at, players, names, who and winners (None if unfinished).

    The id is that of the game's first event, and never changes. `who` has a key for each player,
    which is the same in every game of one child, and is "computer" for the computer.
    `replaced` has the players, names and who of each leaver whose seat was taken again.
    """
    games: list[dict[str, Any]] = []
    with _reading(folder) as database:
        if database is None:
            return []
        database.execute("BEGIN")  # one moment's view, whatever the writer does meanwhile
        starts = f"{SELECT} WHERE kind = '{STARTED}' ORDER BY id DESC LIMIT ?"
        last_before = f"{SELECT} WHERE id < ? ORDER BY id DESC LIMIT 1"
        next_start_id = _NO_END
        for start in map(rows.checked, database.execute(starts, [limit]).fetchall()):
            last = rows.checked(database.execute(last_before, [next_start_id]).fetchone())
            seating, replaced = _seating(database, start, next_start_id)
            games.append(
                {
                    "id": start.id,
                    "game": start.game,
                    "started_at": start.at,
                    **_players(seating),
                    "replaced": [_players(each) for each in replaced],
                    "winners": json.loads(last.line).get("winners") if last.kind == WON else None,
                }
            )
            next_start_id = start.id
    return games


def read_game(folder: Path, game_id: int) -> list[dict[str, Any]]:
    """The events of the past game with this id, undone ones too. Empty if there is no such game."""
    with _reading(folder) as database:
        game = game_after(database, game_id - 1) if database and 0 < game_id < _NO_END else []
    return [json.loads(row.line) for row in game] if game and game[0].id == game_id else []


def game_after(database: sqlite3.Connection, after: int) -> list[rows.Row]:
    """The first game whose id is greater, if there is one."""
    starts = f"SELECT id FROM events WHERE kind = '{STARTED}' AND id > ? ORDER BY id LIMIT 2"
    ids = [start_id for (start_id,) in database.execute(starts, [after])]
    in_game = f"{SELECT} WHERE id >= ? AND id < ? ORDER BY id"
    return list(map(rows.checked, database.execute(in_game, [*ids, _NO_END, _NO_END][:2])))


def last_seatings(database: sqlite3.Connection, games: int) -> Iterator[Started]:
    """Newest first, each with everyone who joined late."""
    starts = f"{SELECT} WHERE kind = '{STARTED}' ORDER BY id DESC LIMIT ?"
    next_start_id = _NO_END
    for start in map(rows.checked, database.execute(starts, [games]).fetchall()):
        seating, replaced = _seating(database, start, next_start_id)
        yield from (seating, *replaced)
        next_start_id = start.id


def _players(seating: Started) -> dict[str, Any]:
    players = list(seating.players)
    names = {p: name for p, name in childrens_names(seating).items() if p in players}
    return {"players": players, "names": names, "who": {p: who(seating, p) for p in players}}


def _seating(
    database: sqlite3.Connection, start: rows.Row, next_start_id: int
) -> tuple[Started, list[Started]]:
    """Only a game that somebody joined late is played through, since a join may be undone."""
    joins = f"{SELECT} WHERE id > ? AND id < ? AND kind = '{JOINED}'"
    if database.execute(joins, [start.id, next_start_id]).fetchone():
        events = [json.loads(row.line) for row in game_after(database, start.id - 1)]
        with suppress(InvalidEvents):
            record = to_record(events)
            return record.seating, record.replaced
    event = json.loads(start.line)
    names, computers = event.get("names") or {}, event.get("computers") or {}
    players = tuple(event.get("players", ()))
    return Started(players, start.game, names=names, computers=computers), []


def check_games(folder: Path) -> int:
    """Reads everything and returns the number of games. Raises UserError for damage."""
    files = filter(Path.exists, (folder / rows.NAME, twin.twin_of(folder / rows.NAME)))
    with _reading(folder):
        return max(map(rows.verify, files), default=0)


def _batch_after(database: sqlite3.Connection, after: int) -> list[Any]:
    return database.execute(f"{SELECT} WHERE id > ? ORDER BY id LIMIT {_BATCH}", [after]).fetchall()


@contextmanager
def _reading(folder: Path) -> Iterator[sqlite3.Connection | None]:
    path = folder / rows.NAME
    try:
        if not path.exists():
            yield None
            return
        with closing(rows.connect_to_read(path)) as database:
            yield database
    except (OSError, sqlite3.Error, UnicodeDecodeError) as error:
        if not rows.is_damage(error):
            raise UserError(
                Text(
                    "The games in {path} cannot be read: {reason}.",
                    path=path,
                    reason=translatable(str(error)),
                )
            ) from None
        mending.suspect(path)
        raise GamesDamaged(
            Text(
                "The games in {path} are damaged; the next start of `piranha play` will set the "
                "file aside and rescue what it can.",
                path=path,
            )
        ) from None
