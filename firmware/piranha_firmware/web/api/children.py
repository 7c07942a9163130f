"""The named children as a browser meets them. Each call waits for the loop to do the work."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from piranha_firmware.errors import UserError
from piranha_firmware.games.registry import GAMES
from piranha_firmware.runtime.loop import Loop
from piranha_firmware.store.renaming import Renaming
from piranha_firmware.table.firsts import firsts_of
from piranha_firmware.table.names import SceneName
from piranha_firmware.table.orders import check_names, refusing
from piranha_firmware.table.state import CurrentGame
from piranha_firmware.web.api.spoken_names import SpokenNames
from piranha_rules.record import Record
from piranha_rules.text import Text
from piranha_rules.who import child_called

LOOP_PATIENCE_S = 4.0

Result = TypeVar("Result")


class ChildrenApi:
    def __init__(
        self,
        loop: Loop,
        game: CurrentGame,
        take_renamed: Callable[[Record[Any] | None, Callable[[str], str]], None],
        voice_folder: Path,
        *,
        is_visiting: bool,
    ) -> None:
        """A simulator `is_visiting` if it has games of its own, but the real table's voices."""
        self._spoken, self._is_visiting = SpokenNames(voice_folder), is_visiting
        self._loop, self._game, self._take_renamed = loop, game, take_renamed
        self.renamings = 0

    def known(self) -> dict[str, Any]:
        """Each with their name and firsts. While `reading` is true, more are still to come."""
        return self._on_loop(self._children)

    def children(self) -> dict[str, Any]:
        """As `known`, and whether a new name would have recordings or a respelling to take."""
        family = self.known()
        for child in family["children"]:
            child["has_own_sound"] = not self._is_visiting and self._spoken.has(child["name"])
        return family

    def rename(self, name: str, new_name: str, *, sounds_alike: bool = True) -> None:
        """Unless the new name `sounds_alike`, the old one's recordings and respelling go."""
        with refusing():
            check_names([new_name])
        if not new_name.strip():
            raise UserError(Text("The new name is empty."))
        self._change(Renaming(name, new_name.strip()), sounds_alike=sounds_alike)

    def forget(self, name: str | None) -> None:
        """With None, every child. The games stay, and call them by their colours."""
        self._change(Renaming(name), sounds_alike=False)

    def _children(self) -> dict[str, Any]:
        loop = self._loop
        firsts = {first.key: first for each in GAMES.values() for first in firsts_of(each.game)}
        titles = {key: loop.rig.voice.label(first.title()) for key, first in firsts.items()}
        children = [
            {
                "name": child.name,
                "firsts": [
                    {"key": key, "title": titles.get(key, key), "at": at}
                    for key, (_, at) in child.firsts.items()
                ],
            }
            for _, child in sorted(loop.family_keeper.family().children.items())
        ]
        return {"children": children, "reading": loop.family_keeper.is_reading}

    def _change(self, renaming: Renaming, *, sounds_alike: bool) -> None:
        if renaming.old is not None and not child_called(renaming.old):
            raise UserError(Text("Say which child is meant."))
        try:
            self._on_loop(partial(self._rename_everywhere, renaming, sounds_alike=sounds_alike))
        finally:
            self._loop.rig.voice.reread_names()
        self._loop.rig.voice.forget_other_names()

    def _rename_everywhere(self, renaming: Renaming, *, sounds_alike: bool) -> None:
        loop = self._loop
        if loop.stand_in:
            raise UserError(Text("Stop watching the demonstration first."))
        if loop.rig.lever.moving or loop.scene in (SceneName.TEACH, SceneName.LEVER):
            raise UserError(Text("Names cannot be changed during a pull or a set-up."))
        # First, so that no kill leaves a recording that nobody can reach.
        if not renaming.new and not self._is_visiting:
            self._spoken.forget(renaming.old)
        events = loop.storage.store.last_game()
        is_another = renaming.new and child_called(renaming.new) != child_called(renaming.old or "")
        if not loop.family_keeper.rename(renaming) and is_another:
            raise UserError(Text("No child called {name} has played.", name=renaming.old))
        record = self._game.record
        if record and loop.storage.store.last_game() != events:
            record = loop.storage.last_game()
        loop.captions.clear()
        self.renamings += 1
        self._take_renamed(record, renaming.of)
        loop.rig.voice.seat(self._game.names)
        if renaming.old and renaming.new and not self._is_visiting:
            if sounds_alike:
                self._spoken.carry(renaming.old, renaming.new)
            else:
                self._spoken.forget(renaming.old)

    def _on_loop(self, work: Callable[[], Result]) -> Result:
        outcome: Future[Result] = Future()

        def run() -> None:
            if outcome.set_running_or_notify_cancel():
                try:
                    outcome.set_result(work())
                except Exception as error:  # it is the asker's, and must not stop the game
                    outcome.set_exception(error)

        self._loop.post(run)
        if wait([outcome], LOOP_PATIENCE_S).not_done and outcome.cancel():
            raise UserError(Text("The companion is busy; try again in a moment."))
        return outcome.result()
