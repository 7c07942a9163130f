"""The working loop. This one thread owns the table and the database; all others only post."""

import queue
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from enum import Enum, auto
from itertools import count
from typing import NamedTuple

from piranha_firmware.ports import CameraFeed, Clock, Frame, Glow, Lever, Light, Pace, Voice
from piranha_firmware.runtime.family_keeper import FamilyKeeper
from piranha_firmware.runtime.known_children import KnownChildren
from piranha_firmware.runtime.live_settings import LiveSettings
from piranha_firmware.runtime.reporter import Caption, Reporter
from piranha_firmware.runtime.storage import Storage
from piranha_firmware.runtime.teacher import Teacher
from piranha_firmware.table import effects
from piranha_firmware.table.button import TapMeans
from piranha_firmware.table.effects import Do, Effect
from piranha_firmware.table.inputs import Health, Input, Moment, Parts, Press, Sight, Visibility
from piranha_firmware.table.look_up import Found, LookUp
from piranha_firmware.table.names import SceneName
from piranha_firmware.table.table import Table
from piranha_rules.cues import Sound, Speech
from piranha_rules.facts import Joined, Started
from piranha_rules.game import Facts
from piranha_vision import Status

TICK_S = 0.05
ASLEEP_TICK_S = 0.5
LOOKED_AT_S = 15.0  # how long the camera stays on after a page last asked for its picture
MOST_WAITING_INPUTS = 200
LONGEST_INPUT_S = 0.25  # in one turn
CAPTIONS_KEPT = 12
VOLUME_STEP, LEAST_VOLUME = 15, 10

_VIEWS = {
    Status.OK: Visibility.CLEAR,
    Status.MOVING: Visibility.MOVING,
    Status.BLOCKED: Visibility.HAND,
}
# In the lever's set-up any tap may move the servo, which needs a fresh frame.
_PACES = {SceneName.COUNTDOWN: Pace.ALERT, SceneName.LEVER: Pace.ALERT, SceneName.ASLEEP: Pace.OFF}


class Ending(Enum):
    STOPPED = auto()
    SWITCHED_OFF = auto()
    RESTORED = auto()  # a backup waits to take the data's place, and then it all begins again


@dataclass(frozen=True)
class Rig:
    clock: Clock
    camera: CameraFeed
    lever: Lever
    voice: Voice


class Companion(NamedTuple):
    """A loop and the table that it runs. The wiring hands on only the parts that others use."""

    loop: "Loop"
    table: Table


def sight_of(frame: Frame | None) -> Sight:
    if frame is None or (reading := frame.reading) is None:
        return Sight()
    view = _VIEWS.get(reading.status) or Visibility(reading.trouble or Visibility.NO_TRAY)
    return Sight(view, reading.odds, frame.taken_s, reading.no_hand_seen)


class Loop:
    def __init__(
        self,
        table: Table,
        rig: Rig,
        storage: Storage,
        teacher: Teacher,
        settings: LiveSettings,
        reporter: Reporter,
    ) -> None:
        self._table, self.rig, self.storage = table, rig, storage
        self.teacher, self.settings, self.reporter = teacher, settings, reporter
        self._known = KnownChildren(storage.store, rig.voice.know)
        self.family_keeper = FamilyKeeper(storage, table.state.game, self._known)
        self.page_address: Callable[[], str] = lambda: ""
        self.pairing_code: Callable[[], str] = lambda: ""
        self.after_effect: list[Callable[[Effect], None]] = []
        self.after_turn: list[Callable[[], None]] = []
        self.captions: deque[Caption] = deque(maxlen=CAPTIONS_KEPT)
        self.frame: Frame | None = None
        self.light: Light | None = None
        self.glow = Glow.OFF
        self.ending: Ending | None = None
        self.stand_in: Companion | None = None  # a demonstration, while this table stands still
        self._inbox: queue.SimpleQueue[Input | Callable[[], None]] = queue.SimpleQueue()
        self._serials = count(1)
        self._hushed = False
        self._looked_at_s = float("-inf")
        self._health = {"storage": Health.WORKING}  # which goes without saying

    @property
    def scene(self) -> SceneName:
        return self._table.state.dialogue.scene

    def post(self, what: Input | Callable[[], None]) -> None:
        """From any thread: an input for the table, or something to do on the loop's thread."""
        if self._inbox.qsize() < MOST_WAITING_INPUTS:
            self._inbox.put(what)

    def keep_camera_on(self) -> None:
        """From any thread: somebody is looking at its picture, so it stays on through a nap."""
        self._looked_at_s = self.rig.clock.now_s()

    def stop(self, why: Ending = Ending.STOPPED) -> None:
        """Safe in a signal handler."""
        self.ending = self.ending or why
        self._inbox.put(lambda: None)

    def run(self) -> Ending:
        try:
            while not self.ending:
                asleep = self.scene is SceneName.ASLEEP and not self.stand_in
                self.turn(ASLEEP_TICK_S if asleep else TICK_S)
            return self.ending
        finally:
            self.rig.lever.halt()

    def close(self) -> None:
        """The servo first, whatever happens to the rest."""
        with ExitStack() as stack:
            for part in (self.storage, self.rig.camera, self.rig.voice, self.rig.lever):
                stack.callback(part.close)

    def turn(self, wait_s: float = 0.0) -> None:
        """Deal with what has been posted, and then with the passing of time."""
        # Steady input must not keep the lever, the page and the watchdog waiting.
        enough_s = self.rig.clock.now_s() + LONGEST_INPUT_S
        while wait_s or (not self._inbox.empty() and self.rig.clock.now_s() < enough_s):
            try:
                what = self._inbox.get(timeout=wait_s)
            except queue.Empty:
                break
            wait_s = 0.0
            if callable(what):
                what()
            else:
                self._step(what)
        if self.ending:
            return
        game = self._table.state.game
        self.rig.voice.expect(game.toy, under_way=game.playing)
        self.rig.lever.tend()
        self.storage.tend()
        self._step(self.teacher.tend())
        self._show()
        self.family_keeper.tend()
        self._report_parts()
        for hook in self.after_turn:
            hook()

    def parts(self) -> dict[str, tuple[Health, str]]:
        rig = self.rig
        parts = {"camera": rig.camera, "lever": rig.lever, "speaker": rig.voice}
        told = {name: (part.health, part.detail) for name, part in parts.items()}
        return told | {"storage": (self.storage.health, self.storage.detail)}

    def adjust_sound(self, **changes: int | bool | str) -> None:
        self.settings.change({f"sound.{name}": value for name, value in changes.items()})
        sound = self.settings.current.sound
        self.rig.voice.adjust(volume=sound.volume, brief=sound.brief, language=sound.language)
        self.rig.voice.choose_narrator(sound.voice, sound.speed)

    def _moment(self, happened: Input | None) -> Moment:
        rig, volume = self.rig, self.settings.current.sound.volume
        camera, lapse = rig.camera.health, rig.camera.lapse
        # The camera's thread may have changed its mind between the two.
        if camera is not rig.camera.health:
            camera, lapse = rig.camera.health, rig.camera.lapse
        # A toy that has been taught had a camera, so the lack of one is a fault.
        if camera is Health.ABSENT and self.teacher.profile:
            camera = Health.ABSENT if self._table.state.config.camera_is_off else Health.FAULTY
        speaker = rig.voice.health if volume else Health.ABSENT
        return Moment(
            rig.clock.now_s(),
            sight_of(self.frame),
            Parts(camera, rig.lever.health, speaker, self.storage.health),
            rig.voice.speaking,
            rig.lever.moving,  # before the outcome, which the lever's thread sets first
            happened,
            rig.lever.vetoes,
            rig.lever.outcome,
            rig.voice.key_word_spoken,
            lapse,
        )

    def _step(self, happened: Input | None) -> None:
        if self.stand_in:
            if happened in (Press.TAP, Press.HOLD):
                self.stand_in.loop.stop()
            return
        self.frame = self.rig.camera.newest()
        self._carry_out_all(self._table.step(self._moment(happened)))

    def _carry_out_all(self, wanted: list[Effect]) -> None:
        for effect in wanted:
            self._carry_out(effect)
            for hook in self.after_effect:
                hook(effect)

    def _report_parts(self) -> None:
        for name, (health, detail) in self.parts().items():
            if health not in (self._health.get(name), Health.STARTING):
                self.reporter.note(f"{name.capitalize()}: {detail}")
            self._health[name] = health

    def _carry_out(self, effect: Effect) -> None:
        rig = self.rig
        match effect:
            case effects.Keep(facts=facts):
                self._keep(facts)
            case effects.Say(speech=speech):
                self._say(speech)
            case LookUp.FIRSTS:
                self._carry_out_all(
                    self._table.answer(Found(firsts=self.family_keeper.new_firsts()))
                )
            case LookUp.ADDRESS:
                found = Found(address=self.page_address(), code=self.pairing_code())
                self._carry_out_all(self._table.answer(found))
            case LookUp.CHILDREN:
                self._carry_out_all(self._table.answer(Found(children=self._known.recent)))
            case Do.HUSH:
                rig.voice.hush()
                self._hushed = True
            case Do.BLIP:
                self._blip()
            case effects.Introduce(names=names):
                rig.voice.seat(names)
            case effects.ChangeVolume(steps=steps):
                volume = self.settings.current.sound.volume + steps * VOLUME_STEP
                self.adjust_sound(volume=min(max(volume, LEAST_VOLUME), 100))
            case Do.ACCEPT_SIGHT:
                if self.frame and self.frame.reading:
                    rig.camera.accept(self.frame.reading)
            case Do.PULL_LEVER:
                rig.lever.pull()
            case effects.MoveServo(width_us=width_us):
                rig.lever.move_to(width_us)
            case Do.HALT_LEVER:
                rig.lever.halt()
            case effects.SaveLever():
                self.settings.change({f"lever.{name}": v for name, v in vars(effect).items()})
                rig.lever.set_up(effect.rest_us, effect.release_us)
            case Do.TRUST_ROOM:
                rig.camera.trust_room()
            case effects.KeepPose(width_us=width_us) if self.frame:
                self.teacher.keep_pose(width_us, self.frame.picture)
            case effects.LearnSweep(rest_us=rest_us, release_us=release_us):
                self.teacher.learn_sweep(rest_us, release_us)
            case Do.END_LEVER_SET_UP:
                self.teacher.end_lever_set_up()
            case effects.UseToy(game=game):
                self.teacher.use_toy(game)
            case effects.TakePicture(step=step):
                self.teacher.take_picture(step)
            case Do.LEARN_TOY:
                self.teacher.learn()
            case Do.FORGET_PICTURES:
                self.teacher.forget_pictures()
            case Do.FORGET_CORNERS:
                self.teacher.forget_corners()
            case Do.SWITCH_OFF:
                self.ending = Ending.SWITCHED_OFF
            case Do.FINISH:
                self.stop()

    def _keep(self, facts: Facts) -> None:
        self.storage.keep(facts)
        record = self._table.state.game.record
        if record and any(isinstance(fact, Started | Joined) for fact in facts):
            self._known.meet(record.seating)

    def _say(self, speech: Speech) -> None:
        text = self.rig.voice.say(speech)
        sounds = tuple(part.value for part in speech if isinstance(part, Sound))
        self.captions.append(Caption(next(self._serials), text, sounds, self._hushed))
        self._hushed = False
        if text:
            self.reporter.caption(text)

    def _blip(self) -> None:
        self.rig.voice.blip()
        # Mashing must not push the words off the page.
        if self.captions and self.captions[-1].sounds == (Sound.BLIP,):
            self.captions.pop()
        self.captions.append(Caption(next(self._serials), "", (Sound.BLIP.value,), False))

    def _show(self) -> None:
        dialogue, rig = self._table.state.dialogue, self.rig
        warning = self.scene is SceneName.COUNTDOWN or rig.lever.moving
        wants_tap = dialogue.tap_means is TapMeans.ANSWER
        glow = Glow.BLINK if warning else Glow.ON if wants_tap else Glow.OFF
        if glow is not self.glow and self.light:
            self.light.show(glow)
        self.glow = glow
        pace = Pace.STROKE if rig.lever.moving else _PACES.get(self.scene, Pace.IDLE)
        looked_at = rig.clock.now_s() - self._looked_at_s < LOOKED_AT_S
        rig.camera.pace(Pace.IDLE if pace is Pace.OFF and looked_at else pace)
