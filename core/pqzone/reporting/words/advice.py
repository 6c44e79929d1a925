"""Says what the search found: the headline, the reason for each pick, and what it waits for."""

from collections.abc import Iterator, Sequence

from pqzone import wording
from pqzone.analysis.advice.checks import Evidence
from pqzone.analysis.advice.search import Found, Search
from pqzone.analysis.advice.timed import Timed
from pqzone.analysis.planning.today import Current
from pqzone.analysis.planning.validators import old_validators_see
from pqzone.base import DENIALS, Denial
from pqzone.catalogue import SigningSpec
from pqzone.catalogue.algorithm import LIBRARY_LABELS, Algorithm
from pqzone.denials import DENIAL_KINDS
from pqzone.model.traffic import CaptureSummary
from pqzone.reporting.words import phrases
from pqzone.reporting.words.sentences import MATURITY, share_of_queries


def headline(search: Search, current: Current) -> str:
    today, plan = search.today.option.spec, search.plan.option.spec
    label, new = today.algorithm.label, _newest(plan).label
    if current.source == "assumed":
        now = f"Sign with {label} for now"
    elif search.is_today(today):
        now = f"Stay on {label} for now"
    else:
        now = f"Move from {current.label} to {label} now"
    later = f"add {new} beside it" if len(plan.parts) > 1 else f"sign with {new} alone"
    nothing = " Nothing post-quantum fits the limits yet." * (not search.anything_fits)
    return f"{now}, and plan to {later}.{nothing}"


def nearest(search: Search) -> str | None:
    if search.anything_fits:
        return None
    found = search.watch
    return (
        "No post-quantum algorithm keeps to the limits on size and TCP. "
        f"{found.option.spec.algorithm.label} comes nearest, with "
        f"{share_of_queries(found.footprint.tcp_share)} over TCP."
    )


def why_today(search: Search, current: Current) -> str:
    found = search.today
    fits = "comes nearest to" if found.broken else "keeps to"
    why = f"Every validator accepts it, and it {fits} the limits on size and TCP."
    if current.source == "assumed" or search.is_today(found.option.spec):
        return f"{why} A large quantum computer could forge it, but none is known to exist."
    fault = "breaks a limit" if search.may_stay else "as it is used here is no longer advised"
    return f"{why} {current.label} {fault}."


def why_plan(search: Search, timed: Timed) -> str:
    spec = search.plan.option.spec
    new = _newest(spec)
    if new.iana_number:
        first = f"{new.label} is the post-quantum algorithm that has a DNSSEC number"
    else:
        first = f"{new.label} is the nearest to a standard"
    keeps = ", and signing with both keeps old validators working" * (len(spec.parts) > 1)
    return " ".join([f"{first}{keeps}.", *_speed(new, timed)])


def why_watch(search: Search, timed: Timed) -> str:
    found = search.watch
    spec, share = found.option.spec, found.footprint.tcp_share.value
    sentences = ["No sound post-quantum algorithm sends fewer queries to TCP."]
    unchanged = search.share_unchanged(spec)
    if unchanged is not None and wording.percent(unchanged) != wording.percent(share):
        sentences.append(f"With no other change it would send {wording.percent(unchanged)}.")
    return " ".join([*sentences, *_speed(spec.algorithm, timed)])


def blockers(found: Found, timed: Timed, too_slow: bool, judged: Denial) -> Iterator[str]:
    """What a pick waits for, and then what it would cost."""
    spec, kind = found.option.spec, DENIAL_KINDS[found.option.denial]
    new = _newest(spec)
    if new.status in MATURITY:
        yield f"{MATURITY[new.status]}."
    if not new.iana_number:
        yield "It has no DNSSEC algorithm number, so no validator knows it."
    elif new.post_quantum:
        yield from _missing_software(new)
        if old_validators_see(spec) != "secure":
            yield "Old validators would see an unsigned zone."
    for each in found.broken[-1:]:
        yield f"Over a limit: {_lowered(phrases.because(each.finding))}"
    if timed.too_slow:
        yield f"Too slow: {_lowered(phrases.because(timed.too_slow))}"
    elif too_slow and timed.evidence is None:
        yield "By its published rates, it is too slow."
    if kind.online and kind.id != judged:
        yield "Compact denial needs servers that sign online."
    if kind.walkable and kind.id != judged:
        yield "NSEC lets anyone list the zone's names (zone walking)."


def ksk_only(search: Search) -> str | None:
    if (found := search.ksk_only) is None:
        return None
    new = _newest(found.option.spec).label
    return (
        f"Using {new} only to sign the keys ({found.option.spec.id}) would fit, but a quantum "
        "computer could still forge the answers, and old validators would see an unsigned zone."
    )


def scope(searched: int, denials: Sequence[Denial], capture: CaptureSummary | None) -> str:
    text = f"{searched:,} combinations of algorithm, denial and UDP limit were sized."
    if len(denials) < len(DENIALS):
        held = wording.listed([DENIAL_KINDS[each].label for each in denials])
        text += f" This study holds only {held}, so no other denial was searched; run it again."
    if capture is None:
        return (
            f"{text} Shares of queries rest on an assumed mix; a capture would replace the guess."
        )
    source = "a synthetic capture" if capture.synthetic else "the capture"
    return f"{text} Shares of queries come from {source}, with {capture.queries:,} queries."


def _newest(spec: SigningSpec) -> Algorithm:
    """The post-quantum part of a spec, if it has one."""
    return max(spec.parts, key=lambda part: part.post_quantum)


def _lowered(text: str) -> str:
    return text[:1].lower() + text[1:]


def _missing_software(algorithm: Algorithm) -> Iterator[str]:
    for role in ("signer", "validator"):
        able = [each for each in algorithm.support if role in each.roles]
        released = [each.software for each in able if each.state == "released"]
        coming = [each.software for each in able if each.state == "development"]
        if released and role == "validator":
            yield f"Few validators know it yet: {wording.listed(released)}."
        elif coming and not released:
            yield f"No stable {role} has it; it is in development in {wording.listed(coming)}."
        elif not released:
            yield f"No {role} is known to have it."


def _speed(algorithm: Algorithm, timed: Timed) -> Iterator[str]:
    if timed.evidence:
        yield from _ratios(timed.evidence)
    elif timed.in_other_library and algorithm.deployed_library:
        deployed = LIBRARY_LABELS[algorithm.deployed_library]
        yield f"Deployed software runs it in {deployed}, which this study did not time."


def _ratios(evidence: Evidence) -> Iterator[str]:
    cell = evidence.cell
    if cell.sign_ratio and cell.verify_ratio:
        sign, verify = (wording.times(each.value) for each in (cell.sign_ratio, cell.verify_ratio))
        yield (
            f"In {evidence.algorithm.library_label} it takes {sign} as long as "
            f"{evidence.baseline.label} to sign, and {verify} to validate."
        )
