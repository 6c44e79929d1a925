"""The answer that the operator came for, and what it is compared with."""

from typing import Literal

from pydantic import Field

from pqzone.base import Basis, Model
from pqzone.model.study import CellKey

Outcome = Literal["works", "works-with-costs", "fails"]
Limit = Literal[
    "security",
    "unsendable",
    "signature-size",
    "tcp-share",
    "window",
    "signing-rate",
    "validation-rate",
]


class Check(Model):
    """One limit, applied."""

    limit: Limit
    label: str
    result: Literal["passed", "failed", "waived", "unchecked"]
    """`waived` would have failed but for an `allow_` what-if."""
    text: str = Field(examples=["Signs in 41 s, inside your 30-minute window."])
    """The deciding numbers, or why the limit could not be checked."""
    basis: Basis | None


class Verdict(CellKey):
    """An algorithm against the limits, under one denial and CPU level."""

    outcome: Outcome
    """`fails` breaks a limit. `works` passes them all and has no cost worth naming, so an
    algorithm with an unchecked limit never gets it."""
    reasons: list[str] = Field(examples=[["Every NXDOMAIN and 6% of referrals need TCP."]])
    """A few plain sentences, the deciding ones first."""
    checks: list[Check]
    costs: list[str]
    """In a few words each, what stands between `works-with-costs` and `works`."""
    complete: bool
    """False when a limit could not be checked."""
    warning: str | None
    """The algorithm's security warning."""
