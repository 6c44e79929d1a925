"""From what the engine counted in a capture to its summary, with what was assumed and lost."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

import numpy as np

from pqzone.base import CLASSES, Model
from pqzone.errors import InputError
from pqzone.model.traffic import (
    CaptureSummary,
    NameShare,
    QueryKind,
    QueryRates,
    Reduction,
    UdpSizeShare,
)

UDP_SIZES_SHOWN = 12
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

# What a format does not record, and what is assumed in its place.
_FORMAT_ASSUMPTIONS = {
    "bind-query-log": "A query log has no UDP sizes. Each query with EDNS is taken to allow the "
    "whole UDP limit, and each without it 512 bytes.",
    "name-list": "A list of names has no flags and no times. Each query is taken to set DO, to "
    "come by UDP without a cookie, and to allow the whole UDP limit.",
}

# For each reason for skipping, what to call one and several.
_SKIPPED = {
    "response": ("response", "responses"),
    "other-zone": ("query for another zone", "queries for other zones"),
    "other-class": ("query of another class than IN", "queries of other classes than IN"),
    "other-opcode": ("message such as NOTIFY or UPDATE", "messages such as NOTIFY or UPDATE"),
    "outgoing": ("query that a resolver sent on", "queries that a resolver sent on"),
    "malformed": ("malformed message or line", "malformed messages or lines"),
    "incomplete": ("incomplete message", "incomplete messages"),
    "not-dns": ("packet that is not DNS", "packets that are not DNS"),
    "other-line": ("line about something else", "lines about something else"),
}
# The remedy for a capture without a query, by the most telling thing that it holds instead.
_REMEDIES = {
    "other-zone": "Check that the capture and the zone belong together.",
    "incomplete": "Capture whole packets, as tcpdump does with -s 0.",
    "outgoing": "Record the queries that the zone's own server receives.",
    "response": "Record the queries too, not only the responses.",
}


class _File(Model):
    format: str
    queries: int
    ending: Literal["whole", "cut-off", "damaged"]
    damage: str
    bad_line: int
    """The first line that should have held a query and did not, or 0."""
    lacks_time_zone: bool
    lacks_year: bool


class _Times(Model):
    queries: int
    """How many of the queries have a time."""
    first_us: int
    last_us: int
    peak: int
    step_seconds: int
    steps: list[int]


@dataclass(frozen=True)
class _Name:
    name: str
    sampled: int


class Counted(Model):
    """The part of the engine's result that does not depend on the denial."""

    files: list[_File]
    queries: int
    sampled: int
    skipped: dict[str, int]
    times: _Times | None
    names: list[_Name]


def summarise(
    counted: Counted, kinds: Sequence[QueryKind], reduction: Reduction, synthetic: bool
) -> CaptureSummary:
    """Any one reduction will do, since they differ only in the sizes of responses."""
    counts = reduction.counts
    weights = np.array(counts.count)
    by_kind = list(zip(kinds, _sums(counts.kind, weights, len(kinds)), strict=True))
    by_pattern = _sums(counts.pattern, weights, len(reduction.patterns))
    classes: Counter[str] = Counter()
    for pattern, queries in zip(reduction.patterns, by_pattern, strict=True):
        classes[pattern.response_class] += queries
    udp_sizes: Counter[int | None] = Counter()
    for kind, queries in by_kind:
        if kind.transport == "udp" and not kind.udp_size_assumed:
            udp_sizes[kind.udp_size] += queries
    over_tcp = sum(queries for kind, queries in by_kind if kind.transport != "udp")
    retries = sum(queries for kind, queries in by_kind if kind.transport == "tcp-retry")
    formats = list(dict.fromkeys(file.format for file in counted.files if file.queries))
    assumed = [_FORMAT_ASSUMPTIONS[each] for each in formats if each in _FORMAT_ASSUMPTIONS]
    if synthetic:
        assumed.insert(0, "The queries are synthetic: pqzone made them up for this example.")
    return CaptureSummary(
        queries=counted.queries,
        skipped=counted.skipped,
        dnssec_ok=sum(queries for kind, queries in by_kind if kind.dnssec_ok),
        over_tcp=over_tcp,
        retries=retries,
        cookies=sum(queries for kind, queries in by_kind if kind.cookie),
        mix={name: classes[name] / counted.queries * 100 for name in CLASSES},
        udp_sizes=[
            UdpSizeShare(udp_size=size, queries=queries)
            for size, queries in udp_sizes.most_common(UDP_SIZES_SHOWN)
        ],
        **(_period(counted.times) if counted.times else {}),
        names=[_name_share(each, counted) for each in counted.names],
        names_basis="measured" if counted.sampled == counted.queries else "estimated",
        formats=formats,
        files=len(counted.files),
        synthetic=synthetic,
        basis="estimated" if assumed else "measured",
        assumptions=[*assumed, *_about_times(counted), *_about_tcp(over_tcp, retries)],
        warnings=list(_warnings(counted)),
    )


def nothing_for_zone(counted: Counted, origin: str, names: Sequence[str]) -> InputError:
    """The refusal of a capture that has no query for the zone. `names` are those of its files."""
    zone = "the root zone" if origin == "." else origin.removesuffix(".")
    holds = ", ".join(_skipped(counted, reason) for reason in counted.skipped)
    cause = (
        f"The capture has no query for {zone}. It holds {f'only {holds}' if holds else 'nothing'}."
    )
    endings = [text for index in range(len(counted.files)) if (text := _ending(counted, index))]
    remedy = next(
        (text for reason, text in _REMEDIES.items() if reason in counted.skipped),
        "Capture the DNS traffic of one of the zone's servers.",
    )
    cause = " ".join([cause, *(f"{text}." for text in endings[:1])])
    return InputError(cause, remedy, file=names[0] if len(names) == 1 else None)


def _sums(index: list[int], weights: Any, length: int) -> list[int]:
    return [round(each) for each in np.bincount(index, weights, length).tolist()]


def _name_share(name: _Name, counted: Counted) -> NameShare:
    share = name.sampled / counted.sampled
    return NameShare(name=name.name, queries=round(share * counted.queries), share=share)


def _period(times: _Times) -> dict[str, Any]:
    seconds = (times.last_us - times.first_us) / 1e6
    clock_seconds = times.last_us // 10**6 - times.first_us // 10**6 + 1
    # The last step may be shorter than the others.
    starts = range(0, clock_seconds, times.step_seconds)
    lengths = [min(times.step_seconds, clock_seconds - start) for start in starts]
    return {
        "started_at": _EPOCH + timedelta(microseconds=times.first_us),
        "ended_at": _EPOCH + timedelta(microseconds=times.last_us),
        "seconds": seconds,
        "mean_per_second": min(times.queries / max(seconds, 1), times.peak),
        "peak_per_second": times.peak,
        "rates": QueryRates(
            step_seconds=times.step_seconds,
            queries_per_second=[n / length for n, length in zip(times.steps, lengths, strict=True)],
        ),
    }


def _about_times(counted: Counted) -> Iterator[str]:
    if counted.times and counted.times.queries < counted.queries:
        untimed = _so_many(counted.queries - counted.times.queries, "query", "queries")
        yield f"The rates leave out {untimed} without a time."
    if any(file.lacks_time_zone for file in counted.files):
        yield "The log's times name no time zone, and are taken to be UTC."
    if any(file.lacks_year for file in counted.files):
        yield "The log's dates have no year, and are taken to lie in the past twelve months."


def _about_tcp(over_tcp: int, retries: int) -> Iterator[str]:
    if retries:
        yield (
            f"Of the queries by TCP, {retries:,} followed a truncated response that the capture "
            "holds. Such a retry is left out of shares and bytes: its UDP query stands for both."
        )
    if over_tcp > retries:
        which = "Every other query" if retries else "Every query"
        yield (
            f"{which} by TCP ({over_tcp - retries:,}) is counted as TCP under every algorithm. A "
            "retry can be told only by the truncated response before it, so where the capture "
            "lacks that response, the query counts twice."
        )


def _warnings(counted: Counted) -> Iterator[str]:
    for index, file in enumerate(counted.files):
        if ending := _ending(counted, index):
            yield f"{ending}. It is used up to there."
        if file.bad_line:
            yield (
                f"{_file(counted, index)} has lines that cannot be read as queries, and they were "
                f"skipped. The first is line {file.bad_line:,}."
            )
        if not file.queries:
            yield f"{_file(counted, index)} has no query for this zone."
    if "incomplete" in counted.skipped:
        yield (
            f"The capture has {_skipped(counted, 'incomplete')}, from packets that were shortened "
            "or lost while it was made. They were skipped."
        )


def _ending(counted: Counted, index: int) -> str | None:
    file = counted.files[index]
    if file.ending == "whole":
        return None
    how = "is cut off" if file.ending == "cut-off" else f"is damaged ({file.damage})"
    return f"{_file(counted, index)} {how} after {_so_many(file.queries, 'query', 'queries')}"


def _file(counted: Counted, index: int) -> str:
    """Files go by their numbers, because a shared report must not show their names."""
    count = len(counted.files)
    return "The file" if count == 1 else f"File {index + 1} of {count}"


def _skipped(counted: Counted, reason: str) -> str:
    return _so_many(counted.skipped[reason], *_SKIPPED[reason])


def _so_many(count: int, one: str, several: str) -> str:
    return f"{count:,} {one if count == 1 else several}"
