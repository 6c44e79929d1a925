"""Shares of queries under the assumed mix, and the shortcut that advice takes to them."""

import pytest
from core_facts import entry, study

from pqzone.analysis.planning.scenario import scenarios_of
from pqzone.analysis.sizes.keyset import KeySet
from pqzone.model.what_if import WhatIf
from pqzone.reporting.build import build_report

DATA = study(["ml-dsa-44"], rounds=1)


def report(**what_ifs):
    return build_report(DATA, WhatIf(**what_ifs))


def tcp_share(algorithm, **what_ifs):
    return entry(report(**what_ifs).traffic, algorithm).tcp_share.value


@pytest.mark.parametrize(
    "algorithm", ["ecdsa-p256", "mayo-2", "falcon-512", "mtl-sha2-128s", "ml-dsa-44/ecdsa-p256"]
)
def test_the_shortcut_agrees_with_sizing_every_response(algorithm):
    scenario = scenarios_of(DATA, WhatIf(cookies=True), report().traffic_mix)["nsec"]
    keyset = KeySet.of(algorithm, "ksk-zsk")
    required = scenario.responses(keyset).sizes.required
    for udp_size in [512, 1232, *required.tolist(), *(required - 1).tolist()]:
        expected = scenario.query_shares[required > udp_size].sum()
        assert scenario.tcp_share_for(keyset, udp_size) == pytest.approx(expected)


def test_queries_without_do_get_no_signatures_but_still_the_keys():
    assert tcp_share("ml-dsa-44") == 1
    assert tcp_share("ml-dsa-44", no_dnssec_percent=28, mix_dnskey=0) == pytest.approx(0.72)
    assert tcp_share("ml-dsa-44", no_dnssec_percent=100) == pytest.approx(0.005)
    budget = report(no_dnssec_percent=28).budgets[0]
    assert budget.unsigned_traffic_share == pytest.approx(0.28)
    assert entry(budget.marks, "ml-dsa-44").traffic_share == pytest.approx(0.28)


def test_small_udp_sizes_go_first_to_the_queries_without_do():
    all_small = tcp_share("ecdsa-p256", udp_size=512)
    assert all_small > 0 == tcp_share("ecdsa-p256")
    assert tcp_share("ecdsa-p256", small_udp_percent=40) == pytest.approx(0.4 * all_small)
    unsigned = tcp_share("ecdsa-p256", small_udp_percent=100, no_dnssec_percent=100)
    mixed = tcp_share("ecdsa-p256", small_udp_percent=40, no_dnssec_percent=30)
    assert mixed == pytest.approx(0.1 * all_small + 0.3 * unsigned)


def test_an_attacker_gains_by_leaving_do_out_when_every_signed_response_is_truncated():
    traffic = entry(report().traffic, "ml-dsa-44")
    assert traffic.amplification.value == pytest.approx(1)
    assert traffic.max_amplification.value > 5


def test_the_report_says_that_the_mix_is_a_guess_and_when_it_was_rescaled():
    assumed, edited = report(), report(mix_nxdomain=100)
    assert "A capture of your own queries would replace it." in assumed.assumptions.traffic[0]
    assert assumed.traffic_mix.rescaled_from is None
    assert edited.traffic_mix.rescaled_from == pytest.approx(150)
    assert "Its shares added up to 150%, and were scaled to 100%." in edited.assumptions.traffic
