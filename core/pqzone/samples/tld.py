"""A delegation-only zone of any size. Keep its bytes as they are: benchmarks rely on them."""

import random
from collections.abc import Iterator

SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprstv" for vowel in "aeiou"]
GLUE_SHARE = 0.002  # The share of delegations that run their own name servers.

_APEX = "test. 7200 IN SOA a.ns.test. hostmaster.test. 1 1800 900 864000 7200\n" + "".join(
    f"test. 86400 IN NS {server}.ns.test.\n"
    f"{server}.ns.test. 86400 IN A 192.0.2.{n}\n"
    f"{server}.ns.test. 86400 IN AAAA 2001:db8::{n}\n"
    for n, server in enumerate("abc", start=1)
)


def label(rng: random.Random, serial: int) -> str:
    """Makes a pronounceable label. Its last four syllables spell the serial, so it is unique."""
    parts = rng.choices(SYLLABLES, k=rng.randint(1, 4))
    for _ in range(4):
        serial, digit = divmod(serial, len(SYLLABLES))
        parts.append(SYLLABLES[digit])
    return "".join(parts)


def ds_rdata(rng: random.Random, algorithm: int = 13) -> str:
    return f"{rng.randrange(65536)} {algorithm} 2 {rng.getrandbits(256):064X}"


def tld_zone(delegations: int, secure: int) -> Iterator[str]:
    rng = random.Random(1)
    hosts = [f"{label(rng, n)}.example.{rng.choice(['com', 'net', 'org'])}." for n in range(2000)]
    yield _APEX
    for serial in range(delegations):
        name = f"{label(rng, serial)}.test."
        has_glue = rng.random() < GLUE_SHARE
        # Cubing the draw favours the first hosts, as a few hosting companies serve most names.
        host = name if has_glue else hosts[int(len(hosts) * rng.random() ** 3)]
        for n in range(1, rng.choice([2, 2, 2, 3, 3, 4]) + 1):
            yield f"{name} 86400 IN NS ns{n}.{host}\n"
            if has_glue:
                yield f"ns{n}.{host} 86400 IN A 198.51.100.{rng.randrange(1, 255)}\n"
        # This draw makes exactly `secure` of the delegations secure, spread evenly.
        if rng.randrange(delegations - serial) < secure:
            secure -= 1
            yield f"{name} 3600 IN DS {ds_rdata(rng)}\n"
