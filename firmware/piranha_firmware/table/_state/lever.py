"""Whether the lever stands upright, and whether the servo may be used."""

from piranha_firmware.table._config import TableConfig
from piranha_firmware.table._state.senses import Senses
from piranha_firmware.table.inputs import Health


class LeverState:
    def __init__(self, senses: Senses, config: TableConfig) -> None:
        self._senses, self._config = senses, config
        self.may_be_tipped = False  # the camera cannot tell, so a player is asked to stand it up

    @property
    def can_warn(self) -> bool:
        """A countdown that nobody can hear is no warning."""
        audible = self._senses.parts.speaker is Health.WORKING and not self._senses.moment.too_quiet
        return audible or self._config.captions_are_heard

    @property
    def can_pull(self) -> bool:
        works = self._senses.parts.lever is Health.WORKING
        return self._config.servo_pulls and works and self.can_warn

    @property
    def may_move_blind(self) -> bool:
        return self._config.camera_is_off and self._senses.parts.camera is Health.ABSENT

    @property
    def can_guard(self) -> bool:
        """Whether the camera can watch for hands, or the owner has chosen to do without."""
        return self._senses.parts.camera is Health.WORKING or self.may_move_blind

    def note_tipped(self) -> None:
        self.may_be_tipped = True

    def note_upright(self) -> None:
        self.may_be_tipped = False

    def note_set_up(self, *, springs_back: bool) -> None:
        self._config.lever_springs_back, self.may_be_tipped = springs_back, not springs_back
