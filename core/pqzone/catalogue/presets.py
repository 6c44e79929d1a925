"""Ready-made studies."""

from pqzone.catalogue.algorithm import StudyPreset
from pqzone.catalogue.entries import algorithms

DEFAULT_ALGORITHMS = ("ecdsa-p256", "falcon-512", "mayo-2", "ml-dsa-44")
# One such signature leaves about 500 of 1,232 bytes for the rest of a response.
SMALL_SIGNATURE_BYTES = 700


def presets() -> list[StudyPreset]:
    entries = algorithms()
    standardised = [entry.id for entry in entries if entry.status == "standardised"]
    small = [
        entry.id
        for entry in entries
        if entry.post_quantum and entry.signature_bytes <= SMALL_SIGNATURE_BYTES
        if entry.status != "withdrawn"
    ]
    return [
        StudyPreset(
            id="default",
            label="Good defaults",
            description="Today's ECDSA against the three most discussed candidates.",
            algorithms=list(DEFAULT_ALGORITHMS),
        ),
        StudyPreset(
            id="standardised",
            label="Standardised",
            description="The NIST standards, ML-DSA and SLH-DSA. SLH-DSA signs very slowly.",
            algorithms=["ecdsa-p256", *standardised],
        ),
        StudyPreset(
            id="fits-udp",
            label="Fits UDP",
            description="Signatures small enough for an ordinary answer to fit 1,232 bytes. "
            "Denials and DNSKEY may still need TCP.",
            algorithms=["ecdsa-p256", *small],
        ),
        StudyPreset(
            id="tld-paper",
            label="The TLD paper's four",
            description="The algorithms that Schutijser et al. timed on .nl, .se and .nu.",
            algorithms=["ecdsa-p256", "rsa-1280", "falcon-512", "mayo-2"],
        ),
        StudyPreset(
            id="everything",
            label="Everything",
            description="The whole catalogue. Size-only algorithms get sizes and fit, not times.",
            algorithms=[entry.id for entry in entries],
        ),
    ]
