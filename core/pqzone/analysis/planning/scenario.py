"""One denial's responses under a set of what-ifs, and what traffic makes of them."""

import numpy as np

from pqzone.analysis.sizes.fit import Responses
from pqzone.analysis.sizes.keyset import KeySet
from pqzone.analysis.sizes.shape_table import COOKIE_BYTES, ShapeTable
from pqzone.base import MAX_MESSAGE_BYTES, Figure
from pqzone.model.study import Prepared
from pqzone.model.traffic import Traffic, TrafficMix
from pqzone.model.what_if import WhatIf

# Server CPU with every query retried over TCP: BIND, the mean of four, Knot (SIDN Labs, IETF 125).
ALL_TCP_CPU = (1.9, 2.8, 4.0)


class Scenario:
    def __init__(self, prepared: Prepared, what_if: WhatIf, mix: TrafficMix) -> None:
        self.prepared = prepared
        self.denial = prepared.shapes.denial
        self.what_if = what_if
        self.table = table = ShapeTable.of(prepared)
        self.query_shares = np.zeros(len(table.count))
        """Each shape's share of all queries. Within a class, every question is equally likely."""
        for name, rows in table.rows_of.items():
            per_question = mix.percent[name] / 100 / max(table.class_counts[name], 1)
            self.query_shares[rows] = table.count[rows] * per_question
        self._steady: dict[str, Responses] = {}

    def responses(self, keyset: KeySet) -> Responses:
        return Responses.of(self.table, keyset, self.what_if.udp_size, self.what_if.cookies)

    def steady(self, algorithm_id: str) -> Responses:
        """With the study's keys, between rollovers."""
        if algorithm_id not in self._steady:
            self._steady[algorithm_id] = self.responses(KeySet.of(algorithm_id, self.table.layout))
        return self._steady[algorithm_id]

    def tcp_share(self, responses: Responses) -> float:
        over = responses.sizes.required > responses.udp_size
        # Rounding keeps "all of them" at exactly 1.
        return round(float(self.query_shares[over].sum()), 12)

    def traffic(self, algorithm_id: str) -> Traffic:
        responses = self.steady(algorithm_id)
        required, whole = responses.sizes
        query = self.table.mean_query_bytes + COOKIE_BYTES * responses.cookies
        truncated = required > responses.udp_size
        # A truncated reply is as long as its query; a trimmed one is taken to fill the limit.
        udp = np.where(truncated, query, np.minimum(whole, responses.udp_size))
        sent_by_tcp = truncated & (required <= MAX_MESSAGE_BYTES)
        tcp = np.where(sent_by_tcp, np.minimum(whole, MAX_MESSAGE_BYTES), 0)
        tcp_share = self.tcp_share(responses)
        low, typical, high = (1 + tcp_share * (factor - 1) for factor in ALL_TCP_CPU)
        udp_mean, tcp_mean, query_mean = ((self.query_shares * x).sum() for x in (udp, tcp, query))
        return Traffic(
            algorithm=algorithm_id,
            denial=self.denial,
            tcp_share=Figure.estimate(tcp_share),
            bytes_per_query=Figure.estimate(udp_mean + tcp_mean),
            amplification=Figure.estimate(udp_mean / query_mean),
            max_amplification=Figure.estimate((udp / query).max()),
            server_cpu=Figure(value=typical, low=low, high=high, basis="estimated"),
        )
