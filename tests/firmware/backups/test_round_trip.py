import io
import json
import os
import threading
from dataclasses import replace

import pytest
from msgspec import structs

from piranha_firmware.backups.restoring import prepare_restore, restore_backup
from piranha_firmware.backups.saving import save_backup, write_backup
from piranha_firmware.errors import UserError
from piranha_firmware.games.profiles import save_profile
from piranha_firmware.settings.file import change_settings, load_settings
from piranha_firmware.settings.values import value_of
from piranha_firmware.store import rows
from piranha_firmware.store.readers import check_games, read_rows
from piranha_firmware.store.renaming import Renaming
from piranha_firmware.store.swap import kept_folders
from piranha_firmware.store.twin import twin_of
from piranha_firmware.store.writer import Store
from piranha_vision import Profile
from tests.firmware.backups.homes import (
    DEVICES,
    RELEASE,
    ROLL,
    check_backup,
    data,
    files,
    laptop,
    put,
    used,
)
from tests.firmware.room import Room
from tests.firmware.store.helpers import events, fill, game, history, lines, traces
from tests.firmware.table.remembering import firsts, from_the_page


def backup_of(folder):
    write_backup(folder, stream := io.BytesIO())
    return stream


def settings(folder, keys):
    loaded = load_settings(folder / "settings.toml", optional=True)
    return {key: value_of(loaded, key) for key in keys}


def firsts_in(folder):
    room = Room(camera=False, store=lambda: Store.open(folder))
    with room.store:
        return firsts(room)


def test_a_fresh_folder_gets_the_same_history_firsts_and_readings(piranha, tmp_path):
    old, new, file = laptop(tmp_path / "laptop"), tmp_path / "pi", tmp_path / "our.piranha"

    saved = piranha("backup", file, "--data", old)
    restored = piranha("restore", file, "--data", new)

    assert (saved.status, restored.status) == (0, 0)
    assert "5 games, 1 taught toy, 1 recording" in restored.err
    assert list(read_rows(new)) == list(read_rows(old)) != []
    assert piranha("history", "--data", new).out == piranha("history", "--data", old).out
    readings = [
        piranha("read", "--profile", each / "piranha.profile", RELEASE / "data/school.jpg").lines
        for each in (old, new)
    ]
    assert readings[0] == readings[1]
    assert readings[1][0]["status"] == "ok"
    assert [files(new)[n] for n in (ROLL, "children.json")] == [
        files(old)[n] for n in (ROLL, "children.json")
    ]
    assert firsts_in(new) == firsts_in(old) != {}
    assert kept_folders(new) == []


def test_a_torn_summary_of_firsts_is_made_again_from_the_games(tmp_path):
    old, new = laptop(tmp_path / "laptop"), tmp_path / "pi"
    earned = firsts_in(old)
    put(old / "children.json", b'{"version": 1, "chil')
    restore_backup(new, backup_of(old))
    assert not (new / "children.json").exists()
    assert firsts_in(new) == earned


def test_what_is_replaced_is_kept_and_can_be_brought_back(piranha, tmp_path):
    pi, file = used(tmp_path / "pi"), tmp_path / "our.piranha"
    before = data(pi)
    save_backup(laptop(tmp_path / "laptop"), file)

    told = piranha("restore", file, "--data", pi).err

    kept = pi / "before-restore-1"
    assert str(kept) in told
    assert data(kept) == before
    assert data(pi).keys() == data(tmp_path / "laptop").keys()
    assert piranha("backup", tmp_path / "undo.piranha", "--data", kept).status == 0
    assert piranha("restore", tmp_path / "undo.piranha", "--data", pi).status == 0
    assert history(pi) == before["history"]
    assert history(pi / "before-restore-2") == history(tmp_path / "laptop")


def test_later_games_do_not_come_back_from_the_second_file_or_an_unfinished_rescue(tmp_path):
    fill(tmp_path, game())
    earlier = backup_of(tmp_path)
    fill(tmp_path, game(), game())
    put(tmp_path / "games.ready", (tmp_path / rows.NAME).read_bytes())

    restore_backup(tmp_path, earlier)

    with Store.open(tmp_path) as store:
        assert store.notices == []
    assert (history(tmp_path), check_games(tmp_path)) == (lines(game()), 1)


def test_devices_and_pairings_neither_leave_one_machine_nor_change_on_another(tmp_path):
    old, fresh, pi = laptop(tmp_path / "laptop"), tmp_path / "fresh", used(tmp_path / "pi")
    family = {
        "sound.language": "de",
        "sound.speed": 90,
        "camera.mains_hz": 60,
        "piranha.passing": True,
    }
    change_settings(old / "settings.toml", DEVICES | family)
    put(pi / "settings.toml", b"# Ours.\n[lever]\nrest_us = 900\nrelease_us = 1300\n")
    change_settings(pi / "settings.toml", {"sound.volume": 35})
    put(pi / "browsers.json", b"its own")
    usual, own = settings(fresh, DEVICES), settings(pi, DEVICES)

    for folder in (fresh, pi):
        contents, notes = restore_backup(folder, backup_of(old))
        assert (contents.settings.keys() & DEVICES.keys(), notes) == (set(), [])
        assert settings(folder, [*family, "sound.volume"]) == family | {"sound.volume": 85}

    assert (settings(fresh, DEVICES), settings(pi, DEVICES)) == (usual, own)
    assert (pi / "settings.toml").read_text().startswith("# Ours.")
    assert (files(fresh).get("browsers.json"), files(pi)["browsers.json"]) == (None, b"its own")


@pytest.mark.parametrize(
    ("here", "there", "holds"), [(90, 90, True), (90, 20, False), (90, 0, False), (0, 20, False)]
)
def test_the_servo_is_never_left_set_up_with_another_strokes_sweep(tmp_path, here, there, holds):
    taught = Profile.load(RELEASE / "data/piranha.profile")
    for name, reach in (("pi", here), ("other", there)):
        sweep = ((10, 10), (10 + reach, 10), (10, 50)) if reach else None
        profile = replace(taught, layout=structs.replace(taught.layout, sweep=sweep), room=None)
        save_profile(profile, tmp_path / name / "piranha.profile")
    stroke = {"lever.rest_us": 900, "lever.release_us": 1300}
    change_settings(tmp_path / "pi/settings.toml", stroke)

    _, notes = restore_backup(tmp_path / "pi", backup_of(tmp_path / "other"))

    assert settings(tmp_path / "pi", stroke) == (stroke if holds else dict.fromkeys(stroke, 0))
    assert any("set the lever up again" in note for note in notes) != holds


def test_a_named_settings_file_is_backed_up_and_never_written(piranha, tmp_path):
    config, file = tmp_path / "mine.toml", tmp_path / "our.piranha"
    config.write_text("[sound]\nvolume = 41\n")
    piranha("backup", file, "--config", config)
    config.write_text("[sound]\nvolume = 42\n")
    told = piranha("restore", file, "--config", config, "--data", tmp_path / "pi").err
    assert settings(tmp_path / "pi", ["sound.volume"]) == {"sound.volume": 41}
    assert ("42" in config.read_text(), f"{config} is unchanged" in told) == (True, True)


def test_in_mid_game_a_backup_has_whole_turns_and_the_game_goes_on(tmp_path):
    turns, backups, enough = game(10**4, won=False), [], threading.Event()
    with Store.open(tmp_path / "pi") as store:
        store.append(events(*[game()] * 300, turns[:1]))  # more than one batch of a read

        def play():
            for turn in turns[1:]:
                store.append(turn)
                if enough.is_set():
                    return

        player = threading.Thread(target=play)
        player.start()
        try:
            for _ in range(3):
                backups.append((len(history(tmp_path / "pi")), backup_of(tmp_path / "pi")))
        finally:
            enough.set()
            player.join()
        assert store.fault is None
    for stored_before, backup in backups:
        restore_backup(tmp_path / "new", backup)
        restored = history(tmp_path / "new")
        assert restored == history(tmp_path / "pi")[: max(len(restored), stored_before)]
        assert json.loads(restored[-1])["event"] != "rolled"


def test_a_running_game_plays_on_and_its_next_start_has_the_backup(piranha, tmp_path):
    old, pi, file = laptop(tmp_path / "laptop"), tmp_path / "pi", tmp_path / "our.piranha"
    save_backup(old, file)
    with Store.open(pi) as store:
        assert "already using" in piranha("restore", file, "--data", pi).refusal
        prepare_restore(pi, file)
        store.append(events(game()))
        assert piranha("history", "--json", "--data", pi).lines == events(game())
        with pytest.raises(UserError, match="already under way"):
            prepare_restore(pi, file)

    with Store.open(pi) as store:
        assert store.last_game()[0]["names"] == {"yellow": "Ben", "green": "Mia"}
    assert (history(pi), history(pi / "before-restore-1")) == (history(old), lines(game()))


def test_a_backup_that_a_forgetting_overtakes_still_has_every_game(tmp_path):
    fill(tmp_path / "pi", *[game()] * 1000)
    with Store.open(tmp_path / "pi") as store:
        store.append(events(game(9)))  # which is only in the log
        reading = read_rows(tmp_path / "pi")
        first = next(reading)
        store.rename(Renaming(None))
        store.append(events(game()))
        stored = lines(*[game()] * 1000, game(9))
        assert [row.line for row in (first, *reading)][: len(stored)] == stored
    assert check_games(tmp_path / "pi") == 1002


def test_a_stream_need_not_seek(tmp_path):
    fill(tmp_path, game())
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as arriving:
        with os.fdopen(writing, "wb") as pipe:
            write_backup(tmp_path, pipe)
        assert check_backup(io.BytesIO(arriving.read())).games == 1


def test_forgetting_reaches_what_each_restore_kept_even_after_a_new_spelling(tmp_path):
    pi = laptop(tmp_path / "pi")
    for _ in range(2):
        restore_backup(pi, backup_of(pi))
    room = Room(camera=False, store=lambda: Store.open(pi))
    with room.store:
        from_the_page(room, lambda page: page.rename("Mia", "Maria"))
        assert traces(pi / "before-restore-1", '"maria"')
        from_the_page(room, lambda page: page.forget("Maria"))

    assert traces(pi, '"mia"') == traces(pi, '"maria"') == set()
    assert [history(kept) for kept in kept_folders(pi)] == [history(pi)] * 2
    assert '"Ben"' in history(pi)[0]


def test_a_name_that_is_taken_only_in_kept_games_can_still_be_given(tmp_path):
    pi = laptop(tmp_path / "pi")
    before = history(pi)
    with Store.open(tmp_path / "other") as store:
        store.append([{"event": "started", "game": "piranha", "names": {"a": "Mia"}}])
    restore_backup(pi, backup_of(tmp_path / "other"))
    with Store.open(pi) as store:
        assert store.rename(Renaming("Mia", "Ben"))
    assert history(pi / "before-restore-1") == before


@pytest.mark.parametrize("both", [False, True], ids=["one file", "both files"])
def test_damaged_games_are_rescued_into_the_backup_and_any_loss_is_told(tmp_path, both):
    fill(tmp_path / "pi", game(), game(5), game())
    main = tmp_path / "pi" / rows.NAME
    for path in (main, twin_of(main)) if both else (main,):
        path.write_bytes(path.read_bytes().replace(b'"rolled", "n": 4', b'"rolled", "n": 7'))

    _, notes = write_backup(tmp_path / "pi", backup := io.BytesIO())
    restore_backup(tmp_path / "new", backup)

    assert history(tmp_path / "new") == lines(game(), game(5)[: 5 if both else None], game())
    assert len(notes) == both


def test_an_event_that_one_file_has_lost_leaves_no_hole_in_the_backup(tmp_path):
    fill(tmp_path / "pi", game(), game())
    database = rows.connect(tmp_path / "pi" / rows.NAME, "mode=rw")
    with database:
        database.execute("DELETE FROM events WHERE id = 3")
    database.close()
    restore_backup(tmp_path / "new", backup_of(tmp_path / "pi"))
    assert history(tmp_path / "new") == lines(game(), game())


def test_other_damage_is_named_and_keeps_nothing_else_from_a_backup_or_a_restore(tmp_path):
    pi = laptop(tmp_path / "pi")
    before, odd = history(pi), "voice/recordings/en/what?.wav"
    for name in ("piranha.profile", "settings.toml", odd, rows.NAME + "-shm"):
        put(pi / name, b"[[[")

    contents, notes = write_backup(pi, backup := io.BytesIO())
    put(pi / rows.NAME, b"[[[")
    _, told = restore_backup(pi, backup)

    left_out = [note.values["path"] for note in notes]
    assert left_out == [pi / "piranha.profile", pi / odd, pi / "settings.toml"]
    assert (history(pi), contents.recordings) == (before, [ROLL])
    assert ["set the devices up again" in note for note in told] == [True]
    assert files(pi / "before-restore-1")[rows.NAME] == b"[[["
