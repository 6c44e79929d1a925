"""`pqzone token`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from sqlalchemy import select
from sqlalchemy.orm import Session

from pqzone import wording
from pqzone.base import validated
from pqzone.errors import InputError
from pqzone_server.access import tokens
from pqzone_server.access.schemas import NewToken
from pqzone_server.commands.common import DataDir, load_settings, open_database
from pqzone_server.kit import database
from pqzone_server.kit.tables import Role, TokenRow

app = typer.Typer(
    help="Create, list and revoke tokens. Run it where the server's data is.", no_args_is_help=True
)


@contextmanager
def _session(data: Path | None) -> Iterator[Session]:
    with open_database(load_settings(data)) as engine, Session(engine) as db, db.begin():
        database.require_current(db.connection())
        yield db


@app.command()
def create(
    name: Annotated[str, typer.Argument(help="Who or what it is for.")],
    role: Annotated[
        Role, typer.Option(help="admin also manages tokens; worker only runs tasks.")
    ] = "user",
    data: DataDir = None,
) -> None:
    """Print a new token. It cannot be shown again."""
    wanted = validated(NewToken, {"name": name, "role": role})
    with _session(data) as db:
        _, secret = tokens.create(db, wanted.name, wanted.role)
    print(secret)


@app.command("list")
def list_tokens(data: DataDir = None) -> None:
    """List the tokens, without their secrets."""
    with _session(data) as db:
        rows = db.scalars(select(TokenRow).order_by(TokenRow.seq)).all()
        print(f"{'id':<38}{'role':<8}{'last used':<12}name")
        for row in rows:
            used = f"{row.last_used_at:%Y-%m-%d}" if row.last_used_at else "never"
            print(f"{row.id!s:<38}{row.role:<8}{used:<12}{row.name}")


@app.command()
def revoke(
    token: Annotated[str, typer.Argument(help="Its id or its name.")],
    data: DataDir = None,
    links: Annotated[bool, typer.Option("--links", help="Also revoke the links it made.")] = False,
) -> None:
    """Revoke a token, and sign out every browser that used it."""
    with _session(data) as db:
        rows = [row for row in db.scalars(select(TokenRow)) if token in (str(row.id), row.name)]
        if len(rows) != 1:
            remedy = "Give an id from `pqzone token list`."
            raise InputError(f"{len(rows)} tokens have that id or name.", remedy)
        shown = tokens.show(db, rows[0])
        tokens.revoke(db, rows[0], with_links=links)
    print(f"Revoked {shown.name}. {shown.on_revoke or ''}".strip(), file=sys.stderr)
    if shown.active_links:
        fate = "Revoked too" if links else "Still open, until revoked on the page"
        print(f"{fate}: {wording.counted(shown.active_links, 'link')}.", file=sys.stderr)
