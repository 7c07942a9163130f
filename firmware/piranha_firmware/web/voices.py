"""The routes by which a grown-up chooses the narrator, and records names and lines."""

import asyncio
import time
from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from piranha_firmware.table.inputs import Key, Message
from piranha_firmware.web.api.own_voices import Subject
from piranha_firmware.web.api.page import PageApi
from piranha_firmware.web.guards import Rates
from piranha_firmware.web.messages import Speed, query, read, read_bytes, reply
from piranha_rules.text import Text

MAX_TAKE_BYTES = 2_000_000  # the page sends 44 kB for each second
TAKE_WAIT_S = 20.0
TAKES_AT_ONCE, TAKES_PER_S = 30, 0.5  # from all browsers together


class _Voice(Message, frozen=True):
    voice: Key


class _Sample(Message, frozen=True):
    voice: Key | None = None
    speed: Speed | None = None
    name: Key = ""


class _Respelling(Message, frozen=True):
    name: Key
    respelling: Annotated[str, Meta(max_length=1000)]


def voice_routes(api: PageApi) -> list[Route]:
    sampling, takes = asyncio.Lock(), Rates(TAKES_AT_ONCE, TAKES_PER_S)

    def narrators(_: Request) -> Response:
        return reply(api.narrators.offers())

    async def fetch(request: Request) -> Response:
        await run_in_threadpool(api.narrators.fetch, (await read(request, _Voice)).voice)
        return reply()

    async def sample(request: Request) -> Response:
        wanted = await read(request, _Sample)
        if sampling.locked():  # each loads a voice, and a Pi has no memory for two more
            raise HTTPException(429, Text("The voice is busy; try again in a moment."))
        async with sampling:
            return _sound(await run_in_threadpool(api.narrators.sample, **asdict(wanted)))

    def listed(_: Request) -> Response:
        return reply(api.own_voices.listed())

    async def respell(request: Request) -> Response:
        wanted = await read(request, _Respelling)
        await run_in_threadpool(api.own_voices.respell, wanted.name, wanted.respelling)
        return reply()

    async def receive(request: Request) -> tuple[Subject, bytes]:
        if not takes.allows("", time.monotonic()):
            raise HTTPException(429, Text("Too many recordings; wait a moment."))
        return query(request, Subject), await read_bytes(request, MAX_TAKE_BYTES, TAKE_WAIT_S)

    async def try_out(request: Request) -> Response:
        return _sound(await run_in_threadpool(api.own_voices.try_out, *await receive(request)))

    async def keep(request: Request) -> Response:
        await run_in_threadpool(api.own_voices.keep, *await receive(request))
        return reply()

    async def hear(request: Request) -> Response:
        return _sound(await run_in_threadpool(api.own_voices.kept, await read(request, Subject)))

    async def delete(request: Request) -> Response:
        await run_in_threadpool(api.own_voices.delete, await read(request, Subject))
        return reply()

    posts = {
        "/api/narrators/fetch": fetch,
        "/api/narrators/sample": sample,
        "/api/own-voices/respell": respell,
        "/api/own-voices/try": try_out,
        "/api/own-voices/keep": keep,
        "/api/own-voices/hear": hear,
        "/api/own-voices/delete": delete,
    }
    return [
        Route("/api/narrators", narrators),
        Route("/api/own-voices", listed),
        *(Route(path, answer, methods=["POST"]) for path, answer in posts.items()),
    ]


def _sound(wav: bytes) -> Response:
    return Response(wav, media_type="audio/wav")
