"""The voices that can tell the game, as a browser meets them."""

from pathlib import Path
from typing import Any

from piranha_firmware.errors import DeviceFault, UserError
from piranha_firmware.runtime.loop import Loop
from piranha_firmware.settings.file import apply_changes
from piranha_firmware.voice.audition import audition
from piranha_firmware.voice.shelf import ESPEAK, Offer, shelf_of
from piranha_rules.text import Text


class NarratorsApi:
    """Safe from any thread but the loop's. Each refusal is a UserError."""

    def __init__(self, loop: Loop, folder: Path) -> None:
        self._settings, self._folder = loop.settings, folder

    def offers(self) -> dict[str, Any]:
        sound, shelf = self._settings.current.sound, shelf_of(self._folder)
        chosen = shelf.chosen(sound.voice, sound.language)
        why = shelf.why_robotic(sound.voice, sound.language) if chosen == ESPEAK else ""
        return {"offers": shelf.offers(sound.language), "chosen": chosen, "why_robotic": why}

    def fetch(self, voice: str) -> None:
        if self._offer(voice).state == "to_fetch":
            shelf_of(self._folder).fetch_soon(voice)
            if problem := self._offer(voice).problem:  # it could not even begin
                raise UserError(problem)

    def check_is_here(self, voice: str) -> None:
        if self._offer(voice).state != "here":
            raise UserError(Text("That voice has not been fetched yet."))

    def sample(self, *, voice: str | None, speed: int | None, name: str) -> bytes:
        """A WAV file of a line, or of a name. It takes seconds. None means as it is set."""
        if voice is not None:
            self.check_is_here(voice)
        given = {"sound.voice": voice, "sound.speed": speed}
        changes = {key: value for key, value in given.items() if value is not None}
        try:
            return audition(
                apply_changes(self._settings.current, changes).sound, self._folder, name
            )
        except DeviceFault as fault:
            raise UserError(str(fault)) from None

    def _offer(self, voice: str) -> Offer:
        for offer in shelf_of(self._folder).offers(self._settings.current.sound.language):
            if offer.name == voice:
                return offer
        raise UserError(Text("There is no such voice."))
