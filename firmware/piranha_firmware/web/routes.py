"""The page's routes, which keep working once released. They reach the game only by the desk."""

import asyncio
import mimetypes
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec.structs import asdict
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from piranha_firmware.errors import UserError
from piranha_firmware.runtime.desk import Desk
from piranha_firmware.sim.stage import Stage
from piranha_firmware.table import inputs
from piranha_firmware.voice import sound_wav
from piranha_firmware.web import messages
from piranha_firmware.web.feed import Feed
from piranha_firmware.web.guards import COOKIE, refusal
from piranha_firmware.web.messages import read, reply
from piranha_firmware.web.pairing import Pairing, Standing
from piranha_firmware.web.preview import Preview
from piranha_firmware.web.toy_hand import Action, ToyHand
from piranha_rules.cues import Sound

STATIC = Path(__file__).with_name("static")
COOKIE_LASTS_S = 365 * 24 * 3600


def site(desk: Desk, pairing: Pairing, feed: Feed, stage: Stage | None) -> Starlette:
    # Some systems call it plain text, which browsers refuse to run as a module.
    mimetypes.add_type("text/javascript", ".js")
    door, clerk = _Door(pairing), _Clerk(desk, ToyHand(desk, stage) if stage else None)
    gets: dict[str, Callable[..., Any]] = {
        "/api/events": feed,
        "/api/camera": Preview(desk).respond,
        "/api/corners": clerk.corners,
        "/api/games": clerk.games,
        "/api/past-games": clerk.past_games,
        "/api/sounds/{name}": _sound,
    }
    posts: dict[str, Callable[..., Any]] = {
        "/pair": door.knock,
        "/api/forget": door.forget,
        "/api/press": clerk.press,
        "/api/order/{kind}": clerk.order,
        "/api/adjust": clerk.adjust,
        "/api/corners": clerk.drag_corners,
        "/api/findings": clerk.findings,
        "/api/toy": clerk.touch_toy,
    }
    return Starlette(
        routes=[
            *(Route(path, answer, methods=["GET"]) for path, answer in gets.items()),
            *(Route(path, answer, methods=["POST"]) for path, answer in posts.items()),
            Mount("/", StaticFiles(directory=STATIC, html=True)),
        ],
        exception_handlers={UserError: _explain, HTTPException: _explain},
    )


class _Door:
    def __init__(self, pairing: Pairing) -> None:
        self._pairing = pairing

    def knock(self, request: Request) -> Response:
        token = request.cookies.get(COOKIE, "")
        if request.state.is_paired() and not self._pairing.admits(token):
            return reply(Standing.PAIRED)  # the simulator's own browser needs no token
        standing, token = self._pairing.knock(token)
        response = reply(standing)
        response.set_cookie(COOKIE, token, COOKIE_LASTS_S, httponly=True, samesite="strict")
        return response

    def forget(self, _: Request) -> Response:
        self._pairing.forget_all()
        return reply()


class _Clerk:
    """Starlette runs the plain methods on worker threads, where they may be slow."""

    def __init__(self, desk: Desk, hand: ToyHand | None) -> None:
        self._desk = desk
        self._hand = hand
        self._examining = asyncio.Lock()

    def games(self, _: Request) -> Response:
        return reply(self._desk.games())

    def past_games(self, _: Request) -> Response:
        return reply(self._desk.past_games())

    def corners(self, _: Request) -> Response:
        corners = self._desk.corners()
        return reply(corners and {name: (float(x), float(y)) for name, (x, y) in corners.items()})

    async def drag_corners(self, request: Request) -> Response:
        self._desk.drag_corners(asdict(await read(request, messages.Corners)))
        return reply()

    async def press(self, request: Request) -> Response:
        self._desk.press((await read(request, messages.Press)).press)
        return reply()

    async def adjust(self, request: Request) -> Response:
        await run_in_threadpool(self._desk.adjust, **asdict(await read(request, messages.Adjust)))
        return reply()

    async def order(self, request: Request) -> Response:
        self._desk.order(await _read_order(request))
        return reply()

    async def findings(self, _: Request) -> Response:
        if self._examining.locked():
            return refusal(429, "The doctor is already checking; try again in a moment.")
        async with self._examining:
            return reply(await run_in_threadpool(self._desk.findings))

    async def touch_toy(self, request: Request) -> Response:
        if self._hand is None:
            return refusal(404, "Only the simulator has a toy on the page.")
        return reply(self._hand.act(await read(request, Action)))


async def _read_order(request: Request) -> inputs.Order:
    match request.path_params["kind"]:
        case "pick":
            return inputs.Pick((await read(request, messages.Pick)).key)
        case "face":
            return inputs.EnterFace((await read(request, messages.EnterFace)).face)
        case "wish":
            return (await read(request, messages.Wish)).wish
        case "teach":
            return inputs.Teach((await read(request, messages.Teach)).game)
        case "correct":
            return inputs.Correct((await read(request, messages.Correct)).position)
        case "new-game":
            new = await read(request, messages.NewGame)
            seats = tuple(inputs.Seat(**asdict(seat)) for seat in new.seats)
            return inputs.NewGame(new.game, seats, new.rules)
    raise HTTPException(404, "There is no such order.")


def _sound(request: Request) -> Response:
    if request.path_params["name"] not in list(Sound):
        return refusal(404, "There is no such sound.")
    return Response(sound_wav(Sound(request.path_params["name"])), media_type="audio/wav")


async def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail)
    return refusal(400, str(error))
