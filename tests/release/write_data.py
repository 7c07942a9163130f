"""Has a release write `data/`, and print what it reads there into `printed/`.

    python tests/release/write_data.py CHECKOUT EVENTS FOLDER

EVENTS holds the games to store, as `piranha history --json` prints them.
"""

import json
import os
import shutil
import sys
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

TOKEN_NAME = "cookie.txt"
RECORDED_PICTURES = 6
SETTINGS = [
    "sound.language=de",
    "sound.volume=40",
    "table.nudge_s=22.5",
    "piranha.die=1,2,2,fish,piranha",
    "piranha.short_moves=true",
    "pins.second_button=none",
    "lever.rest_us=1250",
    "lever.release_us=1800",
    "camera.mains_hz=60",
    "page.home_network=true",
]
READINGS = {
    "history.txt": "history --data data",
    "events.jsonl": "history --json --data data",
    "config.toml": "config --data data",
    "river.jsonl": "read --profile data/piranha.profile data/school.jpg",
    "mouths.jsonl": "read --profile data/seals.profile data/red.jpg",
    "beliefs.jsonl": "replay data/recording/script.jsonl --profile data/piranha.profile",
}


def piranha(*arguments, into=os.devnull):
    from piranha_firmware.cli import main

    with Path(into).open("w", encoding="utf-8") as file, redirect_stdout(file):
        assert main(list(map(str, arguments))) == 0


def store_games(data, events):
    from piranha_firmware.store import Store

    with Store.open(data) as store:
        for line in events.splitlines():
            store.append([json.loads(line)])
    (data / "piranha.lock").unlink(missing_ok=True)


def teach_toys(data):
    import cv2

    from piranha_firmware.app.simulated import taught_profiles
    from piranha_firmware.settings import Settings
    from piranha_firmware.sim.stage import Stage

    stage = Stage(0, Settings().piranha, Settings().seals)
    for game, step in (("piranha", "school"), ("seals", "red")):
        taught_profiles(stage).get(game).save(data / f"{game}.profile")
        cv2.imwrite(str(data / f"{step}.jpg"), stage.teaching_pictures(game)[step])


def record(folder):
    """The start of a simulated game. Its profile would be a twin of the data folder's."""
    folder.mkdir()
    with TemporaryDirectory() as scratch:
        whole, settings = Path(scratch, "game"), Path(scratch, "short.toml")
        settings.write_text("[piranha]\nyellow_fish = 1\ngreen_fish = 1\npurple_fish = 0\n")
        piranha("play", "--sim", "--auto", "--seed", 6, "--config", settings, "--record", whole)
        script = (whole / "script.jsonl").read_text().splitlines(keepends=True)
        last = next(n for n, line in enumerate(script) if f"{RECORDED_PICTURES - 1:04}.jpg" in line)
        (folder / "script.jsonl").write_text("".join(script[: last + 1]))
        for picture in sorted(whole.glob("*.jpg"))[:RECORDED_PICTURES]:
            shutil.copy(picture, folder)


def pair_browser(data):
    from piranha_firmware.clock import FakeClock
    from piranha_firmware.web import Pairing, guards

    pairing = Pairing(data, FakeClock())
    _, token = pairing.knock("")
    pairing.grant()
    pairing.knock(token)
    return f"{guards.COOKIE}={token}\n"


if __name__ == "__main__":
    checkout, events, folder = (Path(argument).resolve() for argument in sys.argv[1:])
    sys.path[:0] = [str(checkout / part) for part in ("rules", "vision", "firmware")]
    os.chdir(folder)
    data, printed = Path("data"), Path("printed")
    data.mkdir()
    printed.mkdir(exist_ok=True)
    store_games(data, events.read_text(encoding="utf-8"))
    piranha("config", "--data", data, *(f"--set={change}" for change in SETTINGS))
    teach_toys(data)
    record(data / "recording")
    (printed / TOKEN_NAME).write_text(pair_browser(data))
    for name, command in READINGS.items():
        piranha(*command.split(), into=printed / name)
    for leftover in data.glob("games.sqlite-*"):  # from reading; they hold no events
        leftover.unlink()
