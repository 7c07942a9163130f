"""The companion beside a simulated toy."""

from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path
from typing import Any

from piranha_firmware.app.assemble import Plan, assemble
from piranha_firmware.app.demonstration import Demonstration, begin_at_once
from piranha_firmware.app.recordings.recorder import Recorder
from piranha_firmware.camera_feed.feed import ALERT_S, InlineCameraFeed
from piranha_firmware.clock import FakeClock
from piranha_firmware.games.profiles import Profiles, ProfilesInMemory
from piranha_firmware.games.registry import DEFAULT_GAME, GAMES
from piranha_firmware.guarded_lever.interlock import Interlock
from piranha_firmware.guarded_lever.lever import GuardedLever
from piranha_firmware.ports import Clock, Voice
from piranha_firmware.runtime.loop import Companion, Loop, Rig
from piranha_firmware.runtime.reporter import Reporter
from piranha_firmware.settings.file import apply_changes
from piranha_firmware.settings.schema import Settings
from piranha_firmware.sim.children import Children
from piranha_firmware.sim.cupboard import Cupboard
from piranha_firmware.sim.stage import RELEASE_US, REST_US, Stage
from piranha_firmware.store.writer import Store
from piranha_firmware.table.effects import Do, Effect, Introduce, Keep, UseToy
from piranha_firmware.table.names import SceneName
from piranha_firmware.voice.captions import CaptionVoice
from piranha_firmware.voice.phrasebook import Phrasebook
from piranha_rules.facts import Joined, Started, Undone
from piranha_rules.record import Record
from piranha_vision import Profile, with_lever

LONGEST_GAME_S = 6 * 3600.0


class SimulationFailed(Exception):
    """The simulated game went wrong, which is a fault of the product's and not of its user's."""


def with_lever_set_up(settings: Settings) -> Settings:
    lever = {"rest_us": REST_US, "release_us": RELEASE_US, "springs_back": True}
    return apply_changes(settings, {f"lever.{name}": value for name, value in lever.items()})


def taught_profiles(stage: Stage) -> Profiles:
    def learn(game: str) -> Profile | None:
        if not (spots := GAMES[game].spots):
            return None
        profile = spots().learn(stage.teaching_pictures(game), None)
        has_lever = GAMES[game].game.has_lever
        return with_lever(profile, stage.lever_pictures(game)) if has_lever else profile

    return ProfilesInMemory(learn)


class Simulation:
    """Nothing that is taught or set up here is saved, since it is not the owner's toy."""

    def __init__(
        self,
        plan: Plan,
        store: Store,
        clock: Clock,
        voice: Voice | None = None,
        *,
        players: int = 2,
        worker: Executor | None = None,
        profiles: Profiles | None = None,
        folder: Path | None = None,  # in which the toy outlasts a restart
    ) -> None:
        settings, seed = with_lever_set_up(plan.settings), plan.seed
        toy_seed = int(clock.now_s() * 1000) if seed is None else seed
        self.stage = stage = Stage(toy_seed, settings)
        phrasebook = Phrasebook(settings.sound.language, settings.sound.brief, seed)
        camera = InlineCameraFeed(stage.camera, clock)
        voice = voice or CaptionVoice(phrasebook, clock)
        interlock = Interlock(
            clock, camera, voice, button_is_stuck=lambda: False, captions_are_heard=True
        )
        lever = GuardedLever(stage.servo, settings.lever, interlock, clock)
        rig = Rig(clock, camera, lever, voice)
        plan = replace(plan, settings=settings)
        profiles = profiles or taught_profiles(stage)
        loop, table = assemble(plan, rig, store, profiles, worker)
        self.loop, self.table, self._game = loop, table, table.state.game
        loop.settings.save_only("sound")
        self.children = Children(stage, toy_seed, players, lambda: table.state, loop.post)
        self._cupboard = Cupboard(folder, plan.reporter.note) if folder else None
        self._is_put_away = False
        loop.after_effect.append(self._keep_toy_in_step)
        loop.after_turn += [self._let_children_play, self._keep_toy]
        Demonstration(loop, self._game, stage, lambda: self._second_table(seed, profiles))

    def _second_table(self, seed: int | None, profiles: Profiles) -> tuple[Companion, Stage]:
        """Its games are stored nowhere, and none of its events is printed."""
        loop = self.loop
        plan = Plan(
            loop.settings.current,
            reporter=Reporter(caption=loop.reporter.caption),
            only_game=self.stage.game,
            seed=seed,
            opening=begin_at_once,
        )
        second = Simulation(
            plan, Store.in_memory(), loop.rig.clock, loop.rig.voice, profiles=profiles
        )
        return Companion(second.loop, second.table), second.stage

    def _keep_toy_in_step(self, effect: Effect) -> None:
        """Do the chores that a family would: fetch the box, and set it out."""
        game = self._game
        record = game.record
        if isinstance(effect, UseToy):
            self.stage.game = effect.game
        first = effect.facts[0] if isinstance(effect, Keep) else None
        if isinstance(first, Started):
            self._set_out(record, is_new=True)
        elif isinstance(effect, UseToy) or effect is Do.FORGET_PICTURES:
            under_way = record and not record.over and record.game.name == self.stage.game
            self._set_out(record if under_way else None)
        elif isinstance(effect, Introduce) and (self._is_put_away or not game.playing):
            self._set_out(game.under_way)
        elif record and isinstance(first, Undone | Joined):
            self.children.habits.take_back(record)

    def _set_out(self, record: Record[Any] | None, *, is_new: bool = False) -> None:
        self._is_put_away = record is None
        self.children.habits.set_out(record)
        if record and self._cupboard and not is_new:
            self._cupboard.fetch(self.stage.toy, record)

    def _keep_toy(self) -> None:
        record = self._game.under_way
        if record and self._cupboard:
            self._cupboard.keep(self.stage.toys[record.game.name], record)

    def _let_children_play(self) -> None:
        if self.loop.scene is SceneName.OVER:
            self.stage.watching = False
        if self.stage.watching:
            self.children.tend(self.loop.rig.clock.now_s())
        else:
            self.children.go_away()


def play_one_game(
    plan: Plan,
    store: Store,
    players: int,
    record_to: Path | None,
    clock: FakeClock | None = None,
    voice: Voice | None = None,
) -> None:
    """Simulated children finish a game, on a clock that never waits."""
    clock, last = clock or FakeClock(), store.last_game()
    unfinished = last[0].get("game") if last and last[-1]["event"] != "won" else None
    game = plan.only_game or (unfinished if unfinished in GAMES else DEFAULT_GAME)
    plan = replace(plan, only_game=str(game), variant=plan.variant or "")
    simulation = Simulation(plan, store, clock, voice, players=players)
    loop, table, simulation.stage.watching = simulation.loop, simulation.table.state, True
    recorder = Recorder(loop, table.game, record_to, plan.records_film) if record_to else None
    try:
        while loop.scene is not SceneName.OVER or not table.dialogue.heard:
            _turn(loop, clock)
            if simulation.children.disagreements:
                raise SimulationFailed("The referee's position differs from the simulated toy.")
        while voice and loop.scene is SceneName.OVER:  # somebody is listening to its story
            _turn(loop, clock)
    finally:
        if recorder:
            recorder.close()
        loop.close()


def _turn(loop: Loop, clock: FakeClock) -> None:
    clock.sleep(ALERT_S)
    loop.turn()
    if fault := loop.storage.store.fault:
        raise fault
    if clock.now_s() > LONGEST_GAME_S:
        raise SimulationFailed("The simulated game did not come to an end.")
