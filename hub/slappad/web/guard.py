"""Keeps other sites' pages out, including those whose name has been pointed at this machine."""

import ipaddress
import re
from collections.abc import Callable

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler, Middleware

from slappad.deprecated import old_keywords
from slappad.web.address import own_names

_HOST = re.compile(r"([a-z0-9._-]+|\[[0-9a-f:.]+\])(?::\d{1,5})?", re.ASCII)
_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
)
_HEADERS = {
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def is_loopback(host: str) -> bool:
    return host in ("localhost", "127.0.0.1", "[::1]")


def is_this_machine(host: str) -> bool:
    """Any address will do: unlike a name, another site cannot make one lead here."""
    return is_address(host) or is_loopback(host) or host in own_names()


def is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return False
    return True


def host_name(request: web.Request) -> str:
    """What was asked for, without its port. Empty if that is no host."""
    parts = _HOST.fullmatch(request.headers.get(hdrs.HOST, "").lower())
    return parts[1] if parts else ""


def same_site(is_ours: Callable[[str], bool]) -> Middleware:
    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        host, name = request.headers.get(hdrs.HOST, "").lower(), host_name(request)
        if not name or not is_ours(name):
            raise web.HTTPForbidden(text="slappad does not answer to this name. Use the address that it shows.")
        # A browser always names the origin of a socket, so a request without one is not from another site's script.
        if request.headers.get(hdrs.ORIGIN, f"http://{host}").lower() != f"http://{host}":
            raise web.HTTPForbidden(text="slappad does not answer other sites' pages.")
        return await handler(request)

    return check


@old_keywords(_request="request")
async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    host = request.headers.get(hdrs.HOST, "").lower()
    # Before Safari 16, 'self' does not cover a page's own socket. A policy has no way to name an IPv6 address.
    socket = f"; connect-src 'self' ws://{host}" if _HOST.fullmatch(host) and not host.startswith("[") else ""
    response.headers.update({**_HEADERS, "Content-Security-Policy": _POLICY + socket})
