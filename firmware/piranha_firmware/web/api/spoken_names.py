"""Takes a child's recordings and respelling along when the name is changed or forgotten."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from piranha_firmware.errors import UserError
from piranha_firmware.files import sync_folder
from piranha_firmware.games.registry import SCRIPTS
from piranha_firmware.store.swap import kept_folders
from piranha_firmware.text import reason
from piranha_firmware.voice.name_book import NameBook
from piranha_firmware.voice.recordings import named_files
from piranha_rules.text import Text


class SpokenNames:
    """Each change reaches what restores have kept aside too. Raises UserError."""

    def __init__(self, data_folder: Path) -> None:
        self.folder = data_folder

    def has(self, name: str) -> bool:
        book = NameBook(self.folder)
        is_in_a_file = any(file.is_of(name) for file in named_files(self.folder, SCRIPTS))
        return is_in_a_file or bool(book.respelling(name)) or book.is_recorded(name)

    def forget(self, name: str | None) -> None:
        """With None, every child."""
        with self._folders() as folders:
            for folder in folders:
                NameBook(folder).forget(name)
                for file in named_files(folder, SCRIPTS):
                    if name is None or file.is_of(name):
                        file.path.unlink()
                        sync_folder(file.path.parent)

    def carry(self, old: str, new: str) -> None:
        with self._folders() as folders:
            for folder in folders:
                NameBook(folder).rename(old, new)
                for file in named_files(folder, SCRIPTS):
                    if file.is_of(old):
                        file.move_to(new)
                        sync_folder(file.path.parent)

    @contextmanager
    def _folders(self) -> Iterator[list[Path]]:
        try:
            yield [self.folder, *kept_folders(self.folder)]
        except OSError as error:
            raise UserError(
                Text("The name's recordings cannot be changed: {reason}.", reason=reason(error))
            ) from None
