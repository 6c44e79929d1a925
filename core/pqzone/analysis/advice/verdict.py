"""The verdict on an algorithm: the checks, the costs, and a few plain sentences."""

from collections.abc import Iterator
from typing import NamedTuple

from pqzone import wording
from pqzone.analysis.advice.checks import Evidence, check_all, within_tcp_ceiling
from pqzone.base import ResponseClass
from pqzone.model.fit import ClassFit
from pqzone.model.verdict import Check, Outcome, Verdict

# From these up, a difference is worth an operator's attention.
COSTLY_GROWTH = 1.5
COSTLY_RATIO = 2
COSTLY_SHARE_OF_WINDOW = 0.1
COSTLY_ROLLOVER_TCP_SHARE = 0.02

# Each group's classes, then its name as one and as many.
_GROUPS: tuple[tuple[tuple[ResponseClass, ...], str, str], ...] = (
    (("nxdomain",), "NXDOMAIN", "NXDOMAINs"),
    (("nodata",), "NODATA", "NODATAs"),
    (("referral-secure", "referral-insecure"), "referral", "referrals"),
    (("answer",), "answer", "answers"),
)
_MATURITY = {
    "selected": "Its standard is not final",
    "candidate": "It is only a candidate for a standard",
    "experimental": "It is experimental",
    "superseded": "A newer version has replaced this one",
}


class Finding(NamedTuple):
    sentence: str | None
    cost: str | None = None


def verdict(evidence: Evidence) -> Verdict:
    checks = check_all(evidence)
    findings = list(_findings(evidence, {check.limit: check for check in checks}))
    failed = [check.text for check in checks if check.result == "failed"]
    costs = [finding.cost for finding in findings if finding.cost]
    outcome: Outcome = "fails" if failed else "works-with-costs" if costs else "works"
    sentences = [*failed, *(finding.sentence for finding in findings if finding.sentence)]
    return Verdict(
        algorithm=evidence.cell.algorithm,
        denial=evidence.cell.denial,
        cpu_level=evidence.cell.cpu_level,
        outcome=outcome,
        reasons=list(dict.fromkeys(sentences)),
        checks=checks,
        costs=costs,
        complete=all(check.result != "unchecked" for check in checks),
        warning=evidence.algorithm.warning,
    )


def _findings(evidence: Evidence, checks: dict[str, Check]) -> Iterator[Finding]:
    for check in checks.values():
        if check.result == "waived":
            yield Finding(check.text, f"limit waived: {check.label.lower()}")
    if evidence.cell.sign_seconds:
        yield Finding(checks["window"].text)
        yield from _speed(evidence)
    yield from _growth(evidence)
    yield from _tcp(evidence, checks["tcp-share"])
    yield from _other_denials(evidence, checks["tcp-share"])
    yield from _dnskey_today(evidence)
    yield from _rollover(evidence)
    yield from _standing(evidence)
    yield from _unchecked(evidence, [c for c in checks.values() if c.result == "unchecked"])


def _is_today(evidence: Evidence) -> bool:
    return evidence.today is not None and evidence.today.algorithm == evidence.algorithm.id


def _speed(evidence: Evidence) -> Iterator[Finding]:
    cell, window_seconds = evidence.cell, evidence.what_if.window_minutes * 60
    if _is_today(evidence) or cell.sign_seconds is None:
        return
    # Signing nine times slower is no cost to someone whose zone signs in a second.
    signing_matters = cell.sign_seconds.value > window_seconds * COSTLY_SHARE_OF_WINDOW
    for work, ratio, timing, matters in (
        ("signing", cell.sign_ratio, cell.sign, signing_matters),
        ("validation", cell.verify_ratio, cell.verify, True),
    ):
        slower = timing is not None and timing.comparison == "slower"
        if matters and slower and ratio and ratio.value >= COSTLY_RATIO:
            times, baseline = wording.times(ratio.value), evidence.baseline.label
            sentence = f"{work.capitalize()} takes {times} as long as with {baseline}."
            yield Finding(sentence, f"slower {work}")


def _growth(evidence: Evidence) -> Iterator[Finding]:
    size, growth, today = evidence.cell.text_bytes, evidence.cell.text_growth, evidence.today
    if size is None or growth is None or today is None:
        return
    grows = f"The zone grows {wording.times(growth.value)}, to {wording.size(size.value)} of text"
    if _is_today(evidence):
        yield Finding(f"{grows}, when signed.")
        return
    over_today = size.value / today.text_bytes.value
    compared = "about" if 0.95 <= over_today <= 1.05 else wording.times(over_today)
    cost = "larger zone" if over_today >= COSTLY_GROWTH else None
    yield Finding(f"{grows}: {compared} its size under {today.label}.", cost)


def _tcp(evidence: Evidence, check: Check) -> Iterator[Finding]:
    fit, today = evidence.fit, evidence.today
    if fit is None or today is None:
        return
    total = fit.total
    if not total.tcp and not total.unsendable:
        trimmed = f", {total.trimmed:,} of them without optional records" if total.trimmed else ""
        yield Finding(f"Every response fits {fit.udp_size:,} bytes of UDP{trimmed}.")
        return
    more = any(_over_share(fit.classes[c]) > _over_share(today.classes[c]) for c in fit.classes)
    cost = "more TCP" if more and not _is_today(evidence) else None
    if not total.whole and not total.trimmed:
        yield Finding(f"No response fits {fit.udp_size:,} bytes of UDP.", cost)
        return
    subjects = list(_needing_tcp(fit.classes))
    if subjects:
        verb = "needs" if len(subjects) == 1 and " of " not in subjects[0] else "need"
        yield Finding(wording.capitalised(f"{wording.listed(subjects)} {verb} TCP."))
    if evidence.keyset.mtl and fit.classes["nodata"].tcp:
        yield Finding(
            "The SOA and DNSKEY signatures carry MTL's ladder, and every denial has a SOA."
        )
    yield Finding(check.text, cost)


def _other_denials(evidence: Evidence, check: Check) -> Iterator[Finding]:
    """Where another of the study's denials would turn the TCP check the other way."""
    for traffic in evidence.traffic_by_denial if evidence.traffic else ():
        within = within_tcp_ceiling(traffic, evidence.what_if)
        if within != (check.result == "passed"):
            denial, side = wording.DENIAL_LABELS[traffic.denial], "within" if within else "over"
            share = wording.percent(traffic.tcp_share.value)
            yield Finding(f"Under {denial} the TCP share would be {share}, {side} the ceiling.")


def _dnskey_today(evidence: Evidence) -> Iterator[Finding]:
    """The study has one key of each role, which can flatter the algorithm already in use."""
    fit, today = evidence.fit, evidence.today
    if fit and today and _is_today(evidence):
        published = today.classes["dnskey"]
        if published.tcp and not fit.classes["dnskey"].tcp:
            yield Finding(
                f"With the keys that the upload publishes, though, the DNSKEY response "
                f"({published.max_bytes:,} bytes) needs TCP."
            )


def _over_share(fit: ClassFit) -> float:
    return (fit.tcp + fit.unsendable) / max(fit.count, 1)


def _needing_tcp(classes: dict[ResponseClass, ClassFit]) -> Iterator[str]:
    for names, one, many in _GROUPS:
        count, tcp = (sum(getattr(classes[n], field) for n in names) for field in ("count", "tcp"))
        if tcp and tcp == count:
            yield f"every {one}"
        elif tcp and (count < 100 or not 0.01 <= tcp / count <= 0.99):
            yield f"{tcp:,} of {count:,} {many}"
        elif tcp:
            yield f"{wording.percent(tcp / count)} of {many}"
    if classes["dnskey"].tcp:
        yield f"the DNSKEY response ({classes['dnskey'].max_bytes:,} bytes)"


def _rollover(evidence: Evidence) -> Iterator[Finding]:
    """Only what the steady state has not already broken."""
    worst, fit, traffic = evidence.worst_stage(), evidence.fit, evidence.traffic
    if worst is None or fit is None or traffic is None:
        return
    name, stage = worst
    cost = None if _is_today(evidence) else "more TCP during rollovers"
    if stage.tcp_share - traffic.tcp_share.value >= COSTLY_ROLLOVER_TCP_SHARE:
        share = wording.percent(stage.tcp_share)
        yield Finding(f"During {name}, an estimated {share} of queries would go to TCP.", cost)
    elif stage.apex[0].fit == "tcp" and not fit.classes["dnskey"].tcp:
        size = stage.apex[0].bytes
        yield Finding(f"During {name}, the DNSKEY response ({size:,} bytes) needs TCP.", cost)


def _standing(evidence: Evidence) -> Iterator[Finding]:
    algorithm = evidence.algorithm
    if algorithm.status == "classical":
        yield Finding("It is not post-quantum.")
    elif not algorithm.post_quantum:
        yield Finding("It is not post-quantum while validators accept the classical signature.")
    if not algorithm.iana_number:
        unusable = "it has no DNSSEC algorithm number, so no public resolver validates it."
        maturity = _MATURITY.get(algorithm.status)
        sentence = f"{maturity}, and {unusable}" if maturity else wording.capitalised(unusable)
        yield Finding(sentence, "no DNSSEC standard")


def _unchecked(evidence: Evidence, checks: list[Check]) -> Iterator[Finding]:
    """One sentence for the limits that went unchecked for the same reason."""
    labels: dict[str, list[str]] = {}
    for check in checks:
        label = check.label if check.limit == "tcp-share" else check.label.lower()
        labels.setdefault(check.text, []).append(label)
    for text, names in labels.items():
        why = text[0].lower() + text[1:]
        if names == ["publication window"] and evidence.cell.sign_seconds:
            why = "the interval includes it."
        yield Finding(f"Not checked: {wording.listed(names)}, since {why}")
    if checks:
        yield Finding(None, "not fully checked")
