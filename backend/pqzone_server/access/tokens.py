"""Making, finding and replacing tokens. Only their hashes are stored."""

import hashlib
import secrets
from datetime import timedelta

from sqlalchemy import ColumnElement, delete, func, select, update
from sqlalchemy.orm import Session

from pqzone.errors import InputError
from pqzone_server.access.schemas import Token
from pqzone_server.kit.settings import Settings
from pqzone_server.kit.tables import Role, SessionRow, ShareRow, TokenRow, now

TOKEN_PREFIX = "pqz_"
USE_RECORDED_EVERY = timedelta(minutes=1)
LINK_SLOT = "The sign-in link of pqzone up"
WORKER_SLOT = "The worker of pqzone up"


def new_secret(prefix: str = TOKEN_PREFIX) -> str:
    return prefix + secrets.token_urlsafe(32)


def digest(secret: str) -> str:
    """The hash to store. A fast one is enough, since nobody can guess 256 random bits."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def create(db: Session, name: str, role: Role) -> tuple[TokenRow, str]:
    secret = new_secret()
    row = TokenRow(name=name, role=role, digest=digest(secret))
    db.add(row)
    db.flush()
    return row, secret


def rotate(db: Session, slot: str, role: Role) -> str:
    """Gives one of start-up's own tokens a new secret. Its browsers stay signed in."""
    secret = new_secret()
    row = db.scalar(select(TokenRow).where(TokenRow.slot == slot))
    if row is None:
        db.add(TokenRow(name=slot, slot=slot, role=role, digest=digest(secret)))
    else:
        row.digest = digest(secret)
    return secret


def adopt_configured(db: Session, settings: Settings) -> None:
    """Store the tokens named in the environment. Changing or unsetting one revokes it."""
    configured = {"admin": settings.admin_token, "worker": settings.worker_token}
    for role, secret in configured.items():
        slot = f"PQZONE_{role.upper()}_TOKEN"
        hashed = digest(secret.get_secret_value()) if secret else ""
        db.execute(delete(TokenRow).where(TokenRow.slot == slot, TokenRow.digest != hashed))
        if secret and db.scalar(select(TokenRow.id).where(TokenRow.digest == hashed)) is None:
            db.add(TokenRow(name=slot, slot=slot, role=role, digest=hashed))


def _cannot_revoke(token: TokenRow) -> InputError | None:
    if not (token.slot and token.slot.startswith("PQZONE_")):
        return None
    return InputError(
        f"This token is set by {token.slot}, so it would be back at the next start.",
        "Change or unset that variable, and restart the server.",
    )


def _on_revoke(db: Session, token: TokenRow) -> str | None:
    if refusal := _cannot_revoke(token):
        return f"It cannot be revoked here. {refusal}"
    if token.slot == WORKER_SLOT:
        return (
            "The built-in worker stops, and `pqzone up` starts it again with a new token. "
            "To run without it, start `pqzone up --no-worker`."
        )
    others = select(TokenRow.id).where(TokenRow.role == "admin", TokenRow.id != token.id)
    if token.role == "admin" and db.scalar(others.limit(1)) is None:
        return (
            "This is the last admin token, so nobody could manage tokens here afterwards. "
            "On the server, `pqzone token create NAME --role admin` makes another."
        )
    if token.role == "worker":
        return "Any worker that uses it stops, and its studies wait for another."
    return None


def _active_links(token: TokenRow) -> ColumnElement[bool]:
    return (ShareRow.token_id == token.id) & ShareRow.is_active()


def show(db: Session, token: TokenRow) -> Token:
    derived = {
        "built_in": token.slot == WORKER_SLOT,
        "active_links": db.scalar(select(func.count()).where(_active_links(token))),
        "on_revoke": _on_revoke(db, token),
    }
    return Token.model_validate(token).model_copy(update=derived)


def revoke(db: Session, token: TokenRow, *, with_links: bool = False) -> None:
    if refusal := _cannot_revoke(token):
        raise refusal
    if with_links:
        db.execute(update(ShareRow).where(_active_links(token)).values(revoked_at=now()))
    db.delete(token)


def by_secret(db: Session, secret: str) -> TokenRow | None:
    return _used(db, db.scalar(select(TokenRow).where(TokenRow.digest == digest(secret))))


def by_cookie(db: Session, cookie: str, host: str) -> TokenRow | None:
    query = (
        select(TokenRow)
        .join(SessionRow)
        .where(SessionRow.digest == digest(cookie), SessionRow.host == host)
        .where(SessionRow.expires_at > now())
    )
    return _used(db, db.scalar(query))


def _used(db: Session, row: TokenRow | None) -> TokenRow | None:
    if row and (row.last_used_at is None or now() - row.last_used_at > USE_RECORDED_EVERY):
        row.last_used_at = now()
        db.commit()
    return row
