"""Old names around the loop. Each function is given the module of its name."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from piranha_firmware._old_names.adapters import define, forward, old_keywords


class Desk(Protocol):
    """What the page's server needs, as `PageApi` has it."""

    def snapshot(self) -> Any: ...
    def frame(self) -> Any: ...
    def press(self, press: Any) -> None: ...
    def order(self, order: Any) -> None: ...
    def adjust(self, *, volume: int, brief: bool, language: str) -> None: ...
    def games(self) -> Mapping[str, Mapping[str, Any]]: ...
    def corners(self) -> Any: ...
    def drag_corners(self, corners: Any) -> None: ...
    def past_games(self) -> list[Mapping[str, Any]]: ...
    def findings(self) -> list[Mapping[str, str]]: ...


def widest_mode(modes: Sequence[Mapping[str, Any]]) -> Mapping[str, Any] | None:
    """The smallest mode that shows the whole view. Left alone, libcamera picks one that crops."""

    def view(mode: Mapping[str, Any]) -> int:
        return int(mode["crop_limits"][2] * mode["crop_limits"][3])

    known = [mode for mode in modes if "crop_limits" in mode]
    whole = [mode for mode in known if view(mode) >= 0.97 * max(map(view, known))]
    return min(whole, key=lambda mode: (mode["size"], -mode["bit_depth"]), default=None)


def picamera(module: Any) -> None:
    define(module, widest_mode=widest_mode)


def desk(module: Any) -> None:
    from piranha_firmware.games._entry import Corners

    define(module, Desk=Desk, Corners=Corners)


def loop(module: Any) -> None:
    old_keywords(module.Rig, eyes="camera")
    forward(module.Rig, eyes="camera")
    old_keywords(module.Loop, ledger="storage", household="settings")
    forward(module.Loop, ledger="storage", household="settings")


def real(module: Any) -> None:
    define(module, Appliance=module.RealDevices)
    forward(module.RealDevices, eyes="camera")
