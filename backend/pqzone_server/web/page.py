"""The built page and the API's documentation. Neither loads anything from another host."""

from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import HTMLResponse, PlainTextResponse, Response
from starlette.exceptions import HTTPException
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

STATIC = Path(__file__).parents[1] / "static"

DOCS_HTML = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>pqzone API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/swagger/swagger-ui.css">
</head>
<body>
<main id="docs">The API is described by <a href="/openapi.json">openapi.json</a>.</main>
<script src="/swagger/swagger-ui-bundle.js"></script>
<script src="/docs/start.js"></script>
</body>
</html>
"""
DOCS_SCRIPT = 'SwaggerUIBundle({url: "/openapi.json", dom_id: "#docs", validatorUrl: null});\n'
NOT_BUILT = "The page has not been built; run scripts/setup. The API works: see /openapi.json.\n"

router = APIRouter(include_in_schema=False)
_files = StaticFiles(directory=STATIC, check_dir=False)


@router.get("/docs")
async def docs() -> HTMLResponse:
    return HTMLResponse(DOCS_HTML)


@router.get("/docs/start.js")
async def docs_script() -> Response:
    return Response(DOCS_SCRIPT, media_type="text/javascript")


async def serve_page(scope: Scope, receive: Receive, send: Send) -> None:
    """For paths that no route has: a file of the build, or the page, which routes by itself."""
    path: str = scope["path"]
    if path.startswith("/api/") or scope["method"] not in ("GET", "HEAD"):
        raise HTTPException(404, "There is no such route")
    is_file = "." in path.rpartition("/")[2]
    if not is_file and not (STATIC / "index.html").exists():
        return await PlainTextResponse(NOT_BUILT)(scope, receive, send)
    response = await _files.get_response(_files.get_path(scope) if is_file else "index.html", scope)
    hashed = is_file and path.startswith("/assets/")
    response.headers["Cache-Control"] = "max-age=31536000, immutable" if hashed else "no-cache"
    return await response(scope, receive, send)
