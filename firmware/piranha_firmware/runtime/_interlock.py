"""The one rule that lets the servo move: fresh frames keep saying that no hand is near."""

from piranha_firmware.ports import CameraFeed, Clock
from piranha_firmware.table.inputs import Health

# A Pi 4 should give a verdict every 0.14 s, or 0.2 s in a dim room. Both limits allow for that.
LONGEST_GAP_S = 0.25  # from one verdict to the next
OLDEST_PICTURE_S = 0.5  # counted from before its exposure


class Interlock:
    """Asked from the lever's thread, so it relies on nothing that the loop does."""

    def __init__(self, camera: CameraFeed, clock: Clock, *, camera_is_off: bool) -> None:
        self._camera, self._clock = camera, clock
        self._camera_is_off = camera_is_off
        self.refusals = 0

    def permits(self) -> bool:
        """Ask only for a servo that is moving or about to, since each no is counted."""
        if self._hands_are_away() or (self._camera_is_off and self._camera.health is Health.ABSENT):
            return True
        self.refusals += 1
        return False

    def _hands_are_away(self) -> bool:
        frame = self._camera.newest()
        if frame is None or frame.reading is None or not frame.reading.hands_away:
            return False
        now_s = self._clock.now_s()
        read_s = frame.taken_s if frame.read_s is None else frame.read_s
        return now_s - read_s <= LONGEST_GAP_S and now_s - frame.taken_s <= OLDEST_PICTURE_S
