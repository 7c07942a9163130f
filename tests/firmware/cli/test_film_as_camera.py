"""A video as `camera.source`, and `--record --film`, which makes one."""

import json
import shutil
import sys
from contextlib import ExitStack, closing
from itertools import takewhile
from subprocess import PIPE, STDOUT, Popen
from unittest.mock import patch

import numpy as np
import pytest
from click.testing import CliRunner

from piranha_firmware.app.assemble import Plan, assemble
from piranha_firmware.app.real import RealDevices
from piranha_firmware.app.recordings import film_recorder
from piranha_firmware.app.recordings.film_recorder import FilmRecorder
from piranha_firmware.app.recordings.film_show import keep_in_step, with_die_for_a_film
from piranha_firmware.app.simulated import with_lever_set_up
from piranha_firmware.camera_feed.feed import InlineCameraFeed
from piranha_firmware.cli import main
from piranha_firmware.cli.doctor import doctor
from piranha_firmware.clock import FakeClock
from piranha_firmware.devices.cameras.film import frames_in
from piranha_firmware.devices.cameras.film_camera import FilmCamera
from piranha_firmware.devices.servo import open_servo
from piranha_firmware.errors import UserError
from piranha_firmware.games.profiles import ProfileFiles, ProfilesInMemory, load_profile
from piranha_firmware.guarded_lever.interlock import Interlock
from piranha_firmware.guarded_lever.lever import GuardedLever
from piranha_firmware.runtime.loop import Rig
from piranha_firmware.runtime.reporter import Reporter
from piranha_firmware.settings.file import apply_changes, change_settings, load_settings
from piranha_firmware.settings.schema import Settings
from piranha_firmware.store.writer import Store
from piranha_firmware.table.inputs import Health, Pick
from piranha_firmware.voice.captions import CaptionVoice
from piranha_firmware.voice.phrasebook import Phrasebook
from tests.firmware.devices import stand_ins
from tests.firmware.devices.waiting import eventually

ONE_FISH_EACH = "".join(f"{each}_fish = 1\n" for each in ("yellow", "orange", "purple", "green"))
SHORT_GAME = f"[piranha]\ndie = [2]\n{ONE_FISH_EACH}"
AUTO = ("play", "--sim", "--auto", "--json", "--seed", "2")


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    data = tmp_path_factory.mktemp("film")
    (data / "settings.toml").write_text(SHORT_GAME)
    assert main([*AUTO, "--data", str(data), "--record", str(data / "Zoë's game"), "--film"]) == 0
    return data / "Zoë's game"


def moves(events):
    told = [event for event in events if event["event"] in ("moved", "won")]
    return [[event.get(key) for key in ("player", "from", "to", "winners")] for event in told]


def findings(settings):
    arguments = ["--json", "--config", str(settings), "--data", str(settings.parent / "data")]
    return map(json.loads, CliRunner().invoke(doctor, arguments).output.splitlines())


class Cinema:
    """`piranha play` with a film, on a fake clock."""

    def __init__(self, settings, profile, store):
        self.clock, self.events, self.notes = FakeClock(), [], []
        clock, reporter = self.clock, Reporter(event=self.events.append, note=self.notes.append)
        self.film = FilmCamera(settings.camera.film_path, clock)
        camera, voice = (
            InlineCameraFeed(lambda: self.film, clock),
            CaptionVoice(Phrasebook(), clock),
        )
        interlock = Interlock(clock, camera, voice, lambda: False)
        lever = GuardedLever(lambda: open_servo(settings), settings.lever, interlock, clock)
        plan = with_die_for_a_film(Plan(settings, reporter=reporter))
        profiles = ProfilesInMemory(lambda _game: load_profile(profile, "piranha"))
        self.loop, self.host = assemble(plan, Rig(clock, camera, lever, voice), store, profiles)
        keep_in_step(self.film, self.loop)

    def play_for(self, seconds):
        for _ in range(seconds * 15):
            self.clock.sleep(1 / 15)
            self.loop.turn()

    def answer(self, *keys):
        for key in keys:
            while key not in self.host.state.dialogue.choices:
                assert self.clock.now_s() < 120, key
                self.play_for(1)
            self.loop.post(Pick(key))
            self.play_for(1)


def test_a_recorded_film_is_refereed_to_the_same_end_with_only_the_button(recording, piranha):
    played = piranha("history", "--json", "--data", recording.parent).lines
    first, second = played[0]["players"]
    settings = load_settings(recording / "film.toml")
    cinema = Cinema(settings, recording / "profile", Store.in_memory())
    with closing(cinema.loop):
        cinema.play_for(20)  # the players take their time to join, and the film waits for them
        cinema.answer("piranha", first, second, "everyone", "begin", "yes", first)
        while not cinema.film.has_ended and cinema.clock.now_s() < 250:
            cinema.play_for(1)
        cinema.play_for(5)
        assert cinema.loop.rig.camera.health is Health.WORKING

    assert moves(map(json.loads, cinema.events)) == moves(played)
    assert cinema.notes.count("The film has ended, and its last picture stays in view.") == 1


def test_the_same_players_again_have_a_films_moves_followed_too(recording, tmp_path):
    settings = apply_changes(Settings(), {"camera.source": str(recording / "film.mp4")})
    store = Store.open(shutil.copytree(recording.parent, tmp_path / "data"))
    cinema = Cinema(settings, recording / "profile", store)
    with closing(cinema.loop):
        cinema.answer("same")
        cinema.play_for(10)
    assert json.loads(cinema.events[0])["die"] == "real"


@pytest.mark.parametrize(
    ("die", "is_taught", "advice"),
    [("ask", True, "start a new game"), ("ask", False, "--profile"), ("button", True, "table.die")],
)
def test_play_says_once_how_to_have_a_film_refereed(recording, tmp_path, die, is_taught, advice):
    changes = {"camera.source": str(recording / "film.mp4"), "table.die": die}
    change_settings(tmp_path / "settings.toml", changes | {"page.port": 0, "sound.device": "none"})
    if is_taught:
        shutil.copy(recording / "profile", tmp_path / "piranha.profile")
    command = [sys.executable, "-m", "piranha_firmware", "play", "--data", tmp_path]
    with Popen(command, stdin=PIPE, stdout=PIPE, stderr=STDOUT, text=True) as game:
        said = list(
            takewhile(
                lambda line: "tap for yes" not in line and "new here" not in line, game.stdout
            )
        )
        game.communicate("q", timeout=60)
    assert [advice in line for line in said if "refereed" in line] == [True]


def test_a_film_never_moves_a_real_servo(recording, tmp_path):
    lgpio = stand_ins.Lgpio()
    live = apply_changes(with_lever_set_up(Settings()), {"sound.device": "none"})
    settings = apply_changes(live, {"camera.source": str(recording / "film.mp4")})
    profiles = ProfileFiles(tmp_path, {"piranha": recording / "profile"})
    with stand_ins.gpio(lgpio), ExitStack() as stack:
        stack.enter_context(patch.dict("os.environ", GPIOZERO_PIN_FACTORY="lgpio"))
        loop = RealDevices(stack, Plan(settings), tmp_path, Store.in_memory(), profiles).loop
        lever = loop.rig.lever

        def shows_no_hand():
            loop.turn()
            return loop.frame and loop.frame.reading and loop.frame.reading.hands_away

        eventually(lambda: shows_no_hand() and lever.health is not Health.STARTING)
        # Not even with the interlock out of the way.
        stack.enter_context(patch.object(Interlock, "vetoes", lambda _self: ()))
        lever.pull()
        lever.move_to(1500)
        eventually(lambda: not lever.moving)
        assert "The camera is a film" in lever.detail
        assert (12 in lgpio.modes, lgpio.pulses) == (False, [])

        with closing(open_servo(live)):
            assert 12 in lgpio.modes


def test_the_doctor_names_the_film(recording):
    found = findings(recording / "film.toml")
    said = {each["part"]: (each["verdict"], each["cause"]) for each in found}
    assert said["camera"] == ("ok", f"The film {recording / 'film.mp4'} sends 640 by 480 pixels.")
    assert said["servo"][1].startswith("The camera is a film")


@pytest.mark.parametrize("content", [None, b"not a video"])
def test_a_missing_or_unreadable_film_gets_one_sentence(piranha, tmp_path, content):
    (settings := tmp_path / "my.toml").write_text("camera.source = 'holiday.MOV'")
    if content:
        (tmp_path / "holiday.MOV").write_bytes(content)
    assert "holiday.MOV" in piranha("play", "--config", settings).refusal

    found = findings(settings)
    (fault,) = (each for each in found if (each["part"], each["verdict"]) == ("camera", "fault"))
    assert ("holiday.MOV" in fault["cause"], "camera.source" in fault["cure"]) == (True, True)


def test_film_needs_record(piranha):
    assert "--record" in piranha("play", "--film").refusal


def test_a_film_stops_within_its_limit_and_still_plays(tmp_path, monkeypatch):
    monkeypatch.setattr(film_recorder, "MOST_MB", 4)
    recorder, grain = FilmRecorder(tmp_path / "film.mp4"), np.random.default_rng(0)

    def film_for_an_hour():
        for frame in range(3600 * 15):
            recorder.add(grain.integers(0, 256, (61, 81, 3), np.uint8), frame / 15)

    with pytest.raises(UserError, match="it has reached 4 MB"):
        film_for_an_hour()
    recorder.close()
    assert 1e6 < (tmp_path / "film.mp4").stat().st_size <= 4e6
    assert frames_in(tmp_path / "film.mp4") > 15


def test_a_full_disk_ends_the_film_but_not_the_game(piranha, tmp_path, monkeypatch):
    monkeypatch.setattr(film_recorder, "LEAST_FREE_MB", 10**12)
    (tmp_path / "settings.toml").write_text(SHORT_GAME)
    played = piranha(*AUTO, "--data", tmp_path, "--record", tmp_path / "game", "--film")
    assert json.loads(played.out.splitlines()[-1])["event"] == "won"
    assert (tmp_path / "game/script.jsonl").exists()
