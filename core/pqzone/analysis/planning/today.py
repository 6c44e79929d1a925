"""The point of comparison: how the zone is signed now."""

from dataclasses import dataclass
from typing import Literal

from pqzone import catalogue, wording
from pqzone.analysis.planning.scenario import Scenario
from pqzone.analysis.sizes.keyset import Key, KeySet
from pqzone.analysis.sizes.signed_zone import keyset_size
from pqzone.base import Denial, Figure, Keys
from pqzone.catalogue.entries import MAX_CUSTOM_BYTES, MAX_PARTS
from pqzone.model.engine import Signed, SignedCount, SignedKey
from pqzone.model.outlook import Today

RSA_NUMBERS = (5, 7, 8, 10)
SEP_FLAG = 1  # RFC 4034 §2.1.1


@dataclass(frozen=True)
class Current:
    source: Literal["upload", "chosen", "assumed"]
    algorithm: str
    label: str
    keyset: KeySet
    denial: Denial | None = None


def current_signing(
    signed: Signed | None, chosen: str | None, baseline: str, keys: Keys
) -> Current:
    """Naming the algorithm that would be used anyway changes nothing."""
    current = (_uploaded(signed) if signed else None) or Current(
        "assumed", baseline, catalogue.find(baseline).label, KeySet.of(baseline, keys)
    )
    if chosen in (None, current.algorithm):
        return current
    keyset = KeySet.of(chosen, current.keyset.layout)
    return Current("chosen", chosen, catalogue.find(chosen).label, keyset, current.denial)


def describe_today(current: Current, scenario: Scenario) -> Today:
    keyset = current.keyset
    responses, size = scenario.responses(keyset), keyset_size(scenario.prepared, keyset)
    layout = "a CSK" if keyset.layout == "csk" else "a KSK and a ZSK"
    if len(keyset.published) > len(KeySet.of(current.algorithm, keyset.layout).published):
        layout = f"{len(keyset.published)} keys published"
    how = f"{current.label}, {layout}, and {wording.DENIAL_LABELS[scenario.denial]}"
    descriptions = {
        "upload": f"The upload was signed. It is compared as {how}.",
        "chosen": f"Today's signing is taken to be {how}.",
        "assumed": f"The upload was not signed, so today's signing is assumed to be {how}.",
    }
    return Today(
        source=current.source,
        algorithm=current.algorithm,
        label=current.label,
        keys=keyset.layout,
        dnskeys=len(keyset.published),
        denial=scenario.denial,
        description=descriptions[current.source],
        text_bytes=size.text,
        wire_bytes=size.wire,
        classes=responses.classes(),
        tcp_share=Figure.estimate(scenario.tcp_share(responses)),
    )


def _uploaded(signed: Signed) -> Current | None:
    """One KSK and one ZSK are taken to sign for each algorithm that has keys and signatures."""
    used = {each.number: each for each in signed.signatures if each.count}
    ksks, zsks, split = [], [], False
    for number in list(used)[:MAX_PARTS]:
        own = [key for key in signed.keys if key.number == number]
        entry_points = [key for key in own if key.flags & SEP_FLAG]
        others = [key for key in own if not key.flags & SEP_FLAG]
        if own:
            ksks.append(_key((entry_points or others)[0], used[number]))
            zsks.append(_key((others or entry_points)[0], used[number]))
            split |= bool(entry_points and others)
    if not zsks:
        return None
    published = tuple(_key(key, used.get(key.number)) for key in signed.keys)
    names = dict(_name(key) for key in zsks)
    keyset = KeySet("ksk-zsk" if split else "csk", published, tuple(zsks), tuple(ksks))
    return Current("upload", "+".join(names), " + ".join(names.values()), keyset, signed.denial)


def _key(key: SignedKey, signatures: SignedCount | None) -> Key:
    if key.number in RSA_NUMBERS:
        # The signature is as long as the modulus, which follows 2 to 6 bytes of exponent.
        return Key(key.key_bytes, (key.key_bytes - 2) // 8 * 8, key.number)
    for entry in catalogue.algorithms():
        if (entry.number, entry.public_key_bytes) == (key.number, key.key_bytes):
            return Key.of(entry)
    return Key(key.key_bytes, signatures.max_bytes if signatures else 0, key.number)


def _name(key: Key) -> tuple[str, str]:
    """The id and the label."""
    rsa = key.number in RSA_NUMBERS
    for entry in catalogue.algorithms():
        same_rsa = rsa and entry.family == "rsa" and entry.signature_bytes == key.signature_bytes
        if same_rsa or Key.of(entry) == key:
            return entry.id, entry.label
    sizes = (min(max(n, 1), MAX_CUSTOM_BYTES) for n in (key.key_bytes, key.signature_bytes))
    label = f"RSA-{key.signature_bytes * 8}" if rsa else f"algorithm {key.number}"
    return "custom:{}:{}".format(*sizes), label
