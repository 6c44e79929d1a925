"""Gives every request its security headers, a problem document for any error, and a log line."""

import logging
import time

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pqzone.protocol import WORK_PATH
from pqzone_server.kit import problems
from pqzone_server.kit.metrics import REQUEST_SECONDS

log = logging.getLogger(__name__)

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
        "connect-src 'self'; img-src 'self' data: blob:; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    # A link's token is in its URL, which must never be sent to another site.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"}


class Envelope:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        began, status = time.perf_counter(), 0

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            with scope["app"].state.context.catalogue():
                await self.app(scope, receive, send_with_headers)
        except Exception as error:
            if status:
                raise
            await problems.respond(error)(scope, receive, send_with_headers)
        finally:
            _record(scope, status, time.perf_counter() - began)
        return None


def _record(scope: Scope, status: int, seconds: float) -> None:
    """Logs and counts a request by its route's name, because its address may hold a token."""
    route = getattr(scope.get("route"), "name", None) or "other"
    method = scope["method"] if scope["method"] in METHODS else "other"
    REQUEST_SECONDS.labels(method, route, status).observe(seconds)
    routine = status < 400 and (method in ("GET", "HEAD") or scope["path"].startswith(WORK_PATH))
    # Ids are logged only if they were valid, since a mistyped one could hold anything.
    ids = scope.get("path_params", {}) if status < 400 else {}
    token = scope.get("state", {}).get("token")
    fields = {
        "method": method,
        "route": route,
        **{key: value for key, value in ids.items() if key.endswith("_id")},
        "status": status,
        "milliseconds": round(seconds * 1000, 1),
        "client": (scope.get("client") or [None])[0],
        "caller_id": token and token.id,
    }
    log.log(logging.DEBUG if routine else logging.INFO, "Request", extra={"fields": fields})
