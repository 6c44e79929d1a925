"""The signature budget: how large a signature can be before responses need TCP."""

from collections.abc import Sequence

import numpy as np

from pqzone.analysis.planning.scenario import Scenario
from pqzone.analysis.sizes.fit import POINTER_REACH_BYTES
from pqzone.analysis.sizes.keyset import largest_usual_signature
from pqzone.analysis.sizes.shape_table import COOKIE_BYTES, Floats, Ints
from pqzone.base import MAX_MESSAGE_BYTES
from pqzone.model.fit import BudgetLimits, BudgetMark, BudgetPoint, SignatureBudget


def signature_budget(scenario: Scenario, algorithm_ids: Sequence[str]) -> SignatureBudget:
    table, what_if = scenario.table, scenario.what_if
    part = table.required
    room = what_if.udp_size - COOKIE_BYTES * what_if.cookies - part.bytes - part.rrsig_bytes
    unsigned = np.where(room < 0, 0, MAX_MESSAGE_BYTES)
    affordable = np.where(part.rrsigs > 0, room // np.maximum(part.rrsigs, 1), unsigned)

    def most_affordable_first(rows: Ints) -> Ints:
        return rows[np.argsort(-affordable[rows], kind="stable")]

    classes = {name: r for name, r in table.rows_of.items() if name != "dnskey" and len(r)}
    rows = most_affordable_first(np.concatenate(list(classes.values())))
    shares = _fractions(table.count[rows]), _fractions(scenario.query_shares[rows])
    return SignatureBudget(
        **dict(_limits(affordable[rows], table.count[rows])),
        denial=scenario.denial,
        udp_size=what_if.udp_size,
        classes={
            name: _limits(affordable[ranked], table.count[ranked])
            for name, ranked in ((n, most_affordable_first(r)) for n, r in classes.items())
        },
        curve=_curve(affordable[rows], *shares),
        marks=[_mark(scenario, each, rows, *shares) for each in algorithm_ids],
        basis="computed" if what_if.udp_size <= POINTER_REACH_BYTES else "estimated",
    )


def _fractions(weights: Ints | Floats) -> Floats:
    return weights / (float(weights.sum()) or 1)


def _limits(falling_bytes: Ints, count: Ints) -> BudgetLimits:
    reached = np.cumsum(count)

    def at(percent: int) -> int | None:
        largest = int(falling_bytes[np.searchsorted(reached * 100, reached[-1] * percent)])
        return largest if largest > 0 else None

    return BudgetLimits(all_bytes=at(100), p99_bytes=at(99), p95_bytes=at(95))


def _curve(falling_bytes: Ints, shares: Floats, traffic_shares: Floats) -> list[BudgetPoint]:
    step_ends = np.diff(falling_bytes, append=falling_bytes[-1] - 1) != 0
    steps = np.flatnonzero(step_ends & (falling_bytes > 0))[::-1]
    return [
        BudgetPoint(signature_bytes=size, share=share, traffic_share=traffic_share)
        for size, share, traffic_share in zip(
            falling_bytes[steps].tolist(),
            np.cumsum(shares)[steps].round(10).tolist(),
            np.cumsum(traffic_shares)[steps].round(10).tolist(),
            strict=True,
        )
    ]


def _mark(
    scenario: Scenario, algorithm_id: str, rows: Ints, shares: Floats, traffic_shares: Floats
) -> BudgetMark:
    responses = scenario.steady(algorithm_id)
    fits = responses.sizes.required[rows] <= responses.udp_size
    leaves = responses.keyset.zone_leaves(scenario.table.zone_signatures)
    return BudgetMark(
        algorithm=algorithm_id,
        signature_bytes=sum(largest_usual_signature(responses.keyset.zone_signers, leaves)),
        share=round(float(shares[fits].sum()), 10),
        traffic_share=round(float(traffic_shares[fits].sum()), 10),
        basis=responses.basis(responses.udp_size),
    )
