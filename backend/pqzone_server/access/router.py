"""Signing in and out, and managing tokens."""

from datetime import timedelta
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse
from sqlalchemy import delete, select

from pqzone_server.access import tokens
from pqzone_server.access.gate import Caller, check_secret, cookie_names, host_of, session_cookie
from pqzone_server.access.schemas import CreatedToken, NewToken, Token
from pqzone_server.kit.context import Context, Ctx, find
from pqzone_server.kit.paging import Page, Paging
from pqzone_server.kit.tables import SessionRow, TokenRow, now

router = APIRouter(tags=["access"])
link_router = APIRouter(include_in_schema=False)


def _open_session(context: Context, request: Request, response: Response, token: TokenRow) -> None:
    cookie, seconds = tokens.new_secret("pqzc_"), context.settings.session_seconds
    row = SessionRow(
        digest=tokens.digest(cookie),
        token_id=token.id,
        host=host_of(request),
        expires_at=now() + timedelta(seconds=seconds),
    )
    with context.session() as db, db.begin():
        db.add(row)
    secure = request.scope["scheme"] == "https"
    for name in cookie_names(request):
        response.set_cookie(
            name, cookie, int(seconds), httponly=True, samesite="lax", secure=secure
        )


@link_router.get("/signin")
def follow_sign_in_link(request: Request, context: Ctx, token: str = "") -> RedirectResponse:
    found = check_secret(request, token, signing_in=True)
    if found is None or found.role == "worker":
        return RedirectResponse("/sign-in?failed=1", 303)
    response = RedirectResponse("/", 303)
    _open_session(context, request, response, found)
    return response


@router.post("/session")
def sign_in(request: Request, response: Response, context: Ctx, caller: Caller) -> Token:
    """Exchange the bearer token for an HttpOnly cookie, which works at this host name only."""
    _open_session(context, request, response, caller)
    return Token.model_validate(caller)


@router.get("/session")
async def get_session(caller: Caller) -> Token:
    """The token behind this request."""
    return Token.model_validate(caller)


@router.delete("/session", status_code=204)
def sign_out(request: Request, response: Response, context: Ctx) -> None:
    """End this browser's session. Its token stays valid."""
    hashed = tokens.digest(session_cookie(request) or "")
    with context.session() as db, db.begin():
        db.execute(delete(SessionRow).where(SessionRow.digest == hashed))
    for name in cookie_names(request):
        response.delete_cookie(name, httponly=True)


@router.get("/tokens")
def list_tokens(context: Ctx, paging: Paging) -> Page[Token]:
    """Every token, newest first, without its secret. For admins."""
    with context.session() as db:
        return paging.of_rows(db, TokenRow, select(TokenRow), lambda row: tokens.show(db, row))


@router.post("/tokens", status_code=201)
def create_token(body: NewToken, context: Ctx) -> CreatedToken:
    """Make a token for a person, a script or a worker. For admins."""
    with context.session() as db, db.begin():
        row, secret = tokens.create(db, body.name, body.role)
    return CreatedToken(**Token.model_validate(row).model_dump(), token=secret)


@router.delete("/tokens/{token_id}", status_code=204)
def revoke_token(
    token_id: UUID,
    context: Ctx,
    revoke_links: Annotated[bool, Query(description="Also close the links that it made.")] = False,
) -> None:
    """Revoke a token, and sign out every browser that used it. For admins."""
    with context.change() as change:
        tokens.revoke(change.db, find(change.db, TokenRow, token_id), with_links=revoke_links)
