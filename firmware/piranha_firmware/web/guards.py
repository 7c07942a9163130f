"""What every request passes first: its rate, its Host and Origin, and pairing."""

import re
import socket
import time
from collections.abc import Callable
from ipaddress import ip_address

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from piranha_firmware.web.language import LANGUAGE, for_the_page
from piranha_firmware.web.pairing import Pairing
from piranha_rules.text import Text

COOKIE = "piranha_pairing"
PRIVATE = "/api/"  # all the rest is the page's own files, and the pairing under /pair
BURST, REQUESTS_PER_S = 200, 50  # for each address
MAX_ADDRESSES = 256
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; media-src 'self' blob:; object-src 'none'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# What home routers put after a computer's name. Nobody can register a name under one of these.
_HOME_DOMAINS = (
    *("local", "lan", "home", "home.arpa", "internal", "localdomain", "localnet", "intranet"),
    *("private", "corp", "domain", "router", "gateway", "modem", "station", "mynet", "home.local"),
    *("fritz.box", "speedport.ip", "attlocal.net", "mshome.net"),  # their makers' own
)


def refusal(status: int, reason: str) -> Response:
    return JSONResponse({"error": for_the_page(reason).encode(errors="replace").decode()}, status)


class Rates:
    """A bucket of requests for each address, refilled steadily."""

    def __init__(self, burst: int, per_s: float) -> None:
        self._burst, self._per_s = burst, per_s
        self._buckets: dict[str, tuple[float, float]] = {}

    def allows(self, address: str, now_s: float) -> bool:
        left, then_s = self._buckets.pop(address, (self._burst, now_s))
        left = min(self._burst, left + (now_s - then_s) * self._per_s)
        if len(self._buckets) >= MAX_ADDRESSES:
            del self._buckets[next(iter(self._buckets))]  # the longest unheard
        self._buckets[address] = (left - 1 if left >= 1 else left, now_s)
        return left >= 1


class Guards:
    def __init__(
        self,
        site: ASGIApp,
        pairing: Pairing,
        *,
        home_network: Callable[[], bool],
        trusts_loopback: bool,
        language: Callable[[], str],
    ) -> None:
        self._site = site
        self._language = language
        self._pairing = pairing
        self._trusts_loopback = trusts_loopback
        self._rates = Rates(BURST, REQUESTS_PER_S)
        self._home_network, self._home_names = home_network, re.compile(_home_names())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        LANGUAGE.set(self._language())
        request = Request(scope)
        address = request.client.host if request.client else ""
        is_local = request.state.is_local = address.startswith("127.")
        trusted = self._trusts_loopback and is_local
        token = request.cookies.get(COOKIE, "")
        # A function, because a browser can be forgotten or shut out while its stream is open.
        request.state.is_paired = lambda: (
            trusted or (self._pairing.admits(token) and (is_local or self._home_network()))
        )
        caching = "no-store" if scope["path"].startswith(PRIVATE) else "no-cache"

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update({**HEADERS, "Cache-Control": caching})
            await send(message)

        await (self._refuse(request, address) or self._site)(scope, receive, send_with_headers)

    def _refuse(self, request: Request, address: str) -> Response | None:
        host = request.headers.get("host", "").lower()
        private = request.scope["path"].startswith(PRIVATE)
        if not self._rates.allows(address, time.monotonic()):
            return refusal(429, Text("Too many requests; wait a moment."))
        if not self._is_ours(host.partition(":")[0]):
            return refusal(421, Text("Open the page by the address that the companion gives."))
        if _is_from_elsewhere(request, host, private):
            return refusal(403, Text("Only the companion's own page may ask that."))
        if private and not request.state.is_paired():
            return refusal(401, Text("Enter the companion's code to pair this browser."))
        return None

    def _is_ours(self, name: str) -> bool:
        """Another site can point its own name at us, but never a numeric address."""
        try:
            ip_address(name)
        except ValueError:
            name = name.removesuffix(".")
            is_at_home = self._home_network() and self._home_names.fullmatch(name) is not None
            return name == "localhost" or is_at_home
        return True


def _home_names() -> str:
    """The computer's name or the guide's. A router that has met it before adds a number."""
    own = re.escape(socket.gethostname().lower().partition(".")[0])
    domains = "|".join(map(re.escape, _HOME_DOMAINS))
    return rf"(?:{own}|piranha)(?:-\d+)?(?:\.(?:{domains}))?"


def _is_from_elsewhere(request: Request, host: str, private: bool) -> bool:
    origin = request.headers.get("origin")
    if origin is not None or request.method not in ("GET", "HEAD"):
        return origin != f"{request.scope['scheme']}://{host}"
    return private and request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
