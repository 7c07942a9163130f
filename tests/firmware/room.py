"""A room with the real loop in it, on a fake clock, for telling short stories.

Its camera reads the simulated toy directly, so these tests are about the table, not vision.
"""

import json
import random
from collections import deque
from dataclasses import replace

from piranha_firmware.app.assemble import Plan, assemble
from piranha_firmware.app.simulated import with_lever_set_up
from piranha_firmware.clock import FakeClock
from piranha_firmware.errors import DeviceAbsent, DeviceFault
from piranha_firmware.games.profiles import ProfilesInMemory
from piranha_firmware.guarded_lever.interlock import Interlock
from piranha_firmware.guarded_lever.lever import GuardedLever
from piranha_firmware.ports import Frame, Pace
from piranha_firmware.runtime.loop import Rig
from piranha_firmware.runtime.reporter import Reporter
from piranha_firmware.settings.file import apply_changes
from piranha_firmware.settings.schema import Settings
from piranha_firmware.sim.children import Children
from piranha_firmware.sim.stage import RELEASE_US, REST_US, Stage
from piranha_firmware.store.writer import Store
from piranha_firmware.table.effects import Say, UseToy
from piranha_firmware.table.inputs import Click, Correct, Health, NewGame, Press, Seat, Way
from piranha_firmware.table.scenes.greeting import greet
from piranha_firmware.voice.captions import CaptionVoice
from piranha_firmware.voice.phrasebook import Phrasebook
from piranha_rules.cues import Sound
from piranha_rules.river.board import SLOTS, parse_river
from piranha_vision import Reading, Status, Trouble
from tests.firmware.evidence import hazard, read_toy

STEP_S = 0.1


class ToyCameraFeed:
    """Set `health` or `trouble` to break them, and `frozen` for a camera whose frames are late.

    After each change come two passing looks, by `glance`, and then one by `read`, which stays.
    """

    detail, lapse = "toy camera feed", None

    def __init__(self, stage, clock, read, glance=None):
        self.health, self.trouble, self.frozen, self.paced = Health.WORKING, None, False, Pace.IDLE
        self._stage, self._clock, self._read = stage, clock, read
        self._glance, self._looks = glance or read, deque()
        self._state = self._reading = self._frame = None

    def newest(self):
        if self.health is not Health.WORKING or self.paced is Pace.OFF:
            return None
        now_s = self._clock.now_s()
        if self._frame and (self.frozen or self._frame.taken_s == now_s):
            return self._frame
        state = self._stage.toy.state
        if state is not self._state and state != self._state:
            status = Status.BLOCKED if state.hand else Status.MOVING
            self._state, self._reading = state, Reading(status, hazard=hazard(state))
            self._looks = deque([self._glance, self._glance, self._read])
        elif self._looks:
            self._reading = self._looks.popleft()(state)
        lost = self.trouble and Reading(Status.LOST, trouble=self.trouble)
        self._frame = Frame(None, lost or self._reading, now_s, now_s)
        return self._frame

    def pace(self, pace):
        self.paced = pace

    def watch(self, profile):
        pass

    def trust_room(self):
        pass

    def accept(self, reading):
        pass

    def close(self):
        pass


class LinkedServo:
    """Tips the toy's lever unless the link has `slipped`, and remembers its signal."""

    name = "linked servo"

    def __init__(self, stage):
        self.present, self.broken, self.slipped = True, False, False
        self.width_us, self.pulses, self.on_start = None, 0, lambda: None
        self._stage = stage

    def open(self):
        if not self.present:
            raise DeviceAbsent("There is no servo.")
        self._check()
        return self

    def pulse(self, width_us):
        self._check()
        if self.width_us is None:
            self.on_start()
        self.width_us, self.pulses = width_us, self.pulses + 1
        if not self.slipped:
            self._stage.toys["piranha"].tip_lever((width_us - REST_US) / (RELEASE_US - REST_US))

    def stop(self):
        self.width_us = None

    close = stop

    def _check(self):
        if self.broken:
            raise DeviceFault("The servo is broken.")


class Speaker(CaptionVoice):
    health = Health.WORKING
    card_is_muted = False


class Room:
    step_s = STEP_S

    def __init__(
        self,
        *,
        camera=True,
        servo=True,
        settings=None,
        store=Store.in_memory,
        game="",
        seed=0,
        players=2,
        read=read_toy,
        glance=None,
        opening=greet,
        power_on=True,
        say_s=1.0,
    ):
        self.clock, self._say_s = FakeClock(), say_s
        changes = {"camera.source": "auto" if camera else "none"} | (settings or {})
        self.settings = apply_changes(with_lever_set_up(Settings()), changes)
        self.stage = Stage(seed, self.settings)
        self.toy = self.stage.toys["piranha"]
        self.camera = ToyCameraFeed(self.stage, self.clock, read, glance)
        self.camera.health = Health.WORKING if camera else Health.ABSENT
        self.servo = LinkedServo(self.stage)
        self.servo.present = servo
        self.button_is_stuck = False
        self.events, self.said, self.captions, self.notes, self.watchers = [], [], [], [], []
        self.profiles = ProfilesInMemory(lambda _game: None)
        self.on_post = lambda _happened: None
        self.faces, self._die = deque(), random.Random(seed)
        self.children = Children(self.stage, seed, players, lambda: self.table, self.post)
        self._open_store, self.store, self.lever = store, None, None
        reporter = Reporter(self._print_event, self.captions.append, self.notes.append)
        self.plan = Plan(self.settings, None, reporter, game, seed, opening, self._roll_die)
        if power_on:
            self.power_on()

    def power_on(self):
        """Also after a power cut: only the toy and the disk are as they were."""
        if self.lever:
            self.lever.close()
        if self._open_store != Store.in_memory or not self.store:
            if self.store:
                self.store.close()
            self.store = self._open_store()
        self.voice = Speaker(
            Phrasebook(self.settings.sound.language, seed=0), self.clock, self._say_s
        )
        self.voice.volume = self.settings.sound.volume
        interlock = Interlock(
            self.clock,
            self.camera,
            self.voice,
            lambda: self.button_is_stuck,
            camera_is_off=self.settings.camera.source == "none",
        )
        self.lever = GuardedLever(self.servo.open, self.settings.lever, interlock, self.clock)
        self.rig = Rig(self.clock, self.camera, self.lever, self.voice)
        self.loop, self.host = assemble(self.plan, self.rig, self.store, self.profiles)
        self.loop.after_effect += [self._listen, *self.watchers]
        self.table = self.host.state
        self.dialogue, self.game = self.table.dialogue, self.table.game
        self.loop.turn()

    def _print_event(self, line):
        self.events.append(json.loads(line))

    def _roll_die(self, faces):
        return self.faces.popleft() if self.faces else self._die.choice(faces)

    def _listen(self, effect):
        if isinstance(effect, Say):
            self.said += [
                part.value if isinstance(part, Sound) else part.line.key.split(".")[1]
                for part in effect.speech
                if part is not Sound.TAP_NOW
            ]
        elif isinstance(effect, UseToy):
            self.stage.game = effect.game

    # The camera

    @property
    def camera_is_bad(self):
        return self.camera.health is not Health.WORKING or self.camera.trouble or self.camera.frozen

    def camera_faults(self):
        """For each: the part, its attribute, and the values that break and mend it."""
        return {
            "camera gone": (lambda: self.camera, "health", Health.FAULTY, Health.WORKING),
            "camera hung": (lambda: self.camera, "frozen", True, False),
            "tray lost": (lambda: self.camera, "trouble", Trouble.NO_TRAY, None),
        }

    # Time

    def step(self):
        self.clock.sleep(self.step_s)
        self.loop.turn()

    def wait(self, seconds):
        for _ in range(round(seconds / self.step_s)):
            self.step()

    def until(self, done, limit_s=120):
        for _ in range(round(limit_s / self.step_s)):
            if done():
                return
            self.step()
        raise AssertionError(f"still waiting, after {self.said[-8:]}")

    def hear(self, key):
        """Wait until this has been said, and forget all that was said up to it."""
        self.until(lambda: key in self.said)
        del self.said[: self.said.index(key) + 1]

    # The button

    def post(self, happened):
        self.on_post(happened)
        self.loop.post(happened)

    def press(self, happened=Press.TAP):
        self.post(happened)
        self.step()

    def click(self, order):
        """At once, on a page that shows all that the table lets it know."""
        self.press(Click(order, self.table.occasions.now.shown))

    def look_and_click(self, order):
        self.until(lambda: not self.table.occasions.now.is_fresh)
        self.click(order)

    def answer(self, key):
        """A well-timed tap, once this is what a tap would mean."""
        dialogue = self.dialogue

        def ready():
            rested = dialogue.now_s - dialogue.last_press_s > 1.1
            return dialogue.asking == key and dialogue.heard and rested

        self.until(ready)
        self.press()

    def menu(self, *keys):
        self.press(Press.HOLD)
        if keys and keys[0] in ("undo", "say_again", "hint"):
            self.answer("help")
        for key in keys:
            self.answer(key)

    def roll(self, *faces):
        for face in faces:
            self.faces.append(face)
            self.answer("roll")

    # The toy

    def start(self, *players, river=None, safe=None, game="piranha", **rules):
        way = Way(**{name: rules.pop(name) for name in Way.__struct_fields__ if name in rules})
        seats = (p if isinstance(p, Seat) else Seat(p) for p in players or ("green", "yellow"))
        self.post(NewGame(game, tuple(seats), rules, way))
        self.step()
        while not self.game.playing:
            self.until(lambda: self.game.playing or self.dialogue.asking)
            if not self.game.playing:
                self.answer(self.dialogue.asking)
        if river:
            self.set_out(river, safe)
            self.correct(river=river, safe=safe or {})
        self.until(lambda: self.dialogue.scene == "roll")
        self.said.clear()
        return self

    def correct(self, **position):
        self.press(Correct(position, self.game.revision))

    def set_out(self, river, safe=None, flipped=()):
        self.toy.arrange(parse_river(river), safe or {}, flipped)

    def move(self, origin, target, colour="green"):
        self.toy.reach(origin)
        self.wait(0.5)
        self.toy.lift(origin, colour)
        if target:
            self.toy.drop(target)
        self.toy.withdraw()
        self.wait(0.5)

    def load(self, count):
        self.toy.state = replace(self.toy.state, slots=frozenset(SLOTS[:count]))

    def flip_back(self):
        self.toy.state = replace(self.toy.state, flipped=frozenset())

    def let_children_play(self, limit_s=20_000, each_step=lambda: None):
        def over():
            each_step()
            self.children.tend(self.clock.now_s())
            return bool(self.game.record and self.game.record.over)

        self.until(over, limit_s)

    # What the companion believes

    @property
    def view(self):
        return self.game.record.game.view(self.game.record.state)

    @property
    def kinds(self):
        return [event["event"] for event in self.events]
