import os
import shutil
from types import SimpleNamespace

import pytest

from piranha_firmware.errors import DeviceAbsent, DeviceFault
from piranha_firmware.store.renaming import Renaming
from piranha_firmware.store.writer import Store
from piranha_firmware.table import lines as table
from piranha_firmware.table.inputs import Seat
from piranha_firmware.voice.audio import encode
from piranha_firmware.voice.cache import SentenceCache, compressed, owed_purge
from piranha_firmware.voice.piper import choose_model
from piranha_firmware.voice.rehearsal import Rehearsal
from piranha_firmware.voice.repertoire import Audience, repertoire
from piranha_rules.cues import Script
from tests.firmware.room import Room as TableRoom
from tests.firmware.voice.fakes import PIPER_HZ, installed, pitch_hz, tone, wait_until

SMALL = Script("table")
STARTS = SMALL.line("starts", player=("green", "yellow"))


def test_sentences_are_rendered_once_and_then_piper_leaves(room, piper, data):
    installed(data)
    here = room(scripts=[SMALL]).warm_up()
    wait_until(lambda: len(piper.sentences) == 2 and not piper.running)
    assert pitch_hz(here.hear(STARTS(player="green"))) == PIPER_HZ
    assert here.voice.detail == "en_US-test-low on the test card."
    assert pitch_hz(room(scripts=[SMALL]).warm_up().hear(STARTS(player="yellow"))) == PIPER_HZ
    assert piper.sentences == ["Green goes first!", "Yellow goes first!"]


def test_names_are_rendered_when_the_players_sit_down(room, piper, data):
    installed(data)
    here = room(scripts=[SMALL]).warm_up()
    here.voice.seat({"green": "[[Zoë]]"})
    wait_until(lambda: "Zoë goes first!" in piper.sentences and not piper.running)
    assert pitch_hz(here.hear(STARTS(player="green"))) == PIPER_HZ


def test_the_speech_of_a_forgotten_name_is_deleted_and_the_rest_is_kept(room, piper, data):
    cache = SentenceCache(data, installed(data))
    here = room(scripts=[SMALL]).warm_up()
    for names in ({"green": "Mia", "yellow": "Ben"}, {"green": "", "yellow": "Ben"}):
        here.voice.seat(names)
        audience = Audience("en", seated=names)
        wait_until(lambda audience=audience: not cache.lacking(repertoire([SMALL], audience)))
    assert cache.get("Mia goes first!") is not None

    here.voice.forget_other_names()

    everyone = [f"{name} goes first!" for name in ("Mia", "Ben", "Green")]
    assert cache.lacking(everyone) == ["Mia goes first!"]


def test_the_next_start_finishes_a_forgetting_that_a_kill_cut_short(room, piper, data):
    cache = SentenceCache(data, installed(data))
    for name in ("Mia", "Green", "Yellow"):
        cache.put(f"{name} goes first!", tone(PIPER_HZ))
    table = TableRoom(camera=False, store=lambda: Store.open(data))
    table.start(Seat("green", "Mia"), Seat("yellow"))
    table.loop.family_keeper.rename(Renaming("Mia"))  # and it gets no further
    table.store.close()

    room(scripts=[SMALL])

    wait_until(lambda: not owed_purge(data).exists())
    assert cache.lacking(["Mia goes first!", "Green goes first!"]) == ["Mia goes first!"]


def test_a_known_childs_invitation_is_ready_before_the_child_has_a_seat(room, piper, data):
    installed(data)
    script = Script("table")
    script.lines.append(table.WHO)
    room(scripts=[script, SMALL]).voice.know(["Mia"])
    wait_until(lambda: any("Mia" in sentence for sentence in piper.sentences))


def test_a_name_that_is_forgotten_while_piper_is_at_it_is_not_stored(room, piper, data):
    cache = SentenceCache(data, installed(data))
    piper.busy.touch()
    here = room().warm_up()
    here.voice.seat({"green": "Mia"})
    here.voice.say((STARTS(player="green"),))
    wait_until(lambda: here.voice._narrator.rehearsal._awaited)
    here.voice.hush()
    here.voice.seat({"green": ""})
    here.voice.forget_other_names()
    piper.busy.unlink()
    wait_until(lambda: piper.sentences and not piper.running)
    assert cache.get("Mia goes first!") is None


def test_one_sentence_that_ends_piper_does_not_cost_the_rest(piper, data):
    rehearsal = Rehearsal(SentenceCache(data, installed(data)))
    rehearsal.plan(["Unspeakable.", "Fine."])
    wait_until(lambda: rehearsal.cache.get("Fine.") is not None and not piper.running)
    assert rehearsal.fault is None


def test_the_setting_and_the_language_choose_the_voice(data):
    older, newer = installed(data, "en_US-older-low"), installed(data, "en_US-newer-low")
    german = installed(data, "de_DE-test-low")
    os.utime(older.path.parent, (0, 0))
    assert choose_model("auto", "en", data) == newer
    assert choose_model("EN_us-older-low", "en", data) == older
    assert choose_model(older.name, "de", data) == german
    assert choose_model("espeak", "en", data) is None
    with pytest.raises(DeviceAbsent, match="not installed"):
        choose_model("en_US-other-low", "en", data)


def test_the_cache_drops_old_sentences_but_never_needed_ones(data):
    model, hum = installed(data), tone(PIPER_HZ)
    cache = SentenceCache(data, model, max_bytes=3 * len(compressed(hum)))
    for sentence in cache.lacking(["needed"]) + [f"old name {n}" for n in range(9)]:
        cache.put(sentence, hum)
    assert len(list(data.glob("voice/cache-2/*"))) <= 3
    for sentence in cache.lacking(["needed", "second", "third"]):
        cache.put(sentence, hum)
    with pytest.raises(DeviceFault, match="cache is full"):
        cache.put("fourth", hum)
    assert cache.lacking(["needed", "second", "third"]) == []


def test_the_cache_leaves_the_last_of_the_disk_to_saved_games(data, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=50_000_000))
    with pytest.raises(DeviceFault, match="too full"):
        SentenceCache(data, installed(data)).put("Hello.", tone(PIPER_HZ))


def test_a_damaged_sentence_or_a_changed_voice_is_rendered_again(data):
    cache = SentenceCache(data, installed(data))
    cache.put("Hello.", tone(PIPER_HZ))
    assert SentenceCache(data, installed(data, weights="retrained")).get("Hello.") is None
    next(data.glob("voice/cache-2/*")).write_bytes(b"")
    assert cache.get("Hello.") is None
    assert cache.lacking(["Hello."]) == ["Hello."]
    cache.put("Hello.", tone(PIPER_HZ))
    assert SentenceCache(data, cache.model, speed=120).get("Hello.") is None


def test_an_earlier_versions_cache_gives_its_room_back(data):
    (data / "voice/cache-1").mkdir(parents=True)
    (data / "voice/cache-1/old.wav").write_bytes(encode(tone(PIPER_HZ)))
    SentenceCache(data, installed(data)).put("Hello.", tone(PIPER_HZ))
    assert [folder.name for folder in data.glob("voice/cache-*")] == ["cache-2"]
