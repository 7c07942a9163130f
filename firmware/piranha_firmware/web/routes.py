"""The page's routes. They reach the game only by the API."""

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
from piranha_firmware.games.registry import GAMES
from piranha_firmware.games.simulator import Touch
from piranha_firmware.sim.stage import Stage
from piranha_firmware.table.inputs import Message
from piranha_firmware.voice.audio import encode
from piranha_firmware.voice.effects import effect
from piranha_firmware.web import messages
from piranha_firmware.web.aiming import AimingRoutes
from piranha_firmware.web.api.page import PageApi
from piranha_firmware.web.backups import backup_routes
from piranha_firmware.web.children import children_routes
from piranha_firmware.web.feed import Feed
from piranha_firmware.web.guards import COOKIE, refusal
from piranha_firmware.web.language import LANGUAGE, catalogue_script
from piranha_firmware.web.listeners import Listeners
from piranha_firmware.web.messages import read, reply
from piranha_firmware.web.pairing import Pairing, Standing
from piranha_firmware.web.phone import phone_routes
from piranha_firmware.web.preview import Preview
from piranha_firmware.web.toy_hand import ToyHand
from piranha_firmware.web.voices import voice_routes
from piranha_rules.cues import Sound
from piranha_rules.text import Text

STATIC = Path(__file__).with_name("static")
COOKIE_LASTS_S = 365 * 24 * 3600
_STARLETTES = {str(text): text for text in (Text("Not Found"), Text("Method Not Allowed"))}


def site(
    api: PageApi, pairing: Pairing, feed: Feed, stage: Stage | None, listeners: Listeners
) -> Starlette:
    # Some systems call it plain text, which browsers refuse to run as a module.
    mimetypes.add_type("text/javascript", ".js")
    game = _GameRoutes(api, ToyHand(api, stage) if stage else None)
    browsers, aiming = _PairingRoutes(pairing), AimingRoutes(api)
    gets: dict[str, Callable[..., Any]] = {
        "/api/events": feed,
        "/api/camera": Preview(api).respond,
        "/api/aim": aiming.verdict,
        "/api/corners": game.corners,
        "/api/games": game.games,
        "/api/past-games": game.past_games,
        "/api/past-games/{id:int}": game.replay,
        "/api/sounds/{name}": _sound,
        "/catalogue.js": catalogue_script,
        "/games/all.js": _all_scripts,
        "/games/all.css": _all_styles,
    }
    posts: dict[str, Callable[..., Any]] = {
        "/pair": browsers.knock,
        "/pair/code": browsers.enter,
        "/api/forget": browsers.forget,
        "/api/press": game.press,
        "/api/order/{kind}": game.order,
        "/api/adjust": game.adjust,
        "/api/your-table": game.your_table,
        "/api/corners": game.drag_corners,
        "/api/cameras": aiming.cameras,
        "/api/camera": aiming.pick,
        "/api/findings": game.findings,
        "/api/toy": game.touch_toy,
    }
    pages = {name: entry.folder / "page" for name, entry in GAMES.items()}
    return Starlette(
        routes=[
            *(Route(path, answer, methods=["GET"]) for path, answer in gets.items()),
            *(Route(path, answer, methods=["POST"]) for path, answer in posts.items()),
            *children_routes(api),
            *voice_routes(api),
            *([] if stage else [*phone_routes(api, pairing, listeners), *backup_routes(api)]),
            *(Mount(f"/games/{name}", StaticFiles(directory=path)) for name, path in pages.items()),
            Mount("/", StaticFiles(directory=STATIC, html=True)),
        ],
        exception_handlers={UserError: _explain, HTTPException: _explain},
    )


class _Code(Message, frozen=True):
    code: str


def _keep(response: Response, token: str) -> None:
    response.set_cookie(COOKIE, token, COOKIE_LASTS_S, httponly=True, samesite="strict")


class _PairingRoutes:
    def __init__(self, pairing: Pairing) -> None:
        self._pairing = pairing

    def knock(self, request: Request) -> Response:
        response = reply(Standing.PAIRED if request.state.is_paired() else self._pairing.knock())
        response.headers["Content-Language"] = LANGUAGE.get()  # for the pairing screen
        if self._pairing.admits(token := request.cookies.get(COOKIE, "")):
            _keep(response, token)  # for another year
        return response

    async def enter(self, request: Request) -> Response:
        typed, address = await read(request, _Code), request.client.host if request.client else ""
        response = reply(Standing.PAIRED)
        _keep(response, await run_in_threadpool(self._pairing.enter, typed.code, address))
        return response

    def forget(self, _: Request) -> Response:
        self._pairing.forget_all()
        return reply()


class _GameRoutes:
    """Starlette runs the plain methods on worker threads, where they may be slow."""

    def __init__(self, api: PageApi, hand: ToyHand | None) -> None:
        self._api = api
        self._hand = hand
        self._examining = asyncio.Lock()

    def games(self, _: Request) -> Response:
        return reply(self._api.games())

    def past_games(self, _: Request) -> Response:
        return reply(self._api.past_games())

    def replay(self, request: Request) -> Response:
        return reply(self._api.replay(request.path_params["id"]))

    def corners(self, _: Request) -> Response:
        corners = self._api.corners()
        return reply(corners and {name: (float(x), float(y)) for name, (x, y) in corners.items()})

    async def drag_corners(self, request: Request) -> Response:
        self._api.drag_corners(await read(request, messages.Corners))
        return reply()

    async def press(self, request: Request) -> Response:
        self._api.press((await read(request, messages.Press)).press)
        return reply()

    async def adjust(self, request: Request) -> Response:
        await run_in_threadpool(self._api.adjust, **asdict(await read(request, messages.Adjust)))
        return reply()

    async def your_table(self, request: Request) -> Response:
        self._api.household.change(**asdict(await read(request, messages.YourTable)))
        return reply()

    async def order(self, request: Request) -> Response:
        if not (shape := messages.ORDERS.get(request.path_params["kind"])):
            return refusal(404, Text("There is no such order."))
        self._api.order(await read(request, shape), messages.query(request, messages.Seen).seen)
        return reply()

    async def findings(self, _: Request) -> Response:
        if self._examining.locked():
            return refusal(429, Text("The doctor is already checking; try again in a moment."))
        async with self._examining:
            return reply(await run_in_threadpool(self._api.findings))

    async def touch_toy(self, request: Request) -> Response:
        if self._hand is None:
            return refusal(404, Text("Only the simulator has a toy on the page."))
        return reply(self._hand.act(await read(request, Touch)))


def _all_scripts(_: Request) -> Response:
    imports = "".join(f'import game{n} from "./{name}/game.js";\n' for n, name in enumerate(GAMES))
    games = ", ".join(f"game{n}" for n in range(len(GAMES)))
    return Response(f"{imports}export default [{games}];\n", media_type="text/javascript")


def _all_styles(_: Request) -> Response:
    imports = "".join(f'@import "{name}/game.css";\n' for name in GAMES)
    return Response(imports, media_type="text/css")


def _sound(request: Request) -> Response:
    if request.path_params["name"] not in list(Sound):
        return refusal(404, Text("There is no such sound."))
    return Response(encode(effect(Sound(request.path_params["name"]))), media_type="audio/wav")


async def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, _STARLETTES.get(error.detail, error.detail))
    return refusal(400, str(error))
