"""Making, finding and replacing tokens. Only their hashes are stored."""

import hashlib
import secrets
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from pqzone.errors import InputError
from pqzone_server.kit.settings import Settings
from pqzone_server.kit.tables import Role, SessionRow, TokenRow, now

TOKEN_PREFIX = "pqz_"
USE_RECORDED_EVERY = timedelta(minutes=1)


def new_secret(prefix: str = TOKEN_PREFIX) -> str:
    return prefix + secrets.token_urlsafe(32)


def digest(secret: str) -> str:
    """A fast hash is enough: a secret of 256 random bits cannot be searched for."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def create(db: Session, name: str, role: Role) -> tuple[TokenRow, str]:
    secret = new_secret()
    row = TokenRow(name=name, role=role, digest=digest(secret))
    db.add(row)
    db.flush()
    return row, secret


def rotate(db: Session, slot: str, role: Role) -> str:
    """A new secret for one of start-up's own tokens. Browsers that it signed in stay so."""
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


def revoke(db: Session, token: TokenRow) -> None:
    if token.slot and token.slot.startswith("PQZONE_"):
        raise InputError(
            f"This token is set by {token.slot}, so it would be back at the next start.",
            "Change or unset that variable, and restart the server.",
        )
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
