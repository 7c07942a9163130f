import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from piranha_firmware.voice import rehearsal
from tests.firmware.voice.fakes import FakePiper, Room, put_espeak


@pytest.fixture
def programs(tmp_path, monkeypatch, request):
    """The only folder on the PATH, holding an espeak-ng that hums."""
    if "piper" not in request.fixturenames:
        monkeypatch.setitem(sys.modules, "piper", None)
    put_espeak(tmp_path / "bin")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    return tmp_path / "bin"


@pytest.fixture
def piper(tmp_path, monkeypatch):
    monkeypatch.setattr(rehearsal, "LINGER_S", 0.01)
    return FakePiper(tmp_path / "site", monkeypatch)


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    """A folder that stands in for the model hub's repository."""

    def hf_hub_download(repo_id, filename, *, local_dir):
        content = (tmp_path / repo_id / filename).read_bytes()
        Path(local_dir, filename).parent.mkdir(parents=True, exist_ok=True)
        Path(local_dir, filename).write_bytes(content)
        return str(Path(local_dir, filename))

    client = SimpleNamespace(hf_hub_download=hf_hub_download)
    monkeypatch.setitem(sys.modules, "huggingface_hub", client)
    return tmp_path / "rhasspy/piper-voices"


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def room(programs, data):
    rooms = []

    def enter(**options):
        rooms.append(Room(data, **options))
        return rooms[-1]

    yield enter
    for each in rooms:
        each.voice.close()
