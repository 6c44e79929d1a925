"""A zone with the root's counts of June 2025, and made-up names and addresses."""

import random
from collections.abc import Iterator
from string import ascii_lowercase

from pqzone.samples.tld import SYLLABLES, ds_rdata

# For each number of name servers, how many delegations have that many.
SERVER_COUNTS = {2: 17, 3: 77, 4: 503, 5: 109, 6: 555, 7: 25, 8: 136, 9: 11, 10: 3, 12: 1, 13: 3}
SECURE_DELEGATIONS = 1_343
# The share of delegations that use another delegation's hosts, whose addresses are sibling glue.
OUTSOURCED_SHARE = 0.22
SECOND_DS_SHARE = 0.15


def root_zone() -> Iterator[str]:
    rng = random.Random(1)
    server_counts = [servers for servers, n in SERVER_COUNTS.items() for _ in range(n)]
    rng.shuffle(server_counts)
    names = _names(rng, len(server_counts))
    secure = set(rng.sample(names, SECURE_DELEGATIONS))
    roots = [f"{letter}.root-servers.example." for letter in ascii_lowercase[:13]]
    hosts = dict.fromkeys(roots)

    yield "; Synthetic: shaped like the root zone, with made-up names.\n"
    yield f". 86400 IN SOA {roots[0]} hostmaster.example. 1 1800 900 604800 86400\n"
    yield from (f". 518400 IN NS {host}\n" for host in roots)
    for name, count in zip(names, server_counts, strict=True):
        operator = rng.choice(names[:8]) if rng.random() < OUTSOURCED_SHARE else name
        for letter in ascii_lowercase[:count]:
            host = f"{letter}.nic.{operator}"
            hosts[host] = None
            yield f"{name} 172800 IN NS {host}\n"
        if name in secure:
            for _ in range(2 if rng.random() < SECOND_DS_SHARE else 1):
                yield f"{name} 86400 IN DS {ds_rdata(rng, algorithm=8)}\n"
    for n, host in enumerate(hosts, start=1):
        yield f"{host} 172800 IN A 198.18.{n // 256}.{n % 256}\n"
        yield f"{host} 172800 IN AAAA 2001:db8::{n:x}\n"


def _names(rng: random.Random, count: int) -> list[str]:
    names = {"example.": None}
    while len(names) < count:
        names["".join(rng.choices(SYLLABLES, k=rng.randint(1, 4))) + "."] = None
    return list(names)
