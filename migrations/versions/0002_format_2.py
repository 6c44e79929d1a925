"""Format 2: captures, labels and notes, plug-ins, and what is known about each link."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

JSON = sa.JSON(none_as_null=True)
TIME = sa.DateTime(timezone=True)
TEXTS = sa.ARRAY(sa.Text())

# For each table, its new columns with their type and default. One without a default may be null.
NEW_COLUMNS: dict[str, list[tuple[str, Any, str | None]]] = {
    "zones": [
        ("found_origin", sa.Text(), None),
        ("labels", TEXTS, "{}"),
        ("note", sa.Text(), None),
        ("reading", sa.Integer(), "0"),
    ],
    "workers": [("instance", sa.Uuid(), None), ("plugins", TEXTS, "{}")],
    "studies": [
        ("name", sa.Text(), None),
        ("labels", TEXTS, "{}"),
        ("note", sa.Text(), None),
        ("asked", JSON, None),
        ("capture_id", sa.Uuid(), None),
        ("reading", sa.Integer(), "0"),
        ("summary", JSON, None),
        ("draft_plan", JSON, None),
        ("drafted_seconds", sa.Double(), "0"),
        ("foreseen_seconds", sa.Double(), "0"),
        ("spent_seconds", sa.Double(), "0"),
        ("outline", JSON, None),
        ("outline_stamp", sa.Text(), None),
    ],
    "tasks": [("capture_id", sa.Uuid(), None), ("counts", JSON, None)],
    "shares": [
        ("label", sa.Text(), None),
        ("note", sa.Text(), None),
        ("token_id", sa.Uuid(), None),
        ("made_by", sa.Text(), None),
        ("last_used_at", TIME, None),
    ],
}


def upgrade() -> None:
    _create_captures()
    op.create_table(
        "plugins",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("entry", JSON, nullable=False),
        sa.Column("format", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("plugins_pkey")),
    )
    for table, columns in NEW_COLUMNS.items():
        for name, kind, default in columns:
            column = sa.Column(name, kind, nullable=default is None, server_default=default)
            op.add_column(table, column)
    for table, on_delete in (("studies", "SET NULL"), ("tasks", "CASCADE")):
        _refer(table, "capture_id", "captures", on_delete)
        op.create_index(op.f(f"{table}_capture_id_idx"), table, ["capture_id"])
    _refer("shares", "token_id", "tokens", "SET NULL")
    _copy_origins()
    # A study now keeps what was read from its zone, so that the zone can be read again.
    op.execute(
        "UPDATE studies SET summary = zones.summary, drafted_seconds = remaining_seconds"
        " FROM zones WHERE zones.id = zone_id AND plan IS NOT NULL"
    )
    # Every worker must register again, which is where an older protocol is refused.
    op.execute("UPDATE workers SET token_id = NULL, stopped = true")
    # Studies that had no host yet begin afresh when the server starts.
    op.execute(
        "DELETE FROM tasks WHERE kind IN ('prepare', 'host') AND state IN ('queued', 'running')"
    )


def _copy_origins() -> None:
    """In Python, because PostgreSQL refuses to look into JSON that holds a \\u0000."""
    connection = op.get_bind()
    zones = connection.execute(sa.text("SELECT id, summary FROM zones WHERE summary IS NOT NULL"))
    update = sa.text("UPDATE zones SET found_origin = :origin WHERE id = :id")
    for zone_id, summary in zones.all():
        connection.execute(update, {"id": zone_id, "origin": summary["origin"]})


def _refer(table: str, column: str, target: str, on_delete: str) -> None:
    name = op.f(f"{table}_{column}_fkey")
    op.create_foreign_key(name, table, target, [column], ["id"], ondelete=on_delete)


def _create_captures() -> None:
    op.create_table(
        "captures",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("seq", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("zone_id", sa.Uuid(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("synthetic", sa.Boolean(), nullable=False),
        sa.Column("size_bytes", sa.BigInteger(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("problem", JSON),
        sa.Column("summary", JSON),
        sa.Column("reduction", JSON),
        sa.Column("zone_contents", sa.Text()),
        sa.Column("format", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("captures_pkey")),
        sa.UniqueConstraint("seq", name=op.f("captures_seq_key")),
    )
    _refer("captures", "zone_id", "zones", "CASCADE")
    op.create_index(op.f("captures_zone_id_idx"), "captures", ["zone_id"])
