"""Compares `pqzone speed` with `openssl speed`, and ML-DSA in OpenSSL with ML-DSA in liboqs.

Each pair runs by turns on one core and with the same libcrypto. Both programs count CPU time.
"""

import argparse
import shutil
import sys
from pathlib import Path
from statistics import median
from typing import NamedTuple

from harness import pqzone, print_machine, print_table, say, timed, workspace

from pqzone_worker.libcrypto import find_libcrypto

# pqzone's id, and the name of the same test in `openssl speed`.
CLASSICAL = {"ecdsa-p256": "ecdsap256", "ed25519": "ed25519", "rsa-2048": "rsa2048"}
POST_QUANTUM = {"ml-dsa-44@openssl": "ML-DSA-44", "ml-dsa-65@openssl": "ML-DSA-65"}
# Where `openssl speed -mr` prints the two rates: the line's tag, and the field for signing.
RESULT_FIELDS = {"+F2": 3, "+F4": 3, "+F6": 4, "+F10": 3}


class Rates(NamedTuple):
    signs: float
    verifies: float


def ours(algorithm: str, seconds: int) -> Rates:
    flags = ("--seconds", seconds, "--threads", 1, "--json")
    result = pqzone("speed", "-a", algorithm, *flags).json()
    return Rates(result["signs_per_second"], result["verifies_per_second"])


def theirs(openssl: Path, name: str, seconds: int) -> Rates:
    for line in timed(openssl, "speed", "-mr", "-seconds", seconds, name).output.splitlines():
        fields = line.split(":")
        if at := RESULT_FIELDS.get(fields[0]):
            return Rates(float(fields[at]), float(fields[at + 1]))
    sys.exit(f"{openssl} speed printed no rates for {name}.")


def median_rates(runs: list[Rates]) -> Rates:
    return Rates(median(run.signs for run in runs), median(run.verifies for run in runs))


def recent_openssl() -> Path:
    """The program that belongs to the libcrypto in which pqzone runs ML-DSA."""
    library = find_libcrypto()
    program = library.parents[1] / "bin/openssl" if library else system_openssl()
    if not program.exists():
        sys.exit(f"This needs {program}. Install OpenSSL 3.5 from conda-forge there.")
    return program


def system_openssl() -> Path:
    return Path(shutil.which("openssl") or sys.exit("This needs openssl. Install that package."))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--seconds", type=int, default=1, help="for each operation in each round")
    parser.add_argument("--only", nargs="+", choices=[*CLASSICAL, *POST_QUANTUM])
    options = parser.parse_args()
    tests = {
        algorithm: name
        for algorithm, name in (CLASSICAL | POST_QUANTUM).items()
        if not options.only or algorithm in options.only
    }
    with workspace(threads=1):
        print_machine()
        peer_rows, library_rows = [], []
        for algorithm, name in tests.items():
            say(f"Timing {algorithm}")
            openssl = system_openssl() if algorithm in CLASSICAL else recent_openssl()
            runs = [
                (ours(algorithm, options.seconds), theirs(openssl, name, options.seconds))
                for _ in range(options.rounds)
            ]
            own, peer = (median_rates(list(each)) for each in zip(*runs, strict=True))
            peer_rows.append([algorithm, *compared(own, peer)])
            if algorithm in POST_QUANTUM:
                liboqs = ours(algorithm.replace("@openssl", "@liboqs"), options.seconds)
                library_rows.append([algorithm.partition("@")[0], *compared(liboqs, own)])
        print_table(header("pqzone", "openssl speed"), peer_rows)
        print_table(header("liboqs", "OpenSSL"), library_rows)


def header(first: str, second: str) -> list[str]:
    rates = ("signatures/s", "validations/s")
    return ["", *(name for rate in rates for name in (f"{rate}, {first}", second, "ratio"))]


def compared(first: Rates, second: Rates) -> list[str]:
    pairs = zip(first, second, strict=True)
    return [cell for a, b in pairs for cell in (f"{a:,.0f}", f"{b:,.0f}", f"{a / b:.2f}")]


if __name__ == "__main__":
    main()
