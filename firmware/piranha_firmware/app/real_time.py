"""One run of the program in real time, from opening the devices to closing them."""

import signal
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from piranha_firmware.app.assemble import Plan
from piranha_firmware.app.real import RealDevices
from piranha_firmware.app.recordings.film_show import advise_on_the_film, with_die_for_a_film
from piranha_firmware.app.recordings.recorder import Recorder
from piranha_firmware.app.simulated import Simulation
from piranha_firmware.clock import SteadyClock
from piranha_firmware.devices.keyboard import Keyboard
from piranha_firmware.errors import UserError
from piranha_firmware.games.profiles import ProfileFiles, Profiles
from piranha_firmware.games.registry import SCRIPTS
from piranha_firmware.runtime.loop import Ending, Loop
from piranha_firmware.runtime.printer import never_blocking
from piranha_firmware.settings.file import load_settings
from piranha_firmware.settings.schema import PHONE
from piranha_firmware.sim.stage import Stage
from piranha_firmware.store.lock import finish_restore, lock_folder
from piranha_firmware.store.writer import Store
from piranha_firmware.table.inputs import Paired
from piranha_firmware.table.state import Scene, TableState
from piranha_firmware.table.table import Table, errand
from piranha_firmware.voice import open_voice
from piranha_firmware.web.api.camera_picker import CameraPicker
from piranha_firmware.web.api.page import PageApi
from piranha_firmware.web.pairing import Pairing
from piranha_firmware.web.server import Server, serve

KEYS = "Keys: space or Enter taps, m holds for the menu, q quits."


def play(
    plan: Plan,
    folder: Path,
    profiles: ProfileFiles,
    record_to: Path | None,
    *,
    service: bool,
    show: Callable[[str], object] | None = None,
) -> Ending:
    """`show` opens a browser. After a restore it all begins again, where the browsers look."""
    while True:
        with ExitStack() as stack:
            shown = _with_printing_thread(stack, with_die_for_a_film(plan))
            store = stack.enter_context(Store.open(folder))
            devices = RealDevices(stack, shown, folder, store, profiles)
            loop, game = devices.loop, devices.table.state.game
            if plan.settings.camera.is_film:
                advise_on_the_film(loop, game)
            server = _open_real_page(stack, devices, folder, profiles, service=service, show=show)
            if service:
                devices.serve_systemd()
            else:
                _listen_to_keys(stack, loop, needed=devices.panel is None)
            if record_to:
                stack.callback(Recorder(loop, game, record_to, plan.records_film).close)
            ending = _run(stack, loop)
            if not (ending is Ending.RESTORED and server and plan.settings_path):
                return ending
            page = server.listeners.as_settings()
        finish_restore(folder)
        settings = load_settings(plan.settings_path, optional=True).with_section("page", page)
        plan, record_to, show = replace(plan, settings=settings), None, None


def _open_real_page(
    stack: ExitStack,
    devices: RealDevices,
    folder: Path,
    profiles: ProfileFiles,
    *,
    service: bool,
    show: Callable[[str], object] | None,
) -> Server | None:
    loop, settings = devices.loop, devices.loop.settings.current
    if not settings.page.enabled:
        return None
    pairing, cameras = Pairing(folder, loop.rig.clock), CameraPicker(loop, phone=devices.phone)
    if not service:  # whose notes go into the system's journal
        pairing.show = partial(_show_code, loop)
        pairing.show_invitation = lambda invited: loop.reporter.note(invited.for_a_terminal())
    try:
        server = open_page(stack, loop, devices.table, folder, pairing, None, profiles, cameras)
    except UserError as error:  # the game never needs the page
        loop.reporter.note(str(error))
        return None
    address, code = server.listeners.home_address, ""
    if settings.camera.source == PHONE and address and not service:
        code = pairing.invite(address).code
    if show:  # whoever typed the command is at the table, so their browser needs no code
        show(f"{server.url}#code={(code or pairing.new_code()).replace(' ', '')}")
    return server


def run_errand(
    plan: Plan,
    job: Callable[[TableState], Scene[bool]],
    folder: Path,
    profiles: Profiles,
    failure: str,
) -> None:
    """One dialogue, such as teaching, with no game and no page."""
    outcomes: list[bool] = []
    plan = replace(plan, opening=errand(job, outcomes.append))
    with ExitStack() as stack:
        plan = _with_printing_thread(stack, plan)
        stack.enter_context(lock_folder(folder))
        devices = RealDevices(stack, plan, folder, Store.in_memory(), profiles)
        _listen_to_keys(stack, devices.loop, needed=devices.panel is None)
        _run(stack, devices.loop)
    if not any(outcomes):
        raise UserError(failure)


def simulate(
    plan: Plan,
    folder: Path,
    voice_folder: Path,
    record_to: Path | None,
    show: Callable[[str], object],
) -> Ending:
    with ExitStack() as stack:
        plan, clock = _with_printing_thread(stack, plan), SteadyClock()
        store = stack.enter_context(Store.open(folder))
        voice = open_voice(plan.settings.sound, voice_folder, clock, SCRIPTS)
        worker = stack.enter_context(ThreadPoolExecutor(1, "teacher"))
        simulation = Simulation(plan, store, clock, voice, worker=worker, folder=folder)
        loop, table, pairing = simulation.loop, simulation.table, Pairing(None, clock)
        stack.callback(loop.close)
        loop.turn()  # so that the first browser finds a taught toy
        pairing.show = partial(_show_code, loop)
        stage = simulation.stage
        show(open_page(stack, loop, table, folder, pairing, stage, voice_folder=voice_folder).url)
        _listen_to_keys(stack, loop, needed=False)
        if record_to:
            stack.callback(Recorder(loop, table.state.game, record_to, plan.records_film).close)
        return _run(stack, loop)


def open_page(
    stack: ExitStack,
    loop: Loop,
    table: Table,
    folder: Path,
    pairing: Pairing,
    stage: Stage | None = None,
    profiles: ProfileFiles | None = None,
    cameras: CameraPicker | None = None,
    voice_folder: Path | None = None,
) -> Server:
    def findings() -> list[Mapping[str, str]]:
        from piranha_firmware.doctor.examination import examine_running

        found = examine_running(
            loop.settings.current, folder, api.snapshot().parts, api.frame(), profiles=profiles
        )
        # The simulated toy's profile is in no folder.
        return [asdict(finding) for finding in found if not (stage and finding.part == "profile")]

    api = PageApi(loop, table, folder, findings, cameras, voice_folder=voice_folder)
    server = serve(api, pairing, loop.settings.current.page, stage, None if stage else folder)
    stack.callback(server.close)
    loop.page_address = lambda: server.listeners.home_address
    loop.pairing_code = pairing.new_code
    pairing.on_paired = partial(loop.post, Paired())
    loop.reporter.note(f"Page: {server.url}")
    return server


def _show_code(loop: Loop, code: str) -> None:
    loop.reporter.note(f"A browser asks to be paired. If it is yours, enter the code {code}.")


def _with_printing_thread(stack: ExitStack, plan: Plan) -> Plan:
    """Call first, so that every device is closed before the last lines are waited for."""
    return replace(plan, reporter=stack.enter_context(never_blocking(plan.reporter)))


def _listen_to_keys(stack: ExitStack, loop: Loop, *, needed: bool) -> None:
    def input_ended() -> None:
        if needed:
            loop.reporter.note("There is no button, and the keyboard's input has ended.")
            loop.post(loop.stop)

    keyboard = Keyboard(loop.post, loop.stop, input_ended)
    stack.callback(keyboard.close)
    if keyboard.is_terminal or needed:
        loop.reporter.note(KEYS)


def _run(stack: ExitStack, loop: Loop) -> Ending:
    if threading.current_thread() is threading.main_thread():
        for name in ("SIGTERM", "SIGINT", "SIGHUP"):
            if number := getattr(signal, name, None):
                before = signal.signal(number, lambda *_: loop.stop())
                stack.callback(signal.signal, number, before)
    return loop.run()
