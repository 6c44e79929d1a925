"""The keys at each stage of RFC 6781's rollovers."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from pqzone.analysis.sizes.keyset import Key, KeySet
from pqzone.base import Keys
from pqzone.model.outlook import RolloverKind
from pqzone.model.what_if import WhatIf


class Step(NamedTuple):
    name: str
    description: str
    keyset: KeySet


def at_rest(algorithm_id: str, layout: Keys, what_if: WhatIf) -> KeySet:
    """Standby keys are published and sign nothing (RFC 6781 §4.2.4)."""
    keyset = KeySet.of(algorithm_id, layout)
    spares = what_if.standby_ksks + (0 if layout == "csk" else what_if.standby_zsks)
    return replace(keyset, published=keyset.published + keyset.zone_signers * spares)


def rollovers(keyset: KeySet, old: KeySet | None) -> Iterator[tuple[RolloverKind, list[Step]]]:
    if keyset.layout == "csk":
        yield "csk", _double_signature(keyset, "CSK")
    else:
        yield "zsk", _pre_publish(keyset)
        yield "ksk", _double_signature(keyset, "KSK")
    if old:
        yield "algorithm", _algorithm(old, keyset)


def _pre_publish(rest: KeySet) -> list[Step]:
    """§4.1.1.1."""
    both = replace(rest, published=rest.published + rest.zone_signers)
    return [
        Step("initial", "Before the rollover.", rest),
        Step("new DNSKEY", "The new ZSK is published but signs nothing.", both),
        Step("new RRSIGs", "The new ZSK signs; the old one stays published.", both),
        Step("DNSKEY removal", "The old ZSK is gone.", rest),
    ]


def _double_signature(rest: KeySet, role: str) -> list[Step]:
    """§4.1.2 for a KSK, and §4.1.3 for a CSK, whose successor signs the whole zone too."""
    csk = rest.layout == "csk"
    both = replace(
        rest,
        published=rest.published + rest.dnskey_signers,
        dnskey_signers=rest.dnskey_signers * 2,
        zone_signers=rest.zone_signers * (2 if csk else 1),
    )
    signed = "every RRset" if csk else "the DNSKEY RRset"
    return [
        Step("initial", "Before the rollover.", rest),
        Step("new DNSKEY", f"The old and the new {role} both sign {signed}.", both),
        Step("DS change", "The parent replaces the DS record.", both),
        Step("DNSKEY removal", f"The old {role} and its signatures are gone.", rest),
    ]


def _algorithm(old: KeySet, new: KeySet) -> list[Step]:
    """§4.1.4, the conservative way: signatures come before their keys, and leave after them."""

    def joined(before: tuple[Key, ...], after: tuple[Key, ...]) -> tuple[Key, ...]:
        return before + tuple(key for key in after if key not in old.zone_signers)

    signers = joined(old.zone_signers, new.zone_signers)
    both = KeySet(
        layout=new.layout,
        published=joined(old.published, new.published),
        zone_signers=signers,
        dnskey_signers=joined(old.dnskey_signers, new.dnskey_signers),
    )
    return [
        Step("initial", "Today's algorithm alone.", old),
        Step(
            "new RRSIGs",
            "Both algorithms sign the zone; the new keys are not published yet.",
            replace(old, layout=new.layout, zone_signers=signers),
        ),
        Step("new DNSKEY", "Both algorithms' keys are published, and both sign.", both),
        Step("new DS", "The parent replaces the DS record.", both),
        Step(
            "DNSKEY removal",
            "The old keys are gone; their signatures stay until caches expire.",
            replace(new, zone_signers=signers),
        ),
        Step("RRSIGs removal", "The new algorithm alone.", new),
    ]
