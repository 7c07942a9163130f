"""Puts a loop together from its parts."""

import random
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from pathlib import Path

from piranha_firmware import settings as limits
from piranha_firmware.games.profiles import Profiles
from piranha_firmware.games.shelf import TOYS
from piranha_firmware.runtime.household import Household
from piranha_firmware.runtime.ledger import Ledger
from piranha_firmware.runtime.loop import Loop, Rig
from piranha_firmware.runtime.reporter import Reporter
from piranha_firmware.runtime.teacher import AtOnce, Teacher
from piranha_firmware.settings import Settings
from piranha_firmware.store import Store
from piranha_firmware.table.greeting import greet
from piranha_firmware.table.house import House, ServoRange
from piranha_firmware.table.table import Script, Table

Die = Callable[[Sequence[str]], str]


@dataclass(frozen=True)
class Plan:
    """Everything about a sitting that is not a device."""

    settings: Settings = field(default_factory=Settings)
    settings_path: Path | None = None  # where changes are saved
    reporter: Reporter = field(default_factory=Reporter)
    only_game: str = ""
    seed: int | None = None
    opening: Script = greet
    die: Die | None = None


def assemble(
    plan: Plan,
    rig: Rig,
    store: Store,
    profiles: Profiles,
    worker: Executor | None = None,
    *,
    captions_are_heard: bool = False,
) -> Loop:
    settings, reporter = plan.settings, plan.reporter
    ledger = Ledger(store, rig.clock, reporter)
    last = ledger.last_game()
    # A seeded game that is resumed must not roll its first faces all over again.
    seed = None if plan.seed is None else f"{plan.seed}/{len(last.facts) if last else 0}"
    house = House(
        shelf={name: toy.box(settings) for name, toy in TOYS.items()},
        die=plan.die or random.Random(seed).choice,
        servo_range=ServoRange(
            limits.MIN_US, limits.MAX_US, limits.MIN_TRAVEL_US, limits.MAX_TRAVEL_US
        ),
        nudge_s=settings.table.nudge_s,
        answer_s=settings.table.answer_s,
        move_s=settings.table.move_s,
        servo_pulls=settings.lever.pulled_by == "servo",
        lever_springs_back=settings.lever.springs_back,
        captions_are_heard=captions_are_heard,
        only_game=plan.only_game,
        played={name for name in TOYS if store.has_finished(name)},
        camera_is_off=settings.camera.source == "none",
    )
    teacher = Teacher(rig.eyes, profiles, rig.clock, worker or AtOnce(), reporter)
    household = Household(settings, plan.settings_path, reporter)
    return Loop(Table(house, last, plan.opening), rig, ledger, teacher, household, reporter)
