"""The routes by which a grown-up sees, renames and forgets the children."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from piranha_firmware.table.inputs import Key, Message
from piranha_firmware.web.api.page import PageApi
from piranha_firmware.web.messages import read, reply


class Rename(Message, frozen=True):
    name: Key
    to: Key
    sounds_alike: bool = True


class Forget(Message, frozen=True):
    name: Key


def children_routes(api: PageApi) -> list[Route]:
    def children(_: Request) -> Response:
        return reply(api.children.children())

    async def rename(request: Request) -> Response:
        wanted = await read(request, Rename)
        await run_in_threadpool(
            api.children.rename, wanted.name, wanted.to, sounds_alike=wanted.sounds_alike
        )
        return reply()

    async def forget(request: Request) -> Response:
        await run_in_threadpool(api.children.forget, (await read(request, Forget)).name)
        return reply()

    async def forget_all(request: Request) -> Response:
        await read(request, Message)  # refuses a name, which was surely meant for `forget`
        await run_in_threadpool(api.children.forget, None)
        return reply()

    return [
        Route("/api/children", children),
        Route("/api/children/rename", rename, methods=["POST"]),
        Route("/api/children/forget", forget, methods=["POST"]),
        Route("/api/children/forget-all", forget_all, methods=["POST"]),
    ]
