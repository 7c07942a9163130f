"""`piranha play`"""

import os
import sys
import threading
import webbrowser
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from piranha_firmware.app.assemble import Plan
from piranha_firmware.app.footprint import share_one_heap
from piranha_firmware.app.recordings import recorder
from piranha_firmware.app.recordings.film_recorder import MOST_MB
from piranha_firmware.app.simulated import SimulationFailed, play_one_game
from piranha_firmware.cli.options import ANY_PATH, Home, with_home
from piranha_firmware.cli.printing import aside, reporter
from piranha_firmware.errors import UserError
from piranha_firmware.games.profiles import ProfileFiles, load_profile
from piranha_firmware.games.registry import DEFAULT_GAME, GAMES
from piranha_firmware.runtime.loop import Ending
from piranha_firmware.runtime.reporter import Reporter
from piranha_firmware.settings.file import apply_changes
from piranha_firmware.store.writer import Store

SWITCH_OFF_STATUS = 10  # the service turns this into a power-off
LONGEST_FETCH_S = 60.0  # that is waited for; the rest comes during play


@click.command("play")
@click.option(
    "--game", type=click.Choice(list(GAMES), case_sensitive=False), help="Offer only this game."
)
@click.option("--variant", metavar="NAME", help="Start with this one: team, team-hard or quick.")
@click.option("--sim", is_flag=True, help="Play with a simulated toy, in a browser.")
@click.option("--auto", is_flag=True, help="With --sim: simulated children finish one game.")
@click.option("--players", type=int, metavar="COUNT", help="With --auto. [default: 2]")
@click.option("--seed", type=int, help="Make the die, and any simulated children, repeatable.")
@click.option("--json", "as_json", is_flag=True, help="Print each event once it is stored.")
@click.option("--record", type=ANY_PATH, metavar="DIR", help="Save one game, pictures included.")
@click.option("--film", is_flag=True, help=f"With --record: a video too, of up to {MOST_MB} MB.")
@click.option("--profile", type=ANY_PATH, metavar="PATH", help="A taught toy from elsewhere.")
@click.option("--port", type=click.IntRange(0, 65535), help="The page's port; 0 for any.")
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@click.option("--service", is_flag=True, hidden=True)
@with_home
def play(
    game: str | None,
    variant: str | None,
    sim: bool,
    auto: bool,
    players: int | None,
    seed: int | None,
    as_json: bool,
    record: Path | None,
    film: bool,
    profile: Path | None,
    port: int | None,
    no_browser: bool,
    service: bool,
    home: Home,
) -> int:
    """Play, on whatever devices are present."""
    if auto and not sim:
        raise UserError("--auto needs --sim: simulated children play only with a simulated toy.")
    if players is not None and not auto:
        raise UserError("--players needs --auto: real players join by tapping the button.")
    if film and not record:
        raise UserError("--film needs --record DIR; to play a video, set camera.source to it.")
    if profile and sim:
        raise UserError("--profile is for a real toy: the simulated one is already taught.")
    settings = home.settings if port is None else apply_changes(home.settings, {"page.port": port})
    printing = reporter(as_json=as_json, service=service)
    plan = Plan(settings, home.settings_path, printing, game or "", seed)
    if variant is not None:
        plan = _with_variant(plan, variant.strip().lower())
    if record:
        recorder.prepare(record)
        plan = replace(plan, records_film=film)
    if auto:
        return _auto(plan, home.folder if home.data else None, players, record, as_json)

    from piranha_firmware.app import real_time

    share_one_heap()
    if sys.stdout.isatty():
        wait_for_the_natural_voice(home)
    browse = _browse if _has_screen() and not (no_browser or service) else None
    if sim:
        with ExitStack() as stack:
            folder = home.folder if home.data else Path(stack.enter_context(TemporaryDirectory()))
            plan = plan if home.data else replace(plan, settings_path=None)
            real_time.simulate(plan, folder, home.folder, record, browse or str)
        return 0
    elsewhere = {game or DEFAULT_GAME: profile} if profile else {}
    for name, path in elsewhere.items():
        load_profile(path, name)
    profiles = ProfileFiles(home.folder, elsewhere)
    ending = real_time.play(plan, home.folder, profiles, record, service=service, show=browse)
    return SWITCH_OFF_STATUS if service and ending is Ending.SWITCHED_OFF else 0


def _with_variant(plan: Plan, variant: str) -> Plan:
    game = plan.only_game or DEFAULT_GAME
    known = GAMES[game].configured(plan.settings.games[game]).opening().variants
    if not known:
        raise UserError(f"--variant is not for {game}, which has no variants.")
    if variant not in known:
        raise UserError(f"--variant must be one of {', '.join(known)} for {game}.")
    return replace(plan, only_game=game, variant=variant)


def check_players(plan: Plan, players: int | None) -> None:
    game = plan.only_game or DEFAULT_GAME
    opening = GAMES[game].configured(plan.settings.games[game]).opening()
    fewest, most = opening.fewest_players, len(opening.players)
    if players is not None and not fewest <= players <= most:
        raise UserError(f"--players must be from {fewest} to {most} for {game}.")


def _auto(
    plan: Plan, folder: Path | None, players: int | None, record: Path | None, as_json: bool
) -> int:
    check_players(plan, players)
    heard = Reporter(event=plan.reporter.event) if as_json else Reporter(caption=click.echo)
    with Store.open(folder) if folder else Store.in_memory() as store:
        if store.fault:
            raise store.fault
        while store.notices:
            aside(store.notices.pop(0))
        try:
            play_one_game(replace(plan, reporter=heard), store, players or 2, record)
        except SimulationFailed as failure:
            aside(str(failure))
            return 1
    return 0


def wait_for_the_natural_voice(home: Home) -> None:
    """So that a first start does not greet in one voice and go on in another."""
    from piranha_firmware.voice.shelf import shelf_of

    sound = home.settings.sound
    if fetching := shelf_of(home.folder).provide(sound.voice, sound.language):
        aside("Fetching the natural voice. This is done once.")
        fetching.join(LONGEST_FETCH_S)


def _has_screen() -> bool:
    """Without one, a text browser would take over the terminal."""
    has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    return bool(has_screen) and sys.stdout.isatty()


def _browse(url: str) -> None:
    """Some browsers are waited for until they close."""
    threading.Thread(target=webbrowser.open, args=(url,), name="browser", daemon=True).start()
