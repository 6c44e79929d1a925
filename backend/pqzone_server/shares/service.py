"""Making, changing and opening links."""

from datetime import timedelta
from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy import ColumnElement, bindparam, select

from pqzone.errors import InputError
from pqzone_server.access.tokens import USE_RECORDED_EVERY, digest
from pqzone_server.kit.context import Context, find
from pqzone_server.kit.crowds.batching import Batcher
from pqzone_server.kit.problems import Refusal, invalid_field
from pqzone_server.kit.tables import ShareRow, StudyRow, now
from pqzone_server.shares import views
from pqzone_server.shares.schemas import Share, ShareState
from pqzone_server.studies import reports


class OpenShare(NamedTuple):
    share: ShareRow
    version: reports.Version


def state_of(share: ShareRow) -> ShareState:
    if share.revoked_at:
        return "revoked"
    return "expired" if share.expires_at and share.expires_at <= now() else "active"


def in_state(state: ShareState) -> ColumnElement[bool]:
    active, revoked = ShareRow.is_active(), ShareRow.revoked_at.is_not(None)
    return {"active": active, "revoked": revoked, "expired": ~active & ~revoked}[state]


def require_active(share: ShareRow | None) -> ShareRow:
    if share is None:
        remedy = "Check that all of it was copied; or its study may have been deleted."
        raise Refusal(404, "not-found", "There is no such link.", remedy)
    if (state := state_of(share)) != "active":
        cause = "This link has expired." if state == "expired" else "This link was revoked."
        raise Refusal(410, state, cause, "Ask its sender for a new one.")
    return share


def check_view(context: Context, study_id: UUID, view: str) -> None:
    """Refuses a view with a what-if that is not valid, or that this study would refuse."""
    with context.session() as db:
        has_report = find(db, StudyRow, study_id).has_report
    try:
        what_if = views.parse(view)
        if has_report and what_if.model_fields_set:
            reports.build(context, study_id, what_if)
    except InputError as error:
        raise invalid_field("view", error) from None


def apply(share: ShareRow, values: dict[str, Any]) -> None:
    """Sets the fields of a request on a link."""
    for name, value in values.items():
        if name == "expires_in_seconds":
            share.expires_at = value and now() + timedelta(seconds=value)
        else:
            setattr(share, name, value)


def show(share: ShareRow) -> Share:
    view = views.usable(share.view)
    stored = {name: getattr(share, name) for name in Share.model_fields if hasattr(share, name)}
    derived = {
        "study_name": share.study.name,
        "zone_name": share.study.zone.label,
        "state": state_of(share),
        "view": view,
        "what_ifs": views.what_if_texts(view),
    }
    return Share.model_validate(stored | derived)


_BY_DIGEST = (
    select(ShareRow, StudyRow.revision).join(StudyRow).where(ShareRow.digest == bindparam("digest"))
)
# Anyone can open a link, so few threads do these lookups and a link's readers share each one.
_lookups: Batcher[OpenShare] = Batcher(threads=2)


def look_up(context: Context, hashed_token: str) -> OpenShare:
    """The link, if it is active. Its use is recorded."""
    with context.session() as db:
        found, revision = db.execute(_BY_DIGEST, {"digest": hashed_token}).first() or (None, 0)
        share = require_active(found)
        if share.last_used_at is None or now() - share.last_used_at > USE_RECORDED_EVERY:
            share.last_used_at = now()
            db.commit()
    return OpenShare(share, reports.Version(share.study_id, revision))


async def open_link(token: str, context: Context) -> OpenShare:
    return await _lookups.get(token, lambda: look_up(context, digest(token)))
