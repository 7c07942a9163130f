"""What the page may send, and how it is read."""

import asyncio
import json
from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from piranha_firmware.errors import UserError
from piranha_firmware.table import inputs
from piranha_firmware.table.inputs import Key, Message
from piranha_firmware.web.language import for_the_page
from piranha_rules.text import Text

MAX_BODY_BYTES = 4096
BODY_WAIT_S = 5.0

Pixel = Annotated[float, Meta(ge=0, le=20_000)]
Speed = Annotated[int, Meta(ge=70, le=130)]
T = TypeVar("T")

Corners = dict[Key, tuple[Pixel, Pixel]]
ORDERS: Mapping[str, type[inputs.Order]] = {
    "pick": inputs.Pick,
    "face": inputs.EnterFace,
    "command": inputs.Command,
    "teach": inputs.Teach,
    "correct": inputs.Correct,
    "join": inputs.Join,
    "new-game": inputs.NewGame,
}


class Press(Message, frozen=True):
    press: inputs.Press


class Seen(msgspec.Struct):
    """The occasion that the page showed. A program that has been shown none gives none."""

    seen: int | None = None


class YourTable(Message, frozen=True):
    toys: Annotated[tuple[Key, ...], Meta(min_length=1)] | None = None
    has_servo: bool | None = None
    mains_hz: Literal[0, 50, 60] | None = None


class Adjust(Message, frozen=True):
    volume: Annotated[int, Meta(ge=0, le=100)] | None = None
    brief: bool | None = None
    language: Literal["en", "de"] | None = None
    voice: Key | None = None
    speed: Speed | None = None


async def read_bytes(request: Request, most: int, wait_s: float | None = None) -> bytes:
    body, claimed = b"", int(request.headers.get("content-length", 0))
    try:
        async with asyncio.timeout(wait_s or BODY_WAIT_S):
            async for chunk in request.stream():
                body += chunk
                if max(claimed, len(body)) > most:
                    raise HTTPException(
                        413, Text("A request may have {most} bytes at most.", most=most)
                    )
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, Text("The request never finished arriving.")) from None
    return body


async def read(request: Request, shape: type[T]) -> T:
    body = await read_bytes(request, MAX_BODY_BYTES)
    try:
        return msgspec.json.decode(body, type=shape)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        problem = str(error)[:120]
        raise UserError(Text("The request cannot be read: {problem}.", problem=problem)) from None


def query(request: Request, shape: type[T]) -> T:
    try:
        return msgspec.convert(dict(request.query_params), shape, strict=False)
    except msgspec.ValidationError as error:
        problem = str(error)[:120]
        raise UserError(Text("The request cannot be read: {problem}.", problem=problem)) from None


def encode(value: object) -> bytes:
    try:
        return msgspec.json.encode(value, enc_hook=_plain)
    except UnicodeEncodeError:  # it names a folder whose name is not UTF-8
        return json.dumps(msgspec.to_builtins(value, enc_hook=_plain)).encode()


def reply(value: object = None) -> Response:
    return Response(encode(value), media_type="application/json")


def _plain(value: object) -> dict[Any, Any] | str:
    if isinstance(value, Text):
        return for_the_page(value)
    if isinstance(value, Mapping):
        return dict(value)
    # msgspec asks an encoding hook for this error when it has no form for a type.
    raise NotImplementedError(f"{type(value).__name__} cannot be sent to the page")
