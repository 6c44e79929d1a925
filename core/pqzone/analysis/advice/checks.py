"""An algorithm against each of the operator's limits."""

from dataclasses import dataclass

from pqzone import wording
from pqzone.analysis.planning.rollover import severity
from pqzone.analysis.sizes.keyset import KeySet, largest_usual_signature
from pqzone.analysis.timing.rounds import Metric
from pqzone.base import Basis
from pqzone.catalogue.algorithm import AlgorithmListing
from pqzone.model.engine import Speed
from pqzone.model.fit import ZoneFit
from pqzone.model.outlook import Operations, Rollover, RolloverStage, Today
from pqzone.model.timing import Cell
from pqzone.model.traffic import Traffic
from pqzone.model.verdict import Check, Limit
from pqzone.model.what_if import WhatIf

LABELS: dict[Limit, str] = {
    "security": "Security standing",
    "unsendable": "No unsendable response",
    "signature-size": "Signature size",
    "tcp-share": "TCP share",
    "window": "Publication window",
    "signing-rate": "Signing rate",
    "validation-rate": "Validation rate",
}
ROLLOVER_NAMES = {
    "zsk": "a ZSK rollover",
    "ksk": "a KSK rollover",
    "csk": "a CSK rollover",
    "algorithm": "the algorithm rollover",
}
NOT_SIZED = "The zone's responses have not been sized."


@dataclass(frozen=True)
class Evidence:
    """What is known of one algorithm, under the denial and CPU level being judged."""

    algorithm: AlgorithmListing
    keyset: KeySet
    what_if: WhatIf
    cell: Cell
    baseline: AlgorithmListing
    speed: Speed | None
    today: Today | None
    fit: ZoneFit | None
    traffic: Traffic | None
    traffic_by_denial: list[Traffic]
    operations: Operations | None
    rollovers: list[Rollover]

    def worst_stage(self) -> tuple[str, RolloverStage] | None:
        """With its rollover's name."""
        stages = [(ROLLOVER_NAMES[r.kind], r.stages[r.worst_stage]) for r in self.rollovers]
        return max(stages, key=lambda each: severity(each[1]), default=None)


def check_all(evidence: Evidence) -> list[Check]:
    what_if = evidence.what_if
    return [
        _security(evidence),
        _unsendable(evidence),
        _signature_size(evidence),
        _tcp_share(evidence),
        _window(evidence),
        _rate(evidence, "sign", what_if.min_signs_per_second),
        _rate(evidence, "verify", what_if.min_verifies_per_second),
    ]


def within_tcp_ceiling(traffic: Traffic, what_if: WhatIf) -> bool:
    return round(traffic.tcp_share.value * 100, 9) <= what_if.max_tcp_percent


def _why_untimed(cell: Cell) -> str:
    """Never the cell's own reason: an engine's error may hold a name from the zone."""
    if cell.state == "size-only":
        return "it has no implementation here"
    return "it has not been timed yet" if cell.state == "waiting" else "no measurement succeeded"


def _judged(
    limit: Limit, passed: bool, text: str, basis: Basis | None, waive: bool = False
) -> Check:
    if passed:
        return Check(limit=limit, label=LABELS[limit], result="passed", text=text, basis=basis)
    result = "waived" if waive else "failed"
    return Check(limit=limit, label=LABELS[limit], result=result, text=text, basis=basis)


def _unchecked(limit: Limit, text: str) -> Check:
    return Check(limit=limit, label=LABELS[limit], result="unchecked", text=text, basis=None)


def _security(evidence: Evidence) -> Check:
    algorithm = evidence.algorithm
    if algorithm.status == "unconfirmed":
        return _unchecked("security", "Its security is unconfirmed.")
    text = algorithm.standing
    if algorithm.warning:
        text = f"{algorithm.warning}." if algorithm.parts else f"{algorithm.warning}. {text}"
    return _judged("security", not algorithm.warning, text, None, evidence.what_if.allow_weakened)


def _unsendable(evidence: Evidence) -> Check:
    fit, worst = evidence.fit, evidence.worst_stage()
    if fit is None:
        return _unchecked("unsendable", NOT_SIZED)
    count, basis, when = fit.total.unsendable, fit.basis, ""
    dnskey = fit.classes["dnskey"].unsendable
    if not count and worst and worst[1].responses.unsendable:
        name, stage = worst
        count, basis, when = stage.responses.unsendable, stage.basis, f"During {name}, "
        dnskey = stage.apex[0].fit == "unsendable"
    what = "the DNSKEY response" if dnskey and count == 1 else wording.counted(count, "response")
    text = wording.capitalised(f"{when}{what} would exceed 65,535 bytes and could not be sent.")
    if not count:
        text = "Every response can be sent, during rollovers too."
    return _judged("unsendable", not count, text, basis, evidence.what_if.allow_unsendable)


def _signature_size(evidence: Evidence) -> Check:
    keyset, limit = evidence.keyset, evidence.what_if.max_signature_bytes
    if keyset.mtl and evidence.cell.signatures is None:
        return _unchecked("signature-size", NOT_SIZED)
    rrsets = (evidence.cell.signatures or 0) // len(keyset.zone_signers)
    size = max(largest_usual_signature(keyset.zone_signers, keyset.zone_leaves(rrsets)))
    subject = "Signatures are" if len(keyset.zone_signers) == 1 else "The larger signatures are"
    if keyset.mtl:
        subject = "Apart from the ladder on SOA and DNSKEY, signatures are at most"
    side = "within" if size <= limit else "over"
    text = f"{subject} {size:,} bytes, {side} the limit of {limit:,}."
    basis: Basis = "estimated" if keyset.variable else "computed"
    return _judged("signature-size", size <= limit, text, basis)


def _tcp_share(evidence: Evidence) -> Check:
    if evidence.traffic is None:
        return _unchecked("tcp-share", NOT_SIZED)
    share, ceiling = evidence.traffic.tcp_share.value, evidence.what_if.max_tcp_percent
    passed = within_tcp_ceiling(evidence.traffic, evidence.what_if)
    shown = wording.percent(share)
    if not passed and shown == f"{ceiling:g}%":
        shown = f"{share:.2%}"
    amount = "All" if share == 1 else f"An estimated {shown} of"
    if not shown[0].isdigit():
        amount = f"{wording.capitalised(shown)} of"
    side = "within" if passed else "over"
    text = f"{amount} queries would go to TCP, {side} your ceiling of {ceiling:g}%."
    return _judged("tcp-share", passed, text if share else "No query needs TCP.", "estimated")


def _window(evidence: Evidence) -> Check:
    projected = evidence.operations.projected_seconds if evidence.operations else None
    seconds = projected or evidence.cell.sign_seconds
    if seconds is None:
        return _unchecked("window", f"{wording.capitalised(_why_untimed(evidence.cell))}.")
    minutes = evidence.what_if.window_minutes
    window = f"your {minutes:g}-minute window"
    about = "about " if seconds.basis == "estimated" else ""
    took = f"{about}{wording.duration(seconds.value)}"
    signs = f"Would sign in {took} on your signer" if projected else f"Signs in {took}"
    low, high = seconds.low or seconds.value, seconds.high or seconds.value
    if evidence.cell.sign and not projected:
        # Few rounds give a wide interval, which should not excuse a window that every round missed.
        rounds = [each.seconds for each in evidence.cell.sign.rounds]
        low, high = max(seconds.low or 0, min(rounds)), min(high, max(rounds))
    if low < minutes * 60 < high:
        return _unchecked("window", f"{signs}, too close to {window} to call.")
    if seconds.value <= minutes * 60:
        return _judged("window", True, f"{signs}, inside {window}.", seconds.basis)
    return _judged("window", False, f"{signs}, outside {window}.", seconds.basis)


def _rate(evidence: Evidence, metric: Metric, least: float) -> Check:
    """Each of two sources understates a core's rate, so the higher one counts.

    A small zone's time is mostly set-up, and the library's is on the clock of a shared machine.
    """
    cell, speed, signing = evidence.cell, evidence.speed, metric == "sign"
    limit: Limit = "signing-rate" if signing else "validation-rate"
    cpu = cell.sign_cpu_seconds if signing else cell.verify_cpu_seconds
    rates = []
    if cpu and cell.signatures:
        ladder = cell.phases.ladder if signing and cell.phases else 0
        # The ladder is one signature a key however large the zone, so it is no part of a rate.
        if (cpu_seconds := cpu.value - ladder) > 0:
            rates.append(cell.signatures / cpu_seconds)
    if speed:
        together = speed.signs_per_second if signing else speed.verifies_per_second
        rates.append(together / speed.machine.threads)
    if not rates:
        return _unchecked(limit, f"{wording.capitalised(_why_untimed(cell))}.")
    rate = max(rates)
    work = "makes {} signatures" if signing else "validates {} signatures"
    side = "at least" if rate >= least else "short of"
    done = work.format(wording.number(float(f"{rate:.3g}")))
    text = f"One core {done} a second, {side} the {least:,.10g} required."
    return _judged(limit, rate >= least, text, "measured")
