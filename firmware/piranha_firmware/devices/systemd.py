"""Tells systemd that the game has started and is still turning. Silent anywhere else."""

import os
import socket
import sys
from contextlib import suppress

from piranha_firmware.ports import Clock

FEED_S = 2.0


class Systemd:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._address = os.environ.get("NOTIFY_SOCKET", "")
        self._fed_s = float("-inf")
        self._is_ready = False

    def turned(self) -> None:
        """Call after each turn of the loop. Until the first, the longer limit on starting holds."""
        if not self._is_ready:
            self.ready()
        self.watchdog()

    def ready(self) -> None:
        self._is_ready = True
        self._send("READY=1")

    def watchdog(self) -> None:
        """Call on every pass of the working loop, and from nowhere else."""
        if (now_s := self._clock.now_s()) >= self._fed_s + FEED_S:
            self._fed_s = now_s
            self._send("WATCHDOG=1")

    def _send(self, message: str) -> None:
        if sys.platform == "win32" or not self._address:
            return
        abstract = self._address.startswith("@")
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
            sender.setblocking(False)
            sender.sendto(message.encode(), f"\0{self._address[1:]}" if abstract else self._address)
