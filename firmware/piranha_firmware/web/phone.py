"""The routes by which a phone finds the page, and sends its camera's pictures."""

from typing import Annotated

from msgspec import Meta, Struct
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from piranha_firmware.devices.cameras.phone import MOST_BYTES, AnotherPhone, TooFast
from piranha_firmware.errors import UserError
from piranha_firmware.table.inputs import Key, Message
from piranha_firmware.web.api.page import PageApi
from piranha_firmware.web.guards import refusal
from piranha_firmware.web.listeners import Listeners
from piranha_firmware.web.messages import query, read, read_bytes, reply
from piranha_firmware.web.pairing import Pairing
from piranha_rules.text import Text


class _HomeNetwork(Message, frozen=True):
    is_open: bool


class _Sent(Struct):
    sender: Annotated[Key, Meta(min_length=1)]
    number: Annotated[int, Meta(ge=0)]
    angle: int = 0  # of the phone's screen


def phone_routes(api: PageApi, pairing: Pairing, listeners: Listeners) -> list[Route]:
    async def home_network(request: Request) -> Response:
        if is_open := (await read(request, _HomeNetwork)).is_open:
            await listeners.open()
        elif request.state.is_local:
            await listeners.shut()
        else:  # a Pi has no screen on which to open it again
            raise UserError(Text("Only a browser on the companion's own computer can shut it."))
        api.household.note_home_network(is_open)
        return reply()

    async def make_secure() -> None:
        if not listeners.are_open:
            raise UserError(Text("The page is not open to the home network."))
        await listeners.open()

    async def secure_port(_: Request) -> Response:
        await make_secure()
        return reply(listeners.secure_port)

    async def invite(_: Request) -> Response:
        api.cameras.phone_link()
        await make_secure()
        if not (address := listeners.home_address):
            raise UserError(Text("This computer is on no network; connect it to your Wi-Fi."))
        invitation = pairing.invite(address)
        return reply({"address": address, "code": invitation.code, "qr": invitation.modules()})

    async def picture(request: Request) -> Response:
        link, sent = api.cameras.phone_link(), query(request, _Sent)
        jpeg = await read_bytes(request, MOST_BYTES)
        try:
            await run_in_threadpool(link.receive, sent.sender, sent.number, sent.angle, jpeg)
        except (AnotherPhone, TooFast) as error:
            return refusal(429 if isinstance(error, TooFast) else 409, str(error))
        return reply()

    def pause(request: Request) -> Response:
        sent = query(request, _Sent)
        api.cameras.phone_link().pause(sent.sender, sent.number)
        return reply()

    return [
        Route("/api/home-network", home_network, methods=["POST"]),
        Route("/api/secure-port", secure_port, methods=["POST"]),
        Route("/api/invitation", invite, methods=["POST"]),
        Route("/api/phone/picture", picture, methods=["POST"]),
        Route("/api/phone/pause", pause, methods=["POST"]),
    ]
