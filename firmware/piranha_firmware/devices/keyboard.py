"""Standard input as the button: space or Enter taps, m opens the menu and q quits."""

import atexit
import os
import select
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from piranha_firmware.table.inputs import Press

KEYS_PER_S = 50  # a pipe such as `yes` is read no faster than this

_END_OF_INPUT = {"\x04", "\x1a"}  # Ctrl-D, and Windows' Ctrl-Z


class Keyboard:
    """The callbacks come from its own thread. With no input at all, `on_end` comes at once."""

    def __init__(
        self,
        on_press: Callable[[Press], None],
        on_quit: Callable[[], None],
        on_end: Callable[[], None],
        fd: int | None = None,
    ) -> None:
        self._on_press = on_press
        self._on_quit = on_quit
        self._on_end = on_end
        self._fd = _standard_input() if fd is None else fd
        self._saved_mode: Any = None
        self._is_console = False  # Windows' terminal, which has no mode to set
        self._line_is_spent = False
        self._closed = threading.Event()
        if self._fd is not None and os.isatty(self._fd):
            self._take_terminal(self._fd)
        self._thread = threading.Thread(target=self._run, name="keyboard", daemon=True)
        self._thread.start()

    @property
    def is_terminal(self) -> bool:
        return self._is_console or self._saved_mode is not None

    def close(self) -> None:
        atexit.unregister(self.close)
        self._closed.set()
        if self._thread is not threading.current_thread():
            self._thread.join(0.5)
        if sys.platform != "win32" and self._fd is not None and self.is_terminal:
            import termios

            with suppress(termios.error):  # the terminal may have gone
                termios.tcsetattr(self._fd, termios.TCSAFLUSH, self._saved_mode)
            self._saved_mode = None

    def _take_terminal(self, fd: int) -> None:
        if sys.platform == "win32":
            self._is_console = True
        elif _in_background(fd):  # touching the terminal would suspend the game
            self._fd = None
        else:
            import termios
            import tty

            with suppress(termios.error):  # the terminal may have gone
                self._saved_mode = termios.tcgetattr(fd)
                tty.setcbreak(fd, termios.TCSANOW)
                atexit.register(self.close)

    def _read(self, fd: int) -> bytes | None:
        """Empty at the end of the input, and None if nothing has been typed yet."""
        if sys.platform == "win32":
            if self._is_console:
                return _console_key()
        elif not select.select([fd], [], [], 0.2)[0]:
            return None
        return os.read(fd, 64)

    def _run(self) -> None:
        with suppress(OSError):
            while self._fd is not None and not self._closed.is_set():
                if (typed := self._read(self._fd)) is not None:
                    keys = typed.decode("latin-1").lower()
                    if not keys or (self.is_terminal and _END_OF_INPUT & set(keys)):
                        break
                    for key in keys:
                        self._take(key)
                self._closed.wait(1 / KEYS_PER_S)
        if not self._closed.is_set():
            self._on_end()

    def _take(self, key: str) -> None:
        # In a pipe, the end of a line is a tap only if the line held no other key.
        if key == "\n" or (key == "\r" and self.is_terminal):
            if self.is_terminal or not self._line_is_spent:
                self._send(Press.TAP)
            self._line_is_spent = False
        elif key in " mq":
            self._line_is_spent = True
            if key == "q":
                self._on_quit()
            else:
                self._send(Press.TAP if key == " " else Press.HOLD)

    def _send(self, press: Press) -> None:
        if not self._closed.is_set():
            self._on_press(press)
            self._closed.wait(1 / KEYS_PER_S)


def _standard_input() -> int | None:
    try:
        return sys.stdin.fileno()
    except (AttributeError, OSError, ValueError):
        return None


def _console_key() -> bytes | None:
    """Reading Windows' console as a file would wait for Enter."""
    if sys.platform == "win32":
        import msvcrt

        if msvcrt.kbhit():
            if (key := msvcrt.getch()) not in (b"\x00", b"\xe0"):
                return key
            if msvcrt.kbhit():
                msvcrt.getch()  # a special key's second half: M for an arrow, Q for Page Down
    return None


def _in_background(fd: int) -> bool:
    try:
        return sys.platform != "win32" and os.tcgetpgrp(fd) not in (0, os.getpgrp())
    except OSError:
        return False
