"""The ways to prove that a name or a type does not exist, as one table."""

from dataclasses import dataclass

from pqzone.base import Denial


@dataclass(frozen=True)
class DenialKind:
    id: Denial
    label: str
    hashed: bool = False
    """Whether its records name hashes, which take a salt and a count of iterations."""
    opt_out: bool = False
    """Whether delegations without a DS record are left out of the chain."""
    online: bool = False
    """Whether its records are made and signed for each query, so that there is no chain."""
    walkable: bool = False
    """Whether anyone can list the zone's names by following the chain."""


DENIAL_KINDS: dict[Denial, DenialKind] = {
    kind.id: kind
    for kind in (
        DenialKind("nsec", "NSEC", walkable=True),
        DenialKind("nsec3", "NSEC3", hashed=True),
        DenialKind("nsec3-optout", "NSEC3 opt-out", hashed=True, opt_out=True),
        DenialKind("compact", "compact denial", online=True),
    )
}


@dataclass(frozen=True)
class DenialSpec:
    """A denial with its parameters. Two that give the same records are equal."""

    kind: DenialKind
    salt: str = ""
    iterations: int = 0

    @classmethod
    def of(cls, denial: Denial, salt: str = "", iterations: int = 0) -> "DenialSpec":
        """The NSEC3 parameters are dropped for a denial that has none."""
        kind = DENIAL_KINDS[denial]
        return cls(kind, salt, iterations) if kind.hashed else cls(kind)
