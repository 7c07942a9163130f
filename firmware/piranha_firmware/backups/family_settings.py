"""Which settings travel with a family. Any other, such as a new one, stays with its machine."""

from collections.abc import Mapping
from typing import Any

from piranha_firmware.backups.archive import Newer
from piranha_firmware.errors import UserError
from piranha_firmware.games.registry import GAMES
from piranha_firmware.settings import values
from piranha_firmware.settings.schema import Settings

_SINGLE_KEYS = ("sound.language", "sound.volume", "sound.speed", "sound.brief", "camera.mains_hz")


def family_keys() -> list[str]:
    sections = ("table", *GAMES)
    return [key for key in values.kinds() if key in _SINGLE_KEYS or key.split(".")[0] in sections]


def differences(settings: Settings, base: Settings) -> dict[str, Any]:
    """The changes that would give `base` this family's settings."""
    wanted = {key: values.value_of(settings, key) for key in family_keys()}
    return {key: value for key, value in wanted.items() if value != values.value_of(base, key)}


def from_backup(stored: Mapping[str, Any]) -> Settings:
    """The checksum has passed, so a key or a value that is unknown here is a later version's."""
    try:
        return values.changed(Settings(), stored)
    except UserError:
        raise Newer from None
