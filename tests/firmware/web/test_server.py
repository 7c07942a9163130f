import json
import socket
import time
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from types import SimpleNamespace

import cv2
import httpx
import ifaddr
import numpy as np
import pytest

from piranha_firmware.clock import FakeClock
from piranha_firmware.ports import Frame
from piranha_firmware.settings.schema import Page, Settings
from piranha_firmware.sim.stage import Stage
from piranha_firmware.table.inputs import Command, Correct, NewGame, Seat
from piranha_firmware.web import guards, server, toy_hand
from piranha_firmware.web.api.snapshot import Caption
from piranha_firmware.web.feed import MAX_STREAMS
from piranha_firmware.web.pairing import Pairing
from piranha_firmware.web.server import serve
from piranha_rules.seals.house import HouseRules as SealRules
from tests.firmware.web.fakes import FakeApi

READS = ["events", "camera", "corners", "games", "past-games", "sounds/chime", "children"]
READS += ["past-games/1", "backup/replaced", "narrators", "own-voices"]
WRITES = ["press", "order/command", "adjust", "corners", "findings", "toy", "forget"]
WRITES += [
    "your-table",
    "home-network",
    "secure-port",
    "invitation",
    "phone/picture",
    "phone/pause",
]
WRITES += ["backup", "restore"]
WRITES += ["children/rename", "children/forget", "children/forget-all"]
WRITES += ["narrators/fetch", "narrators/sample"]
WRITES += [f"own-voices/{what}" for what in ("respell", "try", "keep", "hear", "delete")]
TAP = {"press": "tap"}


@contextmanager
def served(stage=None, **page):
    api, pairing = FakeApi(), Pairing(None, FakeClock())
    running = serve(api, pairing, Page(**{"port": 0} | page), stage)
    origin = {"Origin": running.url.rstrip("/")}
    try:
        with httpx.Client(
            base_url=running.url, headers=origin, trust_env=False, verify=False
        ) as web:
            yield SimpleNamespace(api=api, pairing=pairing, server=running, web=web, stage=stage)
    finally:
        running.close()


@pytest.fixture
def stranger():
    with served() as site:
        yield site


@pytest.fixture
def parent(stranger):
    assert stranger.web.post("/pair").json() == "waiting"
    entered = stranger.web.post("/pair/code", json={"code": stranger.pairing.new_code()})
    assert "HttpOnly" in entered.headers["set-cookie"]
    assert "SameSite=strict" in entered.headers["set-cookie"]
    return stranger


@pytest.fixture
def sim():
    with served(Stage(1, Settings().with_section("seals", SealRules(fish=2)))) as site:
        site.touch = lambda do, at="", **more: site.web.post(
            "/api/toy", json={"do": do, "at": at, **more}
        )
        yield site


def states(stream):
    return (json.loads(line.removeprefix("data: ")) for line in stream.iter_lines() if line)


def state(site):
    with site.web.stream("GET", "/api/events") as stream:
        return next(states(stream))


def eventually(check):
    for _ in range(500):
        if check():
            return True
        time.sleep(0.01)
    return False


def test_an_unpaired_browser_gets_the_page_but_no_picture_state_or_control(stranger):
    page = stranger.web.get("/")
    assert "Enter the companion's code" in page.text
    assert "default-src 'self'" in page.headers["content-security-policy"]
    stranger.pairing.new_code()
    assert stranger.web.post("/pair/code", json={"code": "1"}).status_code == 400
    assert stranger.web.post("/pair").json() == "waiting"
    assert {stranger.web.get(f"/api/{path}").status_code for path in READS} == {401}
    assert {stranger.web.post(f"/api/{path}", json=TAP).status_code for path in WRITES} == {401}
    assert stranger.api.asked == []


def test_another_sites_name_or_page_is_refused_even_with_the_cookie(parent):
    def press(**headers):
        return parent.web.post("/api/press", json=TAP, headers=headers).status_code

    assert press(Host="other.test", Origin="http://other.test") == 421
    assert press(Host="127.0.0.1.other.test") == 421
    assert {press(Origin=o) for o in ("http://other.test", "http://127.0.0.1:1", "null")} == {403}
    del parent.web.headers["Origin"]
    assert press() == 403
    embedded = parent.web.get("/api/camera", headers={"Sec-Fetch-Site": "same-site"})
    assert embedded.status_code == 403
    assert parent.api.asked == []
    assert press(Host="localhost:80", Origin="http://localhost:80") == 200


def test_orders_reach_the_desk_as_they_were_given(parent):
    name, position = "<b>Zoë'); --", {"river": "..../..../..../..../Y...", "safe": {"yellow": 1}}
    seats = [{"player": "green", "name": name}, {"player": "yellow", "computer": "best"}]
    parent.web.post("/api/order/new-game", json={"game": "piranha", "seats": seats})
    parent.web.post("/api/order/correct", json={"position": position, "revision": 3})
    parent.web.post("/api/order/command", json="undo")
    assert parent.api.asked == [
        NewGame("piranha", (Seat("green", name), Seat("yellow", "", "best"))),
        Correct(position, 3),
        Command.UNDO,
    ]
    parent.api.refusal = "There is nothing to undo."
    refused = parent.web.post("/api/order/command", json="undo")
    assert (refused.status_code, refused.json()) == (400, {"error": "There is nothing to undo."})


def test_bad_requests_get_one_sentence_and_change_nothing(parent):
    for path, body, status in [
        ("press", b"", 400),
        ("press", b'{"press": "\xff"}', 400),
        ("press", b'{"press": "tap", "twice": true}', 400),
        ("press", b" " * 5000, 413),
        ("press", iter([b" " * 3000] * 2), 413),
        ("order/correct", b'{"position": {"safe": ' + b"[" * 3000, 400),
        ("order/new-game", b'{"game": "seals", "seats": [{"player": "\\ud800"}]}', 400),
        ("order/correct", b'{"position": {}}', 400),
        ("order/command", b'"pull"', 400),
        ("order/pull-lever", b"{}", 404),
        ("adjust", b'{"volume": 101, "brief": true, "language": "en"}', 400),
        ("corners", b'{"a1": [1, 1e999], "d1": [1, 1], "a5": [1, 1], "d5": [1, 1]}', 400),
        ("toy", b'{"do": "pull"}', 404),
    ]:
        response = parent.web.post(f"/api/{path}", content=body)
        assert response.status_code == status, (path, body)
        assert response.json()["error"].endswith(".")
    assert parent.api.asked == []


def test_each_address_has_a_burst_and_then_a_steady_rate():
    rates = guards.Rates(guards.BURST, guards.REQUESTS_PER_S)
    assert sum(rates.allows("phone", 0.0) for _ in range(1000)) == guards.BURST
    assert rates.allows("laptop", 0.0)
    assert sum(rates.allows("phone", 1.0) for _ in range(1000)) == guards.REQUESTS_PER_S


def test_a_flood_is_refused(monkeypatch):
    monkeypatch.setattr(guards, "BURST", 2)
    monkeypatch.setattr(guards, "REQUESTS_PER_S", 0)
    with served() as stranger:
        assert [stranger.web.get("/").status_code for _ in range(3)] == [200, 200, 429]


def test_the_stream_follows_the_game_until_the_browser_is_forgotten(parent):
    with parent.web.stream("GET", "/api/events") as stream:
        heard = states(stream)
        assert next(heard)["table"]["captions"] == []
        parent.api.shown = replace(parent.api.shown, captions=(Caption(1, "two\n\nlines"),))
        assert next(heard)["table"]["captions"][0]["text"] == "two\n\nlines"
        parent.web.post("/api/forget")
        assert list(heard) == []
    assert parent.web.get("/api/games").status_code == 401


def test_streams_are_limited_and_unread_ones_hold_nothing_up(parent):
    def status():
        with parent.web.stream("GET", "/api/events") as stream:
            return stream.status_code

    parent.api.shown = replace(parent.api.shown, captions=(Caption(1, "x" * 8_000_000),))
    with ExitStack() as stack:
        for _ in range(MAX_STREAMS):
            assert stack.enter_context(parent.web.stream("GET", "/api/events")).status_code == 200
        assert status() == 503
        assert parent.web.post("/api/press", json=TAP).status_code == 200
    assert eventually(lambda: status() == 200)


def test_the_picture_is_shrunk_and_sent_only_when_it_has_changed(parent):
    assert parent.web.get("/api/camera").status_code == 204
    parent.api.seen = Frame(np.full((1200, 1600, 3), 200, np.uint8), None, 0.0, 0.0)
    response = parent.web.get("/api/camera")
    assert cv2.imdecode(np.frombuffer(response.content, np.uint8), 1).shape == (600, 800, 3)
    assert response.headers["picture-size"] == "1600 1200"
    known = {"If-None-Match": response.headers["etag"]}
    assert parent.web.get("/api/camera", headers=known).status_code == 304
    parent.api.seen = Frame(np.zeros((1200, 1600, 3), np.uint8), None, 1.0, 1.0)
    assert eventually(lambda: parent.web.get("/api/camera", headers=known).status_code == 200)


@pytest.mark.parametrize(("limit", "value"), [("MAX_CONNECTIONS", 0), ("STALL_S", 0)])
def test_a_surplus_or_silent_connection_is_dropped(monkeypatch, stranger, limit, value):
    monkeypatch.setattr(server, limit, value)
    address = httpx.URL(stranger.server.url)
    with socket.create_connection((address.host, address.port), timeout=5) as silent:
        assert silent.recv(1) == b""


@pytest.mark.parametrize(
    "stall",
    [
        b"GET / HT",
        b"GET / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n1",
        b"GET /art.svg HTTP/1.1\r\nHost: localhost\r\n\r\nGET",
    ],
    ids=["in its head", "in its body", "in a third"],
)
def test_a_connection_that_stalls_in_a_later_request_gives_up_its_place(monkeypatch, parent, stall):
    monkeypatch.setattr(server, "STALL_S", 0.2)
    address = httpx.URL(parent.server.url)
    with (
        httpx.Client(cookies=parent.web.cookies, trust_env=False) as watcher,
        watcher.stream("GET", f"{address}api/events") as stream,
        socket.create_connection((address.host, address.port), timeout=4) as stalled,
    ):
        stalled.sendall(b"HEAD / HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert stalled.recv(9999).startswith(b"HTTP/1.1 200")
        stalled.sendall(stall)
        while stalled.recv(99_999):
            pass
        parent.api.shown = replace(parent.api.shown, captions=(Caption(1, "Still here."),))
        assert any(state["table"]["captions"] for state in states(stream))


def test_a_busy_port_gives_way_to_a_free_one(stranger):
    with served(port=httpx.URL(stranger.server.url).port) as second:
        assert second.server.url != stranger.server.url
        assert second.web.get("/").status_code == 200


def test_there_is_a_home_address_only_when_the_owner_has_opened_the_page(monkeypatch, stranger):
    adapters = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "192.168.1.20"}
    found = [ifaddr.Adapter(n, n, [ifaddr.IP(ip, 24, n)]) for n, ip in adapters.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    assert stranger.server.listeners.home_address == ""
    with served(home_network=True) as site:
        port = httpx.URL(site.server.url).port
        assert site.server.listeners.home_address == f"192.168.1.20:{port}"


def test_a_fish_that_cannot_land_goes_back_to_where_it_was(sim):
    sim.stage.toys["piranha"].arrange({"a1": "green", "a2": "yellow"}, {})
    before = sim.stage.toys["piranha"].state
    sim.touch("carry", "a2", origin="a1", colour="green")
    assert (sim.stage.toys["piranha"].state.hand, sim.stage.toys["piranha"].state.held) == (
        "a2",
        "green",
    )
    assert sim.touch("put", "a2").json() == {"error": "There is already a fish there."}
    assert sim.stage.toys["piranha"].state == before


def test_a_browser_that_dies_in_mid_drag_leaves_no_hand_behind(monkeypatch, sim):
    monkeypatch.setattr(toy_hand, "HAND_WAITS_S", 0.05)
    before = sim.stage.toys["piranha"].state
    assert sim.touch("carry", "b2", origin="start", colour="green").status_code == 200
    assert eventually(lambda: sim.stage.toys["piranha"].state == before)


def test_the_seals_keep_their_secrets_until_the_last_fish(sim):
    seats = [{"player": "otter", "computer": ""}, {"player": "turtle", "computer": "best"}]
    sim.api.shown = replace(sim.api.shown, game="seals", board={"players": seats, "fish_left": 2})
    sim.stage.game = "seals"
    sim.touch("feed", "red")
    assert sim.touch("peek", "otter").json() == sim.stage.toys["seals"].tile("otter")
    assert sim.touch("peek", "turtle").status_code == 400
    assert sim.touch("lift_board").status_code == 400
    toy = state(sim)["toy"]
    assert toy.keys() == {"game", "watching", "hand", "mouths", "fish_left", "counts"}
    assert toy["counts"] is None
    sim.touch("feed", "blue")
    sim.touch("lift_board")
    assert state(sim)["toy"]["counts"] == {"red": 1, "yellow": 0, "green": 0, "blue": 1}
    assert sim.touch("peek", "turtle").json() == sim.stage.toys["seals"].tile("turtle")
