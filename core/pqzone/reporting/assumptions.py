"""What each section of a report takes for granted."""

from pqzone import wording
from pqzone.analysis.planning.operations import refresh_days
from pqzone.analysis.timing.rounds import Place
from pqzone.catalogue.algorithm import AlgorithmListing
from pqzone.model.outlook import Today
from pqzone.model.report import Assumptions
from pqzone.model.study import PlanSummary
from pqzone.model.traffic import TrafficMix
from pqzone.model.what_if import WhatIf

UPLOAD_KEYS = (
    "The candidates have the study's keys, not the upload's. Add standby keys to the rollovers if "
    "you keep any."
)


def assumptions(
    plan: PlanSummary,
    what_if: WhatIf,
    algorithms: list[AlgorithmListing],
    mix: TrafficMix | None,
    today: Today | None,
    judged: Place,
) -> Assumptions:
    """`judged` has the verdicts' denial and level, and the algorithm that times project from."""
    variable = any(each.variable_length for each in algorithms)
    labels = {each.id: each.label for each in algorithms}
    return Assumptions(
        timing=_timing(plan),
        sizes=_sizes(plan, variable),
        fit=_fit(what_if, variable),
        budget=[
            "One signature on each RRset. A response fits if its required records do.",
            "The DNSKEY response is left out, since keys set its size. MTL and A+B do not sign "
            "that way, so their marks lie off the curve.",
        ],
        rollovers=_rollovers(what_if, today),
        traffic=_traffic(mix),
        delivery=[
            f"A round trip of {what_if.rtt_ms:g} ms at {what_if.bandwidth_mbps:g} Mbit/s; IPv4 "
            "with an MTU of 1,500; no loss and no processing time.",
            "TCP starts with a window of 10 segments, on a kept-open connection too.",
            "ARRF is a research proposal (Goertzen and Stebila), here with 15-byte headers.",
        ],
        operations=_operations(what_if, labels[judged.algorithm], any(a.mtl for a in algorithms)),
        verdicts=[
            f"Judged under {wording.DENIAL_LABELS[judged.denial]}, at CPU level "
            f"{judged.cpu_level}, with a UDP limit of {what_if.udp_size:,} bytes.",
            *([today.description] if today else []),
            *([UPLOAD_KEYS] if today and today.source == "upload" else []),
            "The default limits on signature size and on rates are those of Müller et al. (2020). "
            "The window and the TCP ceiling are pqzone's: set your own.",
        ],
    )


def _timing(plan: PlanSummary) -> list[str]:
    text = [
        "Signing is the chain, the signatures and the text output; validation is every signature "
        "and the chain. Reading the zone and making keys are not counted.",
        f"{wording.counted(plan.rounds, 'round')}, each in a shuffled order (seed {plan.seed}). "
        "Times are means; ratios are geometric means of pairs from the same round. Intervals are "
        "95% and cover the noise between rounds, not differences between machines or signers.",
    ]
    if plan.mode == "quick":
        text.append(
            "Each round timed a random sample of RRsets and scaled it up, so times are estimates. "
            "The chain was timed once, and its noise is not in the intervals."
        )
    return text


def _sizes(plan: PlanSummary, variable: bool) -> list[str]:
    keys = "one CSK" if plan.keys == "csk" else "one KSK and one ZSK"
    text = [
        f"Each algorithm has {keys}. Text is one fully qualified record a line; wire is "
        "uncompressed."
    ]
    if variable:
        text.append(
            "Unpadded Falcon signatures vary in length. An estimated size uses their mean, and its "
            "range their shortest and longest."
        )
    return text


def _fit(what_if: WhatIf, variable: bool) -> list[str]:
    cookies = "a 28-byte cookie" if what_if.cookies else "no cookie"
    text = [
        f"Minimal responses as NSD builds them, with DNSSEC records and {cookies}. In-domain glue "
        "is required (RFC 9471). Sizes over 16,383 bytes are estimates.",
        "Counted: every authoritative RRset, every delegated name, a missing type at every name, "
        "and one missing 10-byte label for each NSEC or NSEC3 record. Longer questions make "
        "longer responses.",
    ]
    if variable:
        text.append("Unpadded Falcon is sized at its padded length, a few bytes above its mean.")
    return text


def _rollovers(what_if: WhatIf, today: Today | None) -> list[str]:
    text = [
        "The stages are RFC 6781's: pre-publish for a ZSK, double signature for a KSK or CSK, and "
        "the conservative algorithm rollover. Only KSKs sign the DNSKEY RRset."
    ]
    if today:
        text.append(today.description)
    if what_if.standby_ksks or what_if.standby_zsks:
        text.append("Standby keys are published at every stage and sign nothing.")
    if what_if.cds:
        text.append("CDS (SHA-256) and CDNSKEY list every KSK that signs, and are signed by each.")
    return text


def _traffic(mix: TrafficMix | None) -> list[str]:
    if mix is None:
        return []
    preset = next(each for each in mix.presets if each.id == mix.preset)
    return [
        "The mix is your own." if mix.edited else f"{preset.label} mix. {preset.assumption}",
        "Every query asks for DNSSEC records, starts over UDP and allows the whole UDP limit. "
        "Within a class, every name is asked equally often.",
        "With every query retried over TCP, server CPU rose 1.9× to 4.0× on four name servers "
        "(SIDN Labs, IETF 125); it is taken to rise in step with the TCP share.",
    ]


def _operations(what_if: WhatIf, reference_label: str, mtl: bool) -> list[str]:
    text = [
        f"Signatures live {what_if.signature_lifetime_days:g} days and are replaced "
        f"{refresh_days(what_if):g} days before they expire. {what_if.daily_change_percent:g}% of "
        f"RRsets change a day, and the zone is published every {what_if.window_minutes:g} minutes.",
        "The signer signs only what changed or is due. IXFR carries each old and new record, "
        "uncompressed. Cores are like this machine's, and share work perfectly.",
    ]
    if what_if.own_signer_seconds is not None:
        text.append(
            f"Projection: your {wording.duration(what_if.own_signer_seconds)}, taken to be with "
            f"{reference_label}, plus the extra time measured here, scaled to your threads."
        )
    if mtl:
        text.append(
            "Under MTL the signer extends its series and signs one ladder a publication. One that "
            "starts a new series, as pqzone does, must replace every signature each time."
        )
    return text
