import pytest
from core_facts import entry, study, summary
from hypothesis import given, settings
from hypothesis import strategies as st

from pqzone.analysis.sizes.fit import zone_fit
from pqzone.base import CLASSES, validated
from pqzone.errors import InputError
from pqzone.model.what_if import WhatIf
from pqzone.reporting.build import build_report

FALCON = "falcon-padded-512"
DATA = study([FALCON, "mtl-sha2-128s", "ml-dsa-44", f"{FALCON}+ecdsa-p256"], noise=0, rounds=3)
KEY, RRSIG = 15 + 897, 30 + 666  # Falcon's records at the root
RSA_ROOT = {
    "keys": [{"number": 8, "flags": flags, "key_bytes": 260} for flags in (256, 257, 257)],
    "signatures": [{"number": 8, "count": 2789, "max_bytes": 256}],
    "denial": "nsec3",
}


def report(**what_if):
    return build_report(DATA, WhatIf(**what_if))


def only(**percent):
    return {f"mix_{name.replace('-', '_')}": 0 for name in CLASSES} | percent


def dnskey_sizes(rollover):
    return [stage.apex[0].bytes for stage in rollover.stages]


def test_the_budget_gives_the_largest_signature_for_each_share():
    (budget,) = report().budgets
    # Of 1,013 responses, 10 NXDOMAINs allow 520 bytes, a NODATA 522, 10 referrals 632 and 50 732.
    assert (budget.all_bytes, budget.p99_bytes, budget.p95_bytes) == (520, 522, 732)
    assert budget.classes["referral-secure"].all_bytes == 632
    assert entry(budget.marks, FALCON).share == pytest.approx(1 - 21 / 1013)
    assert entry(budget.marks, "mtl-sha2-128s").signature_bytes == 217


@settings(max_examples=30, deadline=None, derandomize=True, database=None)
@given(st.integers(1, 1500), st.integers(512, 1600), st.booleans())
def test_the_budget_curve_agrees_with_sizing_each_signature(size, udp_size, cookies):
    (budget,) = report(udp_size=udp_size, cookies=cookies).budgets
    on_curve = next((p.share for p in budget.curve if p.signature_bytes >= size), 0)
    shapes = DATA.prepared["nsec"].shapes
    fit = zone_fit(
        shapes, f"custom:1:{size}", udp_size=udp_size, cookies=cookies, zone_signatures=9
    )
    fitting = sum(c.whole + c.trimmed for name, c in fit.classes.items() if name != "dnskey")
    assert on_curve == pytest.approx(fitting / 1013)


def test_key_rollovers_grow_only_the_dnskey_response():
    rollovers = report().rollovers
    rest = 28 + 2 * KEY + RRSIG
    zsk, ksk = entry(rollovers, FALCON, kind="zsk"), entry(rollovers, FALCON, kind="ksk")
    assert dnskey_sizes(zsk) == [rest, rest + KEY, rest + KEY, rest]
    assert dnskey_sizes(ksk) == [rest, rest + KEY + RRSIG, rest + KEY + RRSIG, rest]
    assert ksk.stages[ksk.worst_stage].name == "new DNSKEY"
    assert ksk.stages[1].wire_bytes - ksk.stages[0].wire_bytes == KEY + RRSIG
    assert zsk.stages[1].wire_bytes - zsk.stages[0].wire_bytes == KEY
    assert [(r.type, r.bytes) for r in zsk.stages[1].apex[1:]] == [("SOA", 799), ("NS", 1507)]


def test_an_algorithm_rollover_signs_with_both_before_and_after_publishing_both():
    made = report()
    rollover = entry(made.rollovers, FALCON, kind="algorithm")
    both, alone = 280 + 2 * KEY + RRSIG, 28 + 2 * KEY + RRSIG
    assert rollover.from_algorithm == "ecdsa-p256"
    assert dnskey_sizes(rollover) == [280, 280, both, both, alone, alone]
    assert [s.apex[1].bytes for s in rollover.stages] == [197, *[197 + RRSIG] * 4, 799]
    worst, pair = rollover.stages[rollover.worst_stage], f"{FALCON}+ecdsa-p256"
    assert worst.responses == entry(made.fit, pair).total
    assert worst.text_bytes == entry(made.cells, pair).text_bytes.value
    assert max(dnskey_sizes(entry(made.rollovers, pair, kind="algorithm"))) == both
    assert [r.kind for r in made.rollovers if r.algorithm == "ecdsa-p256"] == ["zsk", "ksk"]


def test_a_csk_rollover_signs_only_the_dnskey_rrset_twice():
    rollover = entry(report(rollover_keys="csk").rollovers, FALCON, kind="csk")
    rest = 28 + KEY + RRSIG
    assert dnskey_sizes(rollover) == [rest, *[rest + KEY + RRSIG] * 2, rest + KEY, rest]
    assert {stage.apex[1].bytes for stage in rollover.stages} == {799}


def test_standby_keys_and_cds_are_counted():
    rollover = entry(report(standby_ksks=1, standby_zsks=2, cds=True).rollovers, FALCON, kind="ksk")
    sizes = {each.type: each.bytes for each in rollover.stages[1].apex}
    assert rollover.stages[1].dnskeys == 6 and sizes["DNSKEY"] == 28 + 6 * KEY + 2 * RRSIG
    assert (sizes["CDS"], sizes["CDNSKEY"]) == (28 + 2 * (47 + RRSIG), 28 + 2 * (KEY + RRSIG))


def test_a_signed_upload_supplies_today_s_algorithm_keys_and_denial():
    data = study([FALCON], zone=summary(signed=RSA_ROOT), denials=["nsec", "nsec3"], rounds=3)
    made = build_report(data)
    today = made.today
    assert (today.source, today.algorithm, today.denial) == ("upload", "rsa-2048", "nsec3")
    assert today.classes["dnskey"].max_bytes == 28 + 3 * 275 + 286 == 1139
    assert dnskey_sizes(entry(made.rollovers, FALCON, kind="algorithm", denial="nsec"))[0] == 1139
    assert {each.denial for each in made.verdicts} == {"nsec3"}
    assert build_report(data, made.what_if) == made
    assert build_report(data, WhatIf(current_algorithm="ed448")).today.source == "chosen"


def test_an_upload_s_keys_need_not_be_in_the_catalogue():
    keys = [(257, 260), (256, 132)]
    signed = RSA_ROOT | {"keys": [{"number": 8, "flags": f, "key_bytes": n} for f, n in keys]}
    today = build_report(study(zone=summary(signed=signed), rounds=1)).today
    assert (today.label, today.algorithm) == ("RSA-1024", "custom:132:128")
    assert today.classes["nodata"].max_bytes == 188 + 2 * 128
    assert today.classes["dnskey"].max_bytes == 28 + 275 + 147 + 286


def test_traffic_follows_the_mix():
    made = report(**only(mix_nxdomain=10, mix_referral_secure=30))
    assert made.traffic_mix.edited and made.traffic_mix.percent["nxdomain"] == 25
    traffic = entry(made.traffic, FALCON)
    assert traffic.tcp_share.value == pytest.approx(0.25 + 0.75 * 0.01)
    udp = 0.25 * 31 + 0.75 * (0.94 * 966 + 0.05 * 1166 + 0.01 * 28)
    tcp = 0.25 * 1523 + 0.75 * 0.01 * 1266
    assert traffic.bytes_per_query.value == pytest.approx(udp + tcp)
    assert traffic.amplification.value == pytest.approx(udp / (0.25 * 31 + 0.75 * 28))
    assert traffic.max_amplification.value == 1232 / 28
    everything = entry(made.traffic, "ml-dsa-44")
    assert (everything.tcp_share.value, everything.server_cpu.high) == (1, 4)


def test_the_preset_suits_the_zone():
    assert report().traffic_mix.preset == "root"
    for names, preset in ((1500, "tld"), (50_000, "ordinary")):
        data = study(zone=summary(origin="example.", names=names), rounds=1)
        assert build_report(data).what_if.traffic == preset


def test_delivery_of_the_zone_s_own_responses():
    responses = entry(report(rtt_ms=100, bandwidth_mbps=1e6).delivery, FALCON).responses
    methods = {(each.response_class, each.which): each.methods for each in responses}
    costs = {m: round(e.milliseconds) for m, e in methods["referral-secure", "largest"].items()}
    assert costs == {"udp-tcp": 300, "tcp-open": 100, "arrf-sequential": 200, "arrf-parallel": 200}
    assert methods["referral-secure", "median"]["udp-tcp"].bytes == 28 + 966 + 2 * 28
    assert methods["answer", "largest"]["udp-tcp"].bytes == 28 + 935 + 2 * 28  # trimmed


@pytest.mark.parametrize(
    ("proposal", "sizes"),
    [
        ("ladder-held", [350 + 4, 193 + 4, 625 + 4, 622 + 4]),
        ("condensed-soa", [1058, 8089, 625, 622]),
        ("no-soa", [1058, 8089, 303, 300]),
    ],
)
def test_peters_s_proposals_for_mtl(proposal, sizes):
    found = entry(report().mtl_proposals, "mtl-sha2-128s", proposal=proposal)
    names = ("answer", "dnskey", "nxdomain", "nodata")
    assert [found.classes[name].min_bytes for name in names] == sizes
    nodata = next(each for each in found.responses if each.response_class == "nodata")
    option = 4 if proposal == "ladder-held" else 0
    assert nodata.methods["udp-tcp"].bytes == 28 + option + sizes[3] + 2 * 28


def test_daily_work():
    what_if = {"signature_lifetime_days": 14, "refresh_days": 4, "daily_change_percent": 5}
    daily = entry(report(**what_if, window_minutes=60).operations, "ml-dsa-44")
    signatures = 2787 * (1 / 10 + 0.05) + 24
    assert daily.signatures_per_day.value == round(signatures)
    assert daily.cpu_seconds_per_day.value == pytest.approx(0.24 * signatures / 2787)
    assert daily.ixfr_bytes_per_day.value == round(2 * (signatures * 2455 + 0.05 * 800_000))
    assert daily.cores_needed.value == pytest.approx(0.24 / 3600)
    assert daily.projected_seconds is None and "own signer" in daily.reason


def test_times_are_projected_onto_the_operator_s_signer():
    operations = report(own_signer_seconds=10, own_signer_threads=8).operations
    projected = entry(operations, "ml-dsa-44").projected_seconds
    assert projected.value == pytest.approx(10 + (0.12 - 0.04) * 2 / 8)
    assert projected.basis == "estimated"
    assert entry(operations, "ecdsa-p256").projected_seconds.value == 10


@pytest.mark.parametrize(
    ("what_if", "named"),
    [
        ({"udp_size": 511}, "512"),
        ({"rtt_ms": -1}, "rtt_ms"),
        ({"window_minutes": 0}, "window_minutes"),
        ({"bandwidth_mbps": float("inf")}, "finite"),
        ({"refresh_days": 14}, "signature_lifetime_days"),
        ({"verdict_denial": "nsec3"}, "one of: nsec"),
        ({"verdict_cpu_level": "x86-64-v2"}, "one of: native"),
        (only(mix_referral_insecure=5), "share above 0"),
    ],
)
def test_a_value_out_of_range_gets_a_clear_error(what_if, named):
    with pytest.raises(InputError, match=named):
        build_report(DATA, validated(WhatIf, what_if))


def _extremes(name):
    bounds = {type(each).__name__: each for each in WhatIf.model_fields[name].metadata}
    return st.sampled_from([bounds["Ge"].ge, bounds["Le"].le])


NUMERIC = [
    name
    for name, field in WhatIf.model_fields.items()
    if name != "refresh_days" and any(hasattr(each, "ge") for each in field.metadata)
]


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(st.fixed_dictionaries({name: _extremes(name) for name in NUMERIC}))
def test_the_ends_of_every_range_give_a_report_of_finite_numbers(values):
    made = report(**values | {"mix_answer": 1e-300})
    assert type(made).model_validate_json(made.model_dump_json()) == made
