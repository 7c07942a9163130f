"""What the companion takes as a recording or a respelling, and what becomes of them."""

import io
from dataclasses import replace

import numpy as np
import pytest

from piranha_firmware.backups.restoring import restore_backup
from piranha_firmware.backups.saving import write_backup
from piranha_firmware.games.registry import GAMES
from piranha_firmware.table import lines
from piranha_firmware.voice.audio import RATE_HZ, decode, encode
from piranha_firmware.voice.catalogue import LANGUAGES
from piranha_firmware.voice.name_book import NameBook
from piranha_firmware.voice.own_lines import SOMEONE, to_record, words_to_say
from piranha_firmware.voice.take import spoken_part
from piranha_firmware.web import voices
from piranha_firmware.web.api.page import PageApi
from tests.firmware.backups.homes import put
from tests.firmware.room import Room
from tests.firmware.table.remembering import BEN, MIA
from tests.firmware.voice.fakes import tone
from tests.firmware.web.served import served
from tests.firmware.web.voices import MEMOS, NAME, browser_of, pitches, said, seat, stored

WIN = {"kind": "line", "key": "table.wins"}


@pytest.fixture
def web(table):
    seat(table, "Mia", "Anna")
    with browser_of(table) as web:
        yield web


def by_hand(folder, *names):
    for name in names:
        put(folder / "voice/recordings" / name, said())


@pytest.mark.parametrize("language", LANGUAGES)
def test_one_recording_of_each_offered_line_loses_nothing_that_players_need(language):
    for line in to_record():
        words = words_to_say(line, language)
        assert line.slots.keys() <= {"player"}, line
        assert words.startswith(SOMEONE) == ("player" in line.slots), words
        assert any(map(str.isalpha, words)), line


def test_a_game_cannot_offer_a_line_with_a_number():
    with pytest.raises(TypeError, match="would drop its colour or number"):
        replace(GAMES["piranha"], to_record={lines.COUNTDOWN: "The countdown"})


def test_a_take_is_cut_down_to_its_words_in_a_noisy_room():
    room = np.random.default_rng(0).normal(0, 400, 4 * RATE_HZ)
    room[: RATE_HZ // 5] = 0  # the microphone is starting
    for at_s, sound in ((1.0, tone(700, 0.3)), (1.6, tone(900, 0.3) // 3), (3.8, tone(3000, 0.03))):
        room[int(at_s * RATE_HZ) :][: len(sound)] += sound
    take = spoken_part(encode(room.astype(np.int16)), 4)
    assert len(take) / RATE_HZ == pytest.approx(0.9 + 2 * 0.1, abs=0.05)
    assert {700, 900} <= set(pitches(take))


def test_what_cannot_be_kept_is_refused_with_its_reason(web, tmp_path):
    refused = [
        (NAME, (MEMOS / "hum.mp3").read_bytes(), "only as WAV"),
        (NAME, b"", "only as WAV"),
        (NAME, said()[:30], "is not a WAV file"),
        (NAME, encode(np.full(RATE_HZ, 5000, np.int16)), "Nothing can be heard"),
        (WIN, said(seconds=9), "8 seconds at most"),
        (WIN, bytes(voices.MAX_TAKE_BYTES + 1), "2000000 bytes at most"),
        (NAME | {"key": "Nobody"}, said(), "No child called Nobody"),
        (WIN | {"key": lines.HANDS_BACK.key}, said(), "cannot be recorded from the page"),
        (WIN | {"key": lines.COUNTDOWN.key}, said(), "cannot be recorded from the page"),
        (WIN | {"key": "../table.wins"}, said(), "cannot be recorded from the page"),
        (WIN | {"language": ".."}, said(), "cannot be read"),
    ]
    for subject, wav, reason in refused:
        assert reason in web.post("own-voices/keep", params=subject, content=wav).json()["error"]
    for respelling, reason in (("a" * 41, "40 characters"), ("!!", "cannot say"), ("a\0", "say")):
        answer = web.post("own-voices/respell", json={"name": "Mia", "respelling": respelling})
        assert reason in answer.json()["error"]
    assert "no such recording" in web.post("own-voices/hear", json=WIN).json()["error"]
    assert "no such voice" in web.post("adjust", json={"voice": "../x"}).json()["error"]
    assert "not been fetched" in web.post("adjust", json={"voice": "en_GB-cori-high"}).text
    assert stored(tmp_path) == []


def test_too_many_recordings_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(voices, "TAKES_AT_ONCE", 2)
    monkeypatch.setattr(voices, "TAKES_PER_S", 0)
    with served(tmp_path) as table, browser_of(table) as web:
        answers = [web.post("own-voices/try", params=WIN, content=said()) for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]


def test_a_disk_that_refuses_is_named(web, tmp_path):
    put(tmp_path / "voice/recordings", b"not a folder")
    for subject in (NAME, WIN):
        assert "cannot be saved" in web.post("own-voices/keep", params=subject, content=said()).text


def test_a_line_that_was_put_there_by_hand_is_replaced_and_deleted_in_its_language(web, tmp_path):
    hello = {"kind": "line", "key": "table.hello", "language": "de"}
    by_hand(tmp_path, "de/Table.Hello.WAV.wav", "en/table.hello.wav")
    web.post("own-voices/keep", params=hello, content=said(700)).raise_for_status()
    assert pitches(decode(web.post("own-voices/hear", json=hello).content)) == [700]
    web.post("own-voices/delete", json=hello).raise_for_status()
    assert stored(tmp_path) == ["en/table.hello.wav"]


def test_the_voice_is_told_of_each_change_to_a_name(web, table):
    told = []
    table.voice.reread_names = lambda: told.append(True)
    web.post("own-voices/keep", params=NAME, content=said())
    web.post("own-voices/delete", json=NAME)
    web.post("own-voices/respell", json={"name": "Mia", "respelling": "Meeah"})
    web.post("children/rename", json={"name": "Mia", "to": "Mya"})
    web.post("children/forget", json={"name": "Mya"})
    assert len(told) == 5


def test_forgetting_takes_all_of_one_childs_and_nothing_of_anothers(web, tmp_path):
    others = ["en/table.roll-anna-lena.wav", "en/table.roll-green.wav", "en/table.roll.wav"]
    annas = ["de/Table.Roll-ANNA.wav", "en/table.has_wins-anna-2.wav"]
    for folder in (tmp_path, tmp_path / "before-restore-1"):
        by_hand(folder, *others, *annas)
        NameBook(folder).keep_recording("Anna", said())
        NameBook(folder).respell("Anna", "Ahna")
    NameBook(tmp_path).respell("Mia", "Meeah")

    web.post("children/forget", json={"name": "anna"}).raise_for_status()
    assert stored(tmp_path / "before-restore-1") == others == stored(tmp_path)[:-1]
    assert NameBook(tmp_path).respelling("Mia") == "Meeah"
    web.post("children/forget-all", json={}).raise_for_status()
    assert stored(tmp_path) == others[1:]


def test_a_new_spelling_takes_everything_along_but_overwrites_nothing(web, tmp_path):
    book = NameBook(tmp_path)
    book.keep_recording("Mia", said(700))
    book.respell("Mia", "Meeah")
    book.keep_recording("Mya", said(1100))
    by_hand(tmp_path, "en/table.has_wins-mia-2.wav")
    assert web.post("children/rename", json={"name": "Mia", "to": "Anna"}).status_code == 400
    assert (book.respelling("Mia"), book.respelling("Anna")) == ("Meeah", "")

    for old, new in (("Mia", "MIA"), ("MIA", "Mya")):
        web.post("children/rename", json={"name": old, "to": new}).raise_for_status()
    assert (pitches(book.recording("Mya")), book.respelling("Mya")) == ([1100], "Meeah")
    assert (len(stored(tmp_path)), stored(tmp_path)[0]) == (3, "en/table.has_wins-Mya-2.wav")

    web.post("children/rename", json={"name": "Mya", "to": "../Mya"}).raise_for_status()
    assert [name.partition("/")[0] for name in stored(tmp_path)] == ["names", "names"]
    assert book.is_recorded("../Mya")


def test_a_simulator_with_games_of_its_own_spares_the_real_tables_children(tmp_path):
    book = NameBook(tmp_path)
    for name in ("Mia", "Ben", "Zoë"):
        book.respell(name, f"{name}h")
    room = Room(camera=False).start(MIA, BEN)
    room.loop.post = lambda work: work()
    children = PageApi(
        room.loop, room.host, tmp_path / "games", list, voice_folder=tmp_path
    ).children
    children.rename("Ben", "Tom")
    children.forget(None)
    assert [book.respelling(name) for name in ("Mia", "Ben", "Zoë")] == ["Miah", "Benh", "Zoëh"]


def test_names_and_lines_come_back_from_a_backup(web, tmp_path, tmp_path_factory):
    for subject in (NAME, WIN):
        web.post("own-voices/keep", params=subject, content=said()).raise_for_status()
    web.post("own-voices/respell", json={"name": "Anna", "respelling": " Ah  na "})
    backup = io.BytesIO()
    assert write_backup(tmp_path, backup).notes == []
    other = tmp_path_factory.mktemp("pi")
    NameBook(other).respell("Ben", "Benn")
    restore_backup(other, backup)
    assert (stored(other), len(stored(other))) == (stored(tmp_path), 3)
    book = NameBook(other)
    assert (book.is_recorded("mia"), book.respelling("ANNA")) == (True, "Ah na")


@pytest.mark.parametrize(
    "content",
    [b"", b"\xff", b"[]", b"[" * 999, b'{"version": 2, "respelling": "Later"}', b" " * 2000],
    ids=["empty", "binary", "a list", "deep", "newer", "large"],
)
def test_a_damaged_name_is_said_as_it_is_written(tmp_path, content):
    book = NameBook(tmp_path)
    book.respell("Mia", "Meeah")
    book.keep_recording("Mia", said())
    for path in book.folder.iterdir():
        path.write_bytes(content)
    assert (book.respelling("Mia"), book.is_recorded("Mia")) == ("", False)
