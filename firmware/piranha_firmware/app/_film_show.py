"""Keeps a film that stands in for the camera in step with the table."""

from piranha_firmware.devices._film_camera import FilmCamera
from piranha_firmware.runtime.loop import Loop
from piranha_firmware.table._names import SceneName

# Nobody referees these, so a move that the film made during one would be missed.
_NOT_WATCHING = (SceneName.LOBBY, SceneName.MENU, SceneName.ASLEEP)


def keep_in_step(film: FilmCamera, loop: Loop) -> None:
    has_told = False

    def tend() -> None:
        nonlocal has_told
        film.waiting = loop.scene in _NOT_WATCHING
        if film.has_ended and not has_told:
            has_told = True
            loop.reporter.note("The film has ended, and its last picture stays in view.")

    loop.after_turn.append(tend)
