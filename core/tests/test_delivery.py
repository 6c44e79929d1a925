"""The experiment of Goertzen and Stebila: three A or NS records, each with its RRSIG."""

import pytest

from pqzone.analysis.planning.delivery import Link, calculate

QUERY = 43
FALCON, DILITHIUM, SPHINCS = 690, 2420, 7856
NETWORKS = (Link(20, 128), Link(20, 50_000), Link(200, 50_000))

# signature, UDP limit (None: TCP fallback at 1232), round trips, bytes, then ms on each network
CALCULATED = [
    (FALCON, None, 3, 3112, (105.3, 80.1, 800.1), None),
    (FALCON, 1232, 2, 2557, (82.4, 60.1, 600.1), (82.4, 60.1, 600.1)),
    (FALCON, 512, 5, 2947, (146.1, 120.1, 1200.1), (84.2, 60.1, 600.1)),
    (FALCON, 256, 11, 3637, (272.9, 240.1, 2400.1), (87.4, 60.1, 600.1)),
    (DILITHIUM, None, 3, 8718, (147.9, 80.2, 800.2), None),
    (DILITHIUM, 1232, 7, 8367, (228.9, 160.2, 1600.2), (125.8, 60.2, 600.2)),
    (DILITHIUM, 512, 16, 9402, (419.0, 340.2, 3400.2), (130.7, 60.2, 600.2)),
    (DILITHIUM, 256, 33, 11357, (778.0, 680.3, 6800.3), (139.8, 60.2, 600.2)),
    (SPHINCS, None, 4, 26170, (281.0, 100.2, 1000.2), None),
    (SPHINCS, 1232, 20, 26170, (630.9, 420.5, 4200.5), (260.2, 60.5, 600.5)),
    (SPHINCS, 512, 50, 29620, (1264.4, 1020.6, 10200.6), (276.4, 60.6, 600.6)),
    (SPHINCS, 256, 105, 35945, (2425.8, 2120.8, 21200.8), (306.0, 60.6, 600.6)),
]


def records(signature):
    return [16, 40 + signature, 18, 40 + signature, 16, 40 + signature]


def as_the_paper_timed(method, signature, link, limit):
    """The paper's times include the client's exchange with the resolver."""
    exchange = calculate(method, QUERY, records(signature), link, limit)
    return exchange.milliseconds + link.rtt_ms + 260 / link.bytes_per_ms


@pytest.mark.parametrize(("signature", "limit", "trips", "size", "serial", "parallel"), CALCULATED)
def test_the_reference_table(signature, limit, trips, size, serial, parallel):
    first = "arrf-sequential" if limit else "udp-tcp"
    for method, times, expected_trips in ((first, serial, trips), ("arrf-parallel", parallel, 2)):
        for link, expected_ms in zip(NETWORKS, times or (), strict=False):
            exchange = calculate(method, QUERY, records(signature), link, limit or 1232)
            assert (exchange.round_trips, exchange.bytes) == (expected_trips, size)
            milliseconds = as_the_paper_timed(method, signature, link, limit or 1232)
            assert milliseconds == pytest.approx(expected_ms, abs=0.051)


@pytest.mark.parametrize(
    ("method", "signature", "published_ms"),
    [
        ("udp-tcp", FALCON, (107.3, 82.11, 802.1)),
        ("arrf-sequential", DILITHIUM, (231.7, 162.9, 1604)),
        ("arrf-parallel", SPHINCS, (262.9, 63.45, 602.4)),
    ],
)
def test_times_are_within_5_percent_of_the_paper_s_measurements(method, signature, published_ms):
    ours = [as_the_paper_timed(method, signature, link, 1232) for link in NETWORKS]
    assert ours == pytest.approx(published_ms, rel=0.05)


@pytest.mark.parametrize(
    ("signature", "expected"),
    [(FALCON, (1, 2642, 20.05)), (DILITHIUM, (1, 8248, 20.16)), (SPHINCS, (2, 25700, 40.23))],
)
def test_kept_open_tcp(signature, expected):
    got = calculate("tcp-open", QUERY, records(signature), NETWORKS[1], 1232)
    assert (got.round_trips, got.bytes, round(got.milliseconds, 2)) == expected


@pytest.mark.parametrize(("segments", "trips"), [(10, 1), (11, 2), (30, 2), (31, 3)])
def test_slow_start_doubles_the_window(segments, trips):
    got = calculate("tcp-open", QUERY, [segments * 1448 - 2 - QUERY], Link(10), 1232)
    assert (got.round_trips, got.milliseconds) == (trips, 10 * trips)


@pytest.mark.parametrize("method", ["udp-tcp", "arrf-sequential", "arrf-parallel"])
def test_a_response_that_fits_is_one_exchange_even_in_ip_fragments(method):
    got = calculate(method, QUERY, records(FALCON), NETWORKS[0], 2283)
    assert (got.round_trips, got.bytes) == (1, 2402)


def test_arrf_falls_back_when_even_its_map_is_too_large():
    many = [16] * 200
    assert calculate("arrf-parallel", QUERY, many, Link(10), 512) == calculate(
        "udp-tcp", QUERY, many, Link(10), 512
    )
