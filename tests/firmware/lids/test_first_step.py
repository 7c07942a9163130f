"""A game with no camera needs no spots and no simulator, and may ask anything first."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from piranha_firmware.cli import main
from piranha_firmware.cli.calibrate import calibrate
from piranha_firmware.cli.play import play
from piranha_firmware.errors import UserError
from piranha_firmware.games.registry import GAMES
from piranha_firmware.table.inputs import Health, Pick, Teach
from piranha_firmware.table.orders import Situation, check
from piranha_rules.game import Choice, Choose
from tests.firmware.lids import entry
from tests.firmware.lids.first_step import ENTRY
from tests.firmware.lids.rules import FLIP, GAME, Flipped
from tests.firmware.room import Room

ROOT = Path(__file__).parents[3]
YES_OR_NO = Choose(
    (),
    (
        Choice("yes", FLIP(lid="red"), (Flipped("red"),)),
        Choice("no", FLIP(lid="blue"), (Flipped("blue"),)),
    ),
    otherwise=(Flipped("gold"),),
)


@pytest.fixture(autouse=True)
def _registered(monkeypatch, tmp_path):
    monkeypatch.setitem(GAMES, "lids", ENTRY)
    for command in play, calibrate:  # which listed the games when they were imported
        option = next(param for param in command.params if param.name == "game")
        monkeypatch.setattr(option.type, "choices", tuple(GAMES))
    monkeypatch.setenv("PIRANHA_DATA", str(tmp_path / "data"))


@pytest.fixture
def _begins_with_a_question(monkeypatch):
    def ask(state):
        return GAME.ask(state) if state.shut or state.face else YES_OR_NO

    monkeypatch.setitem(GAMES, "lids", replace(ENTRY, game=replace(GAME, ask=ask)))


def printed(capsys, *arguments):
    assert main(list(map(str, arguments))) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


@pytest.mark.usefixtures("_begins_with_a_question")
def test_simulated_children_finish_it_and_its_recording_replays(capsys, tmp_path):
    command = "play --sim --auto --json --seed 1 --game lids --record"
    events = printed(capsys, *command.split(), tmp_path / "game")
    assert [event["event"] for event in events[:3]] == ["started", "flipped", "rolled"]

    beliefs = printed(capsys, "replay", tmp_path / "game/script.jsonl")

    assert [beliefs[-1]["winner"]] == events[-1]["winners"]


def test_nobody_is_asked_to_teach_it_although_there_is_a_camera(capsys):
    room = Room(game="lids", power_on=False)
    room.camera.health = Health.UNTAUGHT
    room.power_on()
    room.answer("otter")
    assert not {"first_boot", "camera_untaught", "teach"} & set(room.said)
    room.menu("grown_ups")
    assert "address" in room.dialogue.choices
    assert "teach" not in room.dialogue.choices
    with pytest.raises(UserError, match="no toy to teach"):
        check(Situation.of(room.table), Teach("lids"))
    assert main(["calibrate", "--game", "lids"]) == 2
    assert "No camera watches Lids" in capsys.readouterr().err


@pytest.mark.usefixtures("_begins_with_a_question")
@pytest.mark.parametrize(("key", "lid"), [("yes", "red"), ("no", "blue"), ("neither", "gold")])
def test_a_choice_may_be_keyed_no(key, lid):
    room = Room(game="lids", camera=False)
    for player in "otter", "turtle":
        room.answer(player)
    room.until(lambda: room.dialogue.scene == "question" and room.dialogue.asking == "yes")
    room.press(Pick(key))
    assert room.events[1] == {"event": "flipped", "lid": lid}


def test_spots_without_a_simulator_are_refused_at_once():
    with pytest.raises(TypeError, match="needs a simulator"):
        replace(ENTRY, spots=entry.ENTRY.spots)


def test_the_import_contracts_cover_a_game_that_they_do_not_name(tmp_path):
    pytest.importorskip("importlinter")
    for package in ROOT.glob("*/piranha_*/"):
        shutil.copytree(package, tmp_path / package.name)
    new_modules = "piranha_rules.lids.state", "piranha_firmware.games.lids.toy"
    for module in new_modules:
        path = tmp_path / f"{module.replace('.', '/')}.py"
        path.parent.mkdir()
        path.touch()
        path.with_name("__init__.py").touch()
    (tmp_path / "piranha_firmware/sim/nosy.py").write_text(f"import {', '.join(new_modules)}")

    linted = subprocess.run(
        [Path(sys.executable).with_name("lint-imports"), "--config", ROOT / "pyproject.toml"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path), "COLUMNS": "200"},
        capture_output=True,
        text=True,
    )

    assert [f"sim.nosy -> {module}" in linted.stdout for module in new_modules] == [True, True]
