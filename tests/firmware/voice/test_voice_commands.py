import os
import sys
from pathlib import Path

import miniaudio
import numpy as np
import pytest
from click.testing import CliRunner

from piranha_firmware.cli import voice as commands
from piranha_firmware.errors import DeviceFault, UserError
from piranha_firmware.table import lines as table
from piranha_firmware.voice import check, outputs
from piranha_firmware.voice.audio import RATE_HZ
from piranha_firmware.voice.install import install_voice, licence_notice
from piranha_firmware.voice.loudness import lufs
from piranha_firmware.voice.piper import choose_model, models_folder
from piranha_rules.cues import Script, Sound
from tests.firmware.voice.fakes import put_model
from tests.needs import need_program


def run(*arguments):
    return CliRunner().invoke(commands.voice, map(str, arguments), catch_exceptions=False).output


def test_install_fetches_the_default_shows_its_licence_and_prepares(piper, hub, data, monkeypatch):
    script = Script("table")
    script.line("goodbye")
    monkeypatch.setattr(commands, "SCRIPTS", [script])
    place = put_model(hub / "de/de_DE/thorsten/medium", "de_DE-thorsten-medium")
    (place / "MODEL_CARD").write_text("# Card\n* Speakers: 1\n* License: CC0\n")
    data.mkdir()
    (data / "german.toml").write_text('[sound]\nlanguage = "de"\n')

    output = run("install", "--data", data, "--config", data / "german.toml")
    assert "Installed de_DE-thorsten-medium.\nIts model card says:\n  License: CC0\n" in output
    assert piper.sentences[1:] == ["Tschüss!"]
    assert len(list(data.glob("voice/cache-2/*.ogg"))) == 1

    (place / "de_DE-thorsten-medium.onnx").unlink()  # a second time needs no hub
    assert 'set sound.language to "de"' in run("install", "de_DE-thorsten-medium", "--data", data)


def test_a_folder_installs_even_if_notepad_saved_its_description(piper, tmp_path, data):
    description = put_model(tmp_path / "mine") / "en_US-test-low.onnx.json"
    text = description.read_text()
    description.write_text(text, encoding="utf-16")
    model = install_voice(str(tmp_path / "mine"), data)
    assert model == choose_model("auto", "en", data)
    assert Path(f"{model.path}.json").read_text() == text
    assert "No licence came with this voice" in licence_notice(model)


def test_what_a_power_cut_left_of_an_install_is_cleared_and_quick_prepares_nothing(piper, data):
    (left := models_folder(data) / ".installing-x").mkdir(parents=True)
    os.utime(left, (0, 0))
    run("install", "--quick", put_model(data.parent / "voice"), "--data", data)
    assert (left.exists(), piper.sentences) == (False, ["Hello."])


def test_a_failed_install_changes_nothing(piper, hub, tmp_path, data):
    good = install_voice(str(put_model(tmp_path / "good")), data)
    with pytest.raises(UserError, match="Piper could not speak"):
        install_voice(str(put_model(tmp_path / "bad", weights="broken")), data)
    (put_model(hub / "en/en_US/half/low", "en_US-half-low") / "en_US-half-low.onnx").unlink()
    with pytest.raises(UserError, match="could not be fetched"):
        install_voice("en_US-half-low", data)
    assert list(models_folder(data).iterdir()) == [good.path.parent]
    assert good.path.read_text() == "weights"


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("ljspeech", "neither a folder nor a voice's name"),
        ("en_US-../../x-low", "neither a folder nor a voice's name"),
        ("fr_FR-siwis-low", "the lines are in en, de"),
        (".", "a folder with exactly one"),
        ("cut", "not the description of a Piper voice"),
        ("bare", r"onnx\.json does not exist"),
    ],
)
def test_what_is_no_voice_is_refused(tmp_path, data, monkeypatch, source, complaint):
    monkeypatch.chdir(tmp_path)
    (put_model(tmp_path / "cut") / "en_US-test-low.onnx.json").write_text('{"espeak": ')
    (put_model(tmp_path / "bare") / "en_US-test-low.onnx.json").unlink()
    with pytest.raises(UserError, match=complaint):
        install_voice(source, data)
    assert not data.exists()


def test_without_piper_nothing_is_fetched(data, monkeypatch):
    monkeypatch.setitem(sys.modules, "piper", None)
    with pytest.raises(UserError, match="pip install piper-tts"):
        install_voice("en_US-ljspeech-medium", data)


def test_lines_lists_wordings_and_file_names_and_spots_a_misspelt_recording(data):
    folder = data / "voice/recordings/en"
    folder.mkdir(parents=True)
    for name in "river.swim-green-2", "table.roll-mia", "table.helo":
        (folder / f"{name}.wav").touch()
    output = " ".join(run("lines", "--data", data).split())
    assert "* river.swim-green-2.wav Two! Swim a green fish two spaces." in output
    assert "table.helo.wav is named after no line" in output
    assert output.count("is named after no line") == 1
    assert "river.swim-purple-1.wav" not in output
    assert "river.swim-purple-1.wav" in run("lines", "--all", "--data", data)


def test_the_sound_test_plays_through_the_real_library(programs, data, monkeypatch):
    for module in check, outputs:
        monkeypatch.setattr(module, "find_outputs", lambda _: [outputs.Output("nowhere", "NULL")])
    monkeypatch.setattr(commands, "_SAMPLER", [(Sound.CHIME, table.VOLUME())])
    assert run("test", "--data", data).endswith("This is how loud I am now.\n")
    assert (programs / "said").read_text().endswith("This is how loud I am now.\n")


def test_install_syncs_only_what_is_open_for_writing_as_windows_demands(
    piper, tmp_path, data, monkeypatch
):
    monkeypatch.setattr(os, "fsync", lambda handle: os.write(handle, b""))
    assert install_voice(str(put_model(tmp_path / "voice")), data).name == "en_US-test-low"


def test_on_a_pi_the_cure_for_a_missing_piper_is_the_installers(data, monkeypatch):
    monkeypatch.setitem(sys.modules, "piper", None)
    monkeypatch.setattr(sys, "prefix", "/opt/piranha/current")
    with pytest.raises(UserError, match="card --natural-voice") as refusal:
        install_voice("en_US-ljspeech-medium", data)
    assert "pip " not in str(refusal.value)


def test_a_whole_game_is_saved_at_the_loudness_of_a_toy_with_nothing_clipped(data, tmp_path):
    need_program("espeak-ng")
    data.mkdir()
    (data / "settings.toml").write_text('sound.voice = "espeak"\npiranha.yellow_fish = 1\n')
    transcript = run("render", tmp_path / "game.wav", "--data", data).splitlines()
    sound = np.asarray(miniaudio.wav_read_file_s16(str(tmp_path / "game.wav")).samples, np.int16)
    minutes, seconds = transcript[-1].split()[0].split(":")
    assert len(sound) / RATE_HZ == pytest.approx(60 * int(minutes) + float(seconds), abs=0.1)
    assert any("Hooray" in line for line in transcript)
    assert -19 < lufs(sound) < -15
    assert np.abs(sound.astype(int)).max() < 0.95 * 32767
    assert sorted(path.name for path in data.iterdir()) == ["settings.toml"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["settings.toml"], "ends in .wav"),
        (["nowhere/game.wav"], "a folder that exists"),
        (["game.wav", "--players", 9], "from 2 to 4"),
    ],
)
def test_a_game_that_cannot_be_saved_is_not_begun(data, monkeypatch, arguments, complaint):
    monkeypatch.chdir(data.parent)
    with pytest.raises(UserError, match=complaint):
        run("render", *arguments, "--data", data)


def test_a_game_that_nothing_can_speak_is_not_saved(programs, data, tmp_path):
    (programs / "espeak-ng").unlink()
    with pytest.raises(DeviceFault, match="espeak-ng is not installed"):
        run("render", tmp_path / "game.wav", "--data", data)
    assert not (tmp_path / "game.wav").exists()
