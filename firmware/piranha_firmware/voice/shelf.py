"""The voices that a parent can choose from, and fetching one while the game goes on."""

import functools
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from piranha_firmware.errors import DeviceAbsent, DeviceFault, UserError
from piranha_firmware.voice import espeak
from piranha_firmware.voice.install import DEFAULT_VOICES, install_voice
from piranha_firmware.voice.piper import Model, choose_model, installed_models, require_piper
from piranha_rules.text import Text

ESPEAK = "espeak"
LEAST_MEMORY_BYTES = 800_000_000  # a Pi with 1 GB has this much, and a Zero 2 W has not

# Each was made from recordings that are free for any use. With its download in megabytes.
_SUGGESTED = {
    "en_US-ljspeech-medium": (Text("A woman, American"), 64),
    "en_US-kristin-medium": (Text("Another woman, American"), 64),
    "en_US-john-medium": (Text("A man, American"), 64),
    "en_GB-cori-high": (Text("A woman, British, and slow to prepare"), 114),
    "de_DE-thorsten-medium": (Text("A man, German"), 64),
}


@dataclass(frozen=True)
class Offer:
    name: str  # as `sound.voice` takes it
    description: str
    megabytes: int  # to fetch
    state: Literal["here", "to_fetch", "fetching"]
    problem: str  # why it cannot speak, or was not fetched, with the cure


def has_the_memory() -> bool:
    """Windows has no sysconf, and never runs in so little."""
    if not hasattr(os, "sysconf"):
        return True
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >= LEAST_MEMORY_BYTES


class Shelf:
    """Safe from any thread."""

    def __init__(self, data_folder: Path) -> None:
        self.arrivals = 0  # counts the voices that have been fetched
        self.changes = 0  # counts the fetches that have begun or ended
        self._data_folder = data_folder
        self._lock = threading.Lock()
        self._fetching: dict[str, threading.Thread] = {}
        self._failures: dict[str, str] = {}

    def offers(self, language: str) -> list[Offer]:
        here = [m.name for m in installed_models(self._data_folder) if m.language == language]
        suggested = [name for name in _SUGGESTED if name.startswith(f"{language}_")]
        offers = []
        for name in dict.fromkeys([*suggested, *sorted(here)]):
            description, megabytes = _SUGGESTED.get(name, (name, 0))
            if name in here:
                offers.append(Offer(name, description, 0, "here", _problem(require_piper)))
            elif name in self._fetching:
                offers.append(Offer(name, description, megabytes, "fetching", ""))
            else:
                problem = _hindrance() or self._failures.get(name, "")
                offers.append(Offer(name, description, megabytes, "to_fetch", problem))
        return [*offers, Offer(ESPEAK, Text("A robot"), 0, "here", _problem(espeak.find))]

    def model(self, setting: str, language: str) -> Model | None:
        """The natural voice that this setting comes to, if it can speak here."""
        with suppress(DeviceFault):
            if model := choose_model(setting, language, self._data_folder):
                require_piper()
                return model
        return None

    def chosen(self, setting: str, language: str) -> str:
        """The name of the offer that this setting comes to."""
        model = self.model(setting, language)
        return model.name if model else ESPEAK

    def fetch_soon(self, name: str) -> threading.Thread | None:
        """The thread that is at it. There is none for a voice that is not on offer."""
        with self._lock:
            if name in _SUGGESTED and name not in self._fetching and not _hindrance():
                thread = threading.Thread(target=self._fetch, args=[name], daemon=True)
                self._fetching[name] = thread
                self.changes += 1
                thread.start()
            return self._fetching.get(name)

    def provide(self, setting: str, language: str) -> threading.Thread | None:
        """Fetches the voice that the setting asks for, if it is lacking."""
        name = _wanted(setting, language)
        if name != ESPEAK and self.chosen(setting, language) == ESPEAK:
            return self.fetch_soon(name)
        return None

    def why_robotic(self, setting: str, language: str) -> str:
        """With how to get the natural voice. Empty if the robot was asked for."""
        name = _wanted(setting, language)
        if name == ESPEAK:
            return ""
        if name in self._fetching:
            return Text("The natural voice is being fetched.")
        if self.chosen(setting, language) != ESPEAK:
            return Text("The natural voice is here, and will speak from the next game.")
        try:
            choose_model(setting, language, self._data_folder)
        except DeviceAbsent as unknown:
            return str(unknown)
        lacking = Text("For a natural voice, run `piranha voice install`.")
        return _hindrance() or self._failures.get(name, lacking)

    def _fetch(self, name: str) -> None:
        try:
            folder = install_voice(name, self._data_folder).path.parent
            # With `auto` the latest speaks, and to fetch a voice is not yet to choose it.
            earliest_s = min(each.stat().st_mtime for each in folder.parent.iterdir()) - 2
            os.utime(folder, (earliest_s, earliest_s))
            self.arrivals += 1
        except (UserError, OSError):
            self._failures[name] = Text(
                "The natural voice could not be fetched. Check the internet and the free disk "
                "space, then fetch it on the page, or run `piranha voice install`."
            )
        finally:
            with self._lock:
                del self._fetching[name]
                self.changes += 1


@functools.cache
def shelf_of(data_folder: Path) -> Shelf:
    """The voice and the page share one, so that nothing is fetched twice."""
    return Shelf(data_folder)


def _wanted(setting: str, language: str) -> str:
    """A voice that is named is kept to its own language."""
    if setting.casefold() == ESPEAK:
        return ESPEAK
    is_another_languages = setting in _SUGGESTED and not setting.startswith(f"{language}_")
    return DEFAULT_VOICES[language] if setting == "auto" or is_another_languages else setting


def _hindrance() -> str:
    if not has_the_memory():
        return Text("This computer has too little memory for the natural voice.")
    return _problem(require_piper)


def lack(require: Callable[[], object]) -> DeviceAbsent | None:
    """What this check for a program raises, if anything."""
    try:
        require()
    except DeviceAbsent as fault:
        return fault
    return None


def _problem(require: Callable[[], object]) -> str:
    return str(lack(require) or "")
