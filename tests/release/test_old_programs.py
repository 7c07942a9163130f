"""Programs in the release's own words still run, and do what they did."""

import subprocess
import sys
from dataclasses import replace

from piranha_firmware.games.shelf import TOYS
from piranha_firmware.runtime.eyes import InlineEyes
from piranha_firmware.runtime.front_desk import FrontDesk
from piranha_firmware.table.host import Host
from piranha_firmware.table.house import House, ServoRange
from piranha_firmware.table.lobby import start
from piranha_firmware.web.toy_view import toy_view

from piranha_firmware.app.assemble import Plan, assemble
from piranha_firmware.clock import FakeClock
from piranha_firmware.games.profiles import ProfilesInMemory
from piranha_firmware.runtime.lever import GuardedLever
from piranha_firmware.runtime.loop import Loop, Rig
from piranha_firmware.settings import Settings
from piranha_firmware.sim.stage import Stage
from piranha_firmware.store import Store
from piranha_firmware.table import lines, waiting
from piranha_firmware.table.effects import Keep, Say
from piranha_firmware.table.inputs import Moment, Pick, Seat, Wish
from piranha_firmware.table.table import Table
from piranha_firmware.voice import CaptionVoice, Phrasebook
from piranha_rules.facts import Rolled
from piranha_rules.river.house import HouseRules as RiverRules
from piranha_rules.seals.house import HouseRules as SealRules


def test_an_opening_scene_of_its_own():
    def opening(host):
        assert isinstance(host, Host)
        host.enter("my_scene")
        if (yield from waiting.confirm(host=host, question=lines.NEW_GAME())):
            start(host, box=host.house.shelf["piranha"], seats=seats, own_rules={})
            host.lever_tipped = True

    seats, shelf = [Seat("green"), Seat("yellow")], {"piranha": TOYS["piranha"].box(Settings())}
    house = House(shelf, lambda _faces: "2", ServoRange(600, 2400, 100, 1000), 15, 3, 4)
    table = Table(house=replace(house, shelf=shelf), last=None, opening=opening)
    assert Say((lines.NEW_GAME(),)) in table.step(Moment(0.0))
    assert (table.host.scene, table.host.asking) == ("my_scene", "yes")
    table.step(Moment(1.0, happened=Pick("yes")))
    assert table.host.prompted(lines.LEVER_UPRIGHT)
    table.step(Moment(2.0, happened=Pick("yes")))
    assert Keep((Rolled("green", "2"),)) in table.step(Moment(3.0, happened=Pick("roll")))


def test_a_loop_put_together_by_hand(tmp_path):
    clock, stage = FakeClock(), Stage(1, river_rules=RiverRules(), seal_rules=SealRules(fish=2))
    eyes, voice = InlineEyes(stage.camera, clock), CaptionVoice(Phrasebook(), clock)
    rig = Rig(
        clock, eyes=eyes, lever=GuardedLever(stage.servo, Settings().lever, clock), voice=voice
    )
    made = assemble(Plan(), rig, Store.in_memory(), ProfilesInMemory(lambda _game: None))
    parts = {name: getattr(made, name) for name in ("ledger", "teacher", "household", "reporter")}
    loop = Loop(made.table, rig, **parts)
    desk = FrontDesk(loop, tmp_path, list)
    desk.order(Wish.SAY_AGAIN)
    desk.adjust(volume=40, brief=True, language="de")
    loop.turn()
    loop.close()
    assert (desk.snapshot().scene, loop.household.settings.sound.volume) == ("lobby", 40)
    assert (loop.rig.eyes, stage.seals.state.fish_left) == (eyes, 2)
    assert toy_view(stage)["game"] == "piranha"


def test_a_limit_set_on_a_moved_module_takes_effect(monkeypatch):
    monkeypatch.setattr(waiting, "NUDGES", 0)
    assert sys.modules["piranha_firmware.table._scenes.waiting"].NUDGES == 0


def test_old_names_do_not_make_the_settings_load_opencv():
    program = "import sys, piranha_firmware.cli.config; sys.exit('cv2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
